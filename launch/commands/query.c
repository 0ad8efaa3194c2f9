/* The commands that query a run and change nothing. */
#include "broker/trace/inspect.h"
#include "commands.h"
#include "launch/cli/client.h"
#include "launch/cli/present.h"
#include "launch/cli/traces.h"

#include <inttypes.h>

static const flag_t flags[] = {FLAG_NAME, FLAG_JSON, {0}};

static void show_unlisted(buffer_t *out, const value_t *fields)
{
    const value_t *unlisted = value_get(fields, "unlisted");
    if (unlisted) {
        buffer_format(out, "and %" PRId64 " more\n", unlisted->integer);
    }
}

static void show_processes(buffer_t *out, const value_t *rows)
{
    const char *columns[] = {"name", "role", "team", "pid", "state", "restarts", "cpu_s", NULL, NULL, NULL};
    const char **next = columns + command_count_words(columns);
    for (const char *const *optional = (const char *[]){"node", "calls", NULL}; *optional; optional++) {
        for (size_t i = 0; i < rows->count; i++) {
            *next = value_get(&rows->items[i], *optional) ? *optional : *next;
        }
        next += *next != NULL;
    }
    present_table(out, rows, columns);
    show_unlisted(out, &rows->items[0]);
}

static int ps(call_t *call)
{
    return client_present(call, (control_request_t){.command = CONTROL_COMMAND_PS}, show_processes);
}

const command_t ps_command = {
    .name = "ps",
    .operands = "",
    .summary = "List the processes of a run",
    .example = "muster ps --json",
    .flags = flags,
    .run = ps,
};

static void show_entities(buffer_t *out, const value_t *entities)
{
    arena_t arena = {0};
    value_t *listed = ARENA_NEW(&arena, value_t, entities->count);
    value_t rows = value_list(listed, 0);
    for (size_t i = 0; i < entities->count; i++) {
        const value_t *fixture = value_get(&entities->items[i], "fixture");
        if (!fixture || !fixture->boolean) {
            listed[rows.count++] = entities->items[i];
        }
    }
    present_table(out, &rows, (const char *[]){"name", "kind", "team", "position", "details", NULL});
    arena_release(&arena);
}

static void show_status(buffer_t *out, const value_t *status)
{
    buffer_format(out, "%s   tick %" PRId64 "   %s   digest %s\n", value_get(status, "world")->text,
                  value_get(status, "tick")->integer, value_get(status, "paused")->boolean ? "paused" : "running",
                  value_get(status, "digest")->text);
    present_names(out, "waiting for ", value_get(status, "waiting_for"));
    present_names(out, "slow: ", value_get(status, "slow"));
    present_names(out, "down: ", value_get(status, "agents_down"));
    present_calls(out, value_get(status, "calls"));
    const value_t *calling = value_get(status, "calling");
    if (calling && calling->count > 0) {
        present_table(out, calling, (const char *[]){"id", "agent", "function", "waits", "seconds", NULL});
    }
    present_faults(out, value_get(status, "faults"));
    present_metrics(out, value_get(status, "metrics"));
    buffer_add(out, "\n");
    show_entities(out, value_get(status, "entities"));
    show_unlisted(out, status);
}

static int status(call_t *call)
{
    return client_present(call, (control_request_t){.command = CONTROL_COMMAND_STATUS}, show_status);
}

const command_t status_command = {
    .name = "status",
    .operands = "",
    .summary = "Show the tick, the metrics, the entities, and who holds the run up",
    .example = "muster status --json",
    .flags = flags,
    .run = status,
};

static int inspect(call_t *call)
{
    if (!call->operands[1]) {
        control_request_t request = {.command = CONTROL_COMMAND_INSPECT, .agent = call->operands[0]};
        return call_has(call, "tick") ? call_fail(call, EXIT_BAD_INPUT, "--tick goes with a trace")
                                      : client_present(call, request, present_tree);
    }
    trace_t *trace = open_trace(call, call->operands[1]);
    int64_t tick = trace ? trace_facts(trace)->last_tick : 0;
    value_t result;
    bool found = trace && call_int(call, "tick", 0, INT64_MAX, &tick) &&
                 trace_inspect(trace, call->arena, call->operands[0], tick, &result, call->problem);
    int exit_status = found ? present_result(call, &result, present_tree) : EXIT_BAD_INPUT;
    trace_destroy(&trace);
    return exit_status;
}

const command_t inspect_command = {
    .name = "inspect",
    .operands = "AGENT [TRACE]",
    .min_operands = 1,
    .max_operands = 2,
    .summary = "Show an agent's memory: its beliefs and intention",
    .details = "It reads the broker's copy, so it works on an agent that is hung or down.",
    .example = "muster inspect scout",
    .flags =
        (const flag_t[]){{"tick", "N", "In a trace: as tick N begins (default: the last)"}, FLAG_NAME, FLAG_JSON, {0}},
    .run = inspect,
};
