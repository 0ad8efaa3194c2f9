#include "broker/server/control.h"

#include "broker/core/events.h"
#include "broker/core/snapshot.h"
#include "broker/server/keeper.h"
#include "broker/server/newcomers.h"
#include "broker/server/outside.h"
#include "broker/server/views.h"
#include "common/value_order.h"
#include "concepts/control.h"
#include "ontology/codec.h"
#include "ontology/describe.h"

#include <muster/alloc.h>
#include <muster/bind.h>
#include <stdlib.h>

typedef struct waiter {
    struct waiter *next;
    route_t route;
    const control_request_t *request;
    const char *id; /* the request's, even if the rest of it could not be read */
    bool applied;
    arena_t arena;
} waiter_t;

/* These four return true, for "this waiter is done with". */
static bool send_reply(server_t *self, const waiter_t *waiter, control_reply_t reply)
{
    reply.id = waiter->id;
    router_say(self->control, &waiter->route, control_reply_content(&reply));
    self->clients[self->reply_count++ % CLIENTS_KEPT] = waiter->route;
    return true;
}

static bool answer(server_t *self, const waiter_t *waiter, value_t result)
{
    return send_reply(self, waiter, (control_reply_t){.result = result});
}

static bool decline(server_t *self, const waiter_t *waiter, const char *error, bool bad_input)
{
    return send_reply(self, waiter, (control_reply_t){.error = error, .bad_input = bad_input});
}

static bool answer_with_clock(server_t *self, waiter_t *waiter)
{
    value_t result = value_with(&waiter->arena, (value_t){0}, "tick", value_int(self->broker->tick));
    return answer(self, waiter, value_with(&waiter->arena, result, "paused", value_bool(server_is_held(self))));
}

static bool answer_query(server_t *self, waiter_t *waiter)
{
    const control_request_t *request = waiter->request;
    arena_t *arena = &waiter->arena;
    size_t agent = 0;
    problem_t problem;
    switch (request->command) {
    case CONTROL_COMMAND_PS:
        return answer(self, waiter, view_processes(self, arena));
    case CONTROL_COMMAND_STATUS:
        return answer(self, waiter, view_status(self, arena));
    case CONTROL_COMMAND_ONTOLOGY:
        return answer(self, waiter, describe_ontology(arena, &self->broker->plan->ontology));
    case CONTROL_COMMAND_SETTING:
        return answer(self, waiter, view_setting(self, arena));
    case CONTROL_COMMAND_INSPECT:
        return cast_find(&self->broker->plan->roster, request->agent ? request->agent : "", &agent, &problem)
                   ? answer(self, waiter, view_agent(self, agent, arena))
                   : decline(self, waiter, problem.text, true);
    default:
        break;
    }
    if (self->broker->phase != BROKER_RESTING) {
        return false;
    }
    buffer_t saved = {0};
    snapshot_write(self->broker, NULL, &saved);
    if (saved.size > SNAPSHOT_MAX_BYTES) {
        decline(self, waiter, "the snapshot would be above the limit of 1 GiB", false);
    } else {
        value_t result = value_with(arena, (value_t){0}, "tick", value_int(self->broker->tick));
        answer(self, waiter, value_with(arena, result, "snapshot", value_bytes(buffer_bytes(&saved))));
    }
    buffer_release(&saved);
    return true;
}

static journal_entry_t entry_for(const server_t *self, const control_request_t *request)
{
    const broker_t *broker = self->broker;
    int64_t next_rest = broker->tick + (broker->phase == BROKER_TICKING);
    journal_entry_t entry = {.id = request->id, .has_hold_at = true};
    switch (request->command) {
    case CONTROL_COMMAND_PAUSE:
        entry.hold_at = next_rest;
        break;
    case CONTROL_COMMAND_RESUME:
        entry.hold_at = HOLD_NEVER;
        break;
    case CONTROL_COMMAND_STEP:
        entry.hold_at = (self->hold_at > broker->tick ? self->hold_at : broker->tick) + request->count;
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

static bool answer_with_replies(server_t *self, waiter_t *waiter, const receipt_t *receipt)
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

static bool answer_presence(server_t *self, waiter_t *waiter)
{
    const event_t *event = &waiter->request->event;
    size_t agent = cast_index(&self->broker->plan->roster, event->kill ? event->kill : event->restart);
    house_t *house = self->seats.all[agent].house;
    keeper_reconcile(self, house);
    bool down = self->broker->agents[agent].down;
    if (event->restart && down) {
        return decline(self, waiter, arena_format(&waiter->arena, "%s went down again", event->restart), false);
    }
    bool under_way = event->kill ? house->stopping : !house_is_connected(house);
    bool is_prompt = house->host == &self->supervisor; /* another host may be out of reach for any length of time */
    return !(under_way && is_prompt) && answer_with_clock(self, waiter);
}

static bool answer_arrival(server_t *self, waiter_t *waiter)
{
    control_arrival_t arrival;
    return newcomers_report(self, &waiter->request->event, &waiter->arena, &arrival) &&
           answer(self, waiter, lift_content(&waiter->arena, control_arrival_content(&arrival)));
}

static bool answer_if_effective(server_t *self, waiter_t *waiter)
{
    const control_request_t *request = waiter->request;
    const receipt_t *receipt = outside_receipt(self, request->id);
    if (receipt && receipt->error) {
        return decline(self, waiter, receipt->error, true);
    }
    if (request->command == CONTROL_COMMAND_PAUSE || request->command == CONTROL_COMMAND_STEP) {
        return (server_is_held(self) || self->hold_at == HOLD_NEVER) && answer_with_clock(self, waiter);
    }
    if (request->command != CONTROL_COMMAND_CHANGE) {
        return request->command != CONTROL_COMMAND_STOP && answer_with_clock(self, waiter);
    }
    if (request->event.has_set || request->event.has_send) {
        return (!receipt || receipt != self->collecting) &&
               (request->event.has_set ? answer_with_clock(self, waiter) : answer_with_replies(self, waiter, receipt));
    }
    return request->event.has_add ? answer_arrival(self, waiter) : answer_presence(self, waiter);
}

static bool advance(server_t *self, waiter_t *waiter)
{
    const control_request_t *request = waiter->request;
    if (self->recovering && request->command != CONTROL_COMMAND_PS) {
        /* A recovery may be waiting for an agent that never comes, so it can be stopped. */
        self->stopping = self->stopping || request->command == CONTROL_COMMAND_STOP;
        return false;
    }
    if (request->command <= CONTROL_COMMAND_SNAPSHOT) {
        return answer_query(self, waiter);
    }
    problem_t problem;
    bool changes = request->command == CONTROL_COMMAND_CHANGE;
    if (changes && self->replayer) {
        return decline(self, waiter, "a replay follows its trace, and takes no kill, restart, set, send or add", false);
    }
    if (!waiter->applied && changes && !event_check(self->broker->plan, &waiter->arena, &request->event, &problem)) {
        return decline(self, waiter, problem.text, true);
    }
    if (!waiter->applied && !outside_receipt(self, request->id)) {
        if (changes && event_needs_rest(&request->event) && self->broker->phase != BROKER_RESTING) {
            return false;
        }
        bool adds = changes && request->event.has_add;
        if (adds && !self->mark->mustered) { /* or a newcomer that cannot start would fail the run */
            return false;
        }
        if (adds && !newcomers_fit(self, &request->event, &problem)) {
            return decline(self, waiter, problem.text, true);
        }
        /* A full disk must not stand in the way of stopping. */
        self->stopping = self->stopping || request->command == CONTROL_COMMAND_STOP;
        if (!outside_submit(self, entry_for(self, request), &problem) && request->command != CONTROL_COMMAND_STOP) {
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

void control_pump(server_t *self)
{
    for (waiter_t **place = &self->waiters; *place;) {
        waiter_t *waiter = *place;
        if (advance(self, waiter)) {
            *place = waiter->next;
            free_waiter(waiter);
        } else {
            place = &waiter->next;
        }
    }
}

static bool enqueue(server_t *self, waiter_t *waiter, delivery_t *delivery, problem_t *problem)
{
    frame_t frame;
    if (!delivery_read(delivery, &waiter->arena, &frame, problem) || !frame_check_protocol(&frame, problem)) {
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

void control_serve(server_t *self)
{
    enum { BATCH = 16 };
    delivery_t delivery;
    for (int i = 0; i < BATCH && router_receive(self->control, false, &delivery); i++) {
        waiter_t *waiter = alloc_zeroed(1, sizeof *waiter);
        waiter->route = delivery.route;
        problem_t problem;
        if (delivery_is_knock(&delivery)) {
            router_say(self->control, &delivery.route, wire_identify_content(&(wire_identify_t){0}));
            free_waiter(waiter);
        } else if (!enqueue(self, waiter, &delivery, &problem)) {
            decline(self, waiter, problem.text, true);
            free_waiter(waiter);
        }
        zmq_msg_close(&delivery.body);
    }
}

void control_close(server_t *self)
{
    while (self->waiters) {
        waiter_t *waiter = self->waiters;
        self->waiters = waiter->next;
        control_command_t command = waiter->request->command;
        /* A kill may be just what lets the run reach its end. */
        bool took_effect = waiter->applied && (command != CONTROL_COMMAND_CHANGE || waiter->request->event.kill);
        if (command == CONTROL_COMMAND_STOP || (took_effect && !self->failed)) {
            answer_with_clock(self, waiter);
        } else {
            decline(self, waiter, self->failed ? self->failure.text : "the run has ended", false);
        }
        free_waiter(waiter);
    }
}
