// Prints a Routine as a C function, of intrinsics or of asm statements. The compiler allocates
// registers anew, so copies and spills do not appear.
#include "formats/emit/routine_parts.h"

#include "formats/emit/c_function.h"
#include "formats/emit/intrinsics.h"
#include "support/bits.h"

#include <inttypes.h>
#include <string.h>

static CType program_type(const Program *program) {
    return (CType){type_domain(program->type), type_bytes(program->type)};
}

// Writes the level's features, without those that others imply. False if it has only the usual.
static bool write_features(FILE *out, Isa isa, const char *opening, const char *between) {
    Isa implied = ISA_SSE | ISA_SSE2 | ISA_FMA | ISA_FMA4 | ISA_F16C;
    for (Isa feature = ISA_AVX512VBMI2; feature; feature >>= 1) {
        if (!(isa & feature & ~implied))
            continue;
        // To gcc 12, VBMI2 does not imply BW.
        implied |= isa_with_implied(feature == ISA_AVX512VBMI2 ? ISA_AVX512F : feature);
        fprintf(out, "%s%s", opening, isa_feature_name((IsaFeature)feature));
        opening = between;
    }
    return opening == between;
}

// A user's function names its own level, so that the rest of its file keeps its flags.
static void write_preamble(FILE *out, const Routine *routine) {
    Isa isa = routine->program.isa;
    if (!routine->prototype && write_features(out, isa, "// Compile with -m", " -m"))
        fputc('\n', out);
    fprintf(out, "#include <%s.h>\n%s\n", isa & (ISA_SSE4A | ISA_XOP) ? "x86intrin" : "immintrin",
            routine->prototype ? "#include <stddef.h>\n#include <stdint.h>\n" : "");
    if (routine->prototype && write_features(out, isa, "__attribute__((target(\"", ","))
        fputs("\")))\n", out);
}

// A variable keeps its name unless C or the function's own variables have a claim on it.
static void name_parameters(const CWriter *writer, const char *const *inputs) {
    const Program *program = &writer->routine->program;
    bool keeps_names = inputs != NULL;
    for (unsigned i = 0; keeps_names && i < program->input_count; i++) {
        Error unusable;
        keeps_names = routine_check_name(inputs[i], &unusable) && strlen(inputs[i]) < C_NAME_SIZE &&
                      !(strchr("tck", inputs[i][0]) && strspn(inputs[i] + 1, "0123456789"));
    }
    for (unsigned i = 0; i < program->input_count; i++) {
        snprintf(writer->parameters[i], C_NAME_SIZE, "%c", 'a' + i);
        if (keeps_names)
            snprintf(writer->parameters[i], C_NAME_SIZE, "%s", inputs[i]);
        if (step_is_register_input(program, (int)i)) {
            memcpy(writer->values[i].name, writer->parameters[i], C_NAME_SIZE);
            writer->values[i].type = program_type(program);
        }
    }
}

static void write_signature(const CWriter *writer, const char *name) {
    const Program *program = &writer->routine->program;
    FILE *out = writer->out;
    if (program->stores.count) {
        snprintf(writer->parameters[0], C_NAME_SIZE, "in");
        snprintf(writer->parameters[1], C_NAME_SIZE, "out");
        fprintf(out, "void %s(const void *in, void *out) {\n%s", name,
                program_count(program, STEP_LOAD) ? "" : "    (void)in;\n");
        return;
    }
    c_write_type(writer, program_type(program));
    fprintf(out, " %s(%s", name, program->input_count ? "" : "void");
    for (unsigned i = 0; i < program->input_count; i++) {
        bool by_value = step_is_register_input(program, (int)i);
        fprintf(out, "%s%s", i ? ", " : "", by_value ? "" : "const ");
        c_write_type(writer, program_type(program));
        fprintf(out, " %s%s", by_value ? "" : "*", writer->parameters[i]);
    }
    fputs(") {\n", out);
    for (unsigned i = 0; i < program->input_count; i++)
        if (!program_uses(program, (int)i))
            fprintf(out, "    (void)%s;\n", writer->parameters[i]);
}

static void write_pool(const CWriter *writer) {
    static const char *const types[] = {"char", "short", "int", "long long"};
    for (size_t i = 0; i < writer->routine->pool.count; i++) {
        const PoolConstant *constant = &writer->routine->pool.items[i];
        fprintf(writer->out,
                "    static const unsigned %s %sc%zu[] __attribute__((aligned(%u))) = {\n        ",
                types[__builtin_ctz(constant->lane_bits / 8)], writer->prefix, i, constant->size);
        print_constant_lanes(writer->out, constant,
                             constant->lane_bits > 16 ? 256 / constant->lane_bits : 16,
                             ",\n        ");
        fputs("};\n", writer->out);
    }
}

static bool is_pooled(const Routine *routine, int value) {
    for (size_t i = 0; i < routine->pool.count; i++)
        if (routine->pool.items[i].step == value)
            return true;
    return false;
}

static void declare(const CWriter *writer, int value, CType type, unsigned number) {
    snprintf(writer->values[value].name, C_NAME_SIZE, "%st%u", writer->prefix, number);
    writer->values[value].type = type;
    c_write_type(writer, type);
    fprintf(writer->out, " %s", writer->values[value].name);
}

// The type in which the first instruction that reads a value wants it, at least as wide as any
// wants it.
static CType wanted_type(const Program *program, int value) {
    CType type = {type_domain(program->type), 16};
    for (size_t i = program->steps.count; i-- > 0;) {
        const Step *step = &program->steps.items[i];
        if (step->merge == value)
            type = (CType){step_domain(step), MAXIMUM(type.width, step->width)};
        for (unsigned k = 0; k < step->source_count; k++)
            if (step->source[k].step == value && !step->source[k].in_memory)
                type = (CType){step_domain(step), MAXIMUM(type.width, step->source[k].width)};
    }
    for (size_t i = 0; i < program->stores.count; i++) {
        const Store *store = &program->stores.items[i];
        if (store->step == value)
            type = (CType){type_domain(program->type),
                           MAXIMUM(type.width, power_of_two_from(store->from + store->width))};
    }
    for (unsigned i = 0; i < program->output_count; i++)
        if (program->output[i] == value)
            type =
                (CType){type_domain(program->type), MAXIMUM(type.width, type_bytes(program->type))};
    return type;
}

static void write_given(const CWriter *writer, int value, unsigned number) {
    const Program *program = &writer->routine->program;
    const Step *step = &program->steps.items[value];
    CType type = wanted_type(program, value);
    if (step->kind != STEP_ZERO)
        type.width = MAXIMUM(step->width, 16);
    if (step->kind == STEP_ONES && !is_pooled(writer->routine, value))
        type.domain = DOMAIN_INTEGER;
    declare(writer, value, type, number);
    fputs(" = ", writer->out);
    if (step->kind == STEP_INPUT || step->kind == STEP_LOAD || is_pooled(writer->routine, value)) {
        c_write_load(writer, value, type);
    } else if (step->kind == STEP_ONES) {
        fprintf(writer->out, "%s_set1_epi32(-1)", intrinsic_prefix(type.width));
    } else {
        fprintf(writer->out, "%s_setzero_", intrinsic_prefix(type.width));
        c_write_suffix(writer, type);
        fputs("()", writer->out);
    }
}

static uint64_t mask_of(const CWriter *writer, const Step *step) {
    return writer->routine->program.steps.items[step->write_mask].value;
}

static void write_call(const CWriter *writer, const Step *step, const char *call,
                       unsigned mask_lanes) {
    for (; *call; call++) {
        Domain domain = *call == '@' ? DOMAIN_INTEGER : step_domain(step);
        if (*call != '$' && *call != '@')
            fputc(*call, writer->out);
        else if (*++call == 'k')
            fprintf(writer->out, "0x%" PRIx64, mask_of(writer, step) & low_bits(mask_lanes));
        else if (*call == 'm')
            c_write_value(writer, step->merge, (CType){domain, step->width}, false);
        else
            c_write_source(writer, step, (unsigned)(*call - '0'), domain);
    }
}

static char width_modifier(unsigned width) {
    return width > 32 ? 'g' : width > 16 ? 't' : width == GENERAL_WIDTH ? 'k' : 'x';
}

// Operand 0 is the result, then come the spelled sources, then the write mask.
static void write_asm_template(const CWriter *writer, const Step *step) {
    FILE *out = writer->out;
    uint8_t immediates[2];
    unsigned first, end = step_spelled_sources(step, &first);
    fprintf(out, "__asm__(\"%s ", ZydisMnemonicGetString(step->mnemonic));
    for (unsigned i = step_immediates(step, immediates); i-- > 0;)
        fprintf(out, "$0x%x, ", immediates[i]);
    for (unsigned i = end; i-- > first;) {
        StepSource source = step->source[i];
        if (!source.in_memory)
            fprintf(out, "%%%c%u, ", width_modifier(source.width), i - first + 1);
        else if (source.broadcast)
            fprintf(out, "%%%u%%{1to%d%%}, ", i - first + 1, step->width / source.width);
        else
            fprintf(out, "%%%u, ", i - first + 1);
    }
    fprintf(out, "%%%c0", width_modifier(step->width));
    if (step->write_mask != NO_STEP)
        fprintf(out, "%%{%%%u%%}%s", end - first + 1, step_zeroes(step) ? "%{z%}" : "");
    fputc('"', out);
}

static void write_asm_input(const CWriter *writer, StepSource source, const char *constraint) {
    CType type = writer->values[source.step].type;
    if (source.in_memory) {
        fprintf(writer->out, "\"m\"(*(const char (*)[%d])", source.width);
        c_write_address(writer, source);
    } else {
        fprintf(writer->out, "\"%s\"(", source.width == GENERAL_WIDTH ? "r" : constraint);
        c_write_value(writer, source.step, (CType){type.domain, MAXIMUM(type.width, source.width)},
                      false);
    }
    fputc(')', writer->out);
}

// Without AVX512VL, clang has no name for the narrow parts of zmm16 and up.
static bool may_use_high_registers(const Program *program, const Step *step) {
    bool all_wide = step->width == 64;
    for (unsigned i = 0; i < step->source_count; i++)
        all_wide &= step->source[i].in_memory || step->source[i].width == 64;
    return step->encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX &&
           (all_wide || program->isa & ISA_AVX512VL);
}

// The result is declared as wide as it is ever read, so that its upper zeros need no instruction.
static void write_asm(const CWriter *writer, int value, unsigned number) {
    const Program *program = &writer->routine->program;
    const Step *step = &program->steps.items[value];
    FILE *out = writer->out;
    const char *constraint = may_use_high_registers(program, step) ? "v" : "x";
    CType type = {type_domain(program->type),
                  MAXIMUM(step->width, wanted_type(program, value).width)};
    if (!(program->isa & ISA_SSE2))
        type.domain = DOMAIN_SINGLE;
    if (step_is_general(step))
        type = (CType){DOMAIN_INTEGER, GENERAL_WIDTH};
    int tied = step_tied(step);
    declare(writer, value, type, number);
    if (tied != NO_STEP) {
        fputs(" = ", out);
        c_write_value(writer, tied, type, writer->values[tied].type.width >= step->width);
    }
    fputs(";\n    ", out);
    write_asm_template(writer, step);
    fprintf(out, " : \"%c%s\"(%s)", tied == NO_STEP ? '=' : '+',
            step_is_general(step) ? "r" : constraint, writer->values[value].name);
    unsigned first, end = step_spelled_sources(step, &first);
    for (unsigned i = first; i < step->source_count; i++) {
        fputs(i == first ? " : " : ", ", out);
        write_asm_input(writer, step->source[i], i < end ? constraint : "Yz");
    }
    if (step->write_mask != NO_STEP) {
        // A narrower type would leave junk in the register's upper bits.
        unsigned bits = MAXIMUM(step_lanes(step), 16);
        fprintf(out, ", \"Yk\"((__mmask%u)0x%" PRIx64 ")", bits,
                mask_of(writer, step) & low_bits(bits));
    }
    fputc(')', out);
}

static void write_step(const CWriter *writer, int value, unsigned number, bool pinned) {
    const Step *step = &writer->routine->program.steps.items[value];
    char call[INTRINSIC_TEXT_SIZE];
    unsigned mask_lanes;
    if (step->kind != STEP_INSTRUCTION) {
        write_given(writer, value, number);
    } else if (pinned || !intrinsic_call(step, call, &mask_lanes)) {
        write_asm(writer, value, number);
    } else {
        declare(writer, value, (CType){step_domain(step), step->width}, number);
        fputs(" = ", writer->out);
        write_call(writer, step, call, mask_lanes);
        // A load such as movss names a first source that it does not read.
        if (call[0] == '$' && call[1] != '0')
            fprintf(writer->out, "; (void)%s", writer->values[step->source[0].step].name);
    }
}

static void write_body(const CWriter *writer, const LaneNotes *notes, const EmitOptions *options) {
    const Routine *routine = writer->routine;
    const Program *program = &routine->program;
    unsigned declared = routine->prototype ? program->input_count : 0;
    for (size_t i = 0; i < routine->lines.count; i++) {
        const RoutineLine *line = &routine->lines.items[i];
        if (line->store) {
            c_write_store(writer, line->store);
        } else if (line->step != NO_STEP &&
                   program->steps.items[line->step].kind != STEP_WRITE_MASK &&
                   !writer->values[line->step].name[0]) {
            fputs("    ", writer->out);
            write_step(writer, line->step, declared++, options->format == EMIT_C_ASM);
            const char *note = notes->text[line->step];
            fprintf(writer->out, ";%s%s\n", note ? " // " : "", note ? note : "");
        }
    }
    if (routine->prototype) {
        c_write_result(writer, options);
    } else if (program->output_count) {
        fputs("    return ", writer->out);
        c_write_value(writer, program->output[0], program_type(program), false);
        fputs(";\n", writer->out);
    }
    fputs("}\n", writer->out);
}

bool print_c(const Routine *routine, const EmitOptions *options, const LaneNotes *notes, FILE *out,
             Error *error) {
    char parameters[NETWORK_MAX_VECTORS][C_NAME_SIZE];
    CWriter writer = {out, routine, calloc(routine->program.steps.count, sizeof(CValue)),
                      parameters, ""};
    if (!writer.values)
        return FAIL_OUT_OF_MEMORY(error);
    write_preamble(out, routine);
    if (routine->prototype) {
        c_name_prototype(&writer, options);
        c_open_function(&writer, options);
    } else {
        name_parameters(&writer, options->inputs);
        write_signature(&writer, options->name);
    }
    write_pool(&writer);
    write_body(&writer, notes, options);
    free(writer.values);
    return true;
}
