#include "agents/agenda.h"
#include "agents/answer.h"

#include <muster/bind.h>
#include <string.h>

const char *muster_request(muster_turn_t *turn, performative_t performative, const char *receiver, content_t content,
                           int64_t timeout)
{
    muster_agenda_t *agenda = agenda_of(turn);
    muster_agenda_request_t request = {.conversation = agenda_new_conversation(turn),
                                       .receiver = arena_string(turn->arena, receiver),
                                       .due = agenda_due(turn, timeout)};
    AGENDA_ADD(turn, agenda->requests, request);
    muster_send(turn, performative, receiver, request.conversation, content);
    return request.conversation;
}

/* The agenda's count if there is none. */
static size_t find_request(const muster_agenda_t *agenda, const char *conversation)
{
    for (size_t i = 0; conversation && i < agenda->requests.count; i++) {
        if (strcmp(agenda->requests.items[i].conversation, conversation) == 0) {
            return i;
        }
    }
    return agenda->requests.count;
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
    muster_agenda_t *agenda = agenda_of(turn);
    size_t place = find_request(agenda, message->conversation);
    if (place < agenda->requests.count && is_answer(turn, &agenda->requests.items[place], message)) {
        AGENDA_REMOVE(agenda->requests, place);
    }
}

void requests_count_sent(muster_turn_t *turn)
{
    muster_agenda_t *agenda = agenda_of(turn);
    for (const spoken_t *spoken = turn->answer->spoken; spoken; spoken = spoken->earlier) {
        size_t place = find_request(agenda, spoken->conversation);
        if (place < agenda->requests.count) {
            agenda->requests.items[place].sent++;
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

void requests_expire(muster_turn_t *turn, deliver_t *deliver)
{
    muster_agenda_t *agenda = agenda_of(turn);
    for (size_t i = 0; i < agenda->requests.count;) {
        if (agenda->requests.items[i].due > turn->tick) {
            i++;
            continue;
        }
        muster_message_t failure = timeout_failure(turn, &agenda->requests.items[i]);
        AGENDA_REMOVE(agenda->requests, i);
        deliver(turn, &failure);
    }
}
