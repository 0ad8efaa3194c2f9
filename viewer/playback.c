#include "viewer/playback.h"

#include "broker/core/history.h"
#include "broker/sniffer/filter.h"
#include "broker/trace/births.h"
#include "common/digest.h"
#include "common/file.h"
#include "viewer/changes.h"
#include "viewer/past.h"

#include <inttypes.h>
#include <muster/alloc.h>
#include <muster/bind.h>
#include <string.h>

enum { MAX_TICKS = 64, MAX_STRIDE = 64, MAX_BYTES = 32 << 20, MAX_AGENTS = 200000 };

/* About what it costs to read up to a tick in the middle of a chunk. */
enum { SEEK_BYTES = 1 << 20 };

/* As in the roster: those that the run began with by name, and then the others as they were added. */
static bool list_agents(const trace_opening_t *opening, arena_t *arena, value_t *out, problem_t *problem)
{
    size_t count = 0;
    for (size_t i = 0; i < opening->agents.count; i++) {
        count += opening->agents.items[i].has_count ? (size_t)opening->agents.items[i].count : 1;
    }
    if (count > MAX_AGENTS) {
        return problem_set(problem, "the run has more than %d agents; `muster sniff` can show it", MAX_AGENTS);
    }
    listed_entry_t *agents = ARENA_NEW(arena, listed_entry_t, count);
    size_t initial = 0;
    for (size_t i = 0, filled = 0; i < opening->agents.count; i++) {
        const listed_entry_t *entry = &opening->agents.items[i];
        for (int64_t number = 1; number <= (entry->has_count ? entry->count : 1); number++) {
            agents[filled++] = listing_agent(arena, entry, number);
        }
        initial = entry->has_added_at ? initial : filled;
    }
    listing_t sorted = listing_sort(arena, agents, initial);
    value_t *items = ARENA_NEW(arena, value_t, count);
    for (size_t i = 0; i < count; i++) {
        items[i] = lift_content(arena, listed_entry_content(i < initial ? &sorted.items[i] : &agents[i]));
    }
    *out = value_list(items, count);
    return true;
}

static int describe_run(trace_t *trace, const site_request_t *request, value_t *out)
{
    arena_t *arena = request->arena;
    const trace_facts_t *facts = trace_facts(trace);
    value_t scenery;
    value_t agents;
    if (!trace_decode(trace, arena, facts->opening->scenery, &scenery, request->problem) ||
        !list_agents(facts->opening, arena, &agents, request->problem)) {
        return HTTP_FAILED;
    }
    *out = value_without(arena, lift_content(arena, trace_opening_content(facts->opening)), "snapshot");
    *out = value_with(arena, *out, "entries", *value_get(out, "agents"));
    *out = value_with(arena, *out, "agents", agents);
    *out = value_with(arena, *out, "scenery", scenery);
    *out = value_with(arena, *out, "mode", value_string("trace"));
    *out = value_with(arena, *out, "name", value_string(path_stem(arena, facts->path)));
    *out = value_with(arena, *out, "last_tick", value_int(facts->last_tick));
    *out = value_with(arena, *out, "complete", value_bool(facts->complete));
    return HTTP_OK;
}

static size_t size_of(const trace_record_t *record)
{
    size_t bytes = record->entities.size + record->metrics.size;
    for (size_t i = 0; i < record->messages.count; i++) {
        bytes += record->messages.items[i].size;
    }
    return bytes;
}

static bool describe_tick(trace_t *trace, const site_request_t *request, const trace_record_t *record, value_t *out)
{
    arena_t *arena = request->arena;
    const trace_opening_t *opening = trace_facts(trace)->opening;
    if (size_of(record) > MAX_BYTES) {
        return problem_set(request->problem, "tick %" PRId64 " holds more than %d MiB; `muster sniff` can show it",
                           record->tick, MAX_BYTES >> 20);
    }
    bool with_routine = strcmp(value_text_or(value_get(&request->query, "routine"), "0"), "0") != 0;
    value_t *messages = ARENA_NEW(arena, value_t, record->messages.count);
    size_t count = 0;
    for (size_t i = 0; i < record->messages.count; i++) {
        message_t message;
        if (!trace_decode_message(trace, arena, record->messages.items[i], &message, &messages[count],
                                  request->problem)) {
            return false;
        }
        count +=
            with_routine || !words_contain((words_t){opening->routine.items, opening->routine.count}, message.subject);
    }
    value_t *down = ARENA_NEW(arena, value_t, record->agents_down.count);
    for (size_t i = 0; i < record->agents_down.count; i++) {
        down[i] = value_string(arena_string(arena, record->agents_down.items[i]));
    }
    value_t metrics;
    value_t entities;
    if (!trace_decode(trace, arena, record->metrics, &metrics, request->problem) ||
        !trace_decode(trace, arena, record->entities, &entities, request->problem)) {
        return false;
    }
    *out = value_with(arena, (value_t){0}, "tick", value_int(record->tick));
    *out =
        value_with(arena, *out, "digest", value_string(arena_format(arena, DIGEST_FORMAT, (uint64_t)record->digest)));
    *out = value_with(arena, *out, "metrics", metrics);
    *out = value_with(arena, *out, "entities", entities);
    *out = value_with(arena, *out, "agents_down", value_list(down, record->agents_down.count));
    *out = value_with(arena, *out, "messages", value_list(messages, count));
    return true;
}

/* Of a tick's scene, only what a chart needs. */
static bool describe_levels(trace_t *trace, const site_request_t *request, const trace_record_t *record, value_t *out)
{
    static const char *const keys[] = {"name", "team", "levels"};
    arena_t *arena = request->arena;
    arena_t scratch = {0};
    value_t all;
    bool decoded = trace_decode(trace, &scratch, record->entities, &all, request->problem);
    value_t *entities = ARENA_NEW(&scratch, value_t, decoded ? all.count : 0);
    size_t count = 0;
    for (size_t i = 0; decoded && all.kind == VALUE_LIST && i < all.count; i++) {
        value_t kept = {0};
        for (size_t k = 0; k < COUNT_OF(keys); k++) {
            const value_t *item = value_get(&all.items[i], keys[k]);
            kept = item ? value_with(&scratch, kept, keys[k], *item) : kept;
        }
        entities[count] = kept;
        count += value_get(&kept, "levels") != NULL;
    }
    value_t list = value_list(entities, count);
    *out = value_with(arena, (value_t){0}, "tick", value_int(record->tick));
    *out = value_with(arena, *out, "entities", value_clone(arena, &list));
    arena_release(&scratch);
    return decoded;
}

typedef bool describe_t(trace_t *trace, const site_request_t *request, const trace_record_t *record, value_t *out);

static void add_births(births_t *births, const trace_t *trace, arena_t *arena, value_t *tick)
{
    value_t spawned;
    value_t removed;
    births_describe(births, trace, arena, &spawned, &removed);
    *tick = value_with(arena, value_with(arena, *tick, "spawned", spawned), "removed", removed);
}

static int describe_ticks(trace_t *trace, const site_request_t *request, describe_t *describe, value_t *out)
{
    const trace_facts_t *facts = trace_facts(trace);
    int64_t from = facts->opening->first_tick;
    int64_t wanted = 1;
    int64_t every = 1;
    if (!site_query_int(request, "from", from, facts->last_tick, &from) ||
        !site_query_int(request, "count", 1, MAX_TICKS, &wanted) ||
        !site_query_int(request, "every", 1, MAX_STRIDE, &every)) {
        return HTTP_BAD_REQUEST;
    }
    value_t *ticks = ARENA_NEW(request->arena, value_t, (size_t)wanted);
    size_t count = 0;
    bool with_births = describe == describe_tick;
    (with_births ? trace_seek_keyframe : trace_seek)(trace, from);
    births_t births = {0};
    trace_result_t result = TRACE_TICK;
    const trace_record_t *record = NULL;
    for (size_t bytes = 0; result == TRACE_TICK && count < (size_t)wanted && bytes < MAX_BYTES;) {
        result = trace_next(trace, &record, request->problem);
        if (result != TRACE_TICK) {
            break;
        }
        births_begin_tick(&births, trace, record);
        if (record->tick >= from && (record->tick - from) % every == 0) {
            result = describe(trace, request, record, &ticks[count]) ? TRACE_TICK : TRACE_CORRUPT;
            if (with_births && result == TRACE_TICK) {
                add_births(&births, trace, request->arena, &ticks[count]);
            }
            count++;
            bytes += size_of(record);
        }
        births_end_tick(&births, trace, record);
    }
    births_release(&births);
    *out = value_with(request->arena, (value_t){0}, "ticks", value_list(ticks, count));
    return result == TRACE_CORRUPT ? HTTP_FAILED : HTTP_OK;
}

/* Spaced as a live run's would be at its end. An answer stops after some work, and the page asks for the rest. */
static int describe_metrics(trace_t *trace, const site_request_t *request, value_t *out)
{
    const trace_facts_t *facts = trace_facts(trace);
    int64_t first = facts->opening->first_tick;
    int64_t tick = first;
    if (!site_query_int(request, "from", 0, facts->last_tick, &tick)) {
        return HTTP_BAD_REQUEST;
    }
    history_t history = {.every = 1};
    while ((facts->last_tick - first) / history.every >= HISTORY_MAX_SAMPLES) {
        history.every *= 2;
    }
    history.first = tick = tick <= first ? first : tick + (history.every - 1 - (tick - first - 1) % history.every);
    trace_result_t result = TRACE_TICK;
    const trace_record_t *record = NULL;
    arena_t scratch = {0};
    for (size_t bytes = 0; tick <= facts->last_tick && (bytes < MAX_BYTES || history.count == 0);) {
        if (!record || history.every > MAX_STRIDE) {
            trace_seek(trace, tick);
            bytes += SEEK_BYTES;
        }
        value_t metrics;
        result = trace_next(trace, &record, request->problem);
        if (result != TRACE_TICK || record->tick > tick) {
            break;
        }
        bytes += size_of(record);
        if (record->tick == tick) {
            arena_reset(&scratch);
            if (!trace_decode(trace, &scratch, record->metrics, &metrics, request->problem)) {
                result = TRACE_CORRUPT;
                break;
            }
            history_add(&history, tick, &metrics);
            tick += history.every;
        }
    }
    value_t described = history_describe(&history, 0, &scratch);
    *out = value_clone(request->arena, &described);
    arena_release(&scratch);
    history_release(&history);
    return result == TRACE_CORRUPT ? HTTP_FAILED : HTTP_OK;
}

int playback_api(void *context, const site_request_t *request, value_t *result)
{
    trace_t *trace = context;
    if (strcmp(request->route, "GET /api/run") == 0) {
        return describe_run(trace, request, result);
    }
    if (strcmp(request->route, "GET /api/ticks") == 0) {
        return describe_ticks(trace, request, describe_tick, result);
    }
    if (strcmp(request->route, "GET /api/levels") == 0) {
        return describe_ticks(trace, request, describe_levels, result);
    }
    if (strcmp(request->route, "GET /api/metrics") == 0) {
        return describe_metrics(trace, request, result);
    }
    if (strcmp(request->route, "GET /api/changes") == 0) {
        return changes_describe(trace, request, result);
    }
    if (strcmp(request->route, "GET /api/why") == 0) {
        return past_why(trace, request, result);
    }
    return strcmp(request->route, "GET /api/agent") == 0 ? past_agent(trace, request, result) : HTTP_NOT_FOUND;
}
