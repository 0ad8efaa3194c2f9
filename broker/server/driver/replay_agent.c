#include "broker/server/driver/replay_agent.h"

#include "broker/core/done.h"
#include "broker/core/turns.h"
#include "broker/server/driver/router.h"
#include "broker/trace/comparison.h"
#include "common/random_stem.h"
#include "ontology/codec.h"
#include "ontology/describe.h"
#include "ontology/seed.h"

#include <inttypes.h>
#include <muster/json.h>
#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

enum { EPOCH = 1, BACKLOG = 64, BYE_MS = 10000, BYE_STEP_MS = 20 };

typedef struct {
    broker_t *broker;
    const replay_agent_setup_t *setup;
    size_t agent;
    void *socket;
    int program_ended;
    route_t route; /* of the agent, once it has said hello */
    recorded_turn_t turn;
    bool is_pending; /* the turn awaits its answer */
    int64_t turns;
    arena_t arena; /* lasts one frame */
} replay_t;

static send_result_t say(const replay_t *self, const route_t *route, content_t content)
{
    buffer_t frame = {0};
    frame_encode(&frame, content);
    send_result_t result = router_send(self->socket, route, buffer_bytes(&frame));
    buffer_release(&frame);
    return result;
}

static void send_welcome(const replay_t *self)
{
    buffer_t frame = {0};
    turns_write_welcome(self->broker, self->agent, &frame);
    router_send(self->socket, &self->route, buffer_bytes(&frame));
    buffer_release(&frame);
}

static void send_turn(replay_t *self)
{
    const recorded_turn_t *turn = &self->turn;
    uint64_t seed = random_key_from(self->broker->agents[self->agent].stem, turn->tick, turn->round);
    buffer_t frame = {0};
    codec_begin_map(&frame, 9);
    codec_string_entry(&frame, "frame", WIRE_TURN_TYPE->name);
    codec_int_entry(&frame, "epoch", EPOCH);
    codec_int_entry(&frame, "tick", turn->tick);
    codec_int_entry(&frame, "round", turn->round);
    codec_int_entry(&frame, "seed", seed_low(seed));
    codec_int_entry(&frame, "seed_high", seed_high(seed));
    codec_entry(&frame, "first", value_bool(turn->first));
    codec_entry(&frame, "inbox", turn->inbox);
    codec_entry(&frame, "memory", turn->memory);
    router_send(self->socket, &self->route, buffer_bytes(&frame));
    buffer_release(&frame);
}

static bool take_hello(replay_t *self, const route_t *route, const frame_t *frame, problem_t *problem)
{
    if (strcmp(value_text_or(value_get(&frame->fields, "token"), ""), self->setup->token) != 0) {
        say(self, route, wire_refused_content(&(wire_refused_t){"the token is wrong", true}));
        return true;
    }
    self->route = *route;
    if (!frame_check_protocol(frame, problem)) {
        return false;
    }
    send_welcome(self);
    if (self->is_pending) {
        send_turn(self);
    }
    return true;
}

static bool take_done(replay_t *self, comparison_t *comparison, bytes_t frame, problem_t *problem)
{
    const wire_done_t *done = done_to_values(&self->arena, frame, problem);
    if (!done || !self->is_pending || done->tick != self->turn.tick || done->round != self->turn.round) {
        return done != NULL;
    }
    self->is_pending = false;
    self->turns++;
    return comparison_check_answer(comparison, &self->arena, &self->turn, done, problem);
}

static bool take_delivery(replay_t *self, comparison_t *comparison, const delivery_t *delivery, problem_t *problem)
{
    const route_t *route = &delivery->route;
    bool is_agent = route_compare(route, &self->route) == 0;
    frame_t frame;
    if (delivery_is_new_connection(delivery)) {
        say(self, route, wire_identify_content(&(wire_identify_t){0}));
    } else if (!delivery_read(delivery, FRAME_MAX_BYTES, &self->arena, &frame, problem)) {
        return !is_agent;
    } else if (frame_is(&frame, WIRE_DESCRIBE_TYPE)) {
        wire_ontology_t ontology = {describe_ontology(&self->arena, &self->broker->plan->ontology)};
        say(self, route, wire_ontology_content(&ontology));
    } else if (frame_is(&frame, WIRE_HELLO_TYPE)) {
        return is_agent || take_hello(self, route, &frame, problem);
    } else if (is_agent && frame_is(&frame, WIRE_DONE_TYPE)) {
        return take_done(self, comparison, delivery->frame, problem);
    }
    return true;
}

/* Returns when the agent has joined and owes no answer. */
static bool await_agent(replay_t *self, comparison_t *comparison, problem_t *problem)
{
    bool sound = true;
    while (sound && (self->is_pending || self->route.size == 0)) {
        zmq_pollitem_t items[] = {{.socket = self->socket, .events = ZMQ_POLLIN},
                                  {.fd = self->program_ended, .events = ZMQ_POLLIN}};
        zmq_poll(items, 2, -1);
        delivery_t delivery;
        zmq_msg_t body;
        if (router_receive(self->socket, items[1].revents != 0, &delivery, &body)) {
            sound = take_delivery(self, comparison, &delivery, problem);
            zmq_msg_close(&body);
        } else if (items[1].revents) {
            return problem_set(problem, "its program ended %s", self->route.size ? "in this turn" : "before it joined");
        }
    }
    return sound;
}

static bool play_turn(replay_t *self, comparison_t *comparison, problem_t *problem)
{
    if (!comparison_check_waking(comparison, &self->turn, problem)) {
        return false;
    }
    if (self->turn.revised) {
        send_welcome(self);
    }
    self->is_pending = true;
    send_turn(self);
    return await_agent(self, comparison, problem);
}

static replay_result_t play(replay_t *self, turn_reader_t *reader, problem_t *problem)
{
    const char *name = self->setup->agent;
    comparison_t comparison = comparison_for(self->broker, self->agent);
    if (!await_agent(self, &comparison, problem)) {
        problem_write_prefix(problem, "%s: ", name);
        return REPLAY_DIFFERS;
    }
    for (;;) {
        trace_result_t result = turn_reader_next(reader, self->setup->end_tick, &self->turn, problem);
        if (result == TRACE_CORRUPT) {
            return REPLAY_BAD_INPUT;
        }
        if (!comparison_check_sleep(&comparison, &self->turn, problem)) {
            problem_write_prefix(problem, "%s differs: ", name);
            return REPLAY_DIFFERS;
        }
        if (result == TRACE_END) {
            return REPLAY_SAME;
        }
        if (!play_turn(self, &comparison, problem)) {
            problem_write_prefix(problem, "%s differs at tick %" PRId64 ", round %" PRId64 ": ", name, self->turn.tick,
                                 self->turn.round);
            return REPLAY_DIFFERS;
        }
    }
}

/* A peer drops what it has not read when the connection closes, so the socket stays open until it has left. Only one
 * that a debugger holds takes the whole time. */
static void say_bye(const replay_t *self)
{
    struct pollfd ended = {.fd = self->program_ended, .events = POLLIN};
    for (int waited_ms = 0; self->route.size > 0 && waited_ms < BYE_MS; waited_ms += BYE_STEP_MS) {
        if (say(self, &self->route, wire_bye_content(&(wire_bye_t){0})) == SEND_GONE ||
            poll(&ended, 1, BYE_STEP_MS) > 0) {
            break;
        }
    }
}

static void summarise(replay_t *self, buffer_t *out)
{
    value_t summary = value_with(&self->arena, (value_t){0}, "agent", value_string(self->setup->agent));
    summary = value_with(&self->arena, summary, "ticks", value_int(self->turn.tick));
    summary = value_with(&self->arena, summary, "turns", value_int(self->turns));
    json_write(out, &summary);
}

/* Before ZeroMQ starts its threads, which inherit the mask. */
static int watch_for_sigterm(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    return signalfd(-1, &signals, SFD_CLOEXEC);
}

replay_result_t replay_agent(broker_t *broker, const replay_agent_setup_t *setup, buffer_t *summary, problem_t *problem)
{
    turn_reader_t *reader = turn_reader_open(setup->trace, broker, setup->agent, problem);
    if (!reader) {
        return REPLAY_BAD_INPUT;
    }
    replay_t self = {.broker = broker, .setup = setup, .agent = cast_index(&broker->plan->roster, setup->agent)};
    self.program_ended = watch_for_sigterm();
    void *context = zmq_ctx_new();
    self.socket = router_open(context, setup->endpoint, BACKLOG, problem);
    replay_result_t result = self.socket ? play(&self, reader, problem) : REPLAY_BAD_INPUT;
    if (result == REPLAY_SAME) {
        summarise(&self, summary);
    }
    if (self.socket) {
        say_bye(&self);
        zmq_close(self.socket);
    }
    zmq_ctx_term(context);
    close(self.program_ended);
    turn_reader_destroy(&reader);
    arena_release(&self.arena);
    return result;
}
