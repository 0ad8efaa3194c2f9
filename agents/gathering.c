#include "agents/gathering.h"

#include "agents/answer.h"
#include "agents/tables.h"
#include "common/text.h"

#include <stdlib.h>
#include <string.h>

void gathering_open(muster_turn_t *turn, muster_agenda_call_t call, content_t task)
{
    value_t borrowed = lift_content(turn->arena, task);
    call.subject = task.type->name;
    call.task = value_clone(turn->arena, &borrowed);
    muster_agenda_t *agenda = agenda_of(turn);
    AGENDA_ADD(turn, agenda->calls, call);
}

static void index_next(const muster_turn_t *turn, agenda_index_t *index)
{
    const muster_agenda_call_t *call = &turn->answer->agenda->calls.items[index->calls.count];
    lookup_table_add(&index->calls.places, turn->arena, call->conversation, "", index->calls.count++);
    for (size_t i = 0; i < call->awaited.count; i++) {
        lookup_table_add(&index->calls.awaited, turn->arena, call->conversation, call->awaited.items[i], i);
    }
    for (size_t i = 0; i < call->offers.count; i++) {
        lookup_table_add(&index->calls.offers, turn->arena, call->conversation, call->offers.items[i].bidder, i);
    }
    for (size_t i = 0; i < call->agreed.count; i++) {
        lookup_table_add(&index->calls.agreed, turn->arena, call->conversation, call->agreed.items[i], i);
    }
}

muster_agenda_call_t *gathering_of(const muster_turn_t *turn, const char *conversation)
{
    const muster_agenda_t *agenda = turn->answer->agenda;
    agenda_index_t *index = turn->answer->index;
    if (!agenda || agenda->calls.count == 0 || !conversation) {
        return NULL;
    }
    while (index->calls.count < agenda->calls.count) {
        index_next(turn, index);
    }
    const lookup_slot_t *slot = lookup_table_slot(&index->calls.places, turn->arena, conversation, "");
    return AGENDA_STILL_HAS(agenda->calls, slot, conversation) ? &agenda->calls.items[slot->place] : NULL;
}

void gathering_cut(muster_turn_t *turn, size_t count)
{
    if (count < turn->answer->agenda->calls.count) {
        turn->answer->agenda->calls.count = count;
        memset(&turn->answer->index->calls, 0, sizeof turn->answer->index->calls);
    }
}

const muster_agenda_call_t *gathering_take_closed(muster_turn_t *turn, size_t *count)
{
    muster_agenda_t *agenda = agenda_of(turn);
    muster_agenda_call_t *closed = ARENA_NEW(turn->arena, muster_agenda_call_t, agenda->calls.count);
    *count = 0;
    for (size_t i = 0; i < agenda->calls.count; i++) {
        const muster_agenda_call_t *call = &agenda->calls.items[i];
        if (call->awaited.count > 0 && call->due > turn->tick) {
            agenda->calls.items[i - *count] = *call;
        } else {
            closed[(*count)++] = *call;
        }
    }
    gathering_cut(turn, agenda->calls.count - *count);
    return closed;
}

static bool lists(const muster_turn_t *turn, lookup_table_t *table, const muster_agenda_call_t *call, const char *name)
{
    return lookup_table_slot(table, turn->arena, call->conversation, name)->count > 0;
}

bool gathering_awaits(const muster_turn_t *turn, const muster_agenda_call_t *call, const char *name)
{
    bool is_asked = call->awaited.count > 0 && lists(turn, &turn->answer->index->calls.awaited, call, name);
    if (!is_asked && lists(turn, &turn->answer->index->calls.offers, call, name)) {
        return false;
    }
    for (size_t i = 0; !is_asked && i < call->awaited.count; i++) {
        is_asked = agenda_may_be_member(turn, name, call->awaited.items[i]);
    }
    return is_asked;
}

bool gathering_stop_awaiting(const muster_turn_t *turn, muster_agenda_call_t *call, const char *name)
{
    lookup_table_t *table = &turn->answer->index->calls.awaited;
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

void gathering_keep(muster_turn_t *turn, muster_agenda_call_t *call, const muster_message_t *reply)
{
    muster_agenda_offer_t offer = {reply->sender, reply->id, message_fields(turn->arena, reply)};
    if (call->has_stage) {
        offer.performative = performative_name(reply->performative);
        offer.subject = reply->subject;
    }
    lookup_table_add(&turn->answer->index->calls.offers, turn->arena, call->conversation, offer.bidder,
                     call->offers.count);
    AGENDA_ADD(turn, call->offers, offer);
}

void gathering_note_agreement(muster_turn_t *turn, muster_agenda_call_t *call, const char *name)
{
    lookup_table_t *table = &turn->answer->index->calls.agreed;
    if (!lists(turn, table, call, name)) {
        lookup_table_add(table, turn->arena, call->conversation, name, call->agreed.count);
        AGENDA_ADD(turn, call->agreed, name);
        call->has_agreed = true;
    }
}

static muster_message_t read_offer(muster_turn_t *turn, const muster_agenda_call_t *call,
                                   const muster_agenda_offer_t *offer, const type_t *expected)
{
    muster_message_t reply = {.id = offer->message,
                              .performative = MUSTER_PROPOSE,
                              .sender = offer->bidder,
                              .receiver = turn->config->name,
                              .conversation = call->conversation,
                              .subject = offer->subject ? offer->subject : expected->name,
                              .fields = offer->content,
                              .protocol = call->protocol ? call->protocol : FIPA_CONTRACT_NET};
    if (offer->performative) {
        performative_parse(offer->performative, &reply.performative, &(problem_t){{0}});
    }
    const type_t *type = strcmp(reply.subject, expected->name) == 0 ? expected : REASON_TYPE;
    if (strcmp(reply.subject, type->name) == 0) {
        reply.content = (content_t){type, bind_value(turn->arena, type, &offer->content)};
    }
    return reply;
}

const muster_message_t *gathering_replies(muster_turn_t *turn, const muster_agenda_call_t *call, const type_t *expected)
{
    muster_message_t *replies = ARENA_NEW(turn->arena, muster_message_t, call->offers.count);
    for (size_t i = 0; i < call->offers.count; i++) {
        replies[i] = read_offer(turn, call, &call->offers.items[i], expected ? expected : REASON_TYPE);
    }
    tables_pack_messages(turn->role->message_size, replies, call->offers.count);
    return replies;
}

const char *const *gathering_silent(muster_turn_t *turn, const muster_agenda_call_t *call, size_t *count)
{
    const char **names = arena_extend(turn->arena, call->awaited.items, call->awaited.count, sizeof *names);
    qsort(names, call->awaited.count, sizeof *names, text_compare_pointed);
    *count = 0;
    for (size_t i = 0; i < call->awaited.count; i++) {
        if (*count == 0 || strcmp(names[i], names[*count - 1]) != 0) {
            names[(*count)++] = names[i];
        }
    }
    return names;
}
