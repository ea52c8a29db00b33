// Child processes keep to their limits, files to their content, and escaped text to being text.
#include "formats/text/escape.h"
#include "support/file.h"
#include "support/key_table.h"
#include "support/process.h"
#include "support/threads/thread.h"
#include "tests/helpers/harness.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#define SHELL(script) .arguments = ((const char *[]){"sh", "-c", script, NULL})

static void streams_and_status_come_back(void) {
    static char input[1 << 20]; // more than a pipe holds
    memset(input, 'x', sizeof input);
    Command command = {SHELL("cat; echo $WORD; pwd >&2; exit 3"), .input = input,
                       .input_size = sizeof input, .directory = "/",
                       .environment = (const char *[]){"WORD=end", NULL}};
    ProcessResult result;
    Error error;
    CU_ASSERT_FATAL(process_run(&command, &result, &error));
    CU_ASSERT_EQUAL(result.status, 3);
    EXPECT_TEXT(result.output.data + sizeof input, "end\n");
    EXPECT_TEXT(result.errors.data, "/\n");
    process_result_free(&result);
}

static ErrorKind failure_of(const Command *command) {
    ProcessResult result;
    Error error = {0};
    if (process_run(command, &result, &error))
        process_result_free(&result);
    return error.kind;
}

static void limits_stop_a_child(void) {
    CU_ASSERT_EQUAL(failure_of(&(Command){SHELL("sleep 100"), .seconds = 0.05}), ERROR_TIMEOUT);
    CU_ASSERT_EQUAL(failure_of(&(Command){SHELL("yes"), .output_bytes = 1000}), ERROR_LIMIT);
    CU_ASSERT_EQUAL(failure_of(&(Command){SHELL("echo 123"), .output_bytes = 4}), ERROR_NONE);
    CU_ASSERT_EQUAL(failure_of(&(Command){.arguments = (const char *[]){"no such program", NULL}}),
                    ERROR_SYSTEM);
    ProcessResult result;
    Error error;
    CU_ASSERT_FATAL(
        process_run(&(Command){SHELL("ulimit -v"), .memory_bytes = 64 << 20}, &result, &error));
    EXPECT_TEXT(result.output.data, "65536\n");
    process_result_free(&result);
}

static void files_are_replaced_whole(void) {
    char path[] = "plumbing-XXXXXX";
    close(mkstemp(path));
    const char *saved = "\uFEFFa\r\nb\rc\u00A0\u00E9";
    Buffer content;
    Error error;
    CU_ASSERT(file_write(path, saved, strlen(saved), &error));
    CU_ASSERT_FATAL(file_read_text(path, strlen(saved), &content, &error));
    EXPECT_TEXT(content.data, "a\nb\nc \u00E9");
    buffer_free(&content);
    CU_ASSERT(!file_read(path, strlen(saved) - 1, &content, &error) && error.kind == ERROR_LIMIT);
    unlink(path);
    CU_ASSERT(!file_read("/dev/zero", 1 << 20, &content, &error) && error.kind == ERROR_LIMIT);
    CU_ASSERT(!file_read(".", 1 << 20, &content, &error));
    CU_ASSERT(!file_write("no such directory/file", "a", 1, &error));
}

static const char *escaped(void (*escape)(FILE *, const char *), const char *text) {
    static char result[256];
    FILE *out = fmemopen(result, sizeof result, "w");
    escape(out, text);
    fclose(out);
    return result;
}

static void text_stays_text(void) {
    EXPECT_TEXT(escaped(escape_xml, "<a b=\"&'\">\x01\xFF\u00E9"),
                "&lt;a b=&quot;&amp;&#39;&quot;&gt;\uFFFD\uFFFD\u00E9");
    EXPECT_TEXT(escaped(escape_markdown, "a|*b*\n[c](<d>)"), "a\\|\\*b\\* \\[c\\](&lt;d&gt;)");
    EXPECT_TEXT(escaped(escape_shell, "it's $x"), "'it'\\''s $x'");
    EXPECT_TEXT(escaped(escape_shell, "0,5,u,3"), "0,5,u,3");
    EXPECT_TEXT(escaped(escape_shell, ""), "''");
    EXPECT_TEXT(escaped(escape_controls, "a\033[1m\n"), "a\\x1b[1m\\x0a");
    json_t *string = escape_json("\xC0\x80 \xED\xA0\x80 \U0001F600 \xE2\x82");
    EXPECT_TEXT(json_string_value(string),
                "\uFFFD\uFFFD \uFFFD\uFFFD\uFFFD \U0001F600 \uFFFD\uFFFD");
    json_decref(string);
}

// Both ways of clearing: a full table is wiped, and a sparse one released.
static void cleared_keys_are_numbered_afresh(void) {
    KeyTable table = {0};
    for (uint32_t count = 5000, number; count > 0; count /= 50) {
        for (uint32_t key = count; key > 0; key--)
            CU_ASSERT(key_table_add(&table, &key, sizeof key, &number) && number == count - key);
        CU_ASSERT(key_table_find(&table, &count, sizeof count, &number) && number == 0);
        key_table_clear(&table);
        CU_ASSERT_FALSE(key_table_find(&table, &count, sizeof count, NULL));
    }
    key_table_free(&table);
}

static void raise_flag(void *flag) {
    atomic_store((atomic_bool *)flag, true);
}

// Waiting stands for a busy machine.
static void the_watchdog_counts_only_processor_time(void) {
    atomic_bool interrupted = false;
    Budget budget = budget_of_seconds(CLOCK_THREAD_CPUTIME_ID, 0.03);
    Watchdog watchdog = {.interrupt = raise_flag, .context = &interrupted};
    CU_ASSERT_FATAL(watchdog_start(&watchdog, &budget, &(Error){0}));
    usleep(100000);
    CU_ASSERT_FALSE(interrupted);
    while (!interrupted && budget_seconds_left(&budget) > -10) {
    }
    CU_ASSERT(interrupted && budget_seconds_left(&budget) < 0);
    watchdog_stop(&watchdog);
}

RUN_TESTS(TEST(streams_and_status_come_back), TEST(limits_stop_a_child),
          TEST(files_are_replaced_whole), TEST(text_stays_text),
          TEST(cleared_keys_are_numbered_afresh), TEST(the_watchdog_counts_only_processor_time))
