#include "broker/server/answers.h"

#include "broker/server/blame.h"
#include "broker/server/dispatch.h"
#include "ontology/unpack.h"

#include <muster/bind.h>
#include <muster/clock.h>

static void reject_answer(server_t *self, seat_t *seat, problem_t *problem)
{
    problem_t failure;
    problem_write(&failure, "gave an invalid answer (%s)", problem->text);
    if (seat->house->hosts) {
        problem_write_prefix(problem, "%s: ", server_name(self, seat));
    }
    server_refuse(self, &seat->house->route, problem->text, false);
    if (seat->dispatched) {
        dispatch_recall(seat);
        blame_seat(self, seat, failure.text, "asking again");
    }
}

static void take_done(server_t *self, house_t *house, const frame_t *frame, bytes_t encoded)
{
    problem_t problem;
    seat_t *seat = house_seat(house, 0);
    if (seat && !dispatch_take_answer(self, seat, frame, encoded, &self->frame_arena, &problem)) {
        reject_answer(self, seat, &problem);
    }
    dispatch_house(self, house);
}

void answers_reject(server_t *self, house_t *house, const char *cause)
{
    server_refuse(self, &house->route, cause, false);
    if (house->dispatched_count == 0) {
        return;
    }
    problem_t failure;
    problem_write(&failure, "gave an invalid answer (%s)", cause);
    blame_house(self, house, failure.text, "asking again");
    for (size_t i = 0; i < house->called_count; i++) {
        if (house->called[i]->dispatched && house->called[i]->house == house) {
            dispatch_recall(house->called[i]);
        }
    }
    dispatch_house(self, house);
}

static bool take_hosted_done(server_t *self, seat_t *seat, bytes_t encoded, problem_t *problem)
{
    if (dispatch_unpack_answer(self, seat, encoded)) {
        return true;
    }
    frame_t frame;
    arena_reset(&self->answer_arena);
    return router_check_size(encoded.size, FRAME_MAX_BYTES, problem) &&
           frame_decode(&self->answer_arena, encoded, &frame, problem) &&
           (frame_is(&frame, WIRE_DONE_TYPE) || problem_set(problem, "expected a done, not \"%.64s\"", frame.name)) &&
           dispatch_take_answer(self, seat, &frame, encoded, &self->answer_arena, problem);
}

static bool check_answers(const house_t *house, const wire_answers_t *answers, problem_t *problem)
{
    if (answers->agents.count != answers->frames.count) {
        return problem_set(problem, "answers: %zu agents, but %zu frames", answers->agents.count,
                           answers->frames.count);
    }
    for (size_t i = 0; i < answers->agents.count; i++) {
        if ((size_t)answers->agents.items[i] >= house->seat_count) {
            return problem_set(problem, "answers.agents.%zu: %s has only %zu agents", i, house->process,
                               house->seat_count);
        }
    }
    return true;
}

static void take_answers(server_t *self, house_t *house, const wire_answers_t *answers)
{
    problem_t problem;
    if (!check_answers(house, answers, &problem)) {
        answers_reject(self, house, problem.text);
        return;
    }
    size_t dispatched = house->dispatched_count;
    for (size_t i = 0; i < answers->agents.count; i++) {
        seat_t *seat = house->seats[answers->agents.items[i]];
        bool is_here = seat->house == house;
        house->doubted = house->doubted == seat ? NULL : house->doubted;
        if (is_here && !take_hosted_done(self, seat, answers->frames.items[i], &problem)) {
            reject_answer(self, seat, &problem);
        }
    }
    if (house->dispatched_count < dispatched) { /* the deadline is each agent's, and the next one's time begins now */
        house->since = clock_now();
    }
    dispatch_house(self, house);
}

bool answers_unpack(server_t *self, house_t *house, bytes_t encoded)
{
    if (!house->hosts) {
        return house_seat(house, 0) && dispatch_unpack_answer(self, house->seats[0], encoded);
    }
    arena_reset(&self->frame_arena);
    unpacker_t unpacker = unpacker_checking(&self->frame_arena);
    const wire_answers_t *answers =
        encoded.size <= BATCH_MAX_BYTES ? unpack_frame(&unpacker, WIRE_ANSWERS_TYPE, encoded) : NULL;
    if (answers) {
        take_answers(self, house, answers);
    }
    return answers != NULL;
}

void answers_take(server_t *self, house_t *house, const frame_t *frame, bytes_t encoded)
{
    problem_t problem;
    if (!frame_is(frame, house->hosts ? WIRE_ANSWERS_TYPE : WIRE_DONE_TYPE)) {
        problem_write(&problem, "%s answers with \"%s\"", house->process, house->hosts ? "answers" : "done");
        answers_reject(self, house, problem.text);
        return;
    }
    if (!house->hosts) {
        take_done(self, house, frame, encoded);
        return;
    }
    const wire_answers_t *answers =
        bind_checked(&self->frame_arena, WIRE_ANSWERS_TYPE, &frame->fields, "answers", &problem);
    if (answers) {
        take_answers(self, house, answers);
    } else {
        answers_reject(self, house, problem.text);
    }
}
