/* An earlier Muster is played by tables that lack today's last members. */
#include "agents/tables.h"
#include "concepts/trader-memory.h"
#include "support/unit.h"

#include <muster/alloc.h>
#include <muster/testing.h>

static void act(muster_turn_t *turn)
{
    muster_send(turn, MUSTER_INFORM, "user", NULL, ping_content(&(ping_t){turn->config->team ? "team" : "alone"}));
}

static const muster_message_t *decide(muster_turn_t *turn, const muster_tender_t *tender)
{
    (void)turn, (void)tender;
    return NULL;
}

START_TEST(members_that_a_program_lacks_are_left_out)
{
    const struct {
        const type_t *task, *proposal;
        const muster_message_t *(*decide)(muster_turn_t *, const muster_tender_t *);
    } contracts[] = {{PING_TYPE, REASON_TYPE, decide}, {REPORT_TYPE, PING_TYPE, decide}, {0}};
    muster_role_t role = {.act = act,
                          .timers = (const muster_timer_t[]){{"one", act}, {"two", act}, {0}},
                          .contracts = (const void *)contracts,
                          .topics = (const type_t *const[]){PING_TYPE, NULL}};
    muster_sizes_t sizes = MUSTER_SIZES;
    sizes.role = offsetof(muster_role_t, topics);
    sizes.contract = sizeof *contracts;
    arena_t arena = {0};
    const muster_role_t *upgraded = tables_upgrade_role(&arena, &role, &sizes, &(problem_t){""});
    ck_assert(upgraded->act == act && !upgraded->topics && !upgraded->handlers);
    ck_assert(strcmp(upgraded->timers[1].name, "two") == 0 && !upgraded->timers[2].name);
    const muster_contract_t *second = &upgraded->contracts[1];
    ck_assert(second->task == REPORT_TYPE && second->decide == decide && !second[1].task);
    ck_assert(!upgraded->contracts->bid && !upgraded->contracts->perform);
    ck_assert(tables_upgrade_role(&arena, &role, &(muster_sizes_t)MUSTER_SIZES, &(problem_t){""}) == &role);
    arena_release(&arena);
}
END_TEST

START_TEST(a_rehearsal_reads_only_as_much_of_a_configuration_as_the_program_has)
{
    muster_sizes_t sizes = MUSTER_SIZES;
    sizes.config = offsetof(muster_config_t, team);
    muster_role_t role = {.act = act};
    muster_rehearsal_t *agent = muster_rehearsal_new_sized(&role, &(muster_config_t){"ann", "red"}, 1, NULL, &sizes);
    const muster_message_t *sent = muster_sent(muster_rehearsal_wait(agent, 0), MUSTER_INFORM, PING_TYPE, 0);
    ck_assert_str_eq(sent->sender, "ann");
    ck_assert_str_eq(as_ping(sent)->text, "alone");
    muster_rehearsal_destroy(&agent);
}
END_TEST

/* A message as Muster 0.1.0 had it. */
typedef struct {
    int64_t id, tick, round;
    performative_t performative;
    const char *sender, *receiver, *conversation;
    int64_t in_reply_to;
    const char *subject;
    value_t fields;
    content_t content;
} first_message_t;

static void call_two(muster_turn_t *turn)
{
    muster_call(turn, (const char *[]){"ann", "bob"}, 2, ping_content(&(ping_t){""}), 5);
}

static const muster_message_t *take_second(muster_turn_t *turn, const muster_tender_t *tender)
{
    const first_message_t *proposals = (const void *)tender->proposals;
    ck_assert_str_eq(proposals[1].sender, "bob");
    first_message_t made_up[2] = {{.id = 9, .sender = "cy"}, {.id = -1}}; /* the second is where a protocol would be */
    muster_refuse(turn, (const void *)made_up, "no");
    return (const void *)&proposals[1];
}

START_TEST(a_program_with_the_first_layout_of_a_message_is_not_misread)
{
    const struct {
        const type_t *task, *proposal;
        const muster_message_t *(*decide)(muster_turn_t *, const muster_tender_t *);
        void *bid, *perform;
    } contracts[] = {{PING_TYPE, REASON_TYPE, take_second}, {0}};
    muster_role_t role = {.memory = TRADER_MEMORY_TYPE, .start = call_two, .contracts = (const void *)contracts};
    muster_rehearsal_t *agent = (muster_rehearsal_new)(&role, NULL, 1, NULL);
    const first_message_t *calls = (const void *)muster_rehearsal_wait(agent, 0).messages;
    ck_assert_str_eq(calls[1].receiver, "bob");
    first_message_t bids[2];
    const reason_t blank = {""};
    for (size_t i = 0; i < 2; i++) {
        bids[i] = (first_message_t){.id = -1,
                                    .performative = MUSTER_PROPOSE,
                                    .sender = calls[i].receiver,
                                    .conversation = calls[i].conversation,
                                    .content = reason_content(&blank)};
    }
    muster_outbox_t sent = muster_rehearsal_turn(agent, (const void *)bids, 2);
    ck_assert_str_eq((muster_sent)(sent, MUSTER_REFUSE, REASON_TYPE, 0)->receiver, "cy");
    ck_assert_str_eq((muster_sent)(sent, MUSTER_ACCEPT_PROPOSAL, PING_TYPE, 0)->receiver, "bob");
    ck_assert_str_eq((muster_sent)(sent, MUSTER_REJECT_PROPOSAL, REASON_TYPE, 0)->receiver, "ann");
    muster_rehearsal_destroy(&agent);
}
END_TEST

START_TEST(a_program_built_against_a_later_muster_is_refused)
{
    muster_sizes_t sizes;
    size_t *members[] = {&sizes.sizes,    &sizes.role,   &sizes.handler, &sizes.timer,
                         &sizes.contract, &sizes.config, &sizes.message, &sizes.question};
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        sizes = (muster_sizes_t)MUSTER_SIZES;
        *members[i] += sizeof(void *);
        problem_t problem;
        ck_assert_ptr_null(muster_rehearsal_new_sized(&(muster_role_t){0}, NULL, 1, &problem, &sizes));
        assert_contains(problem.text, "built against a later Muster");
        ck_assert_ptr_null(tables_upgrade_role(&(arena_t){0}, &(muster_role_t){0}, &sizes, &problem));
    }
}
END_TEST

UNIT_TESTS(members_that_a_program_lacks_are_left_out,
           a_rehearsal_reads_only_as_much_of_a_configuration_as_the_program_has,
           a_program_with_the_first_layout_of_a_message_is_not_misread,
           a_program_built_against_a_later_muster_is_refused)
