// What the kernel must do: scale 16-bit samples down to bytes, and clamp them.
#include <stdint.h>

void narrow(uint8_t *restrict dst, const int16_t *restrict src, int n) {
    for (int i = 0; i < n; i++) {
        int sample = src[i] >> 4;
        if (sample < 0)
            sample = 0;
        else if (sample > 255)
            sample = 255;
        dst[i] = (uint8_t)sample;
    }
}
