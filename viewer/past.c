#include "viewer/past.h"

#include "broker/sniffer/causes.h"
#include "broker/trace/inspect.h"
#include "ontology/message_codec.h"

#include <inttypes.h>

static bool read_question(const site_request_t *request, int64_t *id, int64_t *depth)
{
    *id = 0;
    *depth = CAUSES_USUAL_DEPTH;
    return site_query_int(request, "id", 1, INT64_MAX, id) &&
           site_query_int(request, "depth", 1, CAUSES_USUAL_DEPTH, depth) &&
           (*id > 0 || problem_set(request->problem, "id: expected a message's id"));
}

static value_t describe_chain(arena_t *arena, const causes_t *chain, bool is_recorded)
{
    value_t *items = ARENA_NEW(arena, value_t, chain->count);
    for (size_t i = 0; i < chain->count; i++) {
        items[i] = cause_describe(&chain->items[i], arena);
    }
    value_t out = value_with(arena, (value_t){0}, "chain", value_list(items, chain->count));
    out = value_with(arena, out, "goes_on", value_bool(chain->goes_on));
    return value_with(arena, out, "recorded", value_bool(is_recorded));
}

int past_why(trace_t *trace, const site_request_t *request, value_t *out)
{
    int64_t id = 0;
    int64_t depth = 0;
    causes_t chain;
    if (!read_question(request, &id, &depth) ||
        !causes_find(trace, request->arena, id, (size_t)depth, &chain, request->problem)) {
        return HTTP_BAD_REQUEST;
    }
    *out = describe_chain(request->arena, &chain, true);
    return HTTP_OK;
}

int past_agent(trace_t *trace, const site_request_t *request, value_t *out)
{
    int64_t tick = trace_facts(trace)->last_tick;
    const char *name = value_text_or(value_get(&request->query, "name"), "");
    return site_query_int(request, "tick", 0, INT64_MAX, &tick) &&
                   trace_inspect(trace, request->arena, name, tick, out, request->problem)
               ? HTTP_OK
               : HTTP_BAD_REQUEST;
}

typedef int question_t(trace_t *trace, const site_request_t *request, value_t *out);

/* A reader knows the file as it was when it opened, so it opens again when that has no answer. */
static int ask_recording(trace_t **trace, const char *path, question_t *question, const site_request_t *request,
                         value_t *out)
{
    if (*trace && question(*trace, request, out) == HTTP_OK) {
        return HTTP_OK;
    }
    trace_destroy(trace);
    *trace = trace_open(path, request->problem);
    return *trace ? question(*trace, request, out) : HTTP_CONFLICT;
}

int past_live_why(trace_t **trace, const char *path, const recent_t *recent, const site_request_t *request,
                  value_t *out)
{
    int64_t id = 0;
    int64_t depth = 0;
    if (!read_question(request, &id, &depth)) {
        return HTTP_BAD_REQUEST;
    }
    if (path && ask_recording(trace, path, past_why, request, out) == HTTP_OK) {
        return HTTP_OK;
    }
    value_t latest = recent_all(recent, request->arena);
    cause_t *held = ARENA_NEW(request->arena, cause_t, latest.count);
    size_t count = 0;
    for (size_t i = 0; i < latest.count; i++) {
        held[count] = (cause_t){.whole = latest.items[i], .inbox = value_list(NULL, 0)};
        count += message_read(&latest.items[i], &held[count].message, request->problem);
    }
    causes_t chain = causes_find_among(held, count, request->arena, id, (size_t)depth);
    if (chain.count == 0) {
        problem_write(request->problem, "message #%" PRId64 " is not among the latest %d%s", id, RECENT_MESSAGES,
                      path ? ", nor in the trace" : "; a run with --record keeps them all");
        return HTTP_BAD_REQUEST;
    }
    *out = describe_chain(request->arena, &chain, false);
    return HTTP_OK;
}

int past_live_agent(trace_t **trace, const char *path, const site_request_t *request, value_t *out)
{
    if (!path) {
        problem_write(request->problem, "only a run with --record keeps what agents remembered at earlier ticks");
        return HTTP_BAD_REQUEST;
    }
    return ask_recording(trace, path, past_agent, request, out);
}
