// Collects test cases, and writes them as JUnit XML.
#include "formats/report/junit.h"

#include "formats/text/escape.h"
#include "support/file.h"

#include <stdlib.h>
#include <string.h>

// An element's tag holds its counts, so its content is kept until they are known.
typedef struct {
    FILE *stream;
    char *text;
    size_t size, count[CASE_RESULTS];
} Element;

struct Junit {
    Element all, suite;
    char *suite_name; // NULL between suites
    bool failed;
};

static bool open_element(Element *element) {
    *element = (Element){0};
    return (element->stream = open_memstream(&element->text, &element->size));
}

static void free_element(Element *element) {
    if (element->stream)
        fclose(element->stream);
    free(element->text);
    *element = (Element){0};
}

static void write_attribute(FILE *out, const char *name, const char *value) {
    fprintf(out, " %s=\"", name);
    escape_xml(out, value);
    fputc('"', out);
}

static bool write_element(FILE *out, const char *tag, const char *name, Element *element) {
    const size_t *count = element->count;
    if (fflush(element->stream) != 0 || ferror(element->stream))
        return false;
    fprintf(out, "<%s", tag);
    write_attribute(out, "name", name);
    fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n%s</%s>\n",
            count[CASE_PASSED] + count[CASE_FAILED] + count[CASE_ERROR] + count[CASE_SKIPPED],
            count[CASE_FAILED], count[CASE_ERROR], count[CASE_SKIPPED], element->text, tag);
    return true;
}

Junit *junit_new(void) {
    Junit *junit = calloc(1, sizeof *junit);
    if (junit && open_element(&junit->all))
        return junit;
    free(junit);
    return NULL;
}

static void end_suite(Junit *junit) {
    if (junit->suite_name && !junit->failed)
        junit->failed =
            !write_element(junit->all.stream, "testsuite", junit->suite_name, &junit->suite);
    free_element(&junit->suite);
    free(junit->suite_name);
    junit->suite_name = NULL;
}

void junit_free(Junit *junit) {
    if (!junit)
        return;
    end_suite(junit);
    free_element(&junit->all);
    free(junit);
}

void junit_add(Junit *junit, const TestCase *test) {
    static const char *const tag[] = {
        [CASE_FAILED] = "failure", [CASE_ERROR] = "error", [CASE_SKIPPED] = "skipped"};
    if (!junit->suite_name || strcmp(junit->suite_name, test->suite) != 0) {
        end_suite(junit);
        junit->failed |= !(junit->suite_name = strdup(test->suite)) || !open_element(&junit->suite);
    }
    if (junit->failed)
        return;
    FILE *out = junit->suite.stream;
    junit->suite.count[test->result]++;
    junit->all.count[test->result]++;
    fputs("  <testcase", out);
    write_attribute(out, "classname", test->suite);
    write_attribute(out, "name", test->name);
    if (test->file)
        write_attribute(out, "file", test->file);
    if (test->line)
        fprintf(out, " line=\"%u\"", test->line);
    if (test->result == CASE_PASSED) {
        fputs("/>\n", out);
        return;
    }
    fprintf(out, "><%s", tag[test->result]);
    write_attribute(out, "message", test->message);
    fputc('>', out);
    escape_xml(out, test->details ? test->details : "");
    fprintf(out, "</%s></testcase>\n", tag[test->result]);
}

bool junit_write(Junit *junit, const char *path, Error *error) {
    end_suite(junit);
    Element file;
    bool built = open_element(&file) && !junit->failed &&
                 fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", file.stream) >= 0 &&
                 write_element(file.stream, "testsuites", "vshuf-verify", &junit->all) &&
                 fflush(file.stream) == 0 && !ferror(file.stream);
    bool written =
        built ? file_write(path, file.text, file.size, error) : FAIL_OUT_OF_MEMORY(error);
    free_element(&file);
    return written;
}
