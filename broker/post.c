#include "broker/post.h"

#include "broker/radio.h"
#include "broker/services.h"
#include "concepts/core.h"
#include "ontology/bind.h"
#include "ontology/conform.h"

#include <inttypes.h>
#include <string.h>

enum { CONVERSATION_MAX_BYTES = 128 };

typedef struct {
    size_t receiver;
    int64_t delay; /* in ticks, or RADIO_LOST */
} leg_t;

typedef struct {
    leg_t *legs;
    size_t count;
} route_t;

static route_t find_route(broker_t *self, const message_t *message, size_t sender, bool by_radio)
{
    const cast_t *cast = &self->plan->cast;
    bool to_group = address_is_group(message->receiver);
    route_t route = {ARENA_NEW(&self->scratch, leg_t, to_group ? cast->count : 1), 0};
    for (size_t i = 0; to_group && i < cast->count; i++) {
        if (i != sender && !self->members[i].down && actor_answers_to(&cast->actors[i], message->receiver)) {
            route.legs[route.count++].receiver = i;
        }
    }
    if (!to_group) {
        route.legs[0].receiver = cast_index(cast, message->receiver);
        route.count = route.legs[0].receiver != NOBODY;
    }
    for (size_t i = 0; by_radio && i < route.count; i++) {
        route.legs[i].delay = radio_delay(self, message->id, sender, route.legs[i].receiver);
    }
    return route;
}

static value_t list_lost(broker_t *self, route_t route)
{
    value_t *names = NULL;
    size_t count = 0;
    for (size_t i = 0; i < route.count; i++) {
        if (route.legs[i].delay == RADIO_LOST) {
            names = names ? names : ARENA_NEW(&self->scratch, value_t, route.count);
            names[count++] = value_string(broker_name(self, route.legs[i].receiver));
        }
    }
    return value_list(names, count);
}

/* Gives the message its id and its place in the digest, and shows it to the observer. */
static envelope_t *stamp(broker_t *self, message_t *message, size_t sender, bool perishable, route_t *route)
{
    message->id = ++self->messages;
    message->tick = self->tick;
    message->round = self->round;
    buffer_clear(&self->encoded);
    message_encode(&self->encoded, message);
    envelope_t *envelope = envelope_new(buffer_bytes(&self->encoded), perishable);
    broker_hash(self, envelope_bytes(envelope));
    *route = find_route(self, message, sender, sender != NOBODY);
    if (self->observer.message) {
        self->observer.message(self->observer.context, message, envelope_bytes(envelope), list_lost(self, *route));
    }
    return envelope;
}

void post_from_environment(broker_t *self, const message_t *draft, bool perishable)
{
    message_t message = *draft;
    message.sender = ENVIRONMENT_NAME;
    message.subject = message.content.type->name;
    message.fields = lift_content(&self->scratch, message.content);
    route_t route;
    envelope_t *envelope = stamp(self, &message, NOBODY, perishable, &route);
    for (size_t i = 0; i < route.count; i++) {
        /* Other agents cannot crowd out what the world has to say to one that is up, and so about to read it. */
        member_t *member = &self->members[route.legs[i].receiver];
        if (!member->down ||
            mailbox_has_room(&member->mailbox, envelope, (size_t)self->plan->scenario->limits.mailbox)) {
            mailbox_add(&member->mailbox, envelope);
        }
    }
    envelope_drop(envelope);
}

void post_error(broker_t *self, const message_t *message, performative_t performative, const char *text)
{
    if (!performative_is_error(message->performative)) {
        reason_t reason = {text};
        message_t reply = message_reply(message, performative, reason_content(&reason));
        post_from_environment(self, &reply, false);
    }
}

void post_deliver(broker_t *self, const message_t *message, size_t receiver, envelope_t *envelope)
{
    mailbox_t *mailbox = &self->members[receiver].mailbox;
    if (mailbox_has_room(mailbox, envelope, (size_t)self->plan->scenario->limits.mailbox)) {
        mailbox_add(mailbox, envelope);
    } else {
        const char *text = arena_format(&self->scratch, "the mailbox of %s is full", broker_name(self, receiver));
        post_error(self, message, MUSTER_FAILURE, text);
    }
}

static bool check_receiver(const plan_t *plan, const char *receiver, problem_t *problem)
{
    return strcmp(receiver, ENVIRONMENT_NAME) == 0 || strcmp(receiver, USER_NAME) == 0 ||
           cast_check_address(&plan->cast, receiver, problem);
}

static void post(broker_t *self, message_t *message, size_t sender)
{
    const plan_t *plan = self->plan;
    route_t route;
    envelope_t *envelope = stamp(self, message, sender, false, &route);
    for (size_t i = 0; i < route.count; i++) {
        leg_t leg = route.legs[i];
        if (leg.delay == 0) {
            post_deliver(self, message, leg.receiver, envelope);
        } else if (leg.delay != RADIO_LOST &&
                   !radio_hold(self, (parcel_t){self->tick + leg.delay, sender, leg.receiver, envelope})) {
            post_error(self, message, MUSTER_FAILURE, "too many of your messages are on the air");
            break;
        }
    }
    envelope_drop(envelope);
    problem_t problem;
    if (strcmp(message->receiver, ENVIRONMENT_NAME) == 0) {
        services_handle(self, sender, message);
    } else if (route.count == 0 && !check_receiver(plan, message->receiver, &problem)) {
        post_error(self, message, MUSTER_FAILURE, problem.text);
    } else if (sender != NOBODY && plan->stage->overhear) {
        plan->stage->overhear(plan->world, sender, message);
    }
}

static bool check_content(const plan_t *plan, arena_t *arena, message_t *message, problem_t *problem)
{
    const type_t *concept = ontology_subject(&plan->ontology, message->performative, message->subject, problem);
    if (!concept || !conform(arena, concept, &message->fields, concept->name, &message->fields, problem)) {
        return false;
    }
    if (concept->size > 0) {
        message->content = (content_t){concept, bind_value(arena, concept, &message->fields)};
    }
    return true;
}

/* Fills in as much of `out` as an error needs, even when it fails. */
static bool read_outgoing(broker_t *self, const value_t *item, message_t *out, problem_t *problem)
{
    const char *conversation = value_text_or(value_get(item, "conversation"), "");
    out->conversation = conversation[0] && strlen(conversation) <= CONVERSATION_MAX_BYTES ? conversation : NULL;
    const char *performative = value_text_or(value_get(item, "performative"), NULL);
    if (performative && !performative_parse(performative, &out->performative, problem)) {
        return false;
    }
    const wire_outgoing_t *outgoing = bind_checked(&self->scratch, WIRE_OUTGOING_TYPE, item, "", problem);
    if (!outgoing) {
        return false;
    }
    if (outgoing->sender && strcmp(outgoing->sender, out->sender) != 0) {
        return problem_set(problem, "sender: you are %s, and cannot send as \"%s\"", out->sender, outgoing->sender);
    }
    out->receiver = outgoing->receiver;
    out->in_reply_to = outgoing->has_in_reply_to ? outgoing->in_reply_to : 0;
    out->subject = outgoing->subject;
    out->fields = outgoing->content;
    return check_content(self->plan, &self->scratch, out, problem);
}

void post_outbox(broker_t *self, size_t sender, const value_t *outbox)
{
    size_t quota = (size_t)self->plan->scenario->limits.outbox;
    const message_t blank = {.sender = broker_name(self, sender)};
    problem_t problem;
    for (size_t i = 0; i < outbox->count && i < quota; i++) {
        message_t message = blank;
        if (read_outgoing(self, &outbox->items[i], &message, &problem)) {
            post(self, &message, sender);
        } else {
            post_error(self, &message, MUSTER_NOT_UNDERSTOOD, problem.text);
        }
    }
    if (outbox->count > quota) {
        problem_write(&problem, "only the first %zu of your %" PRIu32 " messages were sent (limits.outbox)", quota,
                      outbox->count);
        post_error(self, &blank, MUSTER_FAILURE, problem.text);
    }
}

bool post_check_injection(const plan_t *plan, arena_t *arena, const injection_t *injection, message_t *out,
                          problem_t *problem)
{
    *out = (message_t){.sender = USER_NAME,
                       .receiver = injection->to,
                       .conversation = injection->conversation,
                       .subject = injection->subject,
                       .fields = injection->content};
    return performative_parse(injection->performative, &out->performative, problem) &&
           check_receiver(plan, injection->to, problem) && check_content(plan, arena, out, problem);
}

void post_from_user(broker_t *self, const message_t *draft)
{
    message_t message = *draft;
    post(self, &message, NOBODY);
}
