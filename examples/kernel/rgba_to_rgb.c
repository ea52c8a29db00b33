void rgba_to_rgb(const char *restrict src, char *restrict dst) {
    for (int i = 0; i < 96; i++)
        dst[i] = src[i + i / 3];
}
