/* The test plays an external agent, frame by frame. */
#include "harness.h"

#include "ontology/codec.h"

#include <inttypes.h>
#include <muster/alloc.h>
#include <stdlib.h>

#define HELLO(keys) "{frame: hello, protocol: 1, " keys "}"

typedef struct {
    deployment_t *run;
    peer_t peer;
    arena_t arena;
    const value_t *turn; /* the last that came */
} guest_t;

/* The next frame, which must be of this kind. An `identify` may come at any time. */
static const value_t *expect(guest_t *self, const char *kind)
{
    frame_t *frame = ARENA_NEW(&self->arena, frame_t, 1);
    do {
        packet_t *packet = NULL;
        await(self->run, (peer_connect(&self->peer), packet = peer_receive(&self->peer)));
        *frame = parse_frame(&self->arena, packet->frame);
        free(packet);
    } while (frame_is(frame, WIRE_IDENTIFY_TYPE) && strcmp(kind, frame->name) != 0);
    ck_assert_str_eq(frame->name, kind);
    self->turn = frame_is(frame, WIRE_TURN_TYPE) ? &frame->fields : self->turn;
    return &frame->fields;
}

static const char *expect_refusal(guest_t *self)
{
    return value_get(expect(self, "refused"), "reason")->text;
}

static void send_value(guest_t *self, value_t frame)
{
    buffer_t encoded = {0};
    codec_encode(&encoded, &frame);
    peer_send(&self->peer, buffer_bytes(&encoded));
    buffer_release(&encoded);
}

static void say(guest_t *self, const char *frame)
{
    send_value(self, literal_sent(&self->arena, frame));
}

static int64_t number_in(const value_t *map, const char *key)
{
    return value_get(map, key)->integer;
}

/* An answer to the last turn, with `keys` added or changed. */
static value_t answer(guest_t *self, const char *keys)
{
    static const char *const echoed[] = {"epoch", "tick", "round"};
    value_t done = literal_sent(&self->arena, "{frame: done}");
    for (size_t i = 0; i < COUNT_OF(echoed); i++) {
        done = value_with(&self->arena, done, echoed[i], *value_get(self->turn, echoed[i]));
    }
    done = value_with(&self->arena, done, "wake", value_int(number_in(self->turn, "tick") + 1));
    value_t more = literal_sent(&self->arena, keys);
    for (size_t i = 0; i < more.count; i++) {
        done = value_with(&self->arena, done, value_key_at(&more, i), *value_at(&more, i));
    }
    return done;
}

/* Returns the tick of the next turn. */
static int64_t play(guest_t *self, const char *keys)
{
    send_value(self, answer(self, keys));
    return number_in(expect(self, "turn"), "tick");
}

static guest_t *connect_to(deployment_t *run)
{
    guest_t *self = alloc_zeroed(1, sizeof *self);
    self->run = run;
    peer_open(&self->peer, &run->network, CHANNEL_AGENTS, "guest");
    expect(self, "identify");
    return self;
}

static void join(guest_t *self)
{
    say(self, HELLO("name: guest, token: mine"));
    expect(self, "welcome");
    expect(self, "turn");
}

/* A run that waits for the guest's first answer. */
static guest_t *visit(void)
{
    guest_t *self = connect_to(launch(ONE("guest", "external: true"), (link_setup_t){.ticks = 1000}, (quirk_t){0}));
    join(self);
    return self;
}

static void hang_up(guest_t *self)
{
    peer_close(&self->peer);
    arena_release(&self->arena);
    free(self);
}

static void leave(guest_t *self)
{
    deployment_t *run = self->run;
    hang_up(self);
    deployment_destroy(&run);
}

START_TEST(a_bad_hello_is_refused_with_its_cause)
{
    static const char *const cases[][2] = {
        {"{frame: hello, protocol: 2, name: ann, token: mine}", "protocol version 2 is not supported"},
        {HELLO("name: ann, token: mine"), "duplicate name"},
        {HELLO("name: ohter, token: mine"), "did you mean \"other\""},
        {HELLO("name: environment, token: mine"), "no agent is called \"environment\""},
        {HELLO("name: ann, token: mine, colour: red"), "unknown key \"colour\""},
    };
    guest_t *guest = connect_to(start(BESIDE_A_CHATTY_ONE("ann", ""), (quirk_t){0}));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        say(guest, cases[i][0]);
        const value_t *refused = expect(guest, "refused");
        assert_contains(value_get(refused, "reason")->text, cases[i][1]);
        assert_value(value_get(refused, "fatal"), "true");
    }
    const char *accents = "ééééééééééééééééééééééééééééééé"; /* 62 bytes, so that a cut at 64 can split a letter */
    say(guest, arena_format(&guest->arena, HELLO("name: ann, token: %s%s%s"), accents, accents, accents));
    assert_contains(expect_refusal(guest), "token");
    say(guest, arena_format(&guest->arena, "{frame: %saéé}", accents));
    assert_contains(expect_refusal(guest), "unknown frame");
    say(guest, "{frame: done, epoch: 1, tick: 0, round: 0}");
    expect(guest, "identify");
    step(guest->run, 5);
    stop(guest->run);
    assert_undisturbed(guest->run, BESIDE_A_CHATTY_ONE("ann", ""));
    leave(guest);
}
END_TEST

START_TEST(a_bad_request_is_declined_with_its_cause)
{
    static const char *const cases[][2] = {
        {"{command: status, protocol: 2}", "protocol version 2"},
        {"{command: explode}", "command"},
        {"{command: step, count: 0}", "count"},
        {"{command: change}", "exactly one of"},
        {"{command: inspect}", "no agent is called"},
    };
    deployment_t *run = start(ONE("ann", ""), (quirk_t){0});
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_contains(try_to_ask(run, cases[i][0])->error, cases[i][1]);
    }
    assert_value(ask(run, "{command: step}"), "{tick: 1, paused: true}");
    deployment_destroy(&run);
}
END_TEST

START_TEST(stale_and_repeated_answers_are_ignored)
{
    guest_t *guest = visit();
    send_value(guest, answer(guest, "{epoch: 2, memory: {from: epoch}}"));
    send_value(guest, answer(guest, "{tick: 2, memory: {from: tick}}"));
    send_value(guest, answer(guest, "{round: 1, memory: {from: round}}"));
    send_value(guest, answer(guest, "{memory: {from: the first}}"));
    ck_assert_int_eq(play(guest, "{memory: {from: the repeat}}"), 1);
    ck_assert_int_eq(play(guest, "{}"), 2);
    assert_value(memory(guest->run, "guest", "from"), "the first");
    leave(guest);
}
END_TEST

static void assert_asked_again(guest_t *guest, value_t done, const char *cause)
{
    int64_t tick = number_in(guest->turn, "tick");
    const value_t *committed = value_get(ask(guest->run, "{command: inspect, agent: guest}"), "memory");
    send_value(guest, done);
    assert_contains(expect_refusal(guest), cause);
    const value_t *again = expect(guest, "turn");
    ck_assert(number_in(again, "tick") == tick && value_equal(value_get(again, "memory"), committed));
    ck_assert_int_eq(play(guest, arena_format(&guest->arena, "{memory: {after: %" PRId64 "}}", tick)), tick + 1);
}

static value_t answer_remembering(guest_t *guest, value_t item)
{
    return value_with(&guest->arena, answer(guest, "{}"), "memory", value_with(&guest->arena, (value_t){0}, "x", item));
}

START_TEST(an_invalid_answer_is_refused_and_the_turn_comes_again)
{
    enum { TOO_MUCH = 2 << 20 };
    guest_t *guest = visit();
    assert_asked_again(guest, answer(guest, "{memory: [1]}"), "memory: expected a map");
    assert_asked_again(guest, answer(guest, "{outbox: none}"), "outbox: expected a list");
    assert_asked_again(guest, answer(guest, "{wake: -2}"), "wake");
    assert_asked_again(guest, answer(guest, "{colour: red}"), "unknown key \"colour\"");
    assert_asked_again(guest, answer(guest, "{frame: Done}"), "unknown frame");
    assert_asked_again(guest, answer_remembering(guest, value_real(NAN)), "finite");
    bytes_t bulk = {ARENA_NEW(&guest->arena, char, TOO_MUCH), TOO_MUCH};
    assert_asked_again(guest, answer_remembering(guest, value_bytes(bulk)), "limits.memory_bytes");
    leave(guest);
}
END_TEST

START_TEST(three_invalid_answers_mark_an_agent_down)
{
    guest_t *guest = visit();
    for (int i = 0; i < 3; i++) {
        send_value(guest, answer(guest, "{memory: []}"));
    }
    assert_contains(faults(guest->run), "agent-down of guest at 0: guest was marked down: it gave an invalid answer");
    leave(guest);
}
END_TEST

START_TEST(a_double_holds_every_number_of_a_turn)
{
    enum { TURNS = 50 };
    guest_t *guest = visit();
    int64_t seeds[TURNS];
    for (size_t i = 0; i < TURNS; i++) {
        play(guest, "{}");
        seeds[i] = number_in(guest->turn, "seed");
        ck_assert((uint64_t)seeds[i] >> 53 == 0 && (uint64_t)number_in(guest->turn, "seed_high") >> 53 == 0);
        for (size_t earlier = 0; earlier < i; earlier++) {
            ck_assert(seeds[earlier] != seeds[i]);
        }
    }
    leave(guest);
}
END_TEST

START_TEST(a_hello_with_the_token_supersedes_the_old_connection)
{
    guest_t *guest = visit();
    play(guest, "{memory: {kept: 1}}");
    guest_t *successor = connect_to(guest->run);
    say(successor, HELLO("name: guest, token: another"));
    assert_contains(expect_refusal(successor), "duplicate name");
    join(successor);
    assert_value(value_get(successor->turn, "memory"), "{kept: 1}");
    value_t without_memory = value_without(&guest->arena, *successor->turn, "memory");
    ck_assert(value_equal(&without_memory, guest->turn));
    send_value(guest, answer(guest, "{memory: {kept: by the old connection}}"));
    pass_time(guest->run, 0.1);
    ck_assert_int_eq(play(successor, "{memory: {kept: 2}}"), 2);
    assert_value(memory(guest->run, "guest", "kept"), "2");
    hang_up(successor);
    leave(guest);
}
END_TEST

START_TEST(a_connection_cannot_take_a_second_name)
{
    guest_t *guest = visit();
    say(guest, HELLO("name: other, token: mine"));
    assert_contains(expect_refusal(guest), "cannot be \"other\" too");
    ck_assert_int_eq(play(guest, "{}"), 1);
    leave(guest);
}
END_TEST

START_TEST(an_external_agent_that_stays_away_is_marked_down)
{
    guest_t *guest = visit();
    peer_close(&guest->peer);
    assert_contains(faults(guest->run), "agent-down of guest at 0: guest was marked down: it has been away for 60 s");
    assert_contains(notices(guest->run), "guest has lost its connection; waiting for it");
    leave(guest);
}
END_TEST

UNIT_TESTS(a_bad_hello_is_refused_with_its_cause, a_bad_request_is_declined_with_its_cause,
           stale_and_repeated_answers_are_ignored, an_invalid_answer_is_refused_and_the_turn_comes_again,
           three_invalid_answers_mark_an_agent_down, a_double_holds_every_number_of_a_turn,
           a_hello_with_the_token_supersedes_the_old_connection, a_connection_cannot_take_a_second_name,
           an_external_agent_that_stays_away_is_marked_down)
