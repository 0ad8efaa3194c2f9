#include "viewer/changes.h"

#include <string.h>

/* An answer stops at either, and the page asks for the rest. */
enum { MAX_SAMPLES = 256, MAX_BYTES = 32 << 20 };

/* Whether anything at the dotted `path` is in `now`, and was otherwise `before`. A "*" stands for every key. */
static bool differs(const value_t *before, const value_t *now, const char *path)
{
    if (!path[0]) {
        return !before || !value_equal(before, now);
    }
    size_t length = strcspn(path, ".");
    bool is_any = length == 1 && path[0] == '*';
    for (size_t i = 0; now->kind == VALUE_MAP && i < now->count; i++) {
        const char *key = value_key_at(now, i);
        if ((is_any || (strlen(key) == length && memcmp(key, path, length) == 0)) &&
            differs(before ? value_get(before, key) : NULL, value_at(now, i), path + length + (path[length] == '.'))) {
            return true;
        }
    }
    return false;
}

int changes_describe(trace_t *trace, const site_request_t *request, value_t *out)
{
    const trace_facts_t *facts = trace_facts(trace);
    const char *path = value_text_or(value_get(&request->query, "path"), "");
    int64_t tick = facts->opening->first_tick;
    if (!site_query_int(request, "from", tick, facts->last_tick, &tick)) {
        return HTTP_BAD_REQUEST;
    }
    arena_t *arena = request->arena;
    value_t *samples = ARENA_NEW(arena, value_t, MAX_SAMPLES);
    size_t count = 0;
    arena_t scratch = {0};
    const trace_record_t *record = NULL;
    trace_result_t result = TRACE_TICK;
    int64_t from = tick;
    trace_seek(trace, from);
    for (size_t bytes = 0; count < MAX_SAMPLES && (bytes < MAX_BYTES || tick == from);) {
        value_t metrics;
        arena_reset(&scratch);
        result = trace_next(trace, &record, request->problem);
        if (result == TRACE_TICK && !trace_decode(trace, &scratch, record->metrics, &metrics, request->problem)) {
            result = TRACE_CORRUPT;
        }
        if (result != TRACE_TICK) {
            break;
        }
        tick = record->tick;
        bytes += record->entities.size + record->metrics.size + record->messages.count * sizeof(message_t);
        if (count == 0 || differs(value_get(&samples[count - 1], "metrics"), &metrics, path)) {
            value_t sample = value_with(arena, (value_t){0}, "tick", value_int(tick));
            samples[count++] = value_with(arena, sample, "metrics", value_clone(arena, &metrics));
        }
    }
    arena_release(&scratch);
    *out = value_with(arena, (value_t){0}, "samples", value_list(samples, count));
    *out = value_with(arena, *out, "to", value_int(result == TRACE_END ? facts->last_tick : tick));
    return result == TRACE_CORRUPT ? HTTP_FAILED : HTTP_OK;
}
