#include "broker/server/sessions.h"

#include "broker/server/answers.h"
#include "broker/server/blame.h"
#include "broker/server/dispatch.h"
#include "broker/server/hosts.h"
#include "broker/server/intake.h"
#include "broker/server/keeper.h"
#include "broker/server/newcomers.h"
#include "ontology/describe.h"

#include <muster/bind.h>
#include <muster/clock.h>
#include <string.h>

/* An external agent that no host runs chooses its own token, and keeps its place while it stays connected. */
static bool claim_by_hand(server_t *self, house_t *house, const wire_hello_t *hello, problem_t *problem)
{
    if (!server_entry(self, house->seats[0])->external) {
        return problem_set(problem, "duplicate name: the supervisor runs %s, and this is not its token", hello->name);
    }
    if (!house->hosts && house->seats[0]->home != house) {
        return problem_set(problem, "%s shares the process %s", hello->name, house->seats[0]->home->process);
    }
    if (server_reaches(self, &house->route) || server_reaches_host(self, house->host)) {
        return problem_set(problem, "duplicate name: %s has joined already", hello->name);
    }
    if (house->ever_joined) {
        house->restarts++;
        link_send(self->link, link_replaced_content(&(link_replaced_t){0}));
        blame_loss(self, house);
    }
    house_forget_turns(house);
    house->host = NULL;
    house->running = house->stopping = house->joined = false;
    house->token = token_of(hello->token);
    return true;
}

static house_t *find_house(server_t *self, const wire_hello_t *hello, const link_grant_t *grant, problem_t *problem)
{
    house_t *named = seats_find_process(&self->seats, self->broker, hello->name);
    bool hosts = named && named->hosts;
    const char *forbidden = hosts                              ? server_forbidden(self, grant, named)
                            : grant_allows(grant, hello->name) ? NULL
                                                               : hello->name;
    if (forbidden) {
        problem_write(problem, "this key may not take the name \"%s\"", forbidden);
        return NULL;
    }
    size_t agent = 0;
    if (hosts || !cast_find(&self->broker->plan->roster, hello->name, &agent, problem)) {
        return hosts ? named : NULL;
    }
    const seat_t *twin = seats_twin(&self->seats, self->broker, agent);
    return twin && strcmp(twin->house->token.text, hello->token) == 0
               ? twin->house
               : seats_own_house(&self->seats, self->broker, &self->seats.all[agent]);
}

/* Starting the supervisor's own program again would not teach it to host, so that ends the run. */
static bool check_can_host(server_t *self, const house_t *house, const wire_hello_t *hello, bool has_token,
                           problem_t *problem)
{
    if (!house->hosts || hello->can_host) {
        return true;
    }
    const actor_t *actor = &self->broker->plan->roster.actors[house->seats[0]->agent];
    problem_write(
        problem,
        "the program of %s cannot host several agents (its hello lacks \"can_host\"); set agents.%s.per_process to 1",
        house->process, actor->entry_name);
    if (has_token && house->host == &self->supervisor) {
        server_fail(self, "%s", problem->text);
    } else if (has_token) {
        server_notice(self, house, "%s", problem->text);
    }
    return false;
}

/* A debugger is spared, and so is a program started by hand that connects again: it may be a person's script. */
static void want_rechecks(const server_t *self, const house_t *house)
{
    bool is_spared = house->host ? house->host->borrows : house->joined;
    bool may_repeat = house->joined || self->setup->epoch > 1;
    for (size_t i = 0; i < house->seat_count; i++) {
        seat_t *seat = house_seat(house, i);
        if (seat && !seat->twin && !is_spared) {
            seat->recheck.is_wanted = may_repeat || !self->broker->agents[seat->agent].first;
        }
    }
}

static bool admit(server_t *self, house_t *house, const route_t *route, const link_grant_t *grant,
                  const wire_hello_t *hello, problem_t *problem)
{
    bool has_token = strcmp(house->token.text, hello->token) == 0;
    bool is_lendable =
        !house->hosts && (house->seats[0]->home != house || !server_entry(self, house->seats[0])->external);
    if (!has_token && !grant && keeper_token_is_lent(hello->token) && is_lendable) {
        house->early_route = *route;
        return true;
    }
    if (!check_can_host(self, house, hello, has_token, problem) ||
        (!has_token && !claim_by_hand(self, house, hello, problem))) {
        return false;
    }
    if (house->stopping || (house->host && !house->running)) { /* from a process that has just ended */
        return true;
    }
    if (house->joined) { /* its deadline begins anew, so it must not be able to come back for ever */
        blame_loss(self, house);
    }
    want_rechecks(self, house);
    seats_connect(&self->seats, house, route);
    house->grant = grant;
    house->joined = house->ever_joined = house->is_known = true;
    house->own_pid = hello->pid;
    house->pid = house->host && !house->host->borrows ? house->pid : hello->pid;
    dispatch_house(self, house);
    return true;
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
    const house_t *present = seats_on_route(&self->seats, route);
    if (present) {
        return strcmp(present->hosts ? present->process : broker_name(self->broker, present->seats[0]->agent),
                      hello->name) == 0 ||
               problem_set(problem, "this connection is %s, and cannot be \"%s\" too", present->process, hello->name);
    }
    if (self->recovering && newcomers_is_early(self, hello->name)) {
        return true; /* the add will replace it */
    }
    house_t *house = find_house(self, hello, grant, problem);
    return house && admit(self, house, route, grant, hello, problem);
}

static void refuse_frame(server_t *self, house_t *house, const route_t *route, const char *cause)
{
    if (house) {
        answers_reject(self, house, cause);
    } else {
        server_refuse(self, route, cause, false);
    }
}

static void take_frame(server_t *self, house_t *house, delivery_t *delivery, const link_grant_t *grant,
                       const frame_t *frame)
{
    const route_t *route = &delivery->route;
    problem_t problem;
    bool is_answer = frame_is(frame, WIRE_DONE_TYPE) || frame_is(frame, WIRE_ANSWERS_TYPE);
    if (is_answer && house) {
        answers_take(self, house, frame, delivery_bytes(delivery));
    } else if (is_answer) {
        server_reaches(self, route);
    } else if (frame_is(frame, WIRE_HELLO_TYPE)) {
        if (!take_hello(self, route, grant, frame, &problem)) {
            server_refuse(self, route, problem.text, !house);
        } else if (seats_on_route(&self->seats, route)) {
            intake_trust(&delivery->body);
        }
    } else if (frame_is(frame, WIRE_DESCRIBE_TYPE)) {
        wire_ontology_t ontology = {describe_ontology(&self->frame_arena, &self->broker->plan->ontology)};
        router_say(self->agents, route, wire_ontology_content(&ontology));
    } else if (!hosts_frame_is_theirs(frame)) {
        problem_write(&problem, "unknown frame \"%.64s\"; an agent sends hello and done", frame->name);
        refuse_frame(self, house, route, problem.text);
    } else if (!hosts_take_frame(self, route, grant, frame, &problem)) {
        server_refuse(self, route, problem.text, true);
    }
}

static void take_delivery(server_t *self, delivery_t *delivery)
{
    const route_t *route = &delivery->route;
    const link_grant_t *grant = gate_grant(&self->gate, delivery);
    house_t *house = seats_on_route(&self->seats, route);
    if (house && (house->grant != grant || delivery_is_knock(delivery))) {
        seats_disconnect(&self->seats, house); /* a new connection has chosen the routing id of an old one */
        house = NULL;
    }
    if (house && delivery->parts == 1 && answers_unpack(self, house, delivery_bytes(delivery))) {
        return;
    }
    frame_t frame;
    problem_t problem;
    size_t limit = house && house->hosts ? BATCH_MAX_BYTES : FRAME_MAX_BYTES;
    if (delivery_is_knock(delivery)) {
        server_reaches(self, route);
    } else if (delivery_read_up_to(delivery, limit, &self->frame_arena, &frame, &problem)) {
        take_frame(self, house, delivery, grant, &frame);
    } else {
        refuse_frame(self, house, route, problem.text);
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
