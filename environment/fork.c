#include "environment/fork.h"

#include "broker/trace/recorded_call.h"
#include "common/text.h"
#include "common/yaml.h"
#include "environment/flags.h"
#include "environment/stored.h"
#include "ontology/outcome.h"

#include <inttypes.h>
#include <string.h>

static bool read_answer(arena_t *arena, const open_fork_t *fork, int64_t *call, bytes_t *outcome, problem_t *problem)
{
    const char *text = fork->answer + (fork->answer[0] == '#');
    const char *equals = strchr(text, '=');
    if (!equals || !text_is_valid(bytes_of_string(text)) ||
        !text_to_int(arena_copy(arena, text, (size_t)(equals - text)), call) || *call < 1) {
        return problem_set(problem, "%s: expected ID=VALUE, with the id of a call as `muster sniff` shows it",
                           fork->answer_flag);
    }
    value_t value;
    if (!yaml_read_flag(arena, equals + 1, fork->answer_flag, &value, problem)) {
        return false;
    }
    buffer_t encoded = {0};
    outcome_encode(&encoded, &(wire_outcome_t){*call, "", .has_value = true, .value = value});
    *outcome = (bytes_t){arena_copy(arena, encoded.data, encoded.size), encoded.size};
    buffer_release(&encoded);
    message_t message = outcome_message(arena, "", *outcome);
    return message.performative != MUSTER_FAILURE ||
           problem_set(problem, "%s: %s", fork->answer_flag, ((const call_failure_t *)message.content.data)->text);
}

bool fork_note(arena_t *arena, const open_request_t *request, const broker_t *broker, saved_following_t *following,
               problem_t *problem)
{
    const open_fork_t *fork = request->fork;
    following->has_stops_at = request->is_trace && fork->precedes_commands;
    following->stops_at = fork->tick;
    following->began_after = broker->messages;
    following->has_call = fork->answer && !request->is_trace;
    return !following->has_call || read_answer(arena, fork, &following->call, &following->outcome, problem);
}

/* A command of the call's own tick may be what causes it. */
static bool find_call(arena_t *arena, trace_t *trace, open_fork_t *fork, problem_t *problem)
{
    int64_t id = 0;
    recorded_call_t call;
    if (!read_answer(arena, fork, &id, &(bytes_t){0}, problem)) {
        return false;
    }
    if (!recorded_call_find(trace, arena, id, &call, problem)) {
        return problem_prefix(problem, "%s: ", fork->answer_flag);
    }
    fork->tick = fork->has_tick ? fork->tick : call.tick;
    fork->has_tick = true;
    fork->precedes_commands = fork->tick == call.tick;
    return fork->tick <= call.tick ||
           problem_set(problem, "%s: call #%" PRId64 " is made at tick %" PRId64 ", so the fork cannot begin later",
                       fork->tick_flag, id, call.tick);
}

static bool check_tick(const trace_t *trace, const open_fork_t *fork, problem_t *problem)
{
    const trace_facts_t *facts = trace_facts(trace);
    int64_t first = facts->opening->first_tick;
    if (!fork->has_tick) {
        return problem_set(problem, "%s is a trace, so say where to go on with %s: a tick from %" PRId64 " to %" PRId64,
                           facts->path, fork->tick_flag, first, facts->end_tick);
    }
    return (fork->tick >= first && fork->tick <= facts->end_tick) ||
           problem_set(problem, "%s: %s %s from tick %" PRId64 " to %" PRId64 ", so it has no tick %" PRId64,
                       fork->tick_flag, facts->path, facts->complete ? "goes" : "is cut short, and goes", first,
                       facts->end_tick, fork->tick);
}

/* The fork would otherwise fail only when it gets there. */
static bool check_records(trace_t *trace, problem_t *problem)
{
    trace_seek(trace, 0);
    trace_result_t result = TRACE_TICK;
    while (result == TRACE_TICK) {
        result = trace_next(trace, &(const trace_record_t *){NULL}, problem);
    }
    return result == TRACE_END;
}

/* Those that say which programs run. The one of `--agent` never plays before the fork. */
static char *const *list_programs(arena_t *arena, const open_request_t *request, bool only_plugin)
{
    size_t count = 0;
    while (request->overrides[count]) {
        count++;
    }
    char **kept = ARENA_NEW(arena, char *, count + 1);
    char **next = kept;
    for (char *const *pair = request->overrides; pair[0] && pair[1]; pair += 2) {
        const char *path = arena_copy(arena, pair[1], strcspn(pair[1], "="));
        if (only_plugin ? text_path_is_within(path, "plugin")
                        : flags_is_deployment(path) && strcmp(pair[0], "--agent") != 0) {
            *next++ = pair[0];
            *next++ = pair[1];
        }
    }
    return kept;
}

/* Only those count that must be played again. */
static bool has_external_without_command(const value_t *scenario)
{
    const value_t *agents = value_get(scenario, "agents");
    for (size_t i = 0; i < agents->count; i++) {
        const value_t *entry = value_at(agents, i);
        if (value_get(entry, "external")->boolean && value_get(entry, "deterministic")->boolean &&
            !value_get(entry, "command")) {
            return true;
        }
    }
    return false;
}

static bool has_its_programs(open_request_t request)
{
    arena_t arena = {0};
    stored_t stored;
    request.warnings = (logger_t){0};
    bool has = stored_open(&arena, &request, &stored, &(problem_t){{0}}) && !stored.lacks_program &&
               !has_external_without_command(&stored.snapshot.scenario);
    buffer_release(&stored.file);
    arena_release(&arena);
    return has;
}

bool fork_plan_replay(arena_t *arena, const open_request_t *request, open_request_t *past, int64_t *tick,
                      problem_t *problem)
{
    open_fork_t *fork = arena_extend(arena, request->fork, 1, sizeof *fork);
    trace_t *trace = trace_open(request->path, problem);
    bool is_sound = trace && check_records(trace, problem) &&
                    (!fork->answer || find_call(arena, trace, fork, problem)) && check_tick(trace, fork, problem);
    trace_destroy(&trace);
    *tick = fork->tick;
    *past = *request;
    past->fork = fork;
    char *const *replacements = list_programs(arena, request, false);
    past->overrides = request->world ? list_programs(arena, request, true) : ARENA_NEW(arena, char *, 1);
    if (is_sound && replacements[0] && (fork->needs_overrides || !has_its_programs(*past))) {
        past->overrides = replacements;
    }
    return is_sound;
}
