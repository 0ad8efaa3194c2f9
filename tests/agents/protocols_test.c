/* Every turn here runs in a new agent, so whatever works has come through the memory. */
#include "concepts/market.h"
#include "concepts/trader-memory.h"
#include "support/parlour.h"
#include "support/unit.h"

#include <inttypes.h>
#include <muster/agent.h>
#include <muster/bind.h>

static void note(muster_turn_t *turn, const char *event)
{
    trader_memory_t *self = turn->memory;
    self->history =
        arena_format(turn->arena, "%s%s%s@%" PRId64, self->history, *self->history ? " " : "", event, turn->tick);
}

static void obey(muster_turn_t *turn, const muster_message_t *message)
{
    const order_t *order = as_order(message);
    const char *first = order->with.count > 0 ? order->with.items[0] : "";
    content_t job = job_content(&(job_t){3});
    switch (order->action) {
    case ACTION_AFTER:
        muster_after(turn, first, order->ticks);
        break;
    case ACTION_EVERY:
        muster_every(turn, first, order->ticks);
        break;
    case ACTION_CANCEL:
        muster_cancel_timer(turn, first);
        break;
    case ACTION_WAKE:
        muster_wake_at(turn, order->ticks);
        break;
    case ACTION_ASK:
        muster_request(turn, MUSTER_REQUEST, first, ping_content(&(ping_t){""}), order->ticks);
        break;
    case ACTION_REMIND:
        muster_send(turn, MUSTER_INFORM, first,
                    ((trader_memory_t *)turn->memory)->agenda.requests.items[0].conversation, job);
        break;
    case ACTION_CALL:
        muster_call(turn, order->with.items, order->with.count, job, order->ticks);
        break;
    case ACTION_CALL_TEAM:
        muster_call_team(turn, job, order->ticks);
        break;
    case ACTION_ABANDON:
        muster_abandon_calls(turn, JOB_TYPE);
        break;
    case ACTION_FOLLOW:
        muster_subscribe_to(turn, first, order->ticks > 0 ? JOB_TYPE : PRICE_TYPE, order->ticks > 0 ? order->ticks : 1);
        break;
    case ACTION_UNFOLLOW:
        muster_unsubscribe_from(turn, first, JOB_TYPE);
        break;
    case ACTION_PUBLISH:
        muster_publish(turn, job);
        break;
    case ACTION_OFFER:
        muster_offer_service(turn, first);
        break;
    case ACTION_WITHDRAW:
        muster_withdraw_service(turn, first);
        break;
    case ACTION_FIND:
        muster_find_service(turn, first);
        break;
    }
}

static void hear(muster_turn_t *turn, const muster_message_t *message)
{
    note(turn, arena_format(turn->arena, "%s:%s", message->sender, performative_name(message->performative)));
}

static void call_providers(muster_turn_t *turn, const muster_message_t *message)
{
    const providers_t *found = as_providers(message);
    muster_call(turn, found->agents.items, found->agents.count, job_content(&(job_t){1}), 5);
}

static void ring_bell(muster_turn_t *turn)
{
    note(turn, "bell");
}

static void ring_gong(muster_turn_t *turn)
{
    note(turn, "gong");
    muster_cancel_timer(turn, "bell");
}

static const muster_message_t *take_cheapest(muster_turn_t *turn, const muster_tender_t *tender)
{
    const muster_message_t *best = NULL;
    for (const muster_message_t *offer = tender->proposals; offer < tender->proposals + tender->proposal_count;
         offer++) {
        best = !best || as_price(offer)->amount < as_price(best)->amount ? offer : best;
    }
    note(turn, arena_format(turn->arena, "best:%" PRId64, best ? as_price(best)->amount : 0));
    return best;
}

static const char *quote(muster_turn_t *turn, const muster_message_t *call, void *proposal)
{
    const trader_settings_t *own = turn->config->own_settings;
    ((price_t *)proposal)->amount = own->rate * as_job(call)->size;
    return own->rate > 0 ? NULL : "no rate";
}

static const char *work(muster_turn_t *turn, const muster_message_t *award)
{
    note(turn, arena_format(turn->arena, "won:%" PRId64, as_job(award)->size));
    return NULL;
}

static void count_turn(muster_turn_t *turn)
{
    if (strcmp(turn->config->name, "light") == 0 && turn->round == 0 && turn->tick > 0) {
        note(turn, "up");
    }
}

static const muster_role_t trader_role = {
    .own_settings = TRADER_SETTINGS_TYPE,
    .memory = TRADER_MEMORY_TYPE,
    .handlers = (const muster_handler_t[]){{MUSTER_INFORM, ORDER_TYPE, obey},
                                           {MUSTER_INFORM, PROVIDERS_TYPE, call_providers},
                                           {MUSTER_INFORM, PING_TYPE, hear},
                                           {MUSTER_INFORM, JOB_TYPE, hear},
                                           {MUSTER_FAILURE, REASON_TYPE, hear},
                                           {MUSTER_REFUSE, REASON_TYPE, hear},
                                           {MUSTER_REJECT_PROPOSAL, REASON_TYPE, hear},
                                           {0}},
    .act = count_turn,
    .timers = (const muster_timer_t[]){{"bell", ring_bell}, {"gong", ring_gong}, {0}},
    .contracts = (const muster_contract_t[]){{JOB_TYPE, PRICE_TYPE, take_cheapest, quote, work}, {0}},
    .topics = (const type_t *const[]){JOB_TYPE, NULL},
};

/* It is tick 1. "boss" and "mute" answer nothing. */
static rehearsal_t *open_market(void)
{
    static const muster_engine_player_t traders[] = {{"role:trader", &trader_role}, {0}};
    rehearsal_t *market =
        rehearsal_new(&parlour_world, traders,
                      PARLOUR_HEAD "ontologies: [" SOURCE_ROOT "/tests/agents/market.yaml]\n"
                                   "agents:\n"
                                   "  ann: {role: trader, team: red, command: [x]}\n"
                                   "  bob: {role: trader, team: red, command: [x], settings: {rate: 5}}\n"
                                   "  cy: {role: trader, team: red, command: [x], settings: {rate: 2}}\n"
                                   "  dee: {role: trader, team: red, command: [x]}\n"
                                   "  light: {role: trader, command: [x]}\n"
                                   "  boss: {role: mute}\n"
                                   "  mute: {role: mute, team: grey}\n");
    muster_engine_set_forgetful(market->engine, true);
    rehearsal_run(market, 1);
    return market;
}

static void tell(rehearsal_t *market, const char *trader, const char *order)
{
    rehearsal_say(market, "boss",
                  arena_format(&market->arena, "[{performative: inform, subject: order, receiver: %s, content: %s}]",
                               trader, order));
}

#define assert_history(market, trader, text) \
    ck_assert_str_eq(value_text_or(value_get(rehearsal_memory(market, trader), "history"), "none"), text)

START_TEST(a_timer_rings_once_or_until_it_is_cancelled)
{
    rehearsal_t *market = open_market();
    tell(market, "ann", "{action: after, with: [bell], ticks: 9}");
    tell(market, "ann", "{action: after, with: [bell], ticks: 4}");
    tell(market, "bob", "{action: every, with: [bell], ticks: 3}");
    tell(market, "bob", "{action: after, with: [gong], ticks: 7}");
    tell(market, "cy", "{action: after, with: [bell], ticks: 2}");
    tell(market, "cy", "{action: cancel, with: [bell]}");
    rehearsal_run(market, 20);
    assert_history(market, "ann", "bell@5");
    assert_history(market, "bob", "bell@4 bell@7 gong@8");
    assert_history(market, "cy", "");
    ck_assert_ptr_null(value_get(rehearsal_memory(market, "bob"), "agenda"));
    rehearsal_destroy(&market);
}
END_TEST

START_TEST(timers_leave_the_roles_own_waking_alone)
{
    rehearsal_t *market = open_market();
    tell(market, "light", "{action: wake, ticks: 6}");
    tell(market, "light", "{action: after, with: [bell], ticks: 2}");
    tell(market, "light", "{action: after, with: [gong], ticks: 8}");
    rehearsal_run(market, 20);
    const char *history = value_get(rehearsal_memory(market, "light"), "history")->text;
    ck_assert_str_eq(strstr(history, "bell"), "bell@3 up@3 up@6 gong@9 up@9");
    rehearsal_destroy(&market);
}
END_TEST

START_TEST(a_request_ends_in_its_answer_or_in_one_failure)
{
    rehearsal_t *market = open_market();
    tell(market, "ann", "{action: ask, with: [bob], ticks: 3}");
    tell(market, "ann", "{action: ask, with: [nobody], ticks: 3}");
    tell(market, "ann", "{action: ask, with: [mute], ticks: 3}");
    rehearsal_run(market, 10);
    assert_history(market, "ann", "bob:inform@1 environment:failure@1 mute:failure@4");
    rehearsal_destroy(&market);
}
END_TEST

/* `message` has the keys of one message, but for its receiver and its conversation. */
static void join_in(rehearsal_t *market, const char *sender, const char *message)
{
    const message_t *call = rehearsal_last(market, "ann", "cfp", "job");
    const message_t *question = call ? call : rehearsal_last(market, "ann", "request", "ping");
    rehearsal_say(
        market, sender,
        arena_format(&market->arena, "[{%s, receiver: ann, conversation: '%s'}]", message, question->conversation));
}

static const struct {
    const char *asked, *speaker, *history;
} meddlers[] = {
    {"mute", "boss", "boss:inform@1 mute:failure@4"},
    {"mute", "mute", "mute:inform@1"},
    {"role:mute", "bob", "bob:inform@1 role:mute:failure@4"},
    {"role:mute", "ann", "ann:inform@1 role:mute:failure@4"},
    {"role:mute", "boss", "boss:inform@1"},
    {"team:grey", "bob", "bob:inform@1 team:grey:failure@4"},
    {"team:grey", "mute", "mute:inform@1"},
};

START_TEST(only_one_that_was_asked_settles_a_request)
{
    for (size_t i = 0; i < sizeof meddlers / sizeof *meddlers; i++) {
        rehearsal_t *market = open_market();
        tell(market, "ann", arena_format(&market->arena, "{action: ask, with: ['%s'], ticks: 3}", meddlers[i].asked));
        join_in(market, meddlers[i].speaker, "performative: inform, subject: ping");
        rehearsal_run(market, 10);
        assert_history(market, "ann", meddlers[i].history);
        rehearsal_destroy(&market);
    }
}
END_TEST

START_TEST(an_error_about_a_later_message_leaves_the_request_open)
{
    rehearsal_t *market = open_market();
    tell(market, "ann", "{action: ask, with: [mute], ticks: 3}");
    tell(market, "ann", "{action: remind, with: [nobody]}");
    rehearsal_run(market, 10);
    assert_history(market, "ann", "environment:failure@1 mute:failure@4");
    rehearsal_destroy(&market);
}
END_TEST

START_TEST(a_request_that_was_stored_without_its_count_is_the_only_message)
{
    arena_t arena = {0};
    const value_t stored = literal_sent(&arena, "{requests: [{conversation: ann/1.0, receiver: bob, due: 4}]}");
    const muster_agenda_t *agenda = bind_value(&arena, MUSTER_AGENDA_TYPE, &stored);
    ck_assert_int_eq(agenda->requests.items[0].due, 4);
    ck_assert_int_eq(agenda->requests.items[0].sent, 1);
    arena_release(&arena);
}
END_TEST

START_TEST(a_call_to_a_group_takes_no_proposal_from_outside_it)
{
    rehearsal_t *market = open_market();
    tell(market, "ann", "{action: call, with: ['team:red', mute], ticks: 5}");
    join_in(market, "boss", "performative: propose, subject: price, content: {amount: 1}");
    rehearsal_run(market, 10);
    assert_history(market, "ann", "best:6@6");
    rehearsal_destroy(&market);
}
END_TEST

START_TEST(a_call_closes_as_soon_as_all_have_answered)
{
    rehearsal_t *market = open_market();
    tell(market, "ann", "{action: call-team, ticks: 5}");
    rehearsal_run(market, 10);
    assert_history(market, "ann", "best:6@1");
    assert_history(market, "bob", "ann:reject-proposal@1");
    assert_history(market, "cy", "won:3@1");
    assert_history(market, "dee", "");
    rehearsal_destroy(&market);
}
END_TEST

START_TEST(a_call_waits_for_the_silent_until_its_timeout_and_rejects_the_late)
{
    rehearsal_t *market = open_market();
    tell(market, "ann", "{action: call, with: [bob, mute], ticks: 5}");
    rehearsal_run(market, 10);
    assert_history(market, "ann", "best:15@6");
    assert_history(market, "bob", "won:3@6");
    const char *conversation = rehearsal_last(market, "ann", "cfp", "job")->conversation;
    rehearsal_say(
        market, "mute",
        arena_format(
            &market->arena,
            "[{performative: propose, subject: price, receiver: ann, conversation: '%s', content: {amount: 1}}]",
            conversation));
    ck_assert_str_eq(rehearsal_last(market, "ann", "reject-proposal", NULL)->receiver, "mute");
    rehearsal_destroy(&market);
}
END_TEST

START_TEST(a_call_to_a_group_closes_when_its_members_have_answered)
{
    rehearsal_t *market = open_market();
    tell(market, "ann", "{action: call, with: ['role:trader'], ticks: 5}");
    rehearsal_run(market, 10);
    assert_history(market, "ann", "best:6@1");
    assert_history(market, "bob", "ann:reject-proposal@1");
    assert_history(market, "cy", "won:3@1");
    rehearsal_destroy(&market);
}
END_TEST

START_TEST(a_call_to_nobody_is_decided_and_an_abandoned_one_is_not)
{
    rehearsal_t *market = open_market();
    tell(market, "light", "{action: call-team, ticks: 5}");
    assert_contains(value_get(rehearsal_memory(market, "light"), "history")->text, "best:0@1");
    tell(market, "ann", "{action: call, with: [bob, mute], ticks: 5}");
    tell(market, "ann", "{action: abandon}");
    rehearsal_run(market, 10);
    assert_history(market, "ann", "");
    rehearsal_destroy(&market);
}
END_TEST

START_TEST(subscribers_hear_a_topic_at_their_own_pace_until_they_cancel)
{
    rehearsal_t *market = open_market();
    tell(market, "bob", "{action: follow, with: [ann], ticks: 1}");
    tell(market, "cy", "{action: follow, with: [ann], ticks: 3}");
    tell(market, "dee", "{action: follow, with: [ann], ticks: 0}");
    for (int tick = 1; tick <= 4; tick++) {
        if (tick == 3) {
            tell(market, "bob", "{action: unfollow, with: [ann]}");
        }
        tell(market, "ann", "{action: publish}");
        rehearsal_run(market, 1);
    }
    assert_history(market, "bob", "ann:inform@1 ann:inform@2");
    assert_history(market, "cy", "ann:inform@1 ann:inform@4");
    assert_history(market, "dee", "ann:refuse@1");
    rehearsal_destroy(&market);
}
END_TEST

START_TEST(bidders_can_be_found_in_the_directory)
{
    rehearsal_t *market = open_market();
    tell(market, "bob", "{action: offer, with: [digging]}");
    tell(market, "cy", "{action: offer, with: [digging]}");
    tell(market, "ann", "{action: find, with: [digging]}");
    tell(market, "cy", "{action: withdraw, with: [digging]}");
    tell(market, "ann", "{action: find, with: [digging]}");
    assert_history(market, "ann", "best:2@1 best:5@1");
    rehearsal_destroy(&market);
}
END_TEST

UNIT_TESTS(bidders_can_be_found_in_the_directory, a_timer_rings_once_or_until_it_is_cancelled,
           timers_leave_the_roles_own_waking_alone, a_request_ends_in_its_answer_or_in_one_failure,
           only_one_that_was_asked_settles_a_request, an_error_about_a_later_message_leaves_the_request_open,
           a_request_that_was_stored_without_its_count_is_the_only_message,
           a_call_to_a_group_takes_no_proposal_from_outside_it, a_call_closes_as_soon_as_all_have_answered,
           a_call_waits_for_the_silent_until_its_timeout_and_rejects_the_late,
           a_call_to_a_group_closes_when_its_members_have_answered,
           a_call_to_nobody_is_decided_and_an_abandoned_one_is_not,
           subscribers_hear_a_topic_at_their_own_pace_until_they_cancel)
