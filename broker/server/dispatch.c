#include "broker/server/dispatch.h"

#include "broker/server/outside.h"
#include "broker/turns.h"
#include "common/clock.h"

static bool send_encoded(server_t *self, seat_t *seat)
{
    router_result_t result = router_send(self->agents, &seat->route, buffer_bytes(&self->encoded));
    if (result == ROUTER_GONE) {
        seats_disconnect(&self->seats, seat);
    }
    return result == ROUTER_SENT;
}

void dispatch_seat(server_t *self, seat_t *seat)
{
    const broker_t *broker = self->broker;
    if (seat_is_connected(seat) && seat->revision != broker->revision) {
        buffer_clear(&self->encoded);
        turns_write_welcome(broker, seat->member, &self->encoded);
        seat->revision = send_encoded(self, seat) ? broker->revision : seat->revision;
    }
    if (!seat_is_connected(seat) || seat->revision != broker->revision || !seat->owed || seat->dispatched) {
        return;
    }
    /* An agent that is not deterministic may have answered the same turn twice, and kept the answer that lost. */
    bool with_memory = seat->memory_stale || !server_entry(self, seat)->deterministic;
    buffer_clear(&self->encoded);
    turns_write_turn(broker, seat->member, self->setup->epoch, with_memory, &self->encoded);
    if (send_encoded(self, seat)) {
        seat->dispatched = true;
        seat->memory_stale = false;
        seat->since = clock_now();
    }
}

static void call_on(server_t *self, seat_t *seat, double now)
{
    seat->owed = true;
    seat->answer = NULL;
    seat->since = now;
    self->owed_count++;
    dispatch_seat(self, seat);
}

void dispatch_round(server_t *self)
{
    const broker_t *broker = self->broker;
    double now = clock_now();
    for (size_t i = 0; i < broker->called_count; i++) {
        size_t member = broker->called[i];
        if (broker->members[member].turn != TURN_AWAITED) {
            continue;
        }
        call_on(self, &self->seats.all[member], now);
        seat_t *twin = seats_twin(&self->seats, broker, member);
        if (twin) {
            call_on(self, twin, now);
        }
    }
}

void dispatch_settle(server_t *self, seat_t *seat)
{
    self->owed_count -= seat->owed;
    seat->owed = false;
    seat->dispatched = false;
}

void dispatch_excuse(server_t *self, size_t member)
{
    seat_t *twin = seats_twin(&self->seats, self->broker, member);
    if (twin) {
        dispatch_settle(self, twin);
    }
    dispatch_settle(self, &self->seats.all[member]);
    self->seats.all[member].memory_stale = true;
}

static bool is_stale(const server_t *self, const seat_t *seat, const value_t *fields)
{
    const broker_t *broker = self->broker;
    return !seat->dispatched || value_real_or(value_get(fields, "epoch"), NAN) != (double)self->setup->epoch ||
           value_real_or(value_get(fields, "tick"), NAN) != (double)broker->tick ||
           value_real_or(value_get(fields, "round"), NAN) != (double)broker->round;
}

bool dispatch_take_answer(server_t *self, seat_t *seat, const frame_t *frame, bytes_t encoded, problem_t *problem)
{
    const wire_done_t *done = turns_read_done(&self->frame_arena, frame, problem);
    if (!done) {
        return problem_prefix(problem, "done: ");
    }
    if (is_stale(self, seat, &frame->fields)) {
        return true;
    }
    if (!seat->twin && !broker_answer(self->broker, seat->member, done, problem)) {
        return problem_prefix(problem, "done: ");
    }
    if (!server_entry(self, seat)->deterministic && !outside_keep_answer(self, seat, encoded, problem)) {
        server_fail(self, "%s", problem->text);
    }
    /* The seat keeps the arena that its answer lies in, and hands over that of its last one. */
    arena_t free_arena = seat->answer_arena;
    seat->answer_arena = self->frame_arena;
    self->frame_arena = free_arena;
    seat->answer = done;
    seat->strikes = seat->losses = 0;
    dispatch_settle(self, seat);
    return true;
}

void dispatch_stand_in(server_t *self, const char *agent, bytes_t encoded)
{
    broker_t *broker = self->broker;
    size_t member = cast_index(&broker->plan->cast, agent);
    if (member == NOBODY || broker->members[member].turn != TURN_AWAITED) {
        return;
    }
    frame_t frame;
    problem_t problem;
    const wire_done_t *done = frame_decode(&broker->scratch, encoded, &frame, &problem)
                                  ? turns_read_done(&broker->scratch, &frame, &problem)
                                  : NULL;
    if (done && broker_answer(broker, member, done, &problem)) {
        dispatch_settle(self, &self->seats.all[member]);
    }
}
