/* The contract net, for the caller and for the bidders. */
#include "agents/agenda.h"
#include "agents/answer.h"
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

static const char *open_call(muster_turn_t *turn, const char **bidders, size_t count, content_t task, int64_t timeout)
{
    const muster_contract_t *contract = contract_for(turn->role, task.type->name);
    if (!contract || !contract->decide) {
        agenda_misuse(turn, "the role's table of contracts has none that decides on \"%s\"", task.type->name);
    }
    value_t borrowed = lift_content(turn->arena, task);
    muster_agenda_call_t call = {.conversation = agenda_new_conversation(turn),
                                 .subject = task.type->name,
                                 .task = value_clone(turn->arena, &borrowed),
                                 .due = agenda_due(turn, timeout),
                                 .awaited = {bidders, count}};
    muster_agenda_t *agenda = agenda_of(turn);
    AGENDA_ADD(turn, agenda->calls, call);
    return call.conversation;
}

const char *muster_call(muster_turn_t *turn, const char *const *bidders, size_t count, content_t task, int64_t timeout)
{
    const char **names = ARENA_NEW(turn->arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        names[i] = arena_string(turn->arena, bidders[i]);
    }
    const char *conversation = open_call(turn, names, count, task, timeout);
    for (size_t i = 0; i < count; i++) {
        muster_send(turn, MUSTER_CFP, names[i], conversation, task);
    }
    return conversation;
}

const char *muster_call_team(muster_turn_t *turn, content_t task, int64_t timeout)
{
    const muster_config_t *config = turn->config;
    const char **names = ARENA_NEW(turn->arena, const char *, config->teammate_count);
    for (size_t i = 0; i < config->teammate_count; i++) {
        names[i] = config->teammates[i].name;
    }
    const char *conversation = open_call(turn, names, config->teammate_count, task, timeout);
    if (config->team) {
        muster_send(turn, MUSTER_CFP, arena_format(turn->arena, "team:%s", config->team), conversation, task);
    }
    return conversation;
}

bool muster_is_calling(const muster_turn_t *turn, const type_t *task)
{
    const muster_agenda_t *agenda = agenda_of(turn);
    for (size_t i = 0; i < agenda->calls.count; i++) {
        if (strcmp(agenda->calls.items[i].subject, task->name) == 0) {
            return true;
        }
    }
    return false;
}

/* Cuts the list to its first calls, once those that stay have been moved there. */
static void keep_calls(muster_turn_t *turn, size_t count)
{
    if (count < turn->answer->agenda->calls.count) {
        turn->answer->agenda->calls.count = count;
        memset(&turn->answer->index->contracts, 0, sizeof turn->answer->index->contracts);
    }
}

void muster_abandon_calls(muster_turn_t *turn, const type_t *task)
{
    muster_agenda_t *agenda = agenda_of(turn);
    size_t kept = 0;
    for (size_t i = 0; i < agenda->calls.count; i++) {
        if (strcmp(agenda->calls.items[i].subject, task->name) != 0) {
            agenda->calls.items[kept++] = agenda->calls.items[i];
        }
    }
    keep_calls(turn, kept);
}

static void index_next_call(const muster_turn_t *turn, agenda_index_t *index)
{
    const muster_agenda_call_t *call = &turn->answer->agenda->calls.items[index->contracts.count];
    lookup_table_add(&index->contracts.calls, turn->arena, call->conversation, "", index->contracts.count++);
    for (size_t i = 0; i < call->awaited.count; i++) {
        lookup_table_add(&index->contracts.awaited, turn->arena, call->conversation, call->awaited.items[i], i);
    }
    for (size_t i = 0; i < call->offers.count; i++) {
        lookup_table_add(&index->contracts.offers, turn->arena, call->conversation, call->offers.items[i].bidder, i);
    }
}

static muster_agenda_call_t *call_of(const muster_turn_t *turn, const muster_message_t *message)
{
    const muster_agenda_t *agenda = turn->answer->agenda;
    agenda_index_t *index = turn->answer->index;
    if (!agenda || agenda->calls.count == 0 || !message->conversation) {
        return NULL;
    }
    while (index->contracts.count < agenda->calls.count) {
        index_next_call(turn, index);
    }
    const lookup_slot_t *slot = lookup_table_slot(&index->contracts.calls, turn->arena, message->conversation, "");
    return AGENDA_STILL_HAS(agenda->calls, slot, conversation) ? &agenda->calls.items[slot->place] : NULL;
}

/* False for an agent that was not asked, or has answered before. */
static bool stop_awaiting(const muster_turn_t *turn, muster_agenda_call_t *call, const char *name)
{
    lookup_table_t *table = &turn->answer->index->contracts.awaited;
    lookup_slot_t *slot = lookup_table_slot(table, turn->arena, call->conversation, name);
    if (slot->count == 0) {
        return false;
    }
    size_t place = slot->place;
    while (strcmp(call->awaited.items[place], name) != 0) { /* it was asked twice, and this is the second answer */
        place++;
    }
    slot->count--;
    const char *last = call->awaited.items[place] = call->awaited.items[--call->awaited.count];
    slot = lookup_table_slot(table, turn->arena, call->conversation, last);
    slot->place = place < slot->place ? place : slot->place;
    return true;
}

/* Whether the call went to a group that may include this agent, and has no proposal from it yet. */
static bool is_open_to(const muster_turn_t *turn, const muster_agenda_call_t *call, const char *name)
{
    if (lookup_table_slot(&turn->answer->index->contracts.offers, turn->arena, call->conversation, name)->count > 0) {
        return false;
    }
    bool is_asked = false;
    for (size_t i = 0; !is_asked && i < call->awaited.count; i++) {
        is_asked = agenda_may_be_member(turn, name, call->awaited.items[i]);
    }
    return is_asked;
}

static void reject(muster_turn_t *turn, const muster_message_t *proposal, const char *reason)
{
    muster_reply(turn, proposal, MUSTER_REJECT_PROPOSAL, reason_content(&(reason_t){reason}));
}

static bool decides_on(const muster_contract_t *contract, const muster_message_t *proposal)
{
    return contract && contract->decide && strcmp(contract->proposal->name, proposal->subject) == 0;
}

static bool take_proposal(muster_turn_t *turn, const muster_message_t *proposal)
{
    muster_agenda_call_t *call = call_of(turn, proposal);
    if (call && decides_on(contract_for(turn->role, call->subject), proposal)) {
        if (stop_awaiting(turn, call, proposal->sender) || is_open_to(turn, call, proposal->sender)) {
            muster_agenda_offer_t offer = {proposal->sender, proposal->id, message_fields(turn->arena, proposal)};
            lookup_table_add(&turn->answer->index->contracts.offers, turn->arena, call->conversation, offer.bidder,
                             call->offers.count);
            AGENDA_ADD(turn, call->offers, offer);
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
    muster_agenda_call_t *call = call_of(turn, refusal);
    return call && (stop_awaiting(turn, call, refusal->sender) ||
                    (refusal->performative == MUSTER_REFUSE && is_open_to(turn, call, refusal->sender)));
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
        muster_refuse(turn, message, objection);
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

static muster_tender_t make_tender(muster_turn_t *turn, const muster_contract_t *contract,
                                   const muster_agenda_call_t *call)
{
    muster_message_t *proposals = ARENA_NEW(turn->arena, muster_message_t, call->offers.count);
    for (size_t i = 0; i < call->offers.count; i++) {
        const muster_agenda_offer_t *offer = &call->offers.items[i];
        proposals[i] = (muster_message_t){
            .id = offer->message,
            .performative = MUSTER_PROPOSE,
            .sender = offer->bidder,
            .receiver = turn->config->name,
            .conversation = call->conversation,
            .subject = contract->proposal->name,
            .fields = offer->content,
            .content = {contract->proposal, bind_value(turn->arena, contract->proposal, &offer->content)}};
    }
    tables_pack_messages(turn->role->message_size, proposals, call->offers.count);
    return (muster_tender_t){call->conversation, bind_value(turn->arena, contract->task, &call->task), proposals,
                             call->offers.count};
}

/* The award goes first, so that it is sent even if the rejections overflow the outbox. */
static void decide(muster_turn_t *turn, const muster_contract_t *contract, const muster_agenda_call_t *call)
{
    muster_tender_t tender = make_tender(turn, contract, call);
    const muster_message_t *winner = contract->decide(turn, &tender);
    if (winner) {
        muster_reply(turn, winner, MUSTER_ACCEPT_PROPOSAL, (content_t){contract->task, tender.task});
    }
    for (size_t i = 0; i < tender.proposal_count; i++) {
        message_t proposal = tables_read_message(turn->role->message_size, tender.proposals, i);
        if (!winner || proposal.id != winner->id) {
            reject(turn, &proposal, "it goes to another");
        }
    }
}

/* A decision may open or abandon calls. One that it opens waits for another turn, so this ends. */
void contracts_close(muster_turn_t *turn)
{
    muster_agenda_t *agenda = agenda_of(turn);
    muster_agenda_call_t *closed = ARENA_NEW(turn->arena, muster_agenda_call_t, agenda->calls.count);
    size_t count = 0;
    for (size_t i = 0; i < agenda->calls.count; i++) {
        const muster_agenda_call_t *call = &agenda->calls.items[i];
        if (call->awaited.count > 0 && call->due > turn->tick) {
            agenda->calls.items[i - count] = *call;
        } else {
            closed[count++] = *call;
        }
    }
    keep_calls(turn, agenda->calls.count - count);
    for (size_t i = 0; i < count; i++) {
        const muster_contract_t *contract = contract_for(turn->role, closed[i].subject);
        if (contract && contract->decide) {
            decide(turn, contract, &closed[i]);
        }
    }
}
