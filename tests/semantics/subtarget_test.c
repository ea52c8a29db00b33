// The names of CPUs and features against llc's own list, and their meanings against clang's.
#include "semantics/x86/subtarget/subtarget.h"
#include "support/buffer.h"
#include "support/text.h"
#include "tests/helpers/harness.h"

#include <stdlib.h>

enum { MAX_NAMES = 1024, NAME_SIZE = 64 };

typedef struct {
    char name[MAX_NAMES][NAME_SIZE];
    size_t count, cpus; // which come first
} LlcNames;

static LlcNames names;

// NOLINTBEGIN(cert-env33-c): the commands are fixed

static bool list_names(void) {
    FILE *llc = popen("llc -mtriple=x86_64 -mcpu=help </dev/null 2>&1", "r");
    CU_ASSERT_FATAL(llc != NULL);
    names.count = 0;
    for (char line[512]; fgets(line, sizeof line, llc) && names.count < MAX_NAMES;) {
        if (starts_with(line, "Available features"))
            names.cpus = names.count;
        if (starts_with(line, "  ") && strstr(line, " - "))
            names.count += sscanf(line, "%63s", names.name[names.count]) == 1;
    }
    if (pclose(llc) != 0 && names.count == 0)
        skip_part("llc's names", "llc is not installed");
    return names.count > 0;
}

static void every_name_of_llc_is_known(void) {
    if (!list_names())
        return;
    CU_ASSERT(names.cpus > 100 && names.count - names.cpus > 150);
    for (size_t i = 0; i < names.count; i++) {
        char text[2 * NAME_SIZE];
        snprintf(text, sizeof text, i < names.cpus ? "%s+sse" : "sse2+%s", names.name[i]);
        Isa isa;
        Error error;
        if (!isa_parse(text, &isa, &error))
            EXPECT_PART(error.message, "which is not modelled");
    }
}

static void other_names_are_not(void) {
    Isa isa;
    Error error;
    CU_ASSERT_FATAL(!isa_parse("skylake+avx3", &isa, &error));
    EXPECT_PART(error.message, "`avx3` is not known");
    CU_ASSERT_FATAL(!isa_parse("skylak", &isa, &error));
    EXPECT_PART(error.message, "unknown ISA 'skylak'");
    CU_ASSERT_FATAL(!isa_parse("i686", &isa, &error));
    EXPECT_PART(error.message, "has no SSE");
}

// The modelled features in a line of IR with "target-features".
static Isa features_in(const char *line) {
    Isa isa = 0;
    for (const char *at = line; (at = strchr(at, '+')); at++)
        isa |= isa_feature_named(at + 1, strcspn(at + 1, ",\""));
    return isa;
}

static void compare_cpu(const char *line, unsigned *compared) {
    static const char key[] = "\"target-cpu\"=\"";
    const char *name = strstr(line, key);
    if (!name)
        return;
    name += strlen(key);
    size_t length = strcspn(name, "\"");
    Subtarget cpu = {0};
    CU_ASSERT(subtarget_of_cpu(name, length, &cpu));
    // For i386, clang leaves SSE2 out of the first CPUs that had it.
    Isa ours = isa_with_implied(cpu.isa) & ~ISA_SSE2, theirs = features_in(line) & ~ISA_SSE2;
    if (ours != theirs)
        printf("\n%.*s has %#lx here, and %#lx in clang", (int)length, name, ours, theirs);
    CU_ASSERT(ours == theirs);
    ++*compared;
}

static void cpus_have_the_features_that_clang_gives_them(void) {
    if (!list_names())
        return;
    Buffer command = {0};
    bool printed = buffer_print(&command, "for cpu in");
    for (size_t i = 0; i < names.cpus; i++)
        printed = printed && buffer_print(&command, " %s", names.name[i]);
    CU_ASSERT_FATAL(
        printed && buffer_print(&command, "; do n=$((n + 1)); echo \"__attribute__((target("
                                          "\\\"arch=$cpu\\\"))) void f$n(void) {}\"; done | clang "
                                          "--target=i386 -march=i386 -w -xc -S -emit-llvm -o - -"));
    FILE *clang = popen(command.data, "r");
    CU_ASSERT_FATAL(clang != NULL);
    unsigned compared = 0;
    for (char line[4096]; fgets(line, sizeof line, clang);)
        compare_cpu(line, &compared);
    if (WEXITSTATUS(pclose(clang)) == 127)
        skip_part("the CPUs' features", "clang is not installed");
    else
        CU_ASSERT(compared > 80);
    buffer_free(&command);
}

// NOLINTEND(cert-env33-c)

RUN_TESTS(TEST(every_name_of_llc_is_known), TEST(other_names_are_not),
          TEST(cpus_have_the_features_that_clang_gives_them))
