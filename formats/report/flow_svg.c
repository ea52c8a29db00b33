// Draws a flow as SVG: for each instruction, its sources above its result.
#include "formats/report/flow_text.h"

#include "formats/text/escape.h"

#include <string.h>

// In pixels. Heights are from a panel's top.
enum {
    MARGIN = 16,
    LETTER_WIDTH = 8,
    CELL_HEIGHT = 24,
    BLOCK_GAP = 6,
    VALUE_GAP = 28,
    TITLE_LINE = 22,
    SOURCE_TOP = 48,
    RESULT_TOP = 124,
    PANEL_HEIGHT = 178,
    BARE_PANEL_HEIGHT = 34,
    LONGEST_LABEL = 4,
};

static const struct {
    const char *fill, *line;
} COLOURS[] = {{"#cfe3f7", "#2b6cb0"}, {"#fde0c2", "#c05621"}, {"#cdeccf", "#2f855a"},
               {"#e6d7f5", "#6b46c1"}, {"#fbd3dc", "#b83254"}, {"#c9eeee", "#23808a"},
               {"#f7efb8", "#8a7514"}, {"#e4d5c9", "#7b5233"}};

typedef struct {
    FILE *out;
    const Flow *flow;
    int cell_width, width, top;
} Canvas;

static unsigned lane_count(const Canvas *canvas, const FlowValue *value) {
    return flow_lane_count(value, canvas->flow->lane_bits);
}

static int lane_left(const Canvas *canvas, unsigned lane) {
    return (int)lane * canvas->cell_width + (int)(lane * canvas->flow->lane_bits / 128) * BLOCK_GAP;
}

static int value_width(const Canvas *canvas, const FlowValue *value) {
    return value->size ? lane_left(canvas, lane_count(canvas, value) - 1) + canvas->cell_width : 0;
}

// From the left edge of the first source.
static int source_left(const Canvas *canvas, const FlowStep *step, unsigned source) {
    int left = 0;
    for (unsigned i = 0; i < source; i++)
        left += MAXIMUM(value_width(canvas, &step->source[i]),
                        (int)strlen(step->source[i].name) * LETTER_WIDTH) +
                VALUE_GAP;
    return left;
}

static int sources_width(const Canvas *canvas, const FlowStep *step) {
    return MAXIMUM(source_left(canvas, step, step->source_count) - VALUE_GAP, 0);
}

static void draw_text(const Canvas *canvas, const char *class, int x, int y, const char *text) {
    (void)fprintf(canvas->out, "<text class=\"%s\" x=\"%d\" y=\"%d\">", class, x, canvas->top + y);
    escape_xml(canvas->out, text);
    (void)fputs("</text>\n", canvas->out);
}

static void draw_value(const Canvas *canvas, const FlowValue *value, int left, int top) {
    for (unsigned i = 0; i < lane_count(canvas, value); i++) {
        Origin lane = flow_lane(value, canvas->flow->lane_bits, i);
        char label[FLOW_LABEL_SIZE];
        flow_label(lane, label);
        int x = left + lane_left(canvas, i);
        (void)fprintf(
            canvas->out,
            "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"%s\" stroke=\"#555\"/>", x,
            canvas->top + top, canvas->cell_width, CELL_HEIGHT,
            lane.kind == ORIGIN_INPUT ? COLOURS[lane.input % LENGTH(COLOURS)].fill : "#f2f2f2");
        bool fits = (int)strlen(label) * LETTER_WIDTH <= canvas->cell_width;
        draw_text(canvas, "lane", x + canvas->cell_width / 2, top + 16, fits ? label : "#");
    }
}

static void draw_step(const Canvas *canvas, const FlowStep *step) {
    draw_text(canvas, "code", MARGIN, TITLE_LINE, step->text);
    if (!step->result.size)
        return;
    int sources = (canvas->width - sources_width(canvas, step)) / 2;
    int result = (canvas->width - value_width(canvas, &step->result)) / 2;
    int start = canvas->top + SOURCE_TOP + CELL_HEIGHT, end = canvas->top + RESULT_TOP;
    for (unsigned lane = 0; lane < lane_count(canvas, &step->result); lane++) {
        Route route = step->route[lane * canvas->flow->lane_bits / 8];
        Origin origin = flow_lane(&step->result, canvas->flow->lane_bits, lane);
        if (!route.copied || origin.kind == ORIGIN_MIXED)
            continue;
        int from = sources + source_left(canvas, step, route.source) +
                   lane_left(canvas, 8 * route.byte / canvas->flow->lane_bits) +
                   canvas->cell_width / 2;
        int to = result + lane_left(canvas, lane) + canvas->cell_width / 2;
        (void)fprintf(canvas->out, "<path d=\"M%d %dC%d %d %d %d %d %d\" stroke=\"%s\"/>\n", from,
                      start, from, start + 22, to, end - 22, to, end,
                      origin.kind == ORIGIN_INPUT ? COLOURS[origin.input % LENGTH(COLOURS)].line
                                                  : "#888");
    }
    for (unsigned i = 0; i < step->source_count; i++) {
        int left = sources + source_left(canvas, step, i);
        draw_text(canvas, "name", left, SOURCE_TOP - 5, step->source[i].name);
        draw_value(canvas, &step->source[i], left, SOURCE_TOP);
    }
    draw_value(canvas, &step->result, result, RESULT_TOP);
    draw_text(canvas, "name", result, RESULT_TOP + CELL_HEIGHT + 14, step->result.name);
}

static int panel_height(const FlowStep *step) {
    return step->result.size ? PANEL_HEIGHT : BARE_PANEL_HEIGHT;
}

void flow_draw(FILE *out, const Flow *flow) {
    Canvas canvas = {out, flow, flow->lane_bits >= 32 ? 40 : LONGEST_LABEL * LETTER_WIDTH, 0, 0};
    int height = 0;
    for (size_t i = 0; i < flow->steps.count; i++) {
        const FlowStep *step = &flow->steps.items[i];
        int values = MAXIMUM(sources_width(&canvas, step), value_width(&canvas, &step->result));
        canvas.width =
            MAXIMUM(canvas.width, MAXIMUM(values, (int)strlen(step->text) * LETTER_WIDTH));
        height += panel_height(step);
    }
    canvas.width += 2 * MARGIN;
    height = MAXIMUM(height, MARGIN);
    (void)fprintf(out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                  "viewBox=\"0 0 %d %d\">\n"
                  "<title>Where each lane comes from</title>\n"
                  "<style>text{font:13px monospace;fill:#1a1a1a} .code{font-weight:bold} "
                  ".lane{text-anchor:middle} .name{font-size:11px;fill:#555} "
                  "path{fill:none;stroke-width:1.5}</style>\n"
                  "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
                  canvas.width, height, canvas.width, height);
    for (size_t i = 0; i < flow->steps.count; canvas.top += panel_height(&flow->steps.items[i++])) {
        if (i > 0)
            (void)fprintf(out, "<path d=\"M0 %dH%d\" stroke=\"#e2e2e2\"/>\n", canvas.top,
                          canvas.width);
        draw_step(&canvas, &flow->steps.items[i]);
    }
    (void)fputs("</svg>\n", out);
}
