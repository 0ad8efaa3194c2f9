#include "broker/sniffer/filter.h"
#include "commands.h"
#include "launch/cli/interrupt.h"
#include "launch/cli/present.h"
#include "launch/cli/table_file.h"

#include <muster/alloc.h>
#include <string.h>

static const char *const table_flags[] = {
    [MUSTER_AGENTS] = "agents", [MUSTER_MESSAGES] = "messages", [MUSTER_METRICS] = "metrics"};

enum { TABLE_COUNT = COUNT_OF(table_flags) };

static const char *const *list_words(call_t *call, const char *flag)
{
    size_t count = 0;
    const char **words = call_list(call, flag, &count);
    return arena_extend(call->arena, words, count, sizeof *words);
}

static bool read_selection(call_t *call, muster_selection_t *out)
{
    if (!call_has(call, "agents") && !call_has(call, "messages") && !call_has(call, "metrics")) {
        return problem_set(call->problem, "name a file to write, with --agents, --messages or --metrics");
    }
    if (call_has(call, "subject") && !call_has(call, "messages")) {
        return problem_set(call->problem, "--subject goes with --messages");
    }
    if (call_has(call, "agent") && !call_has(call, "agents") && !call_has(call, "messages")) {
        return problem_set(call->problem, "--agent selects rows of --agents or --messages; --agents names a file");
    }
    filter_t range = {0};
    if (!filter_set_ticks(&range, call_has(call, "ticks") ? call_text(call, "ticks") : "0..", call->problem)) {
        return false;
    }
    *out = (muster_selection_t){range.first_tick, range.last_tick, 1, list_words(call, "agent"),
                                list_words(call, "subject")};
    return call_int(call, "every", 1, INT64_MAX, &out->every);
}

static bool open_files(call_t *call, table_file_t **files)
{
    for (size_t i = 0; i < TABLE_COUNT; i++) {
        const char *path = call_text(call, table_flags[i]);
        for (size_t j = 0; path && j < i; j++) {
            if (files[j] && strcmp(path, call_text(call, table_flags[j])) == 0) {
                return problem_set(call->problem, "--%s and --%s need a file each", table_flags[j], table_flags[i]);
            }
        }
        files[i] = path ? table_file_open(path, (muster_table_kind_t)i, call->problem) : NULL;
        if (path && !files[i]) {
            return false;
        }
    }
    return true;
}

/* Every table is read through before any is written, so that bad input replaces no file. */
static int write_files(call_t *call, muster_trace_t *trace, const muster_selection_t *selection, table_file_t **files)
{
    int interrupts = interrupt_watch();
    if (!open_files(call, files)) {
        return EXIT_BAD_INPUT;
    }
    for (size_t i = 0; i < TABLE_COUNT; i++) {
        if (files[i] && !table_file_survey(files[i], trace, selection, interrupts, call->problem)) {
            return interrupt_has_come(interrupts) ? EXIT_FAILED : EXIT_BAD_INPUT;
        }
    }
    for (size_t i = 0; i < TABLE_COUNT; i++) {
        if (files[i] && !table_file_write(files[i], trace, selection, interrupts, call->problem)) {
            return EXIT_FAILED;
        }
    }
    return EXIT_DONE;
}

static int export_tables(call_t *call)
{
    muster_selection_t selection;
    muster_trace_t *trace =
        read_selection(call, &selection) ? muster_trace_open(call->operands[0], call->problem) : NULL;
    if (!trace) {
        return EXIT_BAD_INPUT;
    }
    table_file_t *files[TABLE_COUNT] = {0};
    int status = write_files(call, trace, &selection, files);
    muster_trace_facts_t facts = muster_trace_facts(trace);
    const char *notes[] = {facts.cut, facts.fault};
    for (size_t i = 0; status == EXIT_DONE && i < COUNT_OF(notes); i++) {
        if (notes[i]) {
            present_note("%s", notes[i]);
        }
    }
    for (size_t i = 0; i < TABLE_COUNT; i++) {
        table_file_close(&files[i]);
    }
    muster_trace_close(&trace);
    return status;
}

const command_t export_command = {
    .name = "export",
    .operands = "TRACE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Write a trace's agents, messages or metrics as CSV",
    .details = "NAMES are shell patterns, several if they are separated by commas.",
    .example = "muster export run.trace --agents agents.csv --metrics metrics.csv",
    .flags =
        (const flag_t[]){
            {"agents", "FILE", "Write a row for each agent and tick, with its body and its memory"},
            {"messages", "FILE", "Write a row for each message, with its content"},
            {"metrics", "FILE", "Write a row for each tick"},
            {"ticks", "A..B", "Only these ticks, both included; either may be left out"},
            {"every", "N", "Only every Nth of them"},
            {"agent", "NAMES", "Only these agents, and their messages: a name, role:NAME or team:NAME"},
            {"subject", "NAMES", "Only the messages with these subjects"},
            {0},
        },
    .run = export_tables,
};
