/* Subscriptions between agents. They use the same messages as a subscription to the environment. */
#include "agents/agenda.h"
#include "agents/answer.h"
#include "ontology/ontology.h"

#include <muster/bind.h>
#include <string.h>

void muster_subscribe_to(muster_turn_t *turn, const char *publisher, const type_t *topic, int64_t every)
{
    muster_send(turn, MUSTER_SUBSCRIBE, publisher, NULL, subscription_content(&(subscription_t){topic->name, every}));
}

void muster_unsubscribe_from(muster_turn_t *turn, const char *publisher, const type_t *topic)
{
    muster_send(turn, MUSTER_CANCEL, publisher, NULL, subscription_content(&(subscription_t){topic->name, 1}));
}

static void forget(muster_turn_t *turn, muster_agenda_t *agenda, const char *name, const char *topic)
{
    agenda_index_t *index = turn->answer->index;
    for (size_t i = index->subscriber_count; i < agenda->subscribers.count; i = ++index->subscriber_count) {
        const muster_agenda_subscriber_t *subscriber = &agenda->subscribers.items[i];
        lookup_table_add(&index->subscribers, turn->arena, subscriber->name, subscriber->topic, i);
    }
    lookup_slot_t *slot = lookup_table_slot(&index->subscribers, turn->arena, name, topic);
    if (AGENDA_STILL_HAS(agenda->subscribers, slot, name)) {
        agenda->subscribers.items[slot->place].next = AGENDA_GONE;
        slot->count = 0;
    }
}

bool topics_take(muster_turn_t *turn, const muster_message_t *message)
{
    bool subscribes = message->performative == MUSTER_SUBSCRIBE;
    if (!turn->role->topics || (!subscribes && message->performative != MUSTER_CANCEL) ||
        strcmp(message->subject, SUBSCRIPTION_TYPE->name) != 0) {
        return false;
    }
    value_t fields = message_fields(turn->arena, message);
    const subscription_t *wanted = bind_value(turn->arena, SUBSCRIPTION_TYPE, &fields);
    if (!ontology_find_topic(turn->role->topics, wanted->topic)) {
        muster_refuse(turn, message,
                      arena_format(turn->arena, "%s has no topic \"%s\"", turn->config->name, wanted->topic));
        return true;
    }
    muster_agenda_t *agenda = agenda_of(turn);
    forget(turn, agenda, message->sender, wanted->topic);
    if (subscribes) {
        muster_agenda_subscriber_t subscriber = {message->sender, wanted->topic, message->conversation, wanted->every,
                                                 turn->tick};
        AGENDA_ADD(turn, agenda->subscribers, subscriber);
    }
    muster_reply(turn, message, MUSTER_AGREE, subscription_content(wanted));
    return true;
}

void muster_publish(muster_turn_t *turn, content_t content)
{
    if (!ontology_find_topic(turn->role->topics, content.type->name)) {
        agenda_misuse(turn, "\"%s\" is not among the role's topics", content.type->name);
    }
    muster_agenda_t *agenda = agenda_of(turn);
    for (size_t i = 0; i < agenda->subscribers.count; i++) {
        muster_agenda_subscriber_t *subscriber = &agenda->subscribers.items[i];
        if (subscriber->next <= turn->tick && strcmp(subscriber->topic, content.type->name) == 0) {
            subscriber->next = subscriber->every > 1 ? agenda_due(turn, subscriber->every) : turn->tick;
            muster_send(turn, MUSTER_INFORM, subscriber->name, subscriber->conversation, content);
        }
    }
}
