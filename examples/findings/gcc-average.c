// gcc 12 and 16 at -O2 emit a bare pavgb, as if a[i] had no sign: -1 and 1 give 128, not 0
void f(unsigned char *restrict out, const unsigned char *a, const unsigned char *b) {
    for (int i = 0; i < 16; i++)
        out[i] = ((unsigned)(signed char)a[i] + b[i] + 1) >> 1;
}
