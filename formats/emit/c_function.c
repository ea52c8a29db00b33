// Writes the C around a kernel's steps, under the user's own declarator if there is one.
#include "formats/emit/c_function.h"

#include "formats/emit/intrinsics.h"
#include "formats/emit/routine_parts.h"
#include "support/text.h"

#include <string.h>

static bool is_whole_vector(ValueType type) {
    return type.is_vector &&
           (value_bytes(type) == 16 || value_bytes(type) == 32 || value_bytes(type) == 64);
}

static bool has_c_type(ValueType type) {
    unsigned bits = type.lane_bits;
    bool has_element = type.kind == VALUE_FLOAT
                           ? bits == 32 || bits == 64
                           : bits == 8 || bits == 16 || bits == 32 || bits == 64;
    return is_whole_vector(type) ||
           (has_element && type.kind != VALUE_BFLOAT && !(type.lanes & (type.lanes - 1)));
}

typedef struct {
    bool is_used, is_written, is_unsigned;
} ParameterUse;

static ParameterUse use_of(const Kernel *kernel, unsigned parameter) {
    ParameterUse use = {0};
    for (int is_output = 0; is_output < 2; is_output++) {
        const Planes *planes = is_output ? &kernel->outputs : &kernel->inputs;
        for (const Plane *plane = planes->plane; plane < planes->plane + planes->count; plane++) {
            bool is_stride = plane->start.rows && plane->start.stride == parameter;
            use.is_used |= is_stride || plane->start.parameter == parameter;
            use.is_written |= is_output && plane->start.parameter == parameter;
            use.is_unsigned |= is_stride && plane->start.is_unsigned;
        }
    }
    return use;
}

// The next place, after the start of `text`, where `name` is a whole word; or NULL.
static const char *find_word(const char *text, const char *name) {
    size_t length = strlen(name);
    while (*text && (text = strstr(text + 1, name)))
        if (!strchr(IDENTIFIER_CHARACTERS, text[-1]) &&
            !strspn(text + length, IDENTIFIER_CHARACTERS))
            return text;
    return NULL;
}

// One that the source left unnamed, or whose name the compiler changed, is not.
static bool is_declared(const EmitOptions *options, const PrototypeParameter *parameter) {
    return !options->declarator || find_word(options->declarator, parameter->name);
}

// C++ passes a reference as a pointer, but its name stands for the object.
static bool is_reference(const char *declarator, const char *name) {
    static const char qualifier[] = "&__restrict ";
    ptrdiff_t length = sizeof qualifier - 1;
    for (const char *at = declarator; (at = find_word(at, name));)
        if (at[-1] == '&' || (at - declarator >= length && starts_with(at - length, qualifier)))
            return true;
    return false;
}

bool routine_check_c(const Routine *routine, const EmitOptions *options, Error *error) {
    const Prototype *prototype = routine->prototype;
    if (routine->is_placed)
        return FAIL(error, ERROR_INPUT,
                    "C leaves registers to the compiler, so it has no target, convention, places "
                    "or fragments");
    if (!options->declarator && !routine_check_name(options->name, error))
        return false;
    bool is_spelled = !prototype || options->declarator || prototype->result_count == 0 ||
                      (prototype->result_count == 1 && has_c_type(prototype->result));
    for (unsigned i = 0; prototype && i < prototype->parameter_count; i++) {
        const PrototypeParameter *parameter = &prototype->parameter[i];
        is_spelled &= options->declarator ? parameter->is_struct_return ||
                                                routine_check_name(parameter->name, &(Error){0})
                                          : has_c_type(parameter->type);
        if (is_spelled && !parameter->is_struct_return && !is_declared(options, parameter) &&
            use_of(&prototype->kernel, i).is_used)
            return FAIL(error, ERROR_UNSUPPORTED,
                        "its declaration has no parameter %s; rename that, or use --emit att",
                        parameter->name);
    }
    return is_spelled || FAIL(error, ERROR_UNSUPPORTED,
                              "%.200s takes or gives a structure or a type that cannot be spelled "
                              "in C; use --emit att",
                              options->name);
}

static bool is_own_name(const char *name) {
    return strcmp(name, "result") == 0 ||
           (strchr("tc", name[0]) && name[1] && name[1 + strspn(name + 1, "0123456789")] == '\0');
}

void c_name_prototype(CWriter *writer, const EmitOptions *options) {
    const Prototype *prototype = writer->routine->prototype;
    for (unsigned i = 0; i < prototype->parameter_count; i++) {
        const char *name = prototype->parameter[i].name;
        if (routine_check_name(name, &(Error){0}))
            snprintf(writer->parameters[i], C_NAME_SIZE, "%s", name);
        else
            snprintf(writer->parameters[i], C_NAME_SIZE, "arg%u", i);
        if (is_own_name(writer->parameters[i]))
            writer->prefix = "own_";
    }
    snprintf(writer->parameters[KERNEL_RESULT], C_NAME_SIZE, "%sresult", writer->prefix);
    for (unsigned i = 0; options->declarator && i < prototype->parameter_count; i++)
        if (prototype->parameter[i].is_struct_return)
            snprintf(writer->parameters[i], C_NAME_SIZE, "&%sresult", writer->prefix);
        else if (is_reference(options->declarator, prototype->parameter[i].name))
            snprintf(writer->parameters[i], C_NAME_SIZE, "&%s", prototype->parameter[i].name);
}

static void write_value_type(const CWriter *writer, ValueType type, bool is_unsigned) {
    bool is_float = type.kind == VALUE_FLOAT && type.lane_bits >= 32;
    if (is_whole_vector(type)) {
        Domain domain = !is_float              ? DOMAIN_INTEGER
                        : type.lane_bits == 32 ? DOMAIN_SINGLE
                                               : DOMAIN_DOUBLE;
        c_write_type(writer, (CType){domain, value_bytes(type)});
        return;
    }
    if (is_float)
        fputs(type.lane_bits == 32 ? "float" : "double", writer->out);
    else
        fprintf(writer->out, "%sint%u_t", is_unsigned ? "u" : "", type.lane_bits);
    if (type.is_vector)
        fprintf(writer->out, " __attribute__((vector_size(%u)))", value_bytes(type));
}

static void write_result_type(const CWriter *writer, const EmitOptions *options) {
    const Prototype *prototype = writer->routine->prototype;
    if (options->declarator)
        fputs(options->result_type, writer->out);
    else if (prototype->result_count == 0)
        fputs("void", writer->out);
    else if (prototype->result.kind == VALUE_POINTER)
        fputs("void *", writer->out);
    else
        write_value_type(writer, prototype->result, false);
}

static void write_declarator(const CWriter *writer, const EmitOptions *options) {
    const Prototype *prototype = writer->routine->prototype;
    write_result_type(writer, options);
    fprintf(writer->out, " %s(%s", options->name, prototype->parameter_count ? "" : "void");
    for (unsigned i = 0; i < prototype->parameter_count; i++) {
        ValueType type = prototype->parameter[i].type;
        ParameterUse use = use_of(&prototype->kernel, i);
        fputs(i ? ", " : "", writer->out);
        if (type.kind == VALUE_POINTER)
            fputs(use.is_written ? "void *" : "const void *", writer->out);
        else
            write_value_type(writer, type, use.is_unsigned);
        fprintf(writer->out, "%s%s", type.kind == VALUE_POINTER ? "" : " ", writer->parameters[i]);
    }
    fputc(')', writer->out);
}

static CType register_type(const Program *program) {
    return (CType){type_domain(program->type), type_bytes(program->type)};
}

static bool is_all_of(const Plane *plane, ValueType type) {
    return plane->in_register && is_whole_vector(type) && plane->size == value_bytes(type);
}

static void declare_argument(const CWriter *writer, unsigned input) {
    const Prototype *prototype = writer->routine->prototype;
    const Plane *plane = &prototype->kernel.inputs.plane[input];
    CValue *value = &writer->values[input];
    bool is_whole = is_all_of(plane, prototype->parameter[plane->start.parameter].type);
    value->type = register_type(&writer->routine->program);
    value->type.width = is_whole ? plane->size : value->type.width;
    snprintf(value->name, C_NAME_SIZE, "%st%u", writer->prefix, input);
    fputs("    ", writer->out);
    c_write_type(writer, value->type);
    if (is_whole) {
        fprintf(writer->out, " %s = (", value->name);
        c_write_type(writer, value->type);
        fprintf(writer->out, ")%s;\n", writer->parameters[plane->start.parameter]);
        return;
    }
    fprintf(writer->out, " %s = {0};\n    __builtin_memcpy(&%s, ", value->name, value->name);
    c_write_place(writer, plane->start, false);
    fprintf(writer->out, ", %u);\n", plane->size);
}

// Whether the result is put together in a variable.
static bool builds_result(const Prototype *prototype, const EmitOptions *options) {
    for (unsigned i = 0; options->declarator && i < prototype->parameter_count; i++)
        if (prototype->parameter[i].is_struct_return)
            return true;
    return prototype->result_count > 1 ||
           (prototype->result_count == 1 &&
            !is_all_of(prototype->kernel.outputs.plane, prototype->result));
}

void c_open_function(const CWriter *writer, const EmitOptions *options) {
    const Prototype *prototype = writer->routine->prototype;
    if (options->declarator)
        fputs(options->declarator, writer->out);
    else
        write_declarator(writer, options);
    fputs(" {\n", writer->out);
    for (unsigned i = 0; i < prototype->parameter_count; i++)
        if (!use_of(&prototype->kernel, i).is_used && !prototype->parameter[i].is_struct_return &&
            is_declared(options, &prototype->parameter[i]))
            fprintf(writer->out, "    (void)%s;\n", writer->parameters[i]);
    if (builds_result(prototype, options)) {
        fputs("    ", writer->out);
        write_result_type(writer, options);
        fprintf(writer->out, " %s;\n", writer->parameters[KERNEL_RESULT]);
    }
    for (unsigned i = 0; i < writer->routine->program.input_count; i++)
        declare_argument(writer, i);
}

static void write_copy(const CWriter *writer, BufferPlace place, int value, unsigned from,
                       unsigned size) {
    fputs("    __builtin_memcpy(", writer->out);
    c_write_place(writer, place, true);
    fprintf(writer->out, from ? ", (const char *)&%s + %u" : ", &%s", writer->values[value].name,
            from);
    fprintf(writer->out, ", %u);\n", size);
}

static void write_upper_part(const CWriter *writer, const Store *store, CType part) {
    bool is_wide = store->from > 16;
    static const char *const narrow[] = {"_mm256_extractf128_si256", "_mm256_extractf128_ps",
                                         "_mm256_extractf128_pd"};
    fprintf(writer->out, "%s(",
            !is_wide             ? narrow[part.domain]
            : store->width == 16 ? "_mm512_extracti32x4_epi32"
                                 : "_mm512_extracti64x4_epi64");
    c_write_value(writer, store->step, (CType){part.domain, is_wide ? 64 : 32}, false);
    fprintf(writer->out, ", %u)", store->from / store->width);
}

void c_write_store(const CWriter *writer, const Store *store) {
    CType type = {store->from > 16 ? DOMAIN_INTEGER : type_domain(writer->routine->program.type),
                  store->width};
    if (store->width < 8) {
        write_copy(writer, store->place, store->step, store->from, store->width);
        return;
    }
    if (store->width == 8) {
        bool is_integer = type.domain == DOMAIN_INTEGER && !store->from;
        type = (CType){is_integer ? DOMAIN_INTEGER : DOMAIN_SINGLE, 16};
        fprintf(writer->out, "    _mm_store%s *)",
                is_integer    ? "l_epi64((__m128i"
                : store->from ? "h_pi((__m64"
                              : "l_pi((__m64");
    } else {
        fprintf(writer->out, "    %s_storeu_", intrinsic_prefix(type.width));
        c_write_suffix(writer, type);
        fputs("((", writer->out);
        c_write_pointee(writer, type);
        fputs(" *)", writer->out);
    }
    c_write_place(writer, store->place, true);
    fputs(", ", writer->out);
    if (store->from >= 16)
        write_upper_part(writer, store, type);
    else
        c_write_value(writer, store->step, type, false);
    fputs(");\n", writer->out);
}

void c_write_result(const CWriter *writer, const EmitOptions *options) {
    const Program *program = &writer->routine->program;
    const Prototype *prototype = writer->routine->prototype;
    const Plane *planes = prototype->kernel.outputs.plane;
    if (builds_result(prototype, options)) {
        for (unsigned i = 0; i < program->output_count; i++)
            write_copy(writer, planes[i].start, program->output[i], 0, planes[i].size);
        fprintf(writer->out, "    return %s;\n", writer->parameters[KERNEL_RESULT]);
    } else if (program->output_count) {
        fputs("    return (", writer->out);
        write_result_type(writer, options);
        fputc(')', writer->out);
        c_write_value(writer, program->output[0], (CType){type_domain(program->type), planes->size},
                      false);
        fputs(";\n", writer->out);
    }
}
