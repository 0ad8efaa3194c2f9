#include "broker/server/sessions.h"

#include "broker/server/dispatch.h"
#include "broker/server/hosts.h"
#include "broker/server/keeper.h"
#include "common/clock.h"
#include "ontology/bind.h"
#include "ontology/describe.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void refuse(server_t *self, const route_t *route, const char *reason, bool fatal)
{
    enum { ALL_LOGGED = 32 };
    router_say(self->agents, route, wire_refused_content(&(wire_refused_t){reason, fatal}));
    uint64_t count = ++self->refusals;
    if (count <= ALL_LOGGED || (count & (count - 1)) == 0) { /* ever more rarely, so that a flood fills no log */
        const seat_t *seat = seats_on_route(&self->seats, route);
        fprintf(stderr, "refusal %" PRIu64 ", to %s: %s\n", count, seat ? seat->process : "a stranger", reason);
    }
}

/* An external agent that no host runs chooses its own token, and keeps its seat while it stays connected. */
static bool claim_by_hand(server_t *self, seat_t *seat, const wire_hello_t *hello, problem_t *problem)
{
    if (!server_entry(self, seat)->external) {
        return problem_set(problem, "duplicate name: the supervisor runs %s, and this is not its token", hello->name);
    }
    if (server_reaches(self, &seat->route) || server_reaches_host(self, seat->host)) {
        return problem_set(problem, "duplicate name: %s has joined already", hello->name);
    }
    if (seat->ever_joined) {
        seat->restarts++;
        keeper_count_loss(self, seat);
    }
    seat->host = NULL;
    seat->running = seat->stopping = seat->joined = false;
    seat->token = token_of(hello->token);
    return true;
}

static seat_t *find_seat(server_t *self, const wire_hello_t *hello, const link_grant_t *grant, problem_t *problem)
{
    size_t member = 0;
    if (!grant_allows(grant, hello->name)) {
        problem_write(problem, "this key may not take the name \"%s\"", hello->name);
        return NULL;
    }
    if (!cast_find(&self->broker->plan->cast, hello->name, &member, problem)) {
        return NULL;
    }
    seat_t *twin = seats_twin(&self->seats, self->broker, member);
    return twin && strcmp(twin->token.text, hello->token) == 0 ? twin : &self->seats.all[member];
}

static bool take_hello(server_t *self, const route_t *route, const link_grant_t *grant, const frame_t *frame,
                       problem_t *problem)
{
    const wire_hello_t *hello = frame_check_protocol(frame, problem) ? bind_checked(&self->frame_arena, WIRE_HELLO_TYPE,
                                                                                    &frame->fields, "hello", problem)
                                                                     : NULL;
    if (!hello) {
        return false;
    }
    const seat_t *present = seats_on_route(&self->seats, route);
    if (present) {
        return strcmp(broker_name(self->broker, present->member), hello->name) == 0 ||
               problem_set(problem, "this connection is %s, and cannot be \"%s\" too", present->process, hello->name);
    }
    seat_t *seat = find_seat(self, hello, grant, problem);
    if (!seat) {
        return false;
    }
    bool has_token = strcmp(seat->token.text, hello->token) == 0;
    if (!has_token && !grant && keeper_token_is_lent(hello->token) && !server_entry(self, seat)->external) {
        seat->early_route = *route;
        return true;
    }
    if (!has_token && !claim_by_hand(self, seat, hello, problem)) {
        return false;
    }
    if (seat->stopping || (seat->host && !seat->running)) { /* from a process that has just ended */
        return true;
    }
    if (seat->joined) { /* its deadline begins anew, so it must not be able to come back for ever */
        keeper_count_loss(self, seat);
    }
    seats_connect(&self->seats, seat, route);
    seat->grant = grant;
    seat->joined = seat->ever_joined = seat->memory_stale = true;
    seat->pid = seat->host && !seat->host->borrows ? seat->pid : hello->pid;
    seat->revision = -1;
    seat->since = clock_now();
    dispatch_seat(self, seat);
    return true;
}

static void take_done(server_t *self, seat_t *seat, delivery_t *delivery, const frame_t *frame)
{
    problem_t problem;
    if (dispatch_take_answer(self, seat, frame, delivery_bytes(delivery), &problem)) {
        return;
    }
    refuse(self, &delivery->route, problem.text, false);
    if (!seat->dispatched) {
        return;
    }
    problem_t failure;
    problem_write(&failure, "gave an invalid answer (%s)", problem.text);
    seat->dispatched = false;
    seat->memory_stale = true;
    if (keeper_strike(self, seat, failure.text, "asking again")) {
        dispatch_seat(self, seat);
    }
}

static void take_delivery(server_t *self, delivery_t *delivery)
{
    const route_t *route = &delivery->route;
    const link_grant_t *grant = gate_grant(&self->gate, delivery);
    seat_t *seat = seats_on_route(&self->seats, route);
    if (seat && (seat->grant != grant || delivery_is_knock(delivery))) {
        seats_disconnect(&self->seats, seat); /* a new connection has chosen the routing id of an old one */
        seat = NULL;
    }
    frame_t frame;
    problem_t problem;
    if (delivery_is_knock(delivery)) {
        server_reaches(self, route);
    } else if (!delivery_read(delivery, &self->frame_arena, &frame, &problem)) {
        refuse(self, route, problem.text, false);
    } else if (frame_is(&frame, WIRE_DONE_TYPE) && seat) {
        take_done(self, seat, delivery, &frame);
    } else if (frame_is(&frame, WIRE_DONE_TYPE)) {
        router_say(self->agents, route, wire_identify_content(&(wire_identify_t){0}));
    } else if (frame_is(&frame, WIRE_HELLO_TYPE)) {
        if (!take_hello(self, route, grant, &frame, &problem)) {
            refuse(self, route, problem.text, !seat);
        }
    } else if (frame_is(&frame, WIRE_DESCRIBE_TYPE)) {
        wire_ontology_t ontology = {describe_ontology(&self->frame_arena, &self->broker->plan->ontology)};
        router_say(self->agents, route, wire_ontology_content(&ontology));
    } else if (!hosts_frame_is_theirs(&frame)) {
        problem_write(&problem, "unknown frame \"%.64s\"; an agent sends hello and done", frame.name);
        refuse(self, route, problem.text, false);
    } else if (!hosts_take_frame(self, route, grant, &frame, &problem)) {
        refuse(self, route, problem.text, true);
    }
}

bool sessions_serve(server_t *self, bool patient)
{
    delivery_t delivery;
    if (!router_receive(self->agents, patient, &delivery)) {
        return false;
    }
    take_delivery(self, &delivery);
    zmq_msg_close(&delivery.body);
    return true;
}
