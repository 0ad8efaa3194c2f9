#include "broker/server/dispatch.h"

#include "broker/core/turns.h"
#include "broker/server/outside.h"

#include <muster/alloc.h>
#include <muster/clock.h>
#include <xxhash.h>

enum { TURNS_BYTES = 256 << 10 }; /* a frame of turns is full at this size, and the next is written while it is read */

static bool send_encoded(server_t *self, house_t *house)
{
    router_result_t result = router_send(self->agents, &house->route, buffer_bytes(&self->encoded));
    if (result == ROUTER_GONE) {
        seats_disconnect(&self->seats, house);
    }
    return result == ROUTER_SENT;
}

static void send_welcome(server_t *self, house_t *house)
{
    const broker_t *broker = self->broker;
    size_t agent = house->seats[0]->agent;
    buffer_clear(&self->encoded);
    if (house->hosts) {
        arena_t arena = {0};
        const char **names = ARENA_NEW(&arena, const char *, house->seat_count);
        for (size_t i = 0; i < house->seat_count; i++) {
            names[i] = broker_name(broker, house->seats[i]->agent);
        }
        turns_write_shared_welcome(broker, agent, house->process, names, house->seat_count, &self->encoded);
        arena_release(&arena);
    } else {
        turns_write_welcome(broker, agent, &self->encoded);
    }
    house->configuration = XXH3_64bits(self->encoded.data, self->encoded.size);
    house->revision = send_encoded(self, house) ? broker->revision : house->revision;
}

static bool is_unsent(const house_t *house, const seat_t *seat)
{
    return seat->house == house && seat->owed && !seat->dispatched;
}

static void write_turn(server_t *self, seat_t *seat)
{
    const broker_t *broker = self->broker;
    seat->rechecking = recheck_is_due(&seat->recheck, broker, seat->agent, seat->house->configuration);
    turn_input_t turn =
        seat->rechecking ? recheck_input(&seat->recheck, broker, seat->agent) : turns_input(broker, seat->agent);
    /* An agent that is not deterministic may have answered the same turn twice, and kept the answer that lost. */
    bool with_memory = seat->memory_stale || seat->rechecking || !server_entry(self, seat)->deterministic;
    turn_form_t form = seat->renewed ? TURN_RESTARTED : with_memory ? TURN_WITH_MEMORY : TURN_PLAIN;
    buffer_clear(&self->encoded);
    turns_write_turn(&turn, self->setup->epoch, form, &self->encoded);
}

/* Encodes one frame. Returns how far among the called seats it reaches, and leaves it empty if none is to be sent. */
static size_t write_turns(server_t *self, const house_t *house)
{
    size_t end = house->sent_count;
    size_t room = house->hosts && !house->sifting ? house->called_count : 1;
    buffer_clear(&self->encoded);
    for (; end < house->called_count && room > 0 && self->batch.frames.size < TURNS_BYTES; end++) {
        seat_t *seat = house->called[end];
        if (!is_unsent(house, seat)) {
            continue;
        }
        room--;
        write_turn(self, seat);
        if (house->hosts) {
            batch_add(&self->batch, seat->place, buffer_bytes(&self->encoded));
        }
    }
    if (self->batch.count > 0) {
        batch_finish(&self->batch, WIRE_TURNS_TYPE, &self->encoded);
    }
    return end;
}

static bool send_turns(server_t *self, house_t *house)
{
    size_t end = write_turns(self, house);
    if (self->encoded.size > 0 && !send_encoded(self, house)) {
        return false;
    }
    for (; house->sent_count < end; house->sent_count++) {
        seat_t *seat = house->called[house->sent_count];
        if (is_unsent(house, seat)) {
            seat->dispatched = true;
            seat->rank = house->sent_count;
            seat->memory_stale = seat->rechecking;
            seat->renewed = false;
            house->since = house->dispatched_count++ == 0 ? clock_now() : house->since;
        }
    }
    return true;
}

void dispatch_house(server_t *self, house_t *house)
{
    if (house_is_connected(house) && house->revision != self->broker->revision) {
        send_welcome(self, house);
    }
    /* A host's first report of a process says whether its program is new, which decides what it is sent. */
    bool is_reported = house->pid || !house->host || house->host->borrows;
    bool is_ready = house_is_connected(house) && house->revision == self->broker->revision && is_reported;
    while (is_ready && house->sent_count < house->called_count && !(house->sifting && house->dispatched_count > 0)) {
        is_ready = send_turns(self, house);
    }
}

static bool is_listed(const house_t *house, const seat_t *seat)
{
    for (size_t i = 0; i < house->called_count; i++) {
        if (house->called[i] == seat) {
            return true;
        }
    }
    return false;
}

static void call_on(server_t *self, seat_t *seat, double now, bool again)
{
    house_t *house = seat->house;
    if (house->owed_count++ == 0) {
        house->called_count = house->sent_count = 0;
        house->sifting = false;
        house->since = now;
    }
    if (again && is_listed(house, seat)) {
        house->sent_count = 0;
    } else {
        house->called = alloc_reserve(house->called, &house->called_capacity, house->called_count + 1, sizeof seat);
        house->called[house->called_count++] = seat;
    }
    seat->owed = true;
    seat->answer = NULL;
    self->owed_count++;
}

void dispatch_round(server_t *self)
{
    const broker_t *broker = self->broker;
    double now = clock_now();
    for (size_t i = 0; i < broker->called_count; i++) {
        size_t agent = broker->called[i];
        if (broker->agents[agent].turn != TURN_AWAITED) {
            continue;
        }
        call_on(self, &self->seats.all[agent], now, false);
        seat_t *twin = seats_twin(&self->seats, broker, agent);
        if (twin) {
            call_on(self, twin, now, false);
            dispatch_house(self, twin->house);
        }
    }
    const house_t *last = NULL;
    for (size_t i = 0; i < broker->called_count; i++) {
        house_t *house = self->seats.all[broker->called[i]].house;
        if (house != last) {
            dispatch_house(self, house);
        }
        last = house;
    }
}

void dispatch_settle(server_t *self, seat_t *seat)
{
    self->owed_count -= seat->owed;
    seat->house->owed_count -= seat->owed;
    seat->house->dispatched_count -= seat->dispatched;
    seat->owed = seat->dispatched = false;
}

void dispatch_recall(seat_t *seat)
{
    house_t *house = seat->house;
    house->dispatched_count -= seat->dispatched;
    house->sent_count = seat->rank < house->sent_count ? seat->rank : house->sent_count;
    seat->dispatched = false;
    seat->memory_stale = true;
}

static void withdraw(server_t *self, seat_t *seat)
{
    if (seat->dispatched && seat->house->hosts) {
        seat->house->doubted = seat;
    }
    dispatch_settle(self, seat);
    seat->memory_stale = true;
}

void dispatch_move(server_t *self, seat_t *seat, house_t *house)
{
    bool owed = seat->owed;
    withdraw(self, seat);
    seat->house = house;
    if (owed) {
        call_on(self, seat, clock_now(), true);
    }
}

void dispatch_excuse(server_t *self, size_t agent)
{
    seat_t *twin = seats_twin(&self->seats, self->broker, agent);
    if (twin) {
        dispatch_settle(self, twin);
    }
    withdraw(self, &self->seats.all[agent]);
}

static bool is_stale(const server_t *self, const seat_t *seat, const value_t *fields)
{
    int64_t tick = seat->rechecking ? seat->recheck.tick : self->broker->tick;
    int64_t round = seat->rechecking ? seat->recheck.round : self->broker->round;
    return !seat->dispatched || value_real_or(value_get(fields, "epoch"), NAN) != (double)self->setup->epoch ||
           value_real_or(value_get(fields, "tick"), NAN) != (double)tick ||
           value_real_or(value_get(fields, "round"), NAN) != (double)round;
}

static void complete_turn(server_t *self, seat_t *seat, bytes_t encoded)
{
    problem_t problem;
    if (server_entry(self, seat)->deterministic) {
        buffer_assign(&seat->recheck.pending, encoded);
    } else if (!outside_keep_answer(self, seat, encoded, &problem)) {
        server_fail(self, "%s", problem.text);
    }
    seat->record = seat->house->record = (record_t){0};
    dispatch_settle(self, seat);
}

bool dispatch_unpack_answer(server_t *self, seat_t *seat, bytes_t encoded)
{
    response_t response;
    if (!seat->dispatched || seat->rechecking || self->setup->verify ||
        !turns_unpack_done(self->broker, seat->agent, self->setup->epoch, encoded, &response)) {
        return false;
    }
    broker_accept(self->broker, seat->agent, &response);
    complete_turn(self, seat, encoded);
    return true;
}

bool dispatch_take_answer(server_t *self, seat_t *seat, const frame_t *frame, bytes_t encoded, arena_t *arena,
                          problem_t *problem)
{
    const wire_done_t *done = turns_read_done(arena, frame, problem);
    if (!done) {
        return problem_prefix(problem, "done: ");
    }
    if (is_stale(self, seat, &frame->fields)) {
        return true;
    }
    if (seat->rechecking) {
        recheck_judge(&seat->recheck, self->broker, seat->agent, done);
        dispatch_recall(seat);
        return true;
    }
    if (!seat->twin && !broker_answer(self->broker, seat->agent, done, problem)) {
        return problem_prefix(problem, "done: ");
    }
    /* The seat keeps the arena that its answer lies in, and hands over that of its last one. */
    arena_t free_arena = seat->answer_arena;
    seat->answer_arena = *arena;
    *arena = free_arena;
    seat->answer = done;
    complete_turn(self, seat, encoded);
    return true;
}

void dispatch_stand_in(server_t *self, const char *name, bytes_t encoded)
{
    broker_t *broker = self->broker;
    size_t agent = cast_index(&broker->plan->roster, name);
    if (agent == NOBODY || broker->agents[agent].turn != TURN_AWAITED) {
        return;
    }
    frame_t frame;
    problem_t problem;
    const wire_done_t *done = frame_decode(&broker->scratch, encoded, &frame, &problem)
                                  ? turns_read_done(&broker->scratch, &frame, &problem)
                                  : NULL;
    if (done && broker_answer(broker, agent, done, &problem)) {
        dispatch_settle(self, &self->seats.all[agent]);
    }
}
