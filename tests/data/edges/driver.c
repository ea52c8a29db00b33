// Runs each case of a batch on seeded inputs, and prints a hash of all that it returned and wrote.
//
// A line of input is a case: its name; for p and q, the alignment and whether it is restricted; how
// many bytes a pointer must have behind it; the number of globals; and for each its size, whether
// to make it writable, whether to fill it, and whether to look at it and point into it.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TRIALS = 256, GLOBALS = 3, POINTERS = 3, SLOTS = 10, ROOM = 160, PAGE = 4096 };
enum { SLOT_R = 2, SLOT_N, SLOT_I };

typedef struct {
    _Alignas(16) uint64_t low;
    uint64_t high;
} Slot;

typedef struct {
    char name[32];
    int alignment[POINTERS], is_restricted[POINTERS], reach, count;
    int size[GLOBALS], is_forced[GLOBALS], is_filled[GLOBALS], is_shared[GLOBALS];
    void (*caller)(const Slot *, Slot *);
    unsigned char *const *places;
} Case;

static uint64_t next(uint64_t *state) {
    uint64_t bits = *state += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
}

static void fill(void *bytes, size_t size, uint64_t seed) {
    for (size_t i = 0; i < size; i += sizeof seed) {
        uint64_t bits = next(&seed);
        memcpy((char *)bytes + i, &bits, size - i < sizeof bits ? size - i : sizeof bits);
    }
}

static void absorb(uint64_t *hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)bytes + i, sizeof word);
        *hash ^= word;
        *hash = next(hash);
    }
}

static _Alignas(64) unsigned char buffers[POINTERS][ROOM];

// Pointers that may overlap mostly do: each other, or a global.
static unsigned char *choose_pointer(const Case *test, int which, uint64_t *state) {
    uint64_t bits = next(state);
    int global = (int)(bits % 7), alignment = test->alignment[which];
    size_t offset = bits & 0x100 ? 0 : (bits >> 16) % 33 / (size_t)alignment * (size_t)alignment;
    if (test->is_restricted[which])
        return buffers[which] + 32 + offset;
    if (global < test->count && test->is_shared[global] && alignment == 1 &&
        test->size[global] >= test->reach)
        return test->places[global] + offset % (size_t)(test->size[global] - test->reach + 1);
    return buffers[POINTERS - 1] + 32 + offset;
}

static uint64_t run(const Case *test) {
    uint64_t hash = 0, state = 0;
    for (int i = 0; i < test->count; i++) {
        size_t into = (uintptr_t)test->places[i] % PAGE;
        if (test->is_forced[i])
            mprotect(test->places[i] - into, into + (size_t)test->size[i],
                     PROT_READ | PROT_WRITE | PROT_EXEC);
    }
    for (int trial = 0; trial < TRIALS; trial++) {
        Slot in[SLOTS], out[SLOTS] = {{0}};
        fill(in, sizeof in, next(&state));
        fill(buffers, sizeof buffers, next(&state));
        for (int i = 0; i < test->count; i++) {
            uint64_t seed = next(&state);
            if (test->is_filled[i])
                fill(test->places[i], (size_t)test->size[i], seed);
        }
        for (int i = 0; i < POINTERS; i++)
            in[i].low = (uintptr_t)choose_pointer(test, i, &state);
        uint64_t third = in[SLOT_R].low;
        in[SLOT_R].low = (uintptr_t)&third;
        in[SLOT_I].low = 1 + in[SLOT_I].low % 4;
        test->caller(in, out);
        absorb(&hash, out, sizeof out);
        absorb(&hash, buffers, sizeof buffers);
        for (int i = 0; i < test->count; i++)
            if (test->is_shared[i])
                absorb(&hash, test->places[i], (size_t)test->size[i]);
    }
    return hash;
}

static void *find(const Case *test, const char *suffix) {
    char name[64];
    snprintf(name, sizeof name, "%s_%s", test->name, suffix);
    return dlsym(RTLD_DEFAULT, name);
}

static int read_case(Case *test) {
    *test = (Case){.alignment[SLOT_R] = 1};
    // NOLINTNEXTLINE(cert-err34-c): the generator writes these numbers
    if (scanf("%31s %d %d %d %d %d %d", test->name, &test->alignment[0], &test->is_restricted[0],
              &test->alignment[1], &test->is_restricted[1], &test->reach, &test->count) != 7)
        return 0;
    for (int i = 0; i < test->count; i++)
        // NOLINTNEXTLINE(cert-err34-c): likewise
        if (scanf("%d %d %d %d", &test->size[i], &test->is_forced[i], &test->is_filled[i],
                  &test->is_shared[i]) != 4)
            return 0;
    test->caller = (void (*)(const Slot *, Slot *))find(test, "caller");
    test->places = find(test, "places");
    return test->caller && test->places;
}

// A mutant may crash, hang or scribble, so each case has a process.
int main(void) {
    for (Case test; read_case(&test);) {
        int status = 1;
        if (fork() == 0) {
            setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 200000}, NULL);
            dprintf(1, "%s %lx\n", test.name, (unsigned long)run(&test));
            _exit(0);
        }
        wait(&status);
        if (status != 0)
            dprintf(1, "%s crash\n", test.name);
    }
    return 0;
}
