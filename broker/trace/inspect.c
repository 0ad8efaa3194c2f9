#include "broker/trace/inspect.h"

#include <inttypes.h>
#include <muster/bind.h>
#include <muster/names.h>
#include <muster/suggestion.h>
#include <string.h>

typedef enum { LIFE_UNBORN, LIFE_ALIVE, LIFE_REMOVED } life_t;

/* One agent, as far as the trace has been read. */
typedef struct {
    const char *name;
    const listed_entry_t *entry;
    int64_t number;
    life_t life;
    bool down;
    buffer_t memory;
} followed_t;

static bool find_agent(const trace_t *trace, arena_t *arena, followed_t *agent, problem_t *problem)
{
    listing_t listing = trace_facts(trace)->listing;
    agent->entry = listing_find(listing, agent->name, &agent->number);
    if (agent->entry) {
        agent->life = agent->number > agent->entry->count ? LIFE_UNBORN : LIFE_ALIVE;
        return true;
    }
    size_t count = 0;
    const char **names = listing_sample(listing, arena, &count);
    suggestion_t meant = {.word = agent->name};
    for (size_t i = 0; i < count; i++) {
        if (!strchr(names[i], ':')) {
            suggestion_offer(&meant, names[i]);
        }
    }
    return problem_set(problem, "no agent is called \"%s\"%s", agent->name, suggestion_hint(&meant));
}

static bool check_tick(const trace_t *trace, int64_t tick, problem_t *problem)
{
    const trace_facts_t *facts = trace_facts(trace);
    return (tick >= facts->opening->first_tick && tick <= facts->last_tick) ||
           problem_set(problem, "%s has no tick %" PRId64 "; it runs from %" PRId64 " to %" PRId64, facts->path, tick,
                       facts->opening->first_tick, facts->last_tick);
}

static bool check_is_alive(const followed_t *agent, int64_t tick, problem_t *problem)
{
    if (agent->entry->added_at > tick) {
        return problem_set(problem, "%s is not added until tick %" PRId64, agent->name, agent->entry->added_at);
    }
    return agent->life == LIFE_ALIVE ||
           problem_set(problem, "%s has %s by tick %" PRId64, agent->name,
                       agent->life == LIFE_REMOVED ? "been removed" : "not been born", tick);
}

static bool is_among(const followed_t *agent, const char *const *names, size_t count)
{
    return names_find(names, count, agent->name) < count;
}

static void take_memories(followed_t *agent, const trace_memory_t *memories, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (strcmp(memories[i].name, agent->name) == 0) {
            buffer_assign(&agent->memory, memories[i].memory);
        }
    }
}

static void take_keyframe(followed_t *agent, const trace_keyframe_t *keyframe)
{
    take_memories(agent, keyframe->memories.items, keyframe->memories.count);
    size_t entry = names_find(keyframe->last_numbers.names, keyframe->last_numbers.count, agent->entry->name);
    bool was_spawned = agent->number > agent->entry->count && entry < keyframe->last_numbers.count &&
                       agent->number <= keyframe->last_numbers.items[entry];
    if (is_among(agent, keyframe->spawned.items, keyframe->spawned.count)) {
        agent->life = LIFE_ALIVE;
    } else if (was_spawned || is_among(agent, keyframe->removed.items, keyframe->removed.count)) {
        agent->life = LIFE_REMOVED;
    }
}

static void take_turnovers(followed_t *agent, const trace_turnover_t *turnovers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (is_among(agent, turnovers[i].removed.items, turnovers[i].removed.count)) {
            agent->life = LIFE_REMOVED;
        } else if (is_among(agent, turnovers[i].born.items, turnovers[i].born.count)) {
            agent->life = LIFE_ALIVE;
        }
    }
}

static bool follow(trace_t *trace, followed_t *agent, int64_t tick, problem_t *problem)
{
    trace_seek_keyframe(trace, tick);
    const trace_record_t *record = NULL;
    trace_result_t result = TRACE_TICK;
    while ((result = trace_next(trace, &record, problem)) == TRACE_TICK) {
        bool is_past = record->tick < tick;
        const trace_prelude_t *prelude = trace_prelude(trace);
        take_keyframe(agent, &record->keyframe);
        take_memories(agent, record->memories.items, is_past ? record->memories.count : prelude->memories);
        take_turnovers(agent, record->turnovers.items, is_past ? record->turnovers.count : prelude->turnovers);
        if (!is_past) {
            agent->down = is_among(agent, record->agents_down.items, record->agents_down.count);
            break;
        }
    }
    return result != TRACE_CORRUPT;
}

bool trace_inspect(trace_t *trace, arena_t *arena, const char *name, int64_t tick, value_t *out, problem_t *problem)
{
    followed_t agent = {name};
    value_t memory;
    bool found = find_agent(trace, arena, &agent, problem) && check_tick(trace, tick, problem) &&
                 follow(trace, &agent, tick, problem) && check_is_alive(&agent, tick, problem) &&
                 trace_decode(trace, arena, buffer_bytes(&agent.memory), &memory, problem);
    buffer_release(&agent.memory);
    if (found) {
        listed_entry_t listed = listing_agent(arena, agent.entry, agent.number);
        *out = lift_content(arena, listed_entry_content(&listed));
        *out = value_with(arena, *out, "state", value_string(agent.down ? "down" : "up"));
        *out = value_with(arena, *out, "tick", value_int(tick));
        *out = value_with(arena, *out, "memory", memory);
    }
    return found;
}
