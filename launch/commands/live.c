#include "live.h"

#include "broker/sniffer/filter.h"
#include "viewer/columns.h"

#include <muster/alloc.h>
#include <muster/bind.h>
#include <muster/clock.h>
#include <muster/names.h>
#include <string.h>

/* The server does one thing at a time, so it waits only briefly for an environment that is recovering. */
static const double query_seconds = 3;
static const double command_seconds = 10;

bool live_open(live_t *self, call_t *call, const deployment_t *deployment)
{
    self->tap = client_open(&self->client, call, deployment) ? tap_client_open(call, deployment) : NULL;
    return self->tap != NULL;
}

/* `status` and `processes` lie in the next arena. */
static void keep_status(live_t *self, value_t status, value_t processes)
{
    self->status = value_with(&self->next_arena, status, "processes", processes);
    arena_t spare = self->status_arena;
    self->status_arena = self->next_arena;
    self->next_arena = spare;
}

static void keep_last_status(live_t *self, const value_t *status)
{
    const value_t *processes = value_get(&self->status, "processes");
    keep_status(self, value_clone(&self->next_arena, status->kind == VALUE_MAP ? status : &self->status),
                processes ? value_clone(&self->next_arena, processes) : value_list(NULL, 0));
}

bool live_listen(live_t *self, int descriptor)
{
    enum { FRAMES = 32 }; /* then the page's requests are served */
    for (int frames = 0; !self->ended && !self->failed && frames < FRAMES; frames += !tap_client_has_more(self->tap)) {
        tap_event_t event = tap_client_next(self->tap, descriptor);
        if (event.kind == TAP_FAILED) {
            self->failed = true;
        } else if (event.kind == TAP_ATTACHED) {
            self->recent.last_id = event.run->messages;
            tap_client_skip_contents(self->tap, (words_t){event.run->routine.items, event.run->routine.count});
        } else if (event.kind == TAP_MESSAGE) {
            words_t routine = {event.run->routine.items, event.run->routine.count};
            recent_add(&self->recent, event.message.id, event.encoded, words_contain(routine, event.message.subject));
        } else if (event.kind == TAP_MISSED) {
            recent_miss(&self->recent, event.count);
        } else if (event.kind == TAP_ENDED) {
            self->ended = true;
            keep_last_status(self, &event.whole);
        } else if (!tap_client_has_more(self->tap)) {
            break;
        }
    }
    return !self->failed;
}

static int ask(live_t *self, const site_request_t *request, control_request_t question, double seconds, value_t *result)
{
    if (self->ended) {
        problem_write(request->problem, "the run has ended");
        return HTTP_CONFLICT;
    }
    call_t call = {.arena = request->arena, .problem = request->problem};
    int status = client_request(&self->client, &call, question, seconds, result);
    return status == EXIT_DONE ? HTTP_OK : status == EXIT_BAD_INPUT ? HTTP_BAD_REQUEST : HTTP_CONFLICT;
}

static int describe_run(live_t *self, const site_request_t *request, value_t *out)
{
    if (self->setting.kind == VALUE_NIL) {
        int status = ask(self, request, (control_request_t){.command = CONTROL_COMMAND_SETTING}, command_seconds, out);
        if (status != HTTP_OK) {
            return status;
        }
        self->setting = value_clone(&self->setting_arena, out);
    }
    *out = value_with(request->arena, self->setting, "mode", value_string("live"));
    *out = value_with(request->arena, *out, "name", value_string(self->client.deployment.name));
    return HTTP_OK;
}

/* The first process is the environment. */
static bool are_same_agents(const value_t *agents, const value_t *processes)
{
    bool are_same = agents->count + 1 == processes->count;
    for (size_t i = 0; are_same && i < agents->count; i++) {
        are_same = value_equal(value_get(&agents->items[i], "name"), value_get(&processes->items[i + 1], "name"));
    }
    return are_same;
}

static void pack_lists(const site_request_t *request, value_t *now)
{
    static const char *const keys[] = {"entities", "processes"};
    const char *known = value_text_or(value_get(&request->query, "known"), NULL);
    for (size_t i = 0; known && i < COUNT_OF(keys); i++) {
        const value_t *list = value_get(now, keys[i]);
        if (list && list->kind == VALUE_LIST) {
            *now = value_with(request->arena, *now, keys[i], columns_pack(request->arena, list, known));
        }
    }
}

static int describe_now(live_t *self, const site_request_t *request, value_t *out)
{
    int64_t after = 0;
    int64_t with_routine = 0;
    if (!site_query_int(request, "after", 0, INT64_MAX, &after) ||
        !site_query_int(request, "routine", 0, 1, &with_routine)) {
        return HTTP_BAD_REQUEST;
    }
    value_t status;
    value_t processes;
    arena_reset(&self->next_arena);
    site_request_t lasting = {.arena = &self->next_arena, .problem = request->problem};
    control_request_t for_status = {.command = CONTROL_COMMAND_STATUS};
    control_request_t for_processes = {.command = CONTROL_COMMAND_PS, .has_without_cpu = true, .without_cpu = true};
    bool answers = ask(self, &lasting, for_status, query_seconds, &status) == HTTP_OK &&
                   ask(self, &lasting, for_processes, query_seconds, &processes) == HTTP_OK;
    if (answers) {
        const value_t *agents = value_get(&self->setting, "agents");
        if (agents && !are_same_agents(agents, &processes)) {
            self->setting = (value_t){0};
            arena_reset(&self->setting_arena);
        }
        keep_status(self, status, processes);
    } else {
        live_listen(self, -1); /* the tap tells a run that has ended from one that is lost */
    }
    const value_t *paused = value_get(&self->status, "paused");
    if (!paused) {
        return HTTP_CONFLICT;
    }
    const char *state = self->ended ? "ended" : !answers ? "lost" : paused->boolean ? "paused" : "running";
    *out = value_with(request->arena, self->status, "state", value_string(state));
    pack_lists(request, out);
    self->asked_at = self->ended ? 0 : clock_now();
    recent_since(&self->recent, request->arena, after, with_routine, out);
    return HTTP_OK;
}

static int describe_metrics(live_t *self, const site_request_t *request, value_t *out)
{
    control_request_t question = {.command = CONTROL_COMMAND_HISTORY, .has_from = true};
    if (!site_query_int(request, "from", 0, INT64_MAX, &question.from)) {
        return HTTP_BAD_REQUEST;
    }
    return ask(self, request, question, query_seconds, out);
}

static int describe_past(live_t *self, const site_request_t *request, bool is_why, value_t *out)
{
    value_t run = {0};
    int status = describe_run(self, request, &run);
    const char *path = value_text_or(value_get(&run, "recording"), NULL);
    return status != HTTP_OK ? status
           : is_why          ? past_live_why(&self->recording, path, &self->recent, request, out)
                             : past_live_agent(&self->recording, path, request, out);
}

/* The event that a command stands for, without its tick; nil for a command of the clock. */
static value_t event_of(arena_t *arena, const char *command, const value_t *body)
{
    const value_t nothing = {0};
    if (strcmp(command, "send") == 0) {
        return value_with(arena, nothing, command, value_without(arena, *body, "command"));
    }
    if (strcmp(command, "set") == 0) {
        const value_t *changes = value_get(body, "changes");
        return value_with(arena, nothing, command,
                          changes && changes->kind == VALUE_MAP ? *changes : value_bool(false));
    }
    if (strcmp(command, "kill") != 0 && strcmp(command, "restart") != 0) {
        return nothing;
    }
    const value_t *fresh = value_get(body, "fresh");
    value_t event = value_with(arena, nothing, command, value_string(value_text_or(value_get(body, "agent"), "")));
    return value_with(arena, event, "fresh", fresh ? *fresh : nothing);
}

static int control(live_t *self, const site_request_t *request, value_t *out)
{
    static const char *const allowed[] = {"pause", "resume", "step", "speed", "kill", "restart", "send", "set"};
    arena_t *arena = request->arena;
    const value_t *body = &request->body;
    const char *command = value_text_or(value_get(body, "command"), "");
    if (names_find(allowed, COUNT_OF(allowed), command) == COUNT_OF(allowed)) {
        problem_write(request->problem, "command: expected pause, resume, step, speed, kill, restart, send or set");
        return HTTP_BAD_REQUEST;
    }
    value_t event = event_of(arena, command, body);
    value_t fields = value_without(arena, value_without(arena, *body, "fresh"), "event");
    if (event.kind == VALUE_MAP) {
        fields = value_with(arena, (value_t){0}, "command", value_string("change"));
        fields = value_with(arena, fields, "event", value_with(arena, event, "tick", value_int(0)));
    }
    fields = value_with(arena, fields, "protocol", value_int(PROTOCOL_VERSION));
    fields = value_with(arena, fields, "id", value_string("unset"));
    const control_request_t *question = bind_checked(arena, CONTROL_REQUEST_TYPE, &fields, "", request->problem);
    return question ? ask(self, request, *question, command_seconds, out) : HTTP_BAD_REQUEST;
}

int live_api(void *context, const site_request_t *request, value_t *result)
{
    live_t *self = context;
    self->was_visited = true;
    if (strcmp(request->route, "GET /api/run") == 0) {
        return describe_run(self, request, result);
    }
    if (strcmp(request->route, "GET /api/now") == 0) {
        return describe_now(self, request, result);
    }
    if (strcmp(request->route, "GET /api/metrics") == 0) {
        return describe_metrics(self, request, result);
    }
    if (strcmp(request->route, "GET /api/why") == 0) {
        return describe_past(self, request, true, result);
    }
    if (strcmp(request->route, "GET /api/agent") == 0 && value_get(&request->query, "tick")) {
        return describe_past(self, request, false, result);
    }
    if (strcmp(request->route, "GET /api/agent") == 0) {
        control_request_t question = {.command = CONTROL_COMMAND_INSPECT,
                                      .agent = value_text_or(value_get(&request->query, "name"), "")};
        if (name_is_valid(question.agent)) {
            return ask(self, request, question, query_seconds, result);
        }
        problem_write(request->problem, "name: expected an agent's name");
        return HTTP_BAD_REQUEST;
    }
    return strcmp(request->route, "POST /api/control") == 0 ? control(self, request, result) : HTTP_NOT_FOUND;
}

void live_close(live_t *self)
{
    tap_client_destroy(&self->tap);
    client_close(&self->client);
    trace_destroy(&self->recording);
    recent_release(&self->recent);
    arena_release(&self->status_arena);
    arena_release(&self->next_arena);
    arena_release(&self->setting_arena);
}
