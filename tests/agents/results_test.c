/* FIPA's request protocol and contract net. The scripts of the first two tables were also played to JADE 4.3.3's
 * AchieveREInitiator and ContractNetInitiator, and a comment marks each that ended otherwise there.
 * Every turn runs in a new agent, so whatever works has come through the memory. */
#include "concepts/market.h"
#include "concepts/trader-memory.h"
#include "support/parlour.h"
#include "support/unit.h"

#include <inttypes.h>
#include <muster/testing.h>

enum { TIMEOUT = 5, RESULT_TIMEOUT = 20 };

static void note(muster_turn_t *turn, const char *word)
{
    trader_memory_t *self = turn->memory;
    self->history = arena_format(turn->arena, "%s%s%s", self->history, *self->history ? " " : "", word);
}

static void note_message(muster_turn_t *turn, const char *mark, const muster_message_t *message)
{
    note(turn, arena_format(turn->arena, "%s%s:%s", mark, message->sender, performative_name(message->performative)));
}

static void note_end(muster_turn_t *turn, const char *what, const char *const *silent, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        note(turn, arena_format(turn->arena, "%s:silent", silent[i]));
    }
    note(turn, arena_format(turn->arena, "%s@%" PRId64, what, turn->tick));
}

static void conclude(muster_turn_t *turn, const muster_ending_t *ending)
{
    for (size_t i = 0; i < ending->agreed_count; i++) {
        note(turn, arena_format(turn->arena, "%s:agreed", ending->agreed[i]));
    }
    for (size_t i = 0; i < ending->reply_count; i++) {
        note_message(turn, "", &ending->replies[i]);
    }
    note_end(turn, ending->result && as_ping(ending->result) ? "done" : "end", ending->silent, ending->silent_count);
}

static const muster_message_t *take_first(muster_turn_t *turn, const muster_tender_t *tender)
{
    for (size_t i = 0; i < tender->proposal_count; i++) {
        note_message(turn, "", &tender->proposals[i]);
    }
    note_end(turn, "decided", tender->silent, tender->silent_count);
    return tender->proposal_count > 0 ? tender->proposals : NULL;
}

static void hear(muster_turn_t *turn, const muster_message_t *message)
{
    note_message(turn, "?", message);
}

static void obey(muster_turn_t *turn, const muster_message_t *message)
{
    const order_t *order = as_order(message);
    if (order->action == ACTION_CALL) {
        muster_call(turn, order->with.items, order->with.count, job_content(&(job_t){3}), TIMEOUT);
    } else if (order->action == ACTION_ABANDON) {
        muster_abandon_calls(turn, JOB_TYPE);
    } else { /* a ping cannot be carried by a query */
        performative_t performative = order->action == ACTION_ASK ? MUSTER_REQUEST : MUSTER_QUERY_IF;
        muster_request(turn, performative, order->with.items[0], ping_content(&(ping_t){""}), TIMEOUT);
    }
}

static void agree(muster_turn_t *turn, const muster_message_t *request)
{
    trader_memory_t *self = turn->memory;
    self->promise = muster_agree(turn, request);
    self->has_promise = true;
    muster_after(turn, "deliver", 2);
}

static void deliver(muster_turn_t *turn)
{
    muster_resolve(turn, &((trader_memory_t *)turn->memory)->promise, MUSTER_INFORM, ping_content(&(ping_t){""}));
}

static const char *bid(muster_turn_t *turn, const muster_message_t *call, void *proposal)
{
    (void)turn;
    ((price_t *)proposal)->amount = call->reply_by;
    return NULL;
}

static const char *perform(muster_turn_t *turn, const muster_message_t *award)
{
    if (strcmp(turn->config->name, "dud") == 0) {
        return "it broke";
    }
    trader_memory_t *self = turn->memory;
    self->promise = muster_defer(award);
    self->has_promise = true;
    muster_after(turn, "deliver", 7);
    return NULL;
}

static const muster_role_t trader_role = {
    .memory = TRADER_MEMORY_TYPE,
    .handlers = (const muster_handler_t[]){{MUSTER_INFORM, ORDER_TYPE, obey},
                                           {MUSTER_REQUEST, PING_TYPE, agree},
                                           {MUSTER_INFORM, PING_TYPE, hear},
                                           {MUSTER_FAILURE, REASON_TYPE, hear},
                                           {MUSTER_INFORM, MAIL_RECEIPT_TYPE, hear},
                                           {0}},
    .timers = (const muster_timer_t[]){{"deliver", deliver}, {0}},
    .questions = (const muster_question_t[]){{PING_TYPE, PING_TYPE, conclude}, {0}},
    .contracts =
        (const muster_contract_t[]){
            {JOB_TYPE, PRICE_TYPE, take_first, bid, perform, PING_TYPE, conclude, RESULT_TIMEOUT}, {0}},
};

/* It is tick 1. The agents a, b and z say only what a script has them say. */
static rehearsal_t *open_market(activation_t activation, const char *more)
{
    static const muster_engine_player_t traders[] = {{"role:trader", &trader_role}, {0}};
    static world_t world;
    world = parlour_world;
    world.stage.activation = activation;
    arena_t arena = {0};
    rehearsal_t *market =
        rehearsal_new(&world, traders,
                      arena_format(&arena,
                                   PARLOUR_HEAD "ontologies: [" SOURCE_ROOT "/tests/agents/market.yaml]\n"
                                                "agents:\n"
                                                "  me: {role: trader, command: [x]}\n"
                                                "  pro: {role: trader, command: [x]}\n"
                                                "  dud: {role: trader, command: [x]}\n"
                                                "  a: {role: mute, team: pair}\n"
                                                "  b: {role: mute, team: pair}\n"
                                                "  z: {role: mute}\n%s",
                                   more));
    arena_release(&arena);
    muster_engine_set_forgetful(market->engine, true);
    rehearsal_run(market, 1);
    return market;
}

/* "a:inform" answers the last question of "me", and "a:inform:other" another message of that conversation. */
static void speak(rehearsal_t *market, char *word)
{
    const char *sender = strsep(&word, ":");
    const char *performative = strsep(&word, ":");
    message_t asked = {0};
    for (const logged_t *each = market->log; each < market->log + market->log_count; each++) {
        const message_t *sent = &each->message;
        bool is_for_it = !asked.id || strcmp(sent->receiver, sender) == 0;
        asked = sent->reply_by && is_for_it ? *sent : asked;
    }
    const char *about = strcmp(performative, "propose") == 0  ? "price, content: {amount: 1}"
                        : strcmp(performative, "inform") == 0 ? "ping"
                                                              : "reason";
    rehearsal_say(market, sender,
                  arena_format(&market->arena,
                               "[{performative: %s, receiver: me, conversation: '%s', in_reply_to: %" PRId64
                               ", subject: %s}]",
                               performative, asked.conversation, word ? 1 : asked.id, about));
}

static void order(rehearsal_t *market, const char *action, const char *with)
{
    rehearsal_say(
        market, "z",
        arena_format(&market->arena,
                     "[{performative: inform, subject: order, receiver: me, content: {action: %s, with: [%s]}}]",
                     action, with));
}

static const char *history(rehearsal_t *market)
{
    return value_text_or(value_get(rehearsal_memory(market, "me"), "history"), "");
}

typedef struct {
    const char *asked, *script, *history;
} case_t;

static void check(const char *action, const case_t *cases, size_t count)
{
    for (const case_t *each = cases; each < cases + count; each++) {
        rehearsal_t *market = open_market(ACTIVATION_SIMULTANEOUS, "");
        order(market, action, each->asked);
        char *script = arena_string(&market->arena, each->script);
        for (char *word = NULL; (word = strsep(&script, " ")) && *word;) {
            strcmp(word, "wait") == 0 ? rehearsal_run(market, TIMEOUT + 1) : speak(market, word);
        }
        rehearsal_run(market, 40);
        ck_assert_msg(strcmp(history(market), each->history) == 0, "%s, \"%s\": %s", each->asked, each->script,
                      history(market));
        ck_assert_ptr_null(value_get(rehearsal_memory(market, "me"), "agenda"));
        rehearsal_destroy(&market);
    }
}

/* A "?" marks what a handler got. */
static const case_t requests[] = {
    {"a", "a:agree a:inform", "a:agreed a:inform done@1"},
    {"a", "a:inform", "a:inform done@1"},
    {"a", "a:agree a:failure", "a:agreed a:failure end@1"},
    {"a", "a:refuse", "a:refuse end@1"},
    {"a", "a:not-understood", "a:not-understood end@1"},
    {"a", "a:failure", "a:failure end@1"},
    {"a", "wait", "a:silent end@6"},
    {"a", "a:agree a:agree a:inform", "a:agreed a:inform done@1"},
    {"a", "a:propose a:inform", "a:inform done@1"},
    {"a", "z:inform a:inform", "?z:inform a:inform done@1"},
    {"a", "a:inform:other a:inform", "?a:inform a:inform done@1"},
    {"'team:pair'", "a:inform a:inform b:refuse", "?a:inform a:inform b:refuse done@1"},
    {"'team:pair'", "a:inform wait", "a:inform b:silent done@6"},
    {"a", "a:agree wait a:inform", "a:agreed a:silent end@6 ?a:inform"}, /* JADE's deadline ends with the agree */
    {"a", "a:agree a:refuse", "a:agreed a:refuse end@1"},                /* JADE goes on waiting in these three */
    {"a", "a:agree a:not-understood", "a:agreed a:not-understood end@1"},
    {"a", "a:confirm", "a:confirm end@1"},
};

static const case_t contracts[] = {
    {"a, b", "a:propose b:propose a:inform", "a:propose b:propose decided@1 a:inform done@1"},
    {"a, b", "a:propose b:refuse a:failure", "a:propose decided@1 a:failure end@1"},
    {"a, b", "a:refuse b:not-understood", "decided@1"},
    {"a, b", "a:propose b:failure a:not-understood", "a:propose decided@1 a:not-understood end@1"},
    {"a, b", "a:propose wait b:propose a:inform", "a:propose b:silent decided@6 a:inform done@7"},
    {"a, b", "a:propose a:propose b:refuse a:inform", "a:propose decided@1 a:inform done@1"},
    {"a, b", "z:propose a:propose b:refuse a:inform", "a:propose decided@1 a:inform done@1"},
    {"a, b", "a:inform a:propose b:refuse a:inform", "?a:inform a:propose decided@1 a:inform done@1"},
    {"a, b", "a:propose b:propose b:inform a:inform", "a:propose b:propose decided@1 ?b:inform a:inform done@1"},
    {"a, b", "a:propose b:refuse a:agree a:inform", "a:propose decided@1 a:agreed a:inform done@1"},
    {"a, b", "wait", "a:silent b:silent decided@6"},
    {"a, b", "a:propose b:refuse a:refuse",
     "a:propose decided@1 a:refuse end@1"}, /* JADE goes on waiting in these two */
    {"a, b", "a:propose b:refuse wait", "a:propose decided@1 a:silent end@21"},
};

START_TEST(a_request_ends_once_in_a_result_a_refusal_a_failure_or_silence)
{
    check("ask", requests, COUNT_OF(requests));
}
END_TEST

START_TEST(a_contract_ends_with_the_winners_answer)
{
    check("call", contracts, COUNT_OF(contracts));
}
END_TEST

START_TEST(the_environments_error_ends_only_the_question_that_it_is_about)
{
    const case_t unsent[] = {{"nobody", "", "environment:failure end@1"},
                             {"'role:nobody'", "", "environment:failure end@1"},
                             {"environment", "", "environment:inform done@1"}};
    check("ask", unsent, COUNT_OF(unsent));
    check("find", &(case_t){"a", "", "environment:not-understood end@1"}, 1);

    rehearsal_t *market = open_market(ACTIVATION_SIMULTANEOUS, "");
    order(market, "call", "a, b");
    speak(market, (char[]){"b:propose"});
    rehearsal_apply(market, "{remove: b}");
    speak(market, (char[]){"a:propose"});
    ck_assert_str_eq(history(market), "b:propose a:propose decided@1 environment:failure end@1");
    rehearsal_destroy(&market);

    market = open_market(ACTIVATION_SIMULTANEOUS, ""); /* now it is the loser's rejection that comes back */
    order(market, "call", "a, b, z");
    speak(market, (char[]){"a:propose"});
    speak(market, (char[]){"b:propose"});
    rehearsal_apply(market, "{remove: b}");
    speak(market, (char[]){"z:refuse"});
    speak(market, (char[]){"a:inform"});
    ck_assert_str_eq(history(market), "a:propose b:propose decided@1 ?environment:failure a:inform done@1");
    rehearsal_destroy(&market);
}
END_TEST

START_TEST(a_group_stands_for_its_members)
{
    const case_t groups[] = {
        {"'team:pair'", "z:propose a:propose b:refuse a:inform", "a:propose decided@1 a:inform done@1"},
        {"'role:mute'", "b:refuse", "a:silent z:silent decided@6"},
        {"'team:pair', z, 'role:mute'", "", "a:silent b:silent z:silent decided@6"},
        {"all", "a:refuse b:refuse z:refuse", "dud:propose pro:propose decided@1 dud:failure end@1"}};
    check("call", groups, COUNT_OF(groups));
}
END_TEST

START_TEST(every_proposal_gets_one_answer)
{
    rehearsal_t *market = open_market(ACTIVATION_SIMULTANEOUS, "");
    order(market, "call", "a, b");
    speak(market, (char[]){"a:propose"});
    speak(market, (char[]){"a:propose"});
    speak(market, (char[]){"z:propose"});
    rehearsal_run(market, TIMEOUT + 1);
    speak(market, (char[]){"b:propose"});
    ck_assert_uint_eq(rehearsal_count(market, "me", "accept-proposal", NULL), 1);
    ck_assert_uint_eq(rehearsal_count(market, "me", "reject-proposal", NULL), 3);
    rehearsal_clear_log(market);
    order(market, "call", "pro, b");
    order(market, "abandon", "");
    ck_assert_str_eq(rehearsal_last(market, "me", "reject-proposal", NULL)->receiver, "pro");
    rehearsal_destroy(&market);
}
END_TEST

START_TEST(promises_are_kept_across_a_snapshot_under_either_activation)
{
    for (int is_random = 0; is_random < 2; is_random++) {
        rehearsal_t *first = open_market(is_random ? ACTIVATION_RANDOM : ACTIVATION_SIMULTANEOUS,
                                         "events: [{tick: 2, send: {to: me, performative: inform, subject: order, "
                                         "content: {action: ask, with: ['role:trader']}}},\n"
                                         "  {tick: 10, send: {to: me, performative: inform, subject: order, content: "
                                         "{action: call, with: [pro]}}}]");
        rehearsal_run(first, 3);
        const message_t *request = rehearsal_last(first, "me", "request", "ping");
        ck_assert(strcmp(request->protocol, "fipa-request") == 0 && request->reply_by == 2 + TIMEOUT);
        rehearsal_t *market = rehearsal_fork(first);
        rehearsal_run(market, 5);
        ck_assert_str_eq(rehearsal_last(market, "pro", "inform", "ping")->protocol, "fipa-request");
        ck_assert(strstr(history(market), "pro:agreed") && strstr(history(market), "dud:inform"));
        assert_contains(history(market), ":inform done@");
        rehearsal_clear_log(market);
        rehearsal_run(market, 20);
        for (size_t i = 1; i < market->log_count; i++) {
            ck_assert_str_eq(market->log[i].message.protocol, "fipa-contract-net");
        }
        const message_t *award = rehearsal_last(market, "me", "accept-proposal", NULL);
        ck_assert_int_eq(award->reply_by, award->tick + RESULT_TIMEOUT);
        ck_assert_int_eq(value_get(&rehearsal_last(market, "pro", "propose", NULL)->fields, "amount")->integer,
                         10 + TIMEOUT);
        assert_contains(strstr(history(market), "decided"), " pro:inform done@");
        ck_assert_ptr_null(strstr(history(market), "silent"));
        rehearsal_destroy(&market);
        rehearsal_destroy(&first);
    }
}
END_TEST

/* No receipt comes for a call that a snapshot of an earlier Muster has open. */
START_TEST(a_group_without_a_receipt_or_too_large_to_remember_is_awaited_until_the_timeout)
{
    enum { MANY = 40000 };
    for (int is_large = 0; is_large < 2; is_large++) {
        muster_rehearsal_t *me = muster_rehearsal_new(&trader_role, NULL, 1, NULL);
        order_t ask = {ACTION_ASK, {(const char *[]){"role:mute"}, 1}};
        muster_outbox_t sent = muster_rehearsal_send(me, "z", MUSTER_INFORM, order_content(&ask));
        const muster_message_t *query = muster_sent(sent, MUSTER_QUERY_REF, MAIL_RECEIPT_TYPE, 0);
        if (is_large) {
            mail_receipt_t receipt = {
                as_mail_receipt(query)->tag, sent.messages[0].id, {ARENA_NEW(sent.arena, const char *, MANY), MANY}};
            for (int i = 0; i < MANY; i++) {
                receipt.agents.items[i] = arena_format(sent.arena, "mute-%d", i);
            }
            muster_rehearsal_reply(me, query, ENVIRONMENT_NAME, MUSTER_INFORM, mail_receipt_content(&receipt));
        }
        for (int i = 0; i < 2; i++) {
            muster_rehearsal_reply(me, sent.messages, "mute-7", MUSTER_INFORM, ping_content(&(ping_t){""}));
        }
        muster_rehearsal_wait(me, 10);
        ck_assert_str_eq(((trader_memory_t *)muster_rehearsal_memory(me))->history,
                         "?mute-7:inform mute-7:inform role:mute:silent done@5");
        muster_rehearsal_destroy(&me);
    }
}
END_TEST

UNIT_TESTS(a_group_without_a_receipt_or_too_large_to_remember_is_awaited_until_the_timeout,
           a_request_ends_once_in_a_result_a_refusal_a_failure_or_silence, a_contract_ends_with_the_winners_answer,
           the_environments_error_ends_only_the_question_that_it_is_about, a_group_stands_for_its_members,
           every_proposal_gets_one_answer, promises_are_kept_across_a_snapshot_under_either_activation)
