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

UNIT_TESTS(a_run_resumed_at_any_tick_ends_as_the_unbroken_one, every_truncation_and_every_flipped_bit_is_refused,
           another_format_or_version_is_named)
