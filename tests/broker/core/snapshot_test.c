#include "broker/core/post.h"
#include "broker/core/radio.h"
#include "ontology/codec.h"
#include "support/parlour.h"

static rehearsal_t *busy_parlour(void)
{
    rehearsal_t *run = parlour_open(
        "settings: {dice: true}\nlimits: {rounds: 2}\nradio: {loss: 0.2, jitter_ticks: 3}\n"
        "agents: {ann: {role: guest, settings: {greets: all, nap: 2, chatty: true}},"
        " bob: {role: guest, settings: {chatty: true}}, cy: {role: guest, settings: {greets: bob, nap: 3}}}\n"
        "events: [{tick: 4, kill: bob}, {tick: 8, restart: bob}, {tick: 10, set: {settings.stride: 5}},"
        " {tick: 5, send: {to: bob, performative: inform, subject: note}}, {tick: 12, restart: cy, fresh: true}]");
    rehearsal_say(
        run, "bob",
        "[{performative: subscribe, receiver: environment, subject: subscription, content: {topic: count, every: 3}},"
        " {performative: inform, receiver: environment, subject: report, content: {name: n, value: 2}}]");
    return run;
}

START_TEST(a_run_resumed_at_any_tick_ends_as_the_unbroken_one)
{
    enum { TICKS = 20 };
    rehearsal_t *unbroken = busy_parlour();
    rehearsal_run(unbroken, TICKS);
    rehearsal_t *run = busy_parlour();
    size_t on_the_air = 0;
    size_t waiting = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        on_the_air += run->engine->broker->delayed_count;
        waiting += run->engine->broker->agents[1].mailbox.count;
        rehearsal_t *fork = rehearsal_fork(run);
        rehearsal_run(fork, TICKS - tick);
        ck_assert_uint_eq(muster_engine_digest(fork->engine), muster_engine_digest(unbroken->engine));
        assert_value(rehearsal_metric(fork, "reports"), "{n: 2.0}");
        rehearsal_destroy(&fork);
        rehearsal_run(run, 1);
    }
    ck_assert(on_the_air > 0 && waiting > 0);
    rehearsal_destroy(&run);
    rehearsal_destroy(&unbroken);
}
END_TEST

static bool is_read(bytes_t saved, problem_t *problem)
{
    arena_t arena = {0};
    bool read = snapshot_read(&arena, saved, NULL, problem) != NULL;
    arena_release(&arena);
    return read;
}

START_TEST(every_truncation_and_every_flipped_bit_is_refused)
{
    rehearsal_t *run = parlour_settled("agents: {ann: {role: guest}}");
    buffer_t saved = {0};
    snapshot_write(run->engine->broker, NULL, &saved);
    problem_t problem;
    size_t accepted = 0;
    for (size_t at = 0; at < saved.size; at++) {
        accepted += is_read((bytes_t){saved.data, at}, &problem);
        for (int bit = 0; bit < 8; bit++) {
            ((unsigned char *)saved.data)[at] ^= 1U << bit;
            accepted += is_read(buffer_bytes(&saved), &problem);
            ((unsigned char *)saved.data)[at] ^= 1U << bit;
        }
    }
    ck_assert_uint_eq(accepted, 0);
    ck_assert(is_read(buffer_bytes(&saved), &problem));
    buffer_release(&saved);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(another_format_or_version_is_named)
{
    problem_t problem;
    ck_assert(!is_read(bytes_of_string("version: 1"), &problem));
    assert_contains(problem.text, "not a Muster snapshot");
    ck_assert(!is_read(bytes_of_string("\202\246format\257muster-snapshot\247version\143"), &problem));
    assert_contains(problem.text, "format version 99");
}
END_TEST

static rehearsal_t *parlour_with_backlog(void)
{
    rehearsal_t *run = parlour_open("radio: {delay_ticks: 2}\nevents: [{tick: 1, kill: bob}, {tick: 8, restart: bob}]\n"
                                    "agents: {ann: {role: guest, settings: {greets: bob, nap: 1}}, bob: {role: guest},"
                                    " cy: {role: guest, settings: {greets: all, nap: 1}}}");
    rehearsal_run(run, 1);
    rehearsal_say(
        run, "bob",
        "[{performative: subscribe, receiver: environment, subject: subscription, content: {topic: count, every: 3}},"
        " {performative: request, receiver: environment, subject: service, content: {name: tea}},"
        " {performative: inform, receiver: environment, subject: report, content: {name: n, value: 2}}]");
    return run;
}

/* The file is that run at tick 7, from a Muster that wrote format 2. */
START_TEST(version_2_goes_on_as_the_unbroken_run)
{
    problem_t problem;
    muster_engine_options_t options = {.world = &parlour_world,
                                       .players = (muster_engine_player_t[]){{"all", &guest_role}, {0}}};
    rehearsal_t old = {muster_engine_resume(SOURCE_ROOT "/tests/broker/core/version-2.snapshot", &options, &problem)};
    ck_assert_msg(old.engine, "%s", problem.text);
    ck_assert(old.engine->broker->delayed_count > 0 && old.engine->broker->agents[1].mailbox.count > 0);
    ck_assert(muster_engine_step(old.engine, 20 - muster_engine_tick(old.engine), &problem));
    ck_assert_uint_eq(old.engine->broker->agents[1].service_count, 1);
    rehearsal_t *unbroken = parlour_with_backlog();
    rehearsal_run(unbroken, 19);
    ck_assert_int_eq(muster_engine_message_count(old.engine), muster_engine_message_count(unbroken->engine));
    ck_assert_int_eq(rehearsal_tally(&old, "total"), rehearsal_tally(unbroken, "total"));
    assert_value(rehearsal_metric(&old, "reports"), "{n: 2.0}");
    for (size_t i = 0; i < 3; i++) {
        ck_assert(bytes_equal(buffer_bytes(&old.engine->broker->agents[i].memory),
                              buffer_bytes(&unbroken->engine->broker->agents[i].memory)));
    }
    rehearsal_destroy(&unbroken);
    muster_engine_close(&old.engine);
    arena_release(&old.arena);
}
END_TEST

static size_t size_of(const rehearsal_t *run)
{
    buffer_t saved = {0};
    snapshot_write(run->engine->broker, NULL, &saved);
    size_t size = saved.size;
    buffer_release(&saved);
    return size;
}

START_TEST(an_idle_agent_takes_a_byte_and_a_broadcast_is_stored_once)
{
    enum { CROWD = 1000, REFERENCE_BYTES = 10, MESSAGE_BYTES = 150 }; /* the first is that of {"same_as": 0} */
    rehearsal_t *few = parlour_settled("radio: {delay_ticks: 9}\nagents: {m: {role: mute, count: 1000}}");
    rehearsal_t *many = parlour_settled("radio: {delay_ticks: 9}\nagents: {m: {role: mute, count: 2000}}");
    ck_assert_uint_eq(size_of(many) - size_of(few), CROWD);
    rehearsal_destroy(&few);
    rehearsal_destroy(&many);

    rehearsal_t *run =
        parlour_settled("limits: {rounds: 1}\nagents: {ann: {role: guest, settings: {greets: all, nap: 2}},"
                        " m: {role: mute, count: 1000}}");
    rehearsal_run(run, 1);
    size_t before = size_of(run);
    rehearsal_run(run, 1);
    ck_assert_uint_le(size_of(run) - before, CROWD * (sizeof "mailbox" + 1 + REFERENCE_BYTES) + MESSAGE_BYTES);
    rehearsal_t *fork = rehearsal_fork(run);
    ck_assert_uint_eq(fork->engine->broker->agents[CROWD].mailbox.items[0]->holders, CROWD);
    rehearsal_destroy(&fork);
    rehearsal_destroy(&run);
}
END_TEST

static void forget(void *world, world_call_t *call, size_t agent)
{
    (void)world, (void)call, (void)agent;
}

/* Resumes a run of `ann` and `kid-1` that has spawned two more, with these rows and a sound state of the world as its
 * contents. Returns the error, or "". */
static const char *resume_with(arena_t *arena, const char *rows, int64_t indexes, int64_t delayed)
{
    world_t breeder = parlour_world;
    breeder.stage.removed = forget;
    rehearsal_t *run = parlour_open("limits: {agents: 3}\nagents: {ann: {role: guest}, kid: {role: guest, count: 1}}");
    buffer_t contents = {0};
    value_t list = literal_sent(arena, rows);
    for (size_t i = 0; i < list.count; i++) {
        codec_encode(&contents, &list.items[i]);
    }
    codec_encode_content(&contents, count_content(&(count_t){0}));
    saved_snapshot_t snapshot = snapshot_take(run->engine->broker, arena);
    snapshot.contents = buffer_bytes(&contents);
    snapshot.state.indexes = indexes;
    snapshot.state.delayed = delayed;
    snapshot.state.spawned.names[0] = "kid";
    snapshot.state.spawned.items[snapshot.state.spawned.count++] = 2;
    problem_t problem;
    muster_engine_t *engine = engine_resume(&breeder, &snapshot, &problem);
    const char *error = engine ? "" : arena_string(arena, problem.text);
    muster_engine_close(&engine);
    buffer_release(&contents);
    rehearsal_destroy(&run);
    return error;
}

START_TEST(corrupt_contents_are_refused_with_the_cause)
{
    static const char others[] = "its agents are not those of its scenario";
    static const struct {
        const char *rows;
        int64_t indexes;
        int64_t delayed;
        const char *error;
    } cases[] = {
        {"[{}]", 1, 0, others},
        {"[{}, {free: true}]", 2, 0, others},
        {"[{name: kid-1}, {name: ann}]", 2, 0, others},
        {"[{}, {}, {}]", 3, 0, others},
        {"[{}, {}, {name: kid-2, free: true}]", 3, 0, others},
        {"[{}, {}, {name: kid-4}]", 3, 0, others},
        {"[{}, {}, {name: kid-1}]", 3, 0, others},
        {"[{}, {}, {name: ann-2}]", 3, 0, others},
        {"[{}, {}, {name: kid-2}, {name: kid-2}]", 4, 0, others},
        {"[{}, {}, {name: kid-2, removed: true}]", 3, 0, "kid-2 has been removed, and still has its index"},
        {"[{}, {}, {name: kid-2}, {name: kid-3}]", 4, 0, "at most 3 agents"},
        {"[{}, {}]", 4000000, 0, "the snapshot is corrupt"},
        {"[{}, {}, {}]", 2, 0, "bytes follow"},
        {"[{}, {wake: -2}]", 2, 0, "agent.wake"},
        {"[{}, {mailbox: [{same_as: 0}]}]", 2, 0, "kid-1: its mail refers to a message"},
        {"[{}, {mailbox: [{}]}]", 2, 0, "kid-1: its mail refers to a message"},
        {"[{}, {subscriptions: [{topic: note, every: 1, next: 0}]}]", 2, 0, "no topic \"note\""},
        {"[{}, {removed: true}, {due: 1, receiver: kid-1, same_as: 0}]", 2, 1, "kid-1 has been removed"},
        {"[{}, {}, {free: true}, {due: 1, sender: kid-2, receiver: ann}]", 3, 1, "kid-2 has been removed"},
        {"[{}, {}]", 2, 1, "the snapshot is corrupt"},
    };
    arena_t arena = {0};
    ck_assert_str_eq(resume_with(&arena, "[{}, {removed: true}, {free: true}, {name: kid-3}, {free: true}]", 5, 0), "");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *error = resume_with(&arena, cases[i].rows, cases[i].indexes, cases[i].delayed);
        ck_assert_msg(strstr(error, cases[i].error), "%s: \"%s\"", cases[i].rows, error);
    }
    arena_release(&arena);
}
END_TEST

enum { SPARSE_RECORDS = 300000 }; /* more absent fields than a message may have */

static content_t save_sparse(void *world, arena_t *scratch)
{
    (void)world;
    saved_agent_t *state = ARENA_NEW(scratch, saved_agent_t, 1);
    state->has_mailbox = true;
    state->mailbox.items = ARENA_NEW(scratch, saved_mail_t, SPARSE_RECORDS);
    state->mailbox.count = SPARSE_RECORDS;
    return saved_agent_content(state);
}

static bool load_sparse(void *world, const void *state, problem_t *problem)
{
    (void)world;
    return ((const saved_agent_t *)state)->mailbox.count == SPARSE_RECORDS || problem_set(problem, "some are lost");
}

START_TEST(a_large_world_with_many_absent_fields_resumes)
{
    world_t sparse = parlour_world;
    sparse.state = SAVED_AGENT_TYPE;
    sparse.stage.save = save_sparse;
    sparse.load = load_sparse;
    rehearsal_t *run = rehearsal_new(&sparse, NULL, PARLOUR_HEAD "agents: {}");
    rehearsal_t *fork = rehearsal_fork(run);
    ck_assert_ptr_nonnull(fork->engine);
    rehearsal_destroy(&fork);
    rehearsal_destroy(&run);
}
END_TEST

/* Ten bytes could otherwise stand for megabytes in a turn. */
START_TEST(one_stored_message_cannot_fill_a_mailbox_many_times_over)
{
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO "radio: {delay_ticks: 9}");
    rehearsal_apply(run, "{kill: bob}");
    broker_t *broker = run->engine->broker;
    post_from_environment(
        broker, &(message_t){.performative = MUSTER_INFORM, .receiver = "bob", .content = note_content(&(note_t){0})});
    mailbox_t *mailbox = &broker->agents[1].mailbox;
    problem_t problem;
    mailbox_add(mailbox, mailbox->items[0]);
    ck_assert_ptr_null(muster_engine_fork(run->engine, &problem));
    assert_contains(problem.text, "bob: its mailbox holds a message twice");

    mailbox_drop_oldest(mailbox, 1);
    ck_assert(radio_hold(broker, 5, NOBODY, 1, mailbox->items[0])); /* no limit would keep it out of the mailbox */
    ck_assert_ptr_null(muster_engine_fork(run->engine, &problem));
    assert_contains(problem.text, "mail from the environment cannot be on the air");
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(one_stored_message_cannot_fill_a_mailbox_many_times_over, a_large_world_with_many_absent_fields_resumes,
           version_2_goes_on_as_the_unbroken_run, an_idle_agent_takes_a_byte_and_a_broadcast_is_stored_once,
           corrupt_contents_are_refused_with_the_cause, a_run_resumed_at_any_tick_ends_as_the_unbroken_one,
           every_truncation_and_every_flipped_bit_is_refused, another_format_or_version_is_named)
