// Writes the loads and casts that C needs between intrinsics.
#include "formats/emit/c_values.h"

#include "formats/emit/intrinsics.h"

void c_write_type(const CWriter *writer, CType type) {
    static const char *const letters[] = {"i", "", "d"};
    if (type.width == GENERAL_WIDTH)
        fputs("int", writer->out);
    else
        fprintf(writer->out, "__m%u%s", 8 * type.width, letters[type.domain]);
}

void c_write_pointee(const CWriter *writer, CType type) {
    if (type.domain == DOMAIN_INTEGER)
        c_write_type(writer, type);
    else
        fputs(type.domain == DOMAIN_SINGLE ? "float" : "double", writer->out);
}

static const char *domain_letters(Domain domain) {
    static const char *const letters[] = {"si", "ps", "pd"};
    return letters[domain];
}

void c_write_suffix(const CWriter *writer, CType type) {
    fputs(domain_letters(type.domain), writer->out);
    if (type.domain == DOMAIN_INTEGER)
        fprintf(writer->out, "%u", 8 * type.width);
}

// Returns how many calls it opened.
static int open_casts(const CWriter *writer, CType from, CType to, bool any_above) {
    if (from.domain != to.domain) {
        fprintf(writer->out, "%s_cast", intrinsic_prefix(to.width));
        c_write_suffix(writer, (CType){from.domain, to.width});
        fputc('_', writer->out);
        c_write_suffix(writer, to);
        fputc('(', writer->out);
    }
    if (from.width != to.width) {
        const char *letters = domain_letters(from.domain);
        fprintf(writer->out, "%s_%s%s%u_%s%u(", intrinsic_prefix(MAXIMUM(from.width, to.width)),
                from.width < to.width && !any_above ? "zext" : "cast", letters, 8 * from.width,
                letters, 8 * to.width);
    }
    return (from.domain != to.domain) + (from.width != to.width);
}

static void close_calls(const CWriter *writer, int count) {
    while (count-- > 0)
        fputc(')', writer->out);
}

void c_write_value(const CWriter *writer, int value, CType wanted, bool any_above) {
    any_above |= step_is_register_input(&writer->routine->program, value);
    int calls = open_casts(writer, writer->values[value].type, wanted, any_above);
    fputs(writer->values[value].name, writer->out);
    close_calls(writer, calls);
}

void c_write_place(const CWriter *writer, BufferPlace place, bool is_written) {
    const Prototype *prototype = writer->routine->prototype;
    bool is_value = prototype && (place.parameter == KERNEL_RESULT ||
                                  prototype->parameter[place.parameter].type.kind != VALUE_POINTER);
    fprintf(writer->out, "((%schar *)%s%s", is_written ? "" : "const ", is_value ? "&" : "",
            writer->parameters[place.parameter]);
    if (prototype && place.rows) {
        fputs(place.rows < 0 ? " - " : " + ", writer->out);
        if (abs(place.rows) != 1)
            fprintf(writer->out, "%d * ", abs(place.rows));
        fputs("(ptrdiff_t)", writer->out);
        if (place.is_unsigned)
            fprintf(writer->out, "(uint%u_t)", prototype->parameter[place.stride].type.lane_bits);
        fputs(writer->parameters[place.stride], writer->out);
    }
    if (place.offset)
        fprintf(writer->out, " %c %d", place.offset < 0 ? '-' : '+', abs(place.offset));
    fputc(')', writer->out);
}

void c_write_address(const CWriter *writer, StepSource source) {
    const Routine *routine = writer->routine;
    const Step *step = &routine->program.steps.items[source.step];
    bool is_input = step->kind == STEP_INPUT;
    unsigned offset = source.offset;
    if (step->kind == STEP_LOAD) {
        c_write_place(writer, step->place, false);
        return;
    }
    if (offset)
        fputs("((const char *)", writer->out);
    if (is_input)
        fputs(writer->parameters[source.step], writer->out);
    for (size_t i = 0; i < routine->pool.count; i++)
        if (routine->pool.items[i].step == source.step)
            fprintf(writer->out, "%sc%zu", writer->prefix, i);
    if (offset)
        fprintf(writer->out, " + %u)", offset);
}

static void write_whole_load(const CWriter *writer, StepSource source, CType type) {
    const Program *program = &writer->routine->program;
    bool in_buffer = program->steps.items[source.step].kind == STEP_LOAD;
    fprintf(writer->out, "%s_load%s_", intrinsic_prefix(type.width),
            in_buffer || source.offset % type.width ? "u" : "");
    c_write_suffix(writer, type);
    fputs("((const ", writer->out);
    c_write_pointee(writer, type);
    fputs(" *)", writer->out);
    c_write_address(writer, source);
    fputc(')', writer->out);
}

static void write_partial_load(const CWriter *writer, StepSource source, Domain domain) {
    static const struct {
        const char *opening;
        Domain domain;
    } loads[] = {
        [1] = {"_mm_cvtsi32_si128(*(const unsigned char *)", DOMAIN_INTEGER},
        [2] = {"_mm_loadu_si16(", DOMAIN_INTEGER},
        [4] = {"_mm_load_ss((const float *)", DOMAIN_SINGLE},
        [8] = {"_mm_loadl_epi64((const __m128i *)", DOMAIN_INTEGER},
    };
    // A buffer may hold anything, which a float pointer would not be allowed to alias.
    if (source.width == 4 && writer->routine->program.steps.items[source.step].kind == STEP_LOAD &&
        writer->routine->program.isa & ISA_SSE2) {
        int calls = open_casts(writer, (CType){DOMAIN_INTEGER, 16}, (CType){domain, 16}, false);
        fputs("_mm_loadu_si32(", writer->out);
        c_write_address(writer, source);
        close_calls(writer, calls + 1);
        return;
    }
    bool lacks_integers = source.width == 8 && !(writer->routine->program.isa & ISA_SSE2);
    CType loaded = {lacks_integers ? DOMAIN_SINGLE : loads[source.width].domain, 16};
    int calls = open_casts(writer, loaded, (CType){domain, 16}, false);
    fputs(lacks_integers ? "_mm_loadl_pi(_mm_setzero_ps(), (const __m64 *)"
                         : loads[source.width].opening,
          writer->out);
    c_write_address(writer, source);
    close_calls(writer, calls + 1);
}

void c_write_source(const CWriter *writer, const Step *step, unsigned source, Domain domain) {
    StepSource read = step->source[source];
    if (!read.in_memory) {
        c_write_value(writer, read.step, (CType){domain, read.width}, false);
    } else if (read.broadcast) {
        CType repeated = {read.width == 4 ? DOMAIN_SINGLE : DOMAIN_INTEGER, step->width};
        int calls = open_casts(writer, repeated, (CType){domain, step->width}, false);
        fprintf(writer->out, "%s_broadcast%s(", intrinsic_prefix(step->width),
                read.width == 4 ? "ss_ps" : "q_epi64");
        write_partial_load(writer, read, repeated.domain);
        close_calls(writer, calls + 1);
    } else if (read.width < 16) {
        write_partial_load(writer, read, domain);
    } else {
        write_whole_load(writer, read, (CType){domain, read.width});
    }
}

void c_write_load(const CWriter *writer, int value, CType type) {
    write_whole_load(writer, (StepSource){.step = value}, type);
}
