#include "broker/trace/inspect.h"

#include <inttypes.h>
#include <muster/bind.h>
#include <muster/suggestion.h>
#include <string.h>

/* The agent's index in the opening. */
static bool find_agent(const trace_t *trace, const char *name, size_t *out, problem_t *problem)
{
    const trace_opening_t *opening = trace_facts(trace)->opening;
    suggestion_t meant = {.word = name};
    for (*out = 0; *out < opening->agents.count; ++*out) {
        if (strcmp(opening->agents.items[*out].name, name) == 0) {
            return true;
        }
        suggestion_offer(&meant, opening->agents.items[*out].name);
    }
    return problem_set(problem, "no agent is called \"%s\"%s", name, suggestion_hint(&meant));
}

static bool check_tick(const trace_t *trace, int64_t tick, problem_t *problem)
{
    const trace_facts_t *facts = trace_facts(trace);
    return (tick >= facts->opening->first_tick && tick <= facts->last_tick) ||
           problem_set(problem, "%s has no tick %" PRId64 "; it runs from %" PRId64 " to %" PRId64, facts->path, tick,
                       facts->opening->first_tick, facts->last_tick);
}

static bool check_has_come(const trace_t *trace, size_t number, int64_t tick, problem_t *problem)
{
    const trace_agent_t *agent = &trace_facts(trace)->opening->agents.items[number];
    return agent->added_at <= tick ||
           problem_set(problem, "%s is not added until tick %" PRId64, agent->name, agent->added_at);
}

static bool follow_memory(trace_t *trace, size_t agent, int64_t tick, buffer_t *memory, bool *down, problem_t *problem)
{
    const char *name = trace_facts(trace)->opening->agents.items[agent].name;
    trace_seek_memories(trace, tick);
    const trace_record_t *record = NULL;
    trace_result_t result = TRACE_TICK;
    while ((result = trace_next(trace, &record, problem)) == TRACE_TICK) {
        if (agent < record->all_memories.count) {
            buffer_assign(memory, record->all_memories.items[agent]);
        }
        size_t changed = record->tick < tick ? record->memories.count : trace_early_memories(trace);
        for (size_t i = 0; i < changed; i++) {
            if ((size_t)record->memories.items[i].agent == agent) {
                buffer_assign(memory, record->memories.items[i].memory);
            }
        }
        if (record->tick >= tick) {
            for (size_t i = 0; i < record->agents_down.count; i++) {
                *down = *down || strcmp(record->agents_down.items[i], name) == 0;
            }
            break;
        }
    }
    return result != TRACE_CORRUPT;
}

bool trace_inspect(trace_t *trace, arena_t *arena, const char *name, int64_t tick, value_t *out, problem_t *problem)
{
    size_t agent = 0;
    buffer_t encoded = {0};
    bool down = false;
    value_t memory;
    bool found = find_agent(trace, name, &agent, problem) && check_tick(trace, tick, problem) &&
                 check_has_come(trace, agent, tick, problem) &&
                 follow_memory(trace, agent, tick, &encoded, &down, problem) &&
                 trace_decode(trace, arena, buffer_bytes(&encoded), &memory, problem);
    buffer_release(&encoded);
    if (found) {
        *out = lift_content(arena, trace_agent_content(&trace_facts(trace)->opening->agents.items[agent]));
        *out = value_with(arena, *out, "state", value_string(down ? "down" : "up"));
        *out = value_with(arena, *out, "tick", value_int(tick));
        *out = value_with(arena, *out, "memory", memory);
    }
    return found;
}
