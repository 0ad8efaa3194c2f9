#include "support/parlour.h"

static void say(rehearsal_t *run, const char *agent, const char *performative, const char *service)
{
    rehearsal_say(run, agent,
                  arena_format(&run->arena,
                               "[{performative: %s, receiver: environment, subject: service, content: {name: %s}}]",
                               performative, service));
}

/* Joined by spaces. */
static const char *find(rehearsal_t *run, const char *query)
{
    rehearsal_say(run, "cy",
                  arena_format(&run->arena,
                               "[{performative: query-ref, receiver: environment, subject: providers, content: %s}]",
                               query));
    const providers_t *found = as_providers(rehearsal_last(run, ENVIRONMENT_NAME, "inform", "providers"));
    const char *names = "";
    for (size_t i = 0; i < found->agents.count; i++) {
        names = arena_format(&run->arena, "%s%s%s", names, i > 0 ? " " : "", found->agents.items[i]);
    }
    return names;
}

START_TEST(providers_are_listed_by_name_until_they_cancel)
{
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO);
    say(run, "bob", "request", "tea");
    say(run, "bob", "request", "tea");
    say(run, "bob", "request", "cake");
    say(run, "ann", "request", "tea");
    ck_assert_str_eq(find(run, "{service: tea}"), "ann bob");
    ck_assert_str_eq(find(run, "{service: tea, most: 1}"), "ann");
    ck_assert_str_eq(find(run, "{service: coffee}"), "");
    say(run, "bob", "cancel", "tea");
    ck_assert_str_eq(find(run, "{service: tea}"), "ann");
    ck_assert_str_eq(find(run, "{service: cake}"), "bob");
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(an_entry_outlives_a_snapshot_and_a_restart_but_not_a_fresh_one)
{
    rehearsal_t *first = parlour_settled(PARLOUR_TRIO);
    say(first, "ann", "request", "tea");
    rehearsal_apply(first, "{kill: ann}");
    rehearsal_t *run = rehearsal_fork(first);
    ck_assert_str_eq(find(run, "{service: tea}"), "");
    rehearsal_apply(run, "{restart: ann}");
    ck_assert_str_eq(find(run, "{service: tea}"), "ann");
    rehearsal_apply(run, "{restart: ann, fresh: true}");
    ck_assert_str_eq(find(run, "{service: tea}"), "");
    rehearsal_destroy(&run);
    rehearsal_destroy(&first);
}
END_TEST

START_TEST(a_sixty_fifth_service_is_refused)
{
    rehearsal_t *run = parlour_settled(PARLOUR_TRIO);
    for (int i = 1; i <= 65; i++) {
        say(run, "ann", "request", arena_format(&run->arena, "s%d", i));
    }
    ck_assert_uint_eq(rehearsal_count(run, NULL, "agree", "service"), 64);
    assert_contains(parlour_reason(run, "refuse"), "at most 64 services");
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(providers_are_listed_by_name_until_they_cancel,
           an_entry_outlives_a_snapshot_and_a_restart_but_not_a_fresh_one, a_sixty_fifth_service_is_refused)
