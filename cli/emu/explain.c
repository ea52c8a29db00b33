// vshuf-emu explain: turns the options into a question, and prints the flow.
#include "cli/emu/emu.h"

#include "cli/emu/part.h"
#include "cli/emu/place.h"
#include "emu/explain/explain.h"
#include "formats/report/flow_text.h"
#include "formats/text/mask/mask_text.h"
#include "support/file.h"

#include <string.h>

static bool read_type(const char *text, VectorType *type, Error *error) {
    if (type_parse(text, type, error))
        return true;
    bool read = element_parse(text, type, error);
    type->lanes = 0;
    return read || FAIL(error, ERROR_INPUT,
                        "--type %s: give lanes such as i16, or a vector such as v8f32", text);
}

static bool read_settings(const Texts *settings, Question *question, Error *error) {
    for (size_t i = 0; i < settings->count; i++) {
        PlaceSetting setting;
        if (!setting_parse(settings->items[i], &setting, error))
            return false;
        if (setting.place.in_memory || setting.place.base == ZYDIS_REGISTER_RSP)
            return FAIL(error, ERROR_INPUT,
                        "--set %s: explain labels memory itself; set only data registers",
                        setting.place.name);
        unsigned size;
        memcpy(registers_find(&question->values, setting.place.base, &size), setting.bytes,
               setting.size);
        memset(registers_find(&question->given, setting.place.base, &size), 1, setting.size);
    }
    return true;
}

static bool read_results(const Texts *prints, Question *question, ZydisRegister *results,
                         Error *error) {
    for (size_t i = 0; i < prints->count; i++) {
        Place place;
        if (!place_parse(prints->items[i], &place, error))
            return false;
        if (place.in_memory)
            return FAIL(error, ERROR_INPUT,
                        "--print %s: without --print, explain shows what is stored", place.name);
        if (place.format.bits && !question->type.lane_bits)
            question->type =
                (VectorType){place.format.notation == LANES_FLOAT ? ELEMENT_FLOAT : ELEMENT_INTEGER,
                             place.format.bits, 0};
        results[question->result_count++] = place.base;
    }
    return true;
}

static bool write_picture(const char *path, const Flow *flow, Error *error) {
    char *picture = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&picture, &size);
    if (!out)
        return FAIL_OUT_OF_MEMORY(error);
    flow_draw(out, flow);
    bool drawn = !ferror(out);
    bool written = ((fclose(out) == 0 && drawn) || FAIL_OUT_OF_MEMORY(error)) &&
                   file_write(path, picture, size, error);
    free(picture);
    return written;
}

static bool print_flow(const EmuOptions *options, const Flow *flow, Error *error) {
    if (options->svg && strcmp(options->svg, "-") == 0) {
        flow_draw(stdout, flow);
        return true;
    }
    if (options->svg && !write_picture(options->svg, flow, error))
        return false;
    if (options->json)
        return cli_print_json(flow_json(flow), error);
    flow_print(stdout, flow);
    return true;
}

int emu_explain(const EmuOptions *options, const Image *image) {
    ByteRange code;
    ZydisRegister *results = calloc(options->prints.count + 1, sizeof *results);
    Question question = {.results = results};
    Flow flow = {0};
    Error error;
    bool done = (results || FAIL_OUT_OF_MEMORY(&error)) &&
                (!options->type || read_type(options->type, &question.type, &error)) &&
                read_settings(&options->settings, &question, &error) &&
                read_results(&options->prints, &question, results, &error) &&
                part_choose(options, image, &code, &error) &&
                explain(image, code, &question, &flow, &error) &&
                print_flow(options, &flow, &error);
    flow_free(&flow);
    free(results);
    return done ? STATUS_DONE : cli_report(&error);
}
