// Writes the command lines that compile a C or C++ file.
#include "jobs/c_file.h"

#include "formats/code/code.h"
#include "jobs/compiler.h"
#include "support/bits.h"
#include "support/process.h"

#include <errno.h>
#include <string.h>

// At -O2 the front end sees the macros that optimized code does, and states the language's rules on
// aliasing. These flags follow the user's, so that no pass runs whatever those say.
#define FRONT_END_ONLY                                                                             \
    "-O2 -Xclang -disable-llvm-passes -fno-discard-value-names -gline-tables-only -w -c "          \
    "-emit-llvm"

bool is_c_file(const char *path) {
    const char *dot = strrchr(path, '.');
    static const char *const extensions[] = {".c", ".cc", ".cpp", ".cxx"};
    for (size_t i = 0; dot && i < LENGTH(extensions); i++)
        if (strcmp(dot, extensions[i]) == 0)
            return true;
    return false;
}

static bool append_quoted(Buffer *command, const char *word) {
    bool built = buffer_print(command, "'%s", *word == '-' ? "./" : "");
    for (; *word; word++)
        built &= *word == '\'' ? buffer_print(command, "'\\''") : buffer_append(command, word, 1);
    return built && buffer_print(command, "'");
}

// `command` holds the program and its first flags.
static bool compile_file(Buffer *command, COptions options, const char *last_flags,
                         const char *path, Buffer *output, Error *error) {
    if (access(path, R_OK) != 0)
        return FAIL(error, ERROR_INPUT, "%s: %s", path, strerror(errno));
    bool built = true;
    FOR_EACH_BIT(bit, options.isa & ~(Isa)ISA_OTHER) {
        built &= buffer_print(command, " -m%s", isa_feature_name((IsaFeature)((Isa)1 << bit)));
    }
    if (!built ||
        !buffer_print(command, " %s %s -o - ", options.flags ? options.flags : "", last_flags) ||
        !append_quoted(command, path))
        return FAIL_OUT_OF_MEMORY(error);
    if (compiler_output(command->data, COMPILER_SECONDS, NULL, 0, output, error))
        return true;
    buffer_free(output);
    error_locate(error, "%s", path);
    return false;
}

static bool add_target(Buffer *command, Target target) {
    const char *system = target.system == SYSTEM_WINDOWS  ? "pc-windows-msvc"
                         : target.system == SYSTEM_DARWIN ? "apple-macos"
                                                          : "linux-gnu";
    return !target.bits ||
           buffer_print(command, " --target=%s-%s", target.bits == 32 ? "i686" : "x86_64", system);
}

bool c_file_to_bitcode(const char *path, COptions options, Buffer *bitcode, Error *error) {
    Buffer command = {0};
    bool done =
        ((append_quoted(&command, LLVM_TOOL("clang")) && add_target(&command, options.target)) ||
         FAIL_OUT_OF_MEMORY(error)) &&
        compile_file(&command, options, FRONT_END_ONLY, path, bitcode, error);
    buffer_free(&command);
    return done;
}

bool c_file_print(const char *path, COptions options, const char *name, Buffer *text,
                  Error *error) {
    Buffer command = {0}, flags = {0};
    bool done =
        ((append_quoted(&command, LLVM_TOOL("clang")) && add_target(&command, options.target) &&
          buffer_print(&flags,
                       "-O2 -w -fsyntax-only -Xclang -ast-print -Xclang -ast-dump-filter=%s",
                       name)) ||
         FAIL_OUT_OF_MEMORY(error)) &&
        compile_file(&command, options, flags.data, path, text, error);
    buffer_free(&flags);
    buffer_free(&command);
    return done;
}

bool c_file_to_code(const char *path, COptions options, Image *image, Error *error) {
    const char *compiler = getenv("CC");
    Buffer command = {0}, name = {0}, assembly = {0};
    *image = (Image){0};
    bool done =
        ((buffer_print(&command, "%s -O2%s", compiler && *compiler ? compiler : "cc",
                       options.target.bits == 32 ? " -m32" : "") &&
          buffer_print(&name, "<assembly of %s>", path)) ||
         FAIL_OUT_OF_MEMORY(error)) &&
        compile_file(&command, options, "-S", path, &assembly, error) &&
        code_read_memory_for(name.data, assembly.data, assembly.size, options.target, image, error);
    if (done && !targets_agree(options.target, image->target)) {
        done = FAIL(error, ERROR_INPUT, "%s: the target is %s, but $CC builds for %s", path,
                    target_name(options.target), target_name(image->target));
        image_free(image);
    }
    buffer_free(&assembly);
    buffer_free(&name);
    buffer_free(&command);
    return done;
}
