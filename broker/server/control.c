#include "broker/server/control.h"

#include "broker/core/events.h"
#include "broker/core/snapshot.h"
#include "broker/link/folder.h"
#include "common/alloc.h"
#include "common/file.h"
#include "common/value_order.h"
#include "ontology/codec.h"
#include "ontology/describe.h"

#include <muster/bind.h>
#include <stdlib.h>

/* For how long a command waits for a tick that is held up by outside calls, before it makes do without its end. */
static const double patience_seconds = 0.5;

typedef struct waiter {
    struct waiter *next;
    route_t route;
    const control_request_t *request;
    const char *id; /* the request's, even if the rest of it could not be read */
    bool applied;
    double came_at;
    arena_t arena;
} waiter_t;

/* Each function that takes a waiter returns whether it has been answered. */
static bool send_reply(control_t *self, const waiter_t *waiter, control_reply_t reply)
{
    problem_t problem;
    if (waiter->applied && !reply.error && !changes_secure(self->changes, &problem) &&
        waiter->request->command != CONTROL_COMMAND_STOP) {
        problem_write_prefix(&problem, "it has taken effect, but may not outlast the machine: ");
        reply = (control_reply_t){.error = problem.text};
    }
    reply.id = waiter->id;
    transport_send(self->driver, CHANNEL_CONTROL, &waiter->route, control_reply_content(&reply));
    self->clients[self->reply_count++ % CONTROL_CLIENTS_KEPT] = waiter->route;
    return true;
}

static bool answer(control_t *self, const waiter_t *waiter, value_t result)
{
    return send_reply(self, waiter, (control_reply_t){.result = result});
}

static bool decline(control_t *self, const waiter_t *waiter, const char *error, bool bad_input)
{
    return send_reply(self, waiter, (control_reply_t){.error = error, .bad_input = bad_input});
}

static value_t read_clock(const control_t *self, arena_t *arena, int64_t tick)
{
    value_t result = value_with(arena, (value_t){0}, "tick", value_int(tick));
    return value_with(arena, result, "paused", value_bool(run_is_paused(self->run, tick)));
}

static bool answer_with_clock(control_t *self, waiter_t *waiter)
{
    return answer(self, waiter, read_clock(self, &waiter->arena, self->broker->tick));
}

static bool is_held_up(const control_t *self, const waiter_t *waiter)
{
    return outside_is_awaited(self->broker) && driver_now(self->driver) - waiter->came_at > patience_seconds;
}

static bool answer_with_snapshot(control_t *self, waiter_t *waiter, int64_t tick, bytes_t saved)
{
    value_t result = value_with(&waiter->arena, (value_t){0}, "tick", value_int(tick));
    return answer(self, waiter, value_with(&waiter->arena, result, "snapshot", value_bytes(saved)));
}

/* A world cannot be saved in mid-tick, so this is the latest state that there is. */
static bool answer_with_checkpoint(control_t *self, waiter_t *waiter)
{
    buffer_t file = {0};
    problem_t problem;
    const char *path = path_join(&waiter->arena, self->setup->folder, FOLDER_CHECKPOINT);
    const saved_snapshot_t *checkpoint = checkpoint_file_load(&waiter->arena, path, self->setup->checkpoint,
                                                              self->broker->plan->seal_key, &file, &problem);
    if (checkpoint) {
        saved_snapshot_t plain = *checkpoint;
        buffer_t saved = {0};
        plain.has_server = false;
        snapshot_encode(&plain, NULL, self->broker->plan->seal_key, &saved);
        answer_with_snapshot(self, waiter, plain.state.tick, buffer_bytes(&saved));
        buffer_release(&saved);
    } else {
        decline(self, waiter, problem.text, false);
    }
    buffer_release(&file);
    return true;
}

static bool answer_query(control_t *self, waiter_t *waiter)
{
    const control_request_t *request = waiter->request;
    arena_t *arena = &waiter->arena;
    size_t agent = 0;
    problem_t problem;
    switch (request->command) {
    case CONTROL_COMMAND_PS:
        return answer(self, waiter,
                      view_processes(self->views, !request->has_without_cpu || !request->without_cpu, arena));
    case CONTROL_COMMAND_STATUS:
        return answer(self, waiter, view_status(self->views, arena));
    case CONTROL_COMMAND_ONTOLOGY:
        return answer(self, waiter, describe_ontology(arena, &self->broker->plan->ontology));
    case CONTROL_COMMAND_SETTING:
        return answer(self, waiter, view_setting(self->views, arena));
    case CONTROL_COMMAND_HISTORY:
        return answer(self, waiter, history_describe(self->views->history, request->from, arena));
    case CONTROL_COMMAND_INSPECT:
        return roster_find(&self->broker->plan->roster, request->agent ? request->agent : "", &agent, &problem)
                   ? answer(self, waiter, view_agent(self->views, agent, arena))
                   : decline(self, waiter, problem.text, true);
    default:
        break;
    }
    if (self->broker->phase != BROKER_RESTING) {
        return is_held_up(self, waiter) && answer_with_checkpoint(self, waiter);
    }
    buffer_t saved = {0};
    snapshot_write(self->broker, NULL, &saved);
    if (saved.size > SNAPSHOT_MAX_BYTES) {
        decline(self, waiter, "the snapshot would be above the limit of 1 GiB", false);
    } else {
        answer_with_snapshot(self, waiter, self->broker->tick, buffer_bytes(&saved));
    }
    buffer_release(&saved);
    return true;
}

static journal_entry_t entry_for(const control_t *self, const control_request_t *request)
{
    const broker_t *broker = self->broker;
    int64_t next_rest = broker->tick + (broker->phase == BROKER_TICKING);
    journal_entry_t entry = {.id = request->id, .has_hold_at = true};
    switch (request->command) {
    case CONTROL_COMMAND_PAUSE:
        entry.hold_at = next_rest;
        break;
    case CONTROL_COMMAND_RESUME:
        entry.hold_at = RUN_NO_PAUSE;
        break;
    case CONTROL_COMMAND_STEP:
        entry.hold_at = (self->run->pause_at > broker->tick ? self->run->pause_at : broker->tick) + request->count;
        break;
    default:
        entry.has_hold_at = false;
        entry.has_speed = request->command == CONTROL_COMMAND_SPEED;
        entry.speed = request->speed;
        entry.stop = request->command == CONTROL_COMMAND_STOP;
        entry.has_event = request->command == CONTROL_COMMAND_CHANGE;
        entry.event = request->event;
        entry.event.tick = broker->tick;
    }
    return entry;
}

static bool answer_with_replies(control_t *self, waiter_t *waiter, const receipt_t *receipt)
{
    buffer_t encoded = {0};
    codec_begin_list(&encoded, receipt ? receipt->reply_count : 0);
    if (receipt) {
        buffer_append(&encoded, receipt->replies.data, receipt->replies.size);
    }
    value_t replies = value_list(NULL, 0);
    codec_decode(&waiter->arena, buffer_bytes(&encoded), &replies, &(problem_t){{0}});
    buffer_release(&encoded);
    return answer(self, waiter, replies);
}

static bool answer_presence(control_t *self, waiter_t *waiter)
{
    const event_t *event = &waiter->request->event;
    size_t index = cast_index(&self->broker->plan->roster, event_agent(event));
    bool down = index == NOBODY || self->broker->agents[index].down;
    if (event->restart && down) {
        return decline(self, waiter, arena_format(&waiter->arena, "%s went down again", event->restart), false);
    }
    const server_agent_t *agent = sessions_agent(self->sessions, index);
    if (!agent) {
        return answer_with_clock(self, waiter);
    }
    session_t *session = agent->session;
    processes_reconcile(self->processes, session);
    bool under_way = event->kill ? session->state == SESSION_STOPPING : session->state != SESSION_CONNECTED;
    /* Only the supervisor is waited for, since another host may be out of reach for any length of time. */
    return !(under_way && session_host(session) == HOST_SUPERVISOR) && answer_with_clock(self, waiter);
}

static bool answer_arrival(control_t *self, waiter_t *waiter)
{
    control_arrival_t arrival;
    return view_arrival(self->views, &waiter->request->event, &waiter->arena, &arrival) &&
           answer(self, waiter, lift_content(&waiter->arena, control_arrival_content(&arrival)));
}

static bool answer_if_effective(control_t *self, waiter_t *waiter)
{
    const control_request_t *request = waiter->request;
    const receipt_t *receipt = receipts_find(self->receipts, request->id);
    if (receipt && receipt->error) {
        return decline(self, waiter, receipt->error, true);
    }
    if (request->command == CONTROL_COMMAND_PAUSE && self->run->pause_at != RUN_NO_PAUSE && is_held_up(self, waiter)) {
        value_t clock = read_clock(self, &waiter->arena, self->broker->tick);
        return answer(self, waiter, value_with(&waiter->arena, clock, "pauses_at", value_int(self->run->pause_at)));
    }
    if (request->command == CONTROL_COMMAND_PAUSE || request->command == CONTROL_COMMAND_STEP) {
        return (run_is_paused(self->run, self->broker->tick) || self->run->pause_at == RUN_NO_PAUSE) &&
               answer_with_clock(self, waiter);
    }
    if (request->command != CONTROL_COMMAND_CHANGE) {
        return request->command != CONTROL_COMMAND_STOP && answer_with_clock(self, waiter);
    }
    if (request->event.has_set || request->event.has_send || request->event.remove) {
        return (!receipt || receipt != self->receipts->collecting) &&
               (request->event.has_send ? answer_with_replies(self, waiter, receipt) : answer_with_clock(self, waiter));
    }
    return request->event.has_add ? answer_arrival(self, waiter) : answer_presence(self, waiter);
}

static bool advance(control_t *self, waiter_t *waiter)
{
    const control_request_t *request = waiter->request;
    if (request->command == CONTROL_COMMAND_STOP) { /* even if a recovery is stuck, or the disk is full */
        run_stop(self->run);
    }
    if (run_is_recovering(self->run) && request->command != CONTROL_COMMAND_PS) {
        return false;
    }
    if (request->command <= CONTROL_COMMAND_SNAPSHOT) {
        return answer_query(self, waiter);
    }
    problem_t problem;
    bool changes = request->command == CONTROL_COMMAND_CHANGE;
    if (changes && plan_is_replay(self->broker->plan)) {
        return decline(self, waiter, "a replay follows its trace, and takes no kill, restart, remove, set, send or add",
                       false);
    }
    if (!waiter->applied && !receipts_find(self->receipts, request->id)) {
        if (changes && !event_check(self->broker->plan, &waiter->arena, &request->event, &problem)) {
            /* If it comes again, the agent that it names may have been born. */
            receipts_add(self->receipts, request->id)->error = alloc_string(problem.text);
            return decline(self, waiter, problem.text, true);
        }
        if (changes && event_needs_rest(&request->event) && self->broker->phase != BROKER_RESTING) {
            return false;
        }
        bool adds = changes && request->event.has_add;
        if (adds && !*self->run->has_begun) { /* or an added agent that cannot start would fail the run */
            return false;
        }
        if (adds && !placement_check_room(self->placement, &request->event, &problem)) {
            return decline(self, waiter, problem.text, true);
        }
        if (!changes_submit(self->changes, entry_for(self, request), &problem) &&
            request->command != CONTROL_COMMAND_STOP) {
            return decline(self, waiter, problem.text, false);
        }
    }
    waiter->applied = true;
    return answer_if_effective(self, waiter);
}

static void free_waiter(waiter_t *waiter)
{
    arena_release(&waiter->arena);
    free(waiter);
}

void control_advance(control_t *self)
{
    for (waiter_t **place = &self->waiters;
         *place && self->run->state != RUN_FAILED && !self->broker->failure.text[0];) {
        waiter_t *waiter = *place;
        if (advance(self, waiter)) {
            *place = waiter->next;
            free_waiter(waiter);
        } else {
            place = &waiter->next;
        }
    }
}

static bool enqueue(control_t *self, waiter_t *waiter, const delivery_t *delivery, problem_t *problem)
{
    frame_t frame;
    if (!delivery_read(delivery, FRAME_MAX_BYTES, &waiter->arena, &frame, problem) ||
        !frame_check_protocol(&frame, problem)) {
        return false;
    }
    waiter->id = value_text_or(value_get(&frame.fields, "id"), NULL);
    control_request_t *request = bind_checked(&waiter->arena, CONTROL_REQUEST_TYPE, &frame.fields, "", problem);
    if (!request) {
        return false;
    }
    request->event.send.content = value_sorted(&waiter->arena, &request->event.send.content);
    waiter->request = request;
    waiter_t **end = &self->waiters;
    for (size_t count = 1; *end; end = &(*end)->next) {
        if (++count > CONTROL_MAX_WAITERS) {
            return problem_set(problem, "too many commands are waiting");
        }
    }
    *end = waiter;
    return true;
}

void control_receive(control_t *self, const delivery_t *delivery)
{
    waiter_t *waiter = alloc_zeroed(1, sizeof *waiter);
    waiter->route = delivery->route;
    waiter->came_at = driver_now(self->driver);
    problem_t problem;
    if (!enqueue(self, waiter, delivery, &problem)) {
        decline(self, waiter, problem.text, true);
        free_waiter(waiter);
    }
}

void control_finish(control_t *self)
{
    bool failed = self->run->state == RUN_FAILED;
    for (waiter_t *waiter = self->waiters; waiter; waiter = waiter->next) {
        control_command_t command = waiter->request->command;
        /* A kill may be just what lets the run reach its end. */
        bool took_effect = waiter->applied && (command != CONTROL_COMMAND_CHANGE || waiter->request->event.kill);
        if (command == CONTROL_COMMAND_STOP || (took_effect && !failed)) {
            answer_with_clock(self, waiter);
        } else {
            decline(self, waiter, failed ? self->run->failure.text : "the run has ended", false);
        }
    }
}

void control_release(control_t *self)
{
    for (waiter_t *waiter = self->waiters, *next = NULL; waiter; waiter = next) {
        next = waiter->next;
        free_waiter(waiter);
    }
}
