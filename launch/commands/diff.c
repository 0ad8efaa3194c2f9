#include "broker/trace/diff.h"
#include "commands.h"
#include "launch/cli/present.h"
#include "launch/cli/traces.h"

#include <inttypes.h>
#include <muster/text.h>

static value_t describe_parting(arena_t *arena, const dated_parting_t *dated)
{
    const parting_t *parting = &dated->parting;
    value_t out = {0};
    if (!parting->kind) {
        return out;
    }
    out = value_with(arena, out, "tick", value_int(dated->tick));
    out = value_with(arena, out, "kind", value_string(parting->kind));
    out = value_with(arena, out, "text", value_string(parting->text));
    out = parting->id ? value_with(arena, out, "id", value_int(parting->id)) : out;
    out = parting->agent ? value_with(arena, out, "agent", value_string(parting->agent)) : out;
    out = parting->function ? value_with(arena, out, "function", value_string(parting->function)) : out;
    return value_with(arena, value_with(arena, out, "a", parting->values[0]), "b", parting->values[1]);
}

static value_t describe_trace(arena_t *arena, const trace_t *trace)
{
    const trace_facts_t *facts = trace_facts(trace);
    value_t out = value_with(arena, (value_t){0}, "file", value_string(facts->path));
    out = value_with(arena, out, "first_tick", value_int(facts->opening->first_tick));
    return value_with(arena, out, "last_tick", value_int(facts->last_tick));
}

static value_t describe(arena_t *arena, trace_t *const traces[2], const diff_t *diff)
{
    value_t *rows = ARENA_NEW(arena, value_t, diff->gap_count);
    for (size_t i = 0; i < diff->gap_count; i++) {
        const metric_gap_t *gap = &diff->gaps[i];
        value_t row = value_with(arena, (value_t){0}, "metric", value_string(gap->name));
        row = value_with(arena, value_with(arena, row, "a", gap->values[0]), "b", gap->values[1]);
        rows[i] = value_with(arena, row, "from_tick", value_int(gap->from_tick));
    }
    value_t out = value_with(arena, (value_t){0}, "same", value_bool(!diff->first.parting.kind));
    out = value_with(arena, out, "a", describe_trace(arena, traces[0]));
    out = value_with(arena, out, "b", describe_trace(arena, traces[1]));
    out = value_with(arena, out, "first_tick", value_int(diff->first_tick));
    out = value_with(arena, out, "last_tick", value_int(diff->last_tick));
    out = value_with(arena, out, "parting", describe_parting(arena, &diff->first));
    out = value_with(arena, out, "effect", describe_parting(arena, &diff->effect));
    return value_with(arena, out, "metrics", value_list(rows, diff->gap_count));
}

static void show_parting(buffer_t *out, const char *heading, const value_t *parting)
{
    if (parting->kind == VALUE_MAP) {
        buffer_format(out, "%s at tick %" PRId64 ":\n  ", heading, value_get(parting, "tick")->integer);
        text_add_printable(out, bytes_of_string(value_get(parting, "text")->text));
        buffer_add(out, "\n");
    }
}

static void show(buffer_t *out, const value_t *diff)
{
    int64_t last = value_get(diff, "last_tick")->integer;
    bool is_same = value_get(diff, "same")->boolean;
    if (is_same) {
        buffer_format(out, "The traces are the same from tick %" PRId64 " to %" PRId64 ".\n",
                      value_get(diff, "first_tick")->integer, last);
    }
    show_parting(out, "The traces part", value_get(diff, "parting"));
    show_parting(out, "That first shows", value_get(diff, "effect"));
    const value_t *metrics = value_get(diff, "metrics");
    if (metrics->count > 0) {
        buffer_format(out, "Metrics that have differed, as of tick %" PRId64 ":\n", last);
        present_table(out, metrics, (const char *[]){"metric", "a", "b", "from_tick", NULL});
    } else if (!is_same) {
        buffer_format(out, "No metric differs, up to tick %" PRId64 ".\n", last);
    }
    for (const char *const *key = (const char *[]){"a", "b", NULL}; *key; key++) {
        const value_t *trace = value_get(diff, *key);
        if (value_get(trace, "last_tick")->integer > last) {
            text_add_printable(out, bytes_of_string(value_get(trace, "file")->text));
            buffer_format(out, " goes on to tick %" PRId64 ".\n", value_get(trace, "last_tick")->integer);
        }
    }
}

static int compare(call_t *call, trace_t *const traces[2])
{
    const char *labels[] = {arena_format(call->arena, "in %s", call->operands[0]),
                            arena_format(call->arena, "in %s", call->operands[1])};
    diff_t diff;
    if (!diff_traces(call->arena, traces, labels, &diff, call->problem)) {
        return EXIT_BAD_INPUT;
    }
    if (!diff.compares_digests) {
        present_note("one of the traces has an older definition of the digest, so the digests are not compared");
    }
    if (diff.has_more_gaps) {
        present_note("only %d of the metrics that differ are listed", METRIC_GAPS_MAX);
    }
    value_t result = describe(call->arena, traces, &diff);
    if (present_result(call, &result, show) != EXIT_DONE) {
        return EXIT_BAD_INPUT; /* since 1 means that they part */
    }
    call->problem->text[0] = '\0';
    return diff.first.parting.kind ? EXIT_FAILED : EXIT_DONE;
}

static int diff(call_t *call)
{
    trace_t *traces[] = {open_trace(call, call->operands[0]), NULL};
    traces[1] = traces[0] ? open_trace(call, call->operands[1]) : NULL;
    int status = traces[1] ? compare(call, traces) : EXIT_BAD_INPUT;
    trace_destroy(&traces[0]);
    trace_destroy(&traces[1]);
    return status;
}

const command_t diff_command = {
    .name = "diff",
    .operands = "TRACE TRACE",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Show where two traces part, and how their metrics differ",
    .details =
        "It compares the ticks that both have, and exits 0 if those are the same, 1 if they part, and 2 on trouble.",
    .example = "muster diff run.trace fork.trace",
    .flags = (const flag_t[]){FLAG_JSON, {0}},
    .run = diff,
};
