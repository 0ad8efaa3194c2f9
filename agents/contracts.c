/* The contract net, for the caller and for the bidders. */
#include "agents/answer.h"
#include "agents/gathering.h"
#include "agents/receipts.h"
#include "agents/results.h"
#include "agents/tables.h"

#include <muster/bind.h>
#include <string.h>

static const muster_contract_t *contract_for(const muster_role_t *role, const char *task)
{
    for (const muster_contract_t *contract = role->contracts; contract && contract->task; contract++) {
        if (strcmp(contract->task->name, task) == 0) {
            return contract;
        }
    }
    return NULL;
}

/* Returns the cfp, without its receiver. */
static muster_message_t open_call(muster_turn_t *turn, const char **bidders, size_t count, content_t task,
                                  int64_t timeout)
{
    const muster_contract_t *contract = contract_for(turn->role, task.type->name);
    if (!contract || !contract->decide) {
        agenda_misuse(turn, "the role's table of contracts has none that decides on \"%s\"", task.type->name);
    }
    muster_agenda_call_t call = {.conversation = agenda_new_conversation(turn),
                                 .due = agenda_due(turn, timeout),
                                 .awaited = {bidders, count},
                                 .has_timeout = contract->conclude != NULL,
                                 .timeout = contract->result_timeout > 0 ? contract->result_timeout : timeout};
    gathering_open(turn, call, task);
    return (muster_message_t){.performative = MUSTER_CFP,
                              .conversation = call.conversation,
                              .content = task,
                              .protocol = FIPA_CONTRACT_NET,
                              .reply_by = call.due};
}

const char *muster_call(muster_turn_t *turn, const char *const *bidders, size_t count, content_t task, int64_t timeout)
{
    const char **names = ARENA_NEW(turn->arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        names[i] = arena_string(turn->arena, bidders[i]);
    }
    muster_message_t cfp = open_call(turn, names, count, task, timeout);
    for (size_t i = 0; i < count; i++) {
        cfp.receiver = names[i];
        answer_add_message(turn, cfp);
        if (agenda_is_group(names[i])) {
            receipts_ask(turn, cfp.conversation, names[i]);
        }
    }
    return cfp.conversation;
}

const char *muster_call_team(muster_turn_t *turn, content_t task, int64_t timeout)
{
    const muster_config_t *config = turn->config;
    const char **names = ARENA_NEW(turn->arena, const char *, config->teammate_count);
    for (size_t i = 0; i < config->teammate_count; i++) {
        names[i] = config->teammates[i].name;
    }
    muster_message_t cfp = open_call(turn, names, config->teammate_count, task, timeout);
    if (config->team) {
        cfp.receiver = arena_format(turn->arena, "team:%s", config->team);
        answer_add_message(turn, cfp);
    }
    return cfp.conversation;
}

static bool is_open_call_for(const muster_agenda_call_t *call, const type_t *task)
{
    return !call->has_stage && strcmp(call->subject, task->name) == 0;
}

bool muster_is_calling(const muster_turn_t *turn, const type_t *task)
{
    const muster_agenda_t *agenda = agenda_of(turn);
    for (size_t i = 0; i < agenda->calls.count; i++) {
        if (is_open_call_for(&agenda->calls.items[i], task)) {
            return true;
        }
    }
    return false;
}

static void reject(muster_turn_t *turn, const muster_message_t *proposal, const char *reason)
{
    muster_reply(turn, proposal, MUSTER_REJECT_PROPOSAL, reason_content(&(reason_t){reason}));
}

static void reject_others(muster_turn_t *turn, const muster_agenda_call_t *call, int64_t winner, const char *reason)
{
    for (size_t i = 0; i < call->offers.count; i++) {
        const muster_agenda_offer_t *offer = &call->offers.items[i];
        if (offer->message != winner) {
            muster_agenda_promise_t owed = {offer->bidder, offer->message, call->conversation, FIPA_CONTRACT_NET};
            muster_resolve(turn, &owed, MUSTER_REJECT_PROPOSAL, reason_content(&(reason_t){reason}));
        }
    }
}

void muster_abandon_calls(muster_turn_t *turn, const type_t *task)
{
    muster_agenda_t *agenda = agenda_of(turn);
    const muster_contract_t *contract = contract_for(turn->role, task->name);
    size_t kept = 0;
    for (size_t i = 0; i < agenda->calls.count; i++) {
        if (!is_open_call_for(&agenda->calls.items[i], task)) {
            agenda->calls.items[kept++] = agenda->calls.items[i];
        } else if (contract && contract->conclude) {
            reject_others(turn, &agenda->calls.items[i], 0, "the auction is called off");
        }
    }
    gathering_cut(turn, kept);
}

static muster_agenda_call_t *open_call_of(const muster_turn_t *turn, const muster_message_t *message)
{
    muster_agenda_call_t *call = gathering_of(turn, message->conversation);
    return call && !call->has_stage ? call : NULL;
}

static bool decides_on(const muster_contract_t *contract, const muster_message_t *proposal)
{
    return contract && contract->decide && strcmp(contract->proposal->name, proposal->subject) == 0;
}

static bool take_proposal(muster_turn_t *turn, const muster_message_t *proposal)
{
    muster_agenda_call_t *call = open_call_of(turn, proposal);
    if (call && decides_on(contract_for(turn->role, call->subject), proposal)) {
        if (gathering_stop_awaiting(turn, call, proposal->sender) || gathering_awaits(turn, call, proposal->sender)) {
            gathering_keep(turn, call, proposal);
        } else {
            reject(turn, proposal, "you were not asked, or have answered already");
        }
        return true;
    }
    for (const muster_contract_t *contract = turn->role->contracts; contract->task; contract++) {
        if (decides_on(contract, proposal)) {
            reject(turn, proposal, "the auction is over");
            return true;
        }
    }
    return false;
}

static bool take_refusal(muster_turn_t *turn, const muster_message_t *refusal)
{
    muster_agenda_call_t *call = open_call_of(turn, refusal);
    return call && (gathering_stop_awaiting(turn, call, refusal->sender) ||
                    (refusal->performative == MUSTER_REFUSE && gathering_awaits(turn, call, refusal->sender)));
}

static bool take_call_or_award(muster_turn_t *turn, muster_message_t *message)
{
    const muster_contract_t *contract = contract_for(turn->role, message->subject);
    bool is_call = message->performative == MUSTER_CFP;
    if (!contract || (is_call ? !contract->bid : !contract->perform)) {
        return false;
    }
    value_t fields = message_fields(turn->arena, message);
    message->content = (content_t){contract->task, bind_value(turn->arena, contract->task, &fields)};
    void *proposal = bind_value(turn->arena, contract->proposal, NULL);
    const char *objection = is_call ? contract->bid(turn, message, proposal) : contract->perform(turn, message);
    if (objection) {
        performative_t answer = !is_call && contract->result ? MUSTER_FAILURE : MUSTER_REFUSE;
        muster_reply(turn, message, answer, reason_content(&(reason_t){objection}));
    } else if (is_call) {
        muster_reply(turn, message, MUSTER_PROPOSE, (content_t){contract->proposal, proposal});
    }
    return true;
}

bool contracts_take(muster_turn_t *turn, muster_message_t *message)
{
    if (!turn->role->contracts) {
        return false;
    }
    switch (message->performative) {
    case MUSTER_CFP:
    case MUSTER_ACCEPT_PROPOSAL:
        return take_call_or_award(turn, message);
    case MUSTER_PROPOSE:
        return take_proposal(turn, message);
    case MUSTER_REFUSE:
    case MUSTER_FAILURE:
    case MUSTER_NOT_UNDERSTOOD:
        return take_refusal(turn, message);
    default:
        return false;
    }
}

static void award(muster_turn_t *turn, const muster_agenda_call_t *call, const muster_message_t *winner, content_t task)
{
    muster_message_t draft = message_reply(winner, MUSTER_ACCEPT_PROPOSAL, task);
    if (call->has_timeout) {
        draft.reply_by = agenda_due(turn, call->timeout);
        results_await(turn, MUSTER_AGENDA_STAGE_AWARDED, &draft);
    } else {
        answer_add_message(turn, draft);
    }
}

/* The award goes first, so that it is sent even if the rejections overflow the outbox. */
static void decide(muster_turn_t *turn, const muster_contract_t *contract, const muster_agenda_call_t *call)
{
    muster_tender_t tender = {call->conversation, bind_value(turn->arena, contract->task, &call->task),
                              gathering_replies(turn, call, contract->proposal), call->offers.count};
    tender.silent = gathering_silent(turn, call, &tender.silent_count);
    const char *rejection = NULL;
    tender.rejection = &rejection;
    const muster_message_t *chosen = contract->decide(turn, &tender);
    muster_message_t winner = {0};
    if (chosen) {
        winner = tables_read_message(turn->role->message_size, chosen, 0);
        winner.protocol = FIPA_CONTRACT_NET;
        award(turn, call, &winner, (content_t){contract->task, tender.task});
    }
    reject_others(turn, call, winner.id, rejection ? rejection : "it goes to another");
}

/* A rebuilt role may have lost the contract, or a function of it. */
void contracts_conclude(muster_turn_t *turn, const muster_agenda_call_t *call)
{
    const muster_contract_t *contract = contract_for(turn->role, call->subject);
    if (contract && !call->has_stage && contract->decide) {
        decide(turn, contract, call);
    } else if (contract && call->has_stage && contract->conclude) {
        muster_ending_t ending = results_ending(turn, call, contract->task, contract->result);
        contract->conclude(turn, &ending);
    }
}
