// Times versions of one kernel in turns, and prints each one's best nanoseconds for a call.
//
// Usage: kernel_timer FUNCTION LIBRARY...   It fails if their results differ.
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

typedef void Kernel(void *, void *, void *, void *, void *);

// All of it stays in the first-level cache, and no two buffers share the low bits of an address.
enum { BUFFERS = 5, BUFFER_BYTES = 640, MOST_VERSIONS = 8, CALLS = 2000, ROUNDS = 1500 };

static _Alignas(4096) unsigned char memory[BUFFERS][BUFFER_BYTES];

static double time_calls(Kernel *kernel, int calls) {
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int i = 0; i < calls; i++)
        kernel(memory[0], memory[1], memory[2], memory[3], memory[4]);
    clock_gettime(CLOCK_MONOTONIC, &end);
    return ((double)(end.tv_sec - start.tv_sec) * 1e9 + (double)(end.tv_nsec - start.tv_nsec)) /
           calls;
}

static void run_on_fresh_memory(Kernel *kernel) {
    unsigned state = 1;
    for (int i = 0; i < BUFFERS * BUFFER_BYTES; i++) {
        state = state * 1103515245 + 12345;
        memory[i / BUFFER_BYTES][i % BUFFER_BYTES] = (unsigned char)(state >> 16);
    }
    time_calls(kernel, 1);
}

int main(int argc, char **argv) {
    static unsigned char expected[sizeof memory];
    Kernel *kernels[MOST_VERSIONS];
    double best[MOST_VERSIONS];
    int count = argc - 2;
    for (int i = 0; i < count && i < MOST_VERSIONS; i++) {
        void *library = dlopen(argv[i + 2], RTLD_NOW);
        kernels[i] = library ? (Kernel *)dlsym(library, argv[1]) : NULL;
        if (!kernels[i])
            return fprintf(stderr, "%s\n", dlerror()), 1;
        run_on_fresh_memory(kernels[i]);
        if (i > 0 && memcmp(expected, memory, sizeof memory) != 0)
            return fprintf(stderr, "%s: %s gives another result\n", argv[i + 2], argv[1]), 1;
        memcpy(expected, memory, sizeof memory);
        best[i] = 1e9;
    }
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < count && i < MOST_VERSIONS; i++) {
            double taken = time_calls(kernels[i], CALLS);
            best[i] = taken < best[i] ? taken : best[i];
        }
    }
    for (int i = 0; i < count && i < MOST_VERSIONS; i++)
        printf("%.3f\n", best[i]);
    return 0;
}
