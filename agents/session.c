#include "agents/dealer.h"
#include "agents/ontology_wait.h"
#include "agents/runtime.h"
#include "agents/tables.h"
#include "common/clock.h"
#include "common/token.h"
#include "ontology/batch.h"
#include "ontology/unpack.h"

#include <muster/bind.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Answers are sent before all are ready once they have waited this long, since the deadline is each agent's own. */
static const double flush_seconds = 0.02;

typedef struct {
    runtime_t *runtime;
    dealer_t *dealer;
    wire_hello_t hello;
    ontology_wait_t wait;
    arena_t arena;
    buffer_t done;
    batch_t batch;
    buffer_t answers;
    bool over;
} session_t;

static bool take_refusal(const frame_t *frame, problem_t *problem)
{
    arena_t arena = {0};
    const wire_refused_t *refused = bind_value(&arena, WIRE_REFUSED_TYPE, &frame->fields);
    bool fatal = refused->fatal;
    problem_write(problem, "the environment refused: %s", refused->reason);
    if (!fatal) {
        fprintf(stderr, "%s\n", problem->text);
    }
    arena_release(&arena);
    return !fatal;
}

static bool send_checked(session_t *self, const buffer_t *frame, problem_t *problem)
{
    const muster_role_t *role = self->wait.role;
    if (role->script && !role->script->check(role, problem)) {
        return false;
    }
    dealer_send(self->dealer, buffer_bytes(frame));
    return true;
}

static bool send_answers(session_t *self, problem_t *problem)
{
    if (self->batch.count == 0) {
        return true;
    }
    batch_finish(&self->batch, WIRE_ANSWERS_TYPE, &self->answers);
    return send_checked(self, &self->answers, problem);
}

static bool take_turns(session_t *self, const wire_turns_t *turns, problem_t *problem)
{
    double flush_at = clock_roughly() + flush_seconds;
    for (size_t i = 0; i < turns->agents.count && i < turns->frames.count; i++) {
        size_t place = (size_t)turns->agents.items[i];
        buffer_clear(&self->done);
        if (!runtime_take_turn(self->runtime, place, turns->frames.items[i], &self->done, problem)) {
            return false;
        }
        if (self->batch.frames.size + self->done.size > FRAME_MAX_BYTES && !send_answers(self, problem)) {
            return false;
        }
        batch_add(&self->batch, place, buffer_bytes(&self->done));
        if (clock_roughly() > flush_at) {
            if (!send_answers(self, problem)) {
                return false;
            }
            flush_at = clock_roughly() + flush_seconds;
        }
    }
    return send_answers(self, problem);
}

/* Frames of other kinds are for later versions, and are passed over. */
static bool take_frame(session_t *self, const frame_t *frame, problem_t *problem)
{
    if (frame_is(frame, WIRE_IDENTIFY_TYPE)) {
        if (ontology_wait_may_greet(&self->wait, self->dealer)) {
            dealer_say(self->dealer, wire_hello_content(&self->hello));
        }
    } else if (frame_is(frame, WIRE_REFUSED_TYPE)) {
        return take_refusal(frame, problem);
    } else if (frame_is(frame, WIRE_SETTLED_TYPE)) {
        call_pool_settle(runtime_calls(self->runtime), value_text_or(value_get(&frame->fields, "ticket"), ""));
    } else if (frame_is(frame, WIRE_BYE_TYPE)) {
        self->over = true;
    }
    return true;
}

static bool take_turn(session_t *self, bytes_t encoded, problem_t *problem)
{
    buffer_clear(&self->done);
    return runtime_take_turn(self->runtime, 0, encoded, &self->done, problem) &&
           send_checked(self, &self->done, problem);
}

/* Takes a turn, a welcome, an outside call or several turns. */
static bool take_work(session_t *self, bytes_t encoded, problem_t *problem)
{
    if (unpack_is_frame(WIRE_TURN_TYPE, encoded)) {
        return take_turn(self, encoded, problem);
    }
    if (unpack_is_frame(WIRE_WELCOME_TYPE, encoded)) {
        return runtime_configure(self->runtime, encoded, problem);
    }
    if (unpack_is_frame(WIRE_CALL_TYPE, encoded)) {
        return runtime_start_call(self->runtime, encoded, problem);
    }
    arena_reset(&self->arena);
    unpacker_t unpacker;
    unpacker_begin(&unpacker, &self->arena, encoded, UNPACK_LENIENT, problem);
    const wire_turns_t *turns = unpack_frame(&unpacker, WIRE_TURNS_TYPE, "", NULL);
    return turns && take_turns(self, turns, problem);
}

static bool take_ontology(session_t *self, bytes_t encoded, problem_t *problem)
{
    bool is_taken = ontology_wait_learn(&self->wait, encoded, problem);
    if (is_taken && self->wait.owes_hello) {
        self->wait.owes_hello = false;
        dealer_say(self->dealer, wire_hello_content(&self->hello));
    }
    size_t offset = 0;
    for (bytes_t held; is_taken && (held = ontology_wait_next_held(&self->wait, &offset)).size > 0;) {
        is_taken = take_work(self, held, problem);
    }
    return is_taken;
}

static bool take_encoded(session_t *self, bytes_t encoded, problem_t *problem)
{
    bool is_work = unpack_is_frame(WIRE_TURN_TYPE, encoded) || unpack_is_frame(WIRE_TURNS_TYPE, encoded) ||
                   unpack_is_frame(WIRE_CALL_TYPE, encoded);
    if (is_work || unpack_is_frame(WIRE_WELCOME_TYPE, encoded)) {
        return ontology_wait_hold(&self->wait, self->dealer, encoded, !is_work) || take_work(self, encoded, problem);
    }
    if (unpack_is_frame(WIRE_ONTOLOGY_TYPE, encoded)) {
        return take_ontology(self, encoded, problem);
    }
    arena_reset(&self->arena);
    frame_t frame;
    return frame_decode(&self->arena, encoded, &frame, problem) && take_frame(self, &frame, problem);
}

static bool send_outcome(void *dealer, int64_t id, bytes_t outcome)
{
    (void)id;
    return dealer_send(dealer, outcome);
}

typedef struct {
    dealer_t *dealer;
    long timeout_ms;
    problem_t *problem;
    bytes_t frame;
    dealer_result_t result;
} reception_t;

static void receive(void *argument, int descriptor)
{
    reception_t *self = argument;
    self->result = dealer_receive_bytes(self->dealer, self->timeout_ms, descriptor, &self->frame, self->problem);
}

static bool serve(session_t *self, problem_t *problem)
{
    enum { RETRY_MS = 50 };
    while (!self->over) {
        call_pool_t *calls = runtime_calls(self->runtime);
        reception_t got = {self->dealer, call_pool_offer(calls, send_outcome, self->dealer) ? -1 : RETRY_MS, problem};
        call_pool_wait(calls, receive, &got);
        if (got.result == DEALER_FAILED || (got.result == DEALER_FRAME && !take_encoded(self, got.frame, problem))) {
            return false;
        }
    }
    return true;
}

int muster_main_sized(const muster_role_t *role, const muster_sizes_t *sizes)
{
    const char *endpoint = getenv("MUSTER_ENDPOINT");
    const char *name = getenv("MUSTER_AGENT");
    if (!endpoint || !name) {
        fputs("This is a Muster agent. `muster run` or `muster join` starts it, with MUSTER_ENDPOINT and MUSTER_AGENT "
              "set.\n",
              stderr);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0); /* so that the log has what was printed before a crash */
    token_t own = token_new();
    const char *token = getenv("MUSTER_TOKEN");
    dealer_keys_t keys = {getenv("MUSTER_SERVER_KEY"), getenv("MUSTER_PUBLIC_KEY"), getenv("MUSTER_SECRET_KEY")};
    problem_t problem;
    arena_t tables = {0};
    role = tables_upgrade_role(&tables, role, sizes, &problem);
    session_t self = {.runtime = runtime_new(role),
                      .dealer = role ? dealer_new(endpoint, &keys, &problem) : NULL,
                      .hello = {PROTOCOL_VERSION, name, token ? token : own.text, getpid(), true},
                      .wait = {role}};
    bool ended_well = self.dealer && serve(&self, &problem);
    if (!ended_well && problem.text[0]) {
        fprintf(stderr, "%s: %s\n", name, problem.text);
    }
    dealer_destroy(&self.dealer);
    runtime_destroy(&self.runtime);
    arena_release(&self.arena);
    buffer_release(&self.done);
    ontology_wait_release(&self.wait);
    batch_release(&self.batch);
    buffer_release(&self.answers);
    arena_release(&tables);
    return ended_well ? 0 : 1;
}

int(muster_main)(const muster_role_t *role)
{
    return muster_main_sized(role, &tables_first_sizes);
}
