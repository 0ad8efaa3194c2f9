#include "broker/core/radio.h"
#include "support/parlour.h"

#define BEACON "agents: {ann: {role: guest, settings: {greets: all, nap: 1}}, bob: {role: guest}, cy: {role: guest}}\n"

static void assert_binomial(int64_t hits, double trials, double chance)
{
    ck_assert_double_eq_tol(hits, trials * chance, 4 * sqrt(trials * chance * (1 - chance)));
}

START_TEST(each_receiver_loses_its_share_by_itself_and_the_tap_is_told)
{
    enum { TICKS = 2000 };
    rehearsal_t *run = parlour_open(BEACON "radio: {loss: 0.3}");
    rehearsal_run(run, TICKS);
    int64_t lost = 0;
    int64_t lost_to_both = 0;
    for (size_t i = 0; i < run->log_count; i++) {
        const value_t *names = value_get(&run->log[i].notes, "lost");
        lost += names ? names->count : 0;
        lost_to_both += names && names->count == 2;
    }
    assert_binomial(parlour_guest(run, "bob")->notes, TICKS, 0.7);
    assert_binomial(lost_to_both, TICKS, 0.09);
    ck_assert_int_eq(lost + parlour_guest(run, "bob")->notes + parlour_guest(run, "cy")->notes, TICKS + TICKS);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(delayed_mail_arrives_in_its_tick)
{
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO "radio: {delay_ticks: 3}");
    rehearsal_say(run, "ann", "[" NOTE_TO("bob") ", " NOTE_TO("all") "]");
    rehearsal_apply(run, "{kill: cy}");
    rehearsal_run(run, 5);
    ck_assert(parlour_guest(run, "bob")->heard_at == 4 && parlour_guest(run, "bob")->notes == 2);
    ck_assert_uint_eq(run->engine->broker->agents[2].mailbox.count, 0);
    ck_assert_uint_eq(run->engine->broker->agents[0].radio_bytes, 0);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(jitter_is_uniform_with_both_ends)
{
    rehearsal_t *run = parlour_open(PARLOUR_TRIO "radio: {delay_ticks: 2, jitter_ticks: 3}");
    int64_t counts[4] = {0};
    for (int64_t id = 1; id <= 2000; id++) {
        int64_t delay = radio_delay(run->engine->broker, id, 0, 1);
        ck_assert(delay >= 2 && delay <= 5);
        counts[delay - 2]++;
    }
    for (size_t i = 0; i < 4; i++) {
        assert_binomial(counts[i], 2000, 0.25);
    }
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(a_partition_parts_its_two_sides_while_it_lasts)
{
    rehearsal_t *run = parlour_open(BEACON "radio: {partitions: [{from: 2, until: 5, isolate: [ann, bob]}]}");
    rehearsal_run(run, 10);
    ck_assert(parlour_guest(run, "bob")->notes == 10 && parlour_guest(run, "cy")->notes == 7);
    for (size_t tick = 0; tick < 10; tick++) {
        assert_value(&run->log[tick].notes, tick >= 2 && tick < 5 ? "{lost: [cy]}" : "{}");
    }
    rehearsal_destroy(&run);
}
END_TEST

/* The sides are ann, with bob of her team, and cy. */
START_TEST(the_sides_of_a_match_reach_all_but_each_other)
{
#define FOUR \
    "agents: {ann: {role: guest, team: red}, bob: {role: guest, team: red}, cy: {role: guest}, dee: {role: guest}}\n"
    rehearsal_t *apart = parlour_open(FOUR "match: {sides: [ann, cy]}");
    rehearsal_t *talking = parlour_open(FOUR "match: {sides: [ann, cy], mail_between_sides: true}");
    static const char *const lost[] = {"..x.", "..x.", "xx..", "...."};
    for (size_t from = 0; from < 4; from++) {
        for (size_t to = 0; to < 4; to++) {
            ck_assert_int_eq(radio_delay(apart->engine->broker, 1, from, to), lost[from][to] == 'x' ? RADIO_LOST : 0);
            ck_assert_int_eq(radio_delay(talking->engine->broker, 1, from, to), 0);
        }
    }
    rehearsal_destroy(&apart);
    rehearsal_destroy(&talking);
}
END_TEST

START_TEST(the_environment_and_the_user_need_no_radio)
{
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO "radio: {loss: 1}");
    rehearsal_say(run, "ann", "[{performative: request, receiver: environment, subject: ping}, " NOTE_TO("bob") "]");
    rehearsal_apply(run, "{send: {to: bob, performative: inform, subject: note}}");
    ck_assert_int_eq(parlour_guest(run, "ann")->turns, 2);
    ck_assert(parlour_guest(run, "bob")->notes == 1 && strcmp(parlour_guest(run, "bob")->heard, "user") == 0);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(each_receiver_loses_its_share_by_itself_and_the_tap_is_told, delayed_mail_arrives_in_its_tick,
           jitter_is_uniform_with_both_ends, a_partition_parts_its_two_sides_while_it_lasts,
           the_sides_of_a_match_reach_all_but_each_other, the_environment_and_the_user_need_no_radio)
