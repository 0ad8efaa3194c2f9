#include "agents/results.h"

#include "agents/answer.h"
#include "agents/gathering.h"
#include "agents/receipts.h"
#include "agents/tables.h"

void results_await(muster_turn_t *turn, muster_agenda_stage_t stage, const muster_message_t *draft)
{
    const char **receiver = ARENA_NEW(turn->arena, const char *, 1);
    *receiver = arena_string(turn->arena, draft->receiver);
    muster_agenda_call_t call = {.conversation = draft->conversation,
                                 .due = draft->reply_by,
                                 .awaited = {receiver, 1},
                                 .has_stage = true,
                                 .stage = stage,
                                 .receiver = *receiver,
                                 .protocol = draft->protocol};
    gathering_open(turn, call, draft->content);
    answer_add_message(turn, *draft);
    receipts_ask(turn, call.conversation, call.receiver);
}

static bool gives_result(performative_t performative)
{
    return performative == MUSTER_INFORM || performative == MUSTER_INFORM_IF || performative == MUSTER_INFORM_REF ||
           performative == MUSTER_CONFIRM || performative == MUSTER_DISCONFIRM;
}

/* A reply may leave out `in_reply_to`. The environment does so only for an ill-typed message, whose id is 0. */
static bool is_about_another(const muster_agenda_call_t *call, const muster_message_t *message, bool is_bounce)
{
    return call->has_message && message->in_reply_to != call->message && (message->in_reply_to != 0 || is_bounce);
}

bool results_take(muster_turn_t *turn, const muster_message_t *message)
{
    muster_agenda_call_t *call = gathering_of(turn, message->conversation);
    if (!call || !call->has_stage) {
        return false;
    }
    bool is_error = performative_is_error(message->performative);
    bool is_awaited = gathering_awaits(turn, call, message->sender);
    bool is_bounce = is_error && message_is_from_environment(message) && strcmp(call->receiver, ENVIRONMENT_NAME) != 0;
    if (!(is_awaited || is_bounce) || is_about_another(call, message, is_bounce)) {
        return false;
    }
    if (message->performative == MUSTER_AGREE) {
        gathering_note_agreement(turn, call, message->sender);
    }
    if (!is_error && message->performative != MUSTER_REFUSE && !gives_result(message->performative)) {
        return false;
    }
    if (!is_bounce || !agenda_is_group(call->receiver)) { /* the rest of a group may still answer */
        gathering_stop_awaiting(turn, call, is_bounce ? call->receiver : message->sender);
    }
    gathering_keep(turn, call, message);
    return true;
}

muster_ending_t results_ending(muster_turn_t *turn, const muster_agenda_call_t *call, const type_t *asked,
                               const type_t *result)
{
    muster_ending_t ending = {.conversation = call->conversation,
                              .asked = bind_value(turn->arena, asked, &call->task),
                              .replies = gathering_replies(turn, call, result),
                              .reply_count = call->offers.count,
                              .agreed = call->agreed.items,
                              .agreed_count = call->agreed.count};
    ending.silent = gathering_silent(turn, call, &ending.silent_count);
    for (size_t i = 0; !ending.result && i < ending.reply_count; i++) {
        muster_message_t reply = tables_read_message(turn->role->message_size, ending.replies, i);
        if (gives_result(reply.performative) && reply.content.type == (result ? result : REASON_TYPE)) {
            ending.result = arena_extend(turn->arena, &reply, 1, sizeof reply);
        }
    }
    return ending;
}

muster_agenda_promise_t muster_defer(const muster_message_t *message)
{
    return (muster_agenda_promise_t){message->sender, message->id, message->conversation, message->protocol};
}

muster_agenda_promise_t muster_agree(muster_turn_t *turn, const muster_message_t *request)
{
    muster_reply(turn, request, MUSTER_AGREE, reason_content(&(reason_t){""}));
    return muster_defer(request);
}

void muster_resolve(muster_turn_t *turn, const muster_agenda_promise_t *promise, performative_t performative,
                    content_t content)
{
    muster_message_t asked = {.id = promise->message,
                              .sender = promise->to,
                              .conversation = promise->conversation,
                              .protocol = promise->protocol};
    answer_add_message(turn, message_reply(&asked, performative, content));
}
