// Reads target triples, and reconciles what several inputs say of their target.
#include "semantics/convention/target.h"

#include "support/array.h"
#include "support/text.h"

#include <ctype.h>

typedef struct {
    const char *name; // a version may follow it
    TargetSystem system;
} SystemName;

// SYSTEM_UNSTATED is for those whose pointers or conventions are not modelled.
static const SystemName systems[] = {
    {"gnux32", SYSTEM_UNSTATED},   {"muslx32", SYSTEM_UNSTATED}, {"nacl", SYSTEM_UNSTATED},
    {"elfiamcu", SYSTEM_UNSTATED}, {"windows", SYSTEM_WINDOWS},  {"win32", SYSTEM_WINDOWS},
    {"mingw", SYSTEM_WINDOWS},     {"cygwin", SYSTEM_WINDOWS},   {"msys", SYSTEM_WINDOWS},
    {"uefi", SYSTEM_WINDOWS},      {"darwin", SYSTEM_DARWIN},    {"macos", SYSTEM_DARWIN},
    {"ios", SYSTEM_DARWIN},        {"tvos", SYSTEM_DARWIN},      {"watchos", SYSTEM_DARWIN},
    {"driverkit", SYSTEM_DARWIN},
};

static bool has_component(const char *triple, const char *name) {
    for (const char *dash = strchr(triple, '-'); dash; dash = strchr(dash + 1, '-'))
        if (starts_with(dash + 1, name))
            return true;
    return false;
}

// On i386, these systems pop a hidden pointer as Windows does not.
static bool is_unmodelled_on_i386(const char *triple) {
    static const char *const names[] = {"cygwin", "cygnus", "msys", "uefi", "coreclr"};
    for (size_t i = 0; i < LENGTH(names); i++)
        if (has_component(triple, names[i]))
            return true;
    return false;
}

static unsigned architecture_bits(const char *triple) {
    static const char *const wide[] = {"x86_64", "x86_64h", "amd64"};
    size_t length = strcspn(triple, "-");
    for (size_t i = 0; i < LENGTH(wide); i++)
        if (length == strlen(wide[i]) && starts_with(triple, wide[i]))
            return 64;
    bool is_narrow = length == 4 && triple[0] == 'i' && triple[1] >= '3' && triple[1] <= '9' &&
                     starts_with(triple + 2, "86");
    return is_narrow ? 32 : 0;
}

bool target_parse(const char *triple, Target *target, Error *error) {
    *target = (Target){.bits = architecture_bits(triple), .system = SYSTEM_ELF};
    if (!target->bits)
        return FAIL(error, ERROR_UNSUPPORTED,
                    "the target %.80s is not x86, as x86_64-windows and i686-linux are", triple);
    for (const char *letter = triple; *letter; letter++)
        if (!isalnum((unsigned char)*letter) && !strchr("-_.", *letter))
            return FAIL(error, ERROR_UNSUPPORTED,
                        "a triple has only letters, digits, -, _ and dots");
    for (size_t i = 0; i < LENGTH(systems) && target->system == SYSTEM_ELF; i++)
        if (has_component(triple, systems[i].name))
            target->system = systems[i].system;
    if (target->bits == 32 && is_unmodelled_on_i386(triple))
        target->system = SYSTEM_UNSTATED;
    target->has_loose_stack = target->bits == 32 && target->system == SYSTEM_ELF &&
                              !has_component(triple, "linux") &&
                              !has_component(triple, "kfreebsd") && !has_component(triple, "hurd");
    return target->system != SYSTEM_UNSTATED ||
           FAIL(error, ERROR_UNSUPPORTED, "the conventions of %.80s are not modelled", triple);
}

Target target_completed(Target first, Target second) {
    Target target = first.system ? first : second;
    target.bits = first.bits ? first.bits : second.bits;
    return target;
}

bool targets_agree(Target a, Target b) {
    if (a.bits && b.bits && a.bits != b.bits)
        return false;
    if (!a.system || !b.system || a.system == b.system)
        return true;
    return a.bits != 32 && b.bits != 32 && a.system != SYSTEM_WINDOWS && b.system != SYSTEM_WINDOWS;
}

const char *target_name(Target target) {
    static const char *const names[][2] = {
        [SYSTEM_UNSTATED] = {"x86-64", "i386"},
        [SYSTEM_ELF] = {"x86-64 ELF", "i386 ELF"},
        [SYSTEM_DARWIN] = {"x86-64 Darwin", "i386 Darwin"},
        [SYSTEM_WINDOWS] = {"x86-64 Windows", "i386 Windows"},
    };
    return names[target.system][target.bits == 32];
}
