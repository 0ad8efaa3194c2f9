#include "agents/agenda.h"
#include "agents/answer.h"
#include "agents/results.h"

#include <muster/bind.h>
#include <string.h>

static const muster_question_t *question_for(const muster_role_t *role, const char *subject)
{
    for (const muster_question_t *question = role->questions; question && question->subject; question++) {
        if (question->conclude && strcmp(question->subject->name, subject) == 0) {
            return question;
        }
    }
    return NULL;
}

/* A rebuilt role may have lost the entry. */
void requests_conclude(muster_turn_t *turn, const muster_agenda_call_t *call)
{
    const muster_question_t *question = question_for(turn->role, call->subject);
    if (question) {
        muster_ending_t ending = results_ending(turn, call, question->subject, question->result);
        question->conclude(turn, &ending);
    }
}

const char *muster_request(muster_turn_t *turn, performative_t performative, const char *receiver, content_t content,
                           int64_t timeout)
{
    muster_agenda_t *agenda = agenda_of(turn);
    if (question_for(turn->role, content.type->name)) {
        bool is_query = performative == MUSTER_QUERY_REF || performative == MUSTER_QUERY_IF;
        muster_message_t draft = {.performative = performative,
                                  .receiver = receiver,
                                  .conversation = agenda_new_conversation(turn),
                                  .content = content,
                                  .protocol = is_query ? FIPA_QUERY : FIPA_REQUEST,
                                  .reply_by = agenda_due(turn, timeout)};
        results_await(turn, MUSTER_AGENDA_STAGE_ASKED, &draft);
        return draft.conversation;
    }
    muster_agenda_request_t request = {.conversation = agenda_new_conversation(turn),
                                       .receiver = arena_string(turn->arena, receiver),
                                       .due = agenda_due(turn, timeout)};
    AGENDA_ADD(turn, agenda->requests, request);
    muster_send(turn, performative, receiver, request.conversation, content);
    return request.conversation;
}

/* NULL if there is none. */
static muster_agenda_request_t *find_request(muster_turn_t *turn, const char *conversation)
{
    const muster_agenda_t *agenda = agenda_of(turn);
    agenda_index_t *index = turn->answer->index;
    if (!conversation || agenda->requests.count == 0) {
        return NULL;
    }
    for (size_t i = index->request_count; i < agenda->requests.count; i = ++index->request_count) {
        lookup_table_add(&index->requests, turn->arena, agenda->requests.items[i].conversation, "", i);
    }
    const lookup_slot_t *slot = lookup_table_slot(&index->requests, turn->arena, conversation, "");
    return AGENDA_STILL_HAS(agenda->requests, slot, conversation) ? &agenda->requests.items[slot->place] : NULL;
}

/* An agent that asks itself receives its own question, which is no answer. An agent never learns the ids of its own
 * messages, so an error from the environment counts only if the request is all that it has sent in the conversation. */
static bool is_answer(const muster_turn_t *turn, const muster_agenda_request_t *request,
                      const muster_message_t *message)
{
    if (message_is_from_environment(message) && performative_is_error(message->performative)) {
        return request->sent <= 1;
    }
    return !performative_asks(message->performative) &&
           (strcmp(message->sender, request->receiver) == 0 ||
            agenda_may_be_member(turn, message->sender, request->receiver));
}

void requests_notice(muster_turn_t *turn, const muster_message_t *message)
{
    muster_agenda_request_t *request = find_request(turn, message->conversation);
    if (request && is_answer(turn, request, message)) {
        request->due = AGENDA_GONE;
    }
}

void requests_count_sent(muster_turn_t *turn)
{
    for (const spoken_t *spoken = turn->answer->spoken; spoken; spoken = spoken->earlier) {
        muster_agenda_request_t *request = find_request(turn, spoken->conversation);
        if (request) {
            request->sent++;
        }
    }
}

static muster_message_t timeout_failure(muster_turn_t *turn, const muster_agenda_request_t *request)
{
    reason_t reason = {arena_format(turn->arena, "%s has not answered in time", request->receiver)};
    return (muster_message_t){.tick = turn->tick,
                              .round = turn->round,
                              .performative = MUSTER_FAILURE,
                              .sender = request->receiver,
                              .receiver = turn->config->name,
                              .conversation = request->conversation,
                              .subject = REASON_TYPE->name,
                              .fields = lift_content(turn->arena, reason_content(&reason))};
}

static void drop_gone(muster_turn_t *turn, muster_agenda_t *agenda)
{
    size_t kept = 0;
    for (size_t i = 0; i < agenda->requests.count; i++) {
        if (agenda->requests.items[i].due != AGENDA_GONE) {
            agenda->requests.items[kept++] = agenda->requests.items[i];
        }
    }
    if (kept < agenda->requests.count) {
        agenda->requests.count = kept;
        turn->answer->index->requests = (lookup_table_t){0};
        turn->answer->index->request_count = 0;
    }
}

void requests_expire(muster_turn_t *turn, deliver_t *deliver)
{
    muster_agenda_t *agenda = agenda_of(turn);
    for (size_t i = 0; i < agenda->requests.count; i++) {
        if (agenda->requests.items[i].due <= turn->tick) {
            muster_message_t failure = timeout_failure(turn, &agenda->requests.items[i]);
            agenda->requests.items[i].due = AGENDA_GONE;
            deliver(turn, &failure);
        }
    }
    drop_gone(turn, agenda);
}
