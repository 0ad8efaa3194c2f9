#include "agents/runtime/agenda.h"
#include "ontology/bind.h"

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

/* An agent that asks itself sees its own question, which is no answer. */
void requests_notice(muster_turn_t *turn, const muster_message_t *message)
{
    muster_agenda_t *agenda = agenda_of(turn);
    for (size_t i = 0; i < agenda->requests.count; i++) {
        if (agenda_is_in(message, agenda->requests.items[i].conversation) &&
            !performative_asks(message->performative)) {
            AGENDA_REMOVE(agenda->requests, i);
            return;
        }
    }
}

static muster_message_t silence_after(muster_turn_t *turn, const muster_agenda_request_t *request)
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
        muster_message_t failure = silence_after(turn, &agenda->requests.items[i]);
        AGENDA_REMOVE(agenda->requests, i);
        deliver(turn, &failure);
    }
}
