#include "broker/core/post.h"

#include "broker/core/radio.h"
#include "broker/core/roster.h"
#include "common/random_stem.h"
#include "concepts/core.h"
#include "ontology/codec.h"
#include "ontology/envelope.h"

#include <string.h>

typedef struct {
    size_t receiver;
    int64_t delay; /* in ticks, or RADIO_LOST */
} recipient_t;

typedef struct {
    recipient_t *recipients;
    size_t count;
    bytes_t heading; /* of the message, if that is encoded already */
} route_t;

post_address_t post_look_up(const broker_t *self, const char *receiver)
{
    if (strcmp(receiver, ENVIRONMENT_NAME) == 0) {
        return (post_address_t){.is_environment = true, .agent = NOBODY};
    }
    size_t agent = cast_index(&self->plan->roster, receiver);
    return (post_address_t){.is_group = agent == NOBODY && address_is_group(receiver), .agent = agent};
}

/* A route to one agent lies in `single`. */
static route_t find_route(broker_t *self, const message_t *message, size_t sender, post_address_t address,
                          recipient_t *single)
{
    const cast_t *roster = &self->plan->roster;
    *single = (recipient_t){address.agent, 0};
    route_t route = {address.is_group ? ARENA_NEW(&self->scratch, recipient_t, roster->count) : single,
                     address.agent != NOBODY, address.heading};
    for (size_t i = 0; address.is_group && i < roster->count; i++) {
        if (i != sender && !self->agents[i].down && agent_answers_to(&roster->actors[i], message->receiver)) {
            route.recipients[route.count++].receiver = i;
        }
    }
    for (size_t i = 0; sender != NOBODY && i < route.count; i++) {
        route.recipients[i].delay = radio_delay(self, message->id, sender, route.recipients[i].receiver);
    }
    return route;
}

bool post_check_receiver(const plan_t *plan, const char *receiver, problem_t *problem)
{
    return strcmp(receiver, ENVIRONMENT_NAME) == 0 || strcmp(receiver, USER_NAME) == 0 ||
           roster_check_address(&plan->roster, receiver, problem);
}

static const char *full_mailbox(broker_t *self, size_t receiver)
{
    return arena_format(&self->scratch, "the mailbox of %s is full", broker_name(self, receiver));
}

/* The environment's mail to an agent that is up is never dropped, however much other agents have sent it. */
static bool has_room(const broker_t *self, const message_t *message, size_t receiver, const envelope_t *envelope)
{
    const broker_agent_t *agent = &self->agents[receiver];
    return mailbox_has_room(&agent->mailbox, envelope, (size_t)self->plan->scenario->limits.mailbox) ||
           (!agent->down && message_is_from_environment(message));
}

static void note_overflow(broker_t *self, const message_t *message, size_t receiver)
{
    const mailbox_t *mailbox = &self->agents[receiver].mailbox;
    bool is_by_count = mailbox->count >= (size_t)self->plan->scenario->limits.mailbox;
    broker_fault(self, FAULT_KIND_MAIL_DROPPED, broker_name(self, receiver),
                 "mail from %s to %s was dropped: its mailbox is full, with %zu messages (%s)", message->sender,
                 broker_name(self, receiver), mailbox->count, is_by_count ? "limits.mailbox" : "it holds 16 MiB");
}

/* Adds to `notes` what is about to go wrong on the message's way. */
static value_t annotate_route(broker_t *self, const message_t *message, const envelope_t *envelope, route_t route,
                              value_t notes)
{
    arena_t *arena = &self->scratch;
    value_t *lost = NULL;
    size_t lost_count = 0;
    for (size_t i = 0; i < route.count; i++) {
        const recipient_t *recipient = &route.recipients[i];
        if (recipient->delay == RADIO_LOST) {
            lost = lost ? lost : ARENA_NEW(arena, value_t, route.count);
            lost[lost_count++] = value_string(broker_name(self, recipient->receiver));
        } else if (recipient->delay == 0 && !has_room(self, message, recipient->receiver, envelope)) {
            notes = value_with(arena, notes, "undelivered", value_string(full_mailbox(self, recipient->receiver)));
        }
    }
    problem_t problem;
    if (route.count == 0 && !post_check_receiver(self->plan, message->receiver, &problem)) {
        notes = value_with(arena, notes, "undelivered", value_string(arena_string(arena, problem.text)));
    }
    return lost ? value_with(arena, notes, "lost", value_list(lost, lost_count)) : notes;
}

/* Gives the message its place in the digest, and shows it to the observer. NULL if it goes to no mailbox. */
static envelope_t *publish(broker_t *self, const message_t *message, route_t route, bool perishable, value_t notes)
{
    buffer_clear(&self->encoded);
    message_encode_under(&self->encoded, message, route.heading);
    bytes_t encoded = buffer_bytes(&self->encoded);
    envelope_t *envelope = route.count > 0 ? envelope_new(message->id, encoded, perishable) : NULL;
    broker_hash(self, encoded);
    if (self->observer.message) {
        notes = annotate_route(self, message, envelope, route, notes);
        if (notes.count > 0) {
            encoded.data = arena_copy(&self->scratch, encoded.data, encoded.size);
            buffer_clear(&self->encoded);
            message_annotate(&self->encoded, encoded, &notes);
        }
        self->observer.message(self->observer.context, message, buffer_bytes(&self->encoded));
    }
    return envelope;
}

static void stamp(broker_t *self, message_t *message)
{
    message->id = ++self->messages;
    message->tick = self->tick;
    message->round = self->round;
}

static void put_in_mailbox(broker_t *self, size_t receiver, envelope_t *envelope)
{
    mailbox_add(&self->agents[receiver].mailbox, envelope);
    timers_note(&self->mail, receiver, 0);
}

static void send_from_environment(broker_t *self, message_t *message, route_t route, bool perishable, value_t notes)
{
    message->sender = ENVIRONMENT_NAME;
    message->subject = message->content.type->name;
    stamp(self, message);
    envelope_t *envelope = publish(self, message, route, perishable, notes);
    for (size_t i = 0; i < route.count; i++) {
        if (has_room(self, message, route.recipients[i].receiver, envelope)) {
            put_in_mailbox(self, route.recipients[i].receiver, envelope);
        } else {
            note_overflow(self, message, route.recipients[i].receiver);
        }
    }
    envelope_drop(envelope);
}

static void post_with_notes(broker_t *self, const message_t *draft, value_t notes)
{
    message_t message = *draft;
    recipient_t single;
    route_t route = find_route(self, &message, NOBODY, post_look_up(self, message.receiver), &single);
    send_from_environment(self, &message, route, false, notes);
}

void post_percept(broker_t *self, size_t receiver, content_t percept)
{
    message_t message = {.performative = MUSTER_INFORM, .receiver = broker_name(self, receiver), .content = percept};
    send_from_environment(self, &message, (route_t){&(recipient_t){receiver, 0}, 1}, true, (value_t){0});
}

void post_error_with_notes(broker_t *self, const message_t *message, performative_t performative, const char *text,
                           value_t notes)
{
    if (!performative_is_error(message->performative)) {
        reason_t reason = {text};
        message_t reply = message_reply(message, performative, reason_content(&reason));
        post_with_notes(self, &reply, notes);
    }
}

void post_error(broker_t *self, const message_t *message, performative_t performative, const char *text)
{
    post_error_with_notes(self, message, performative, text, (value_t){0});
}

/* Puts an agent's message in a mailbox, or tells its sender that there was no room. */
static void deliver(broker_t *self, const message_t *message, size_t receiver, envelope_t *envelope)
{
    if (has_room(self, message, receiver, envelope)) {
        put_in_mailbox(self, receiver, envelope);
    } else {
        note_overflow(self, message, receiver);
        post_error(self, message, MUSTER_FAILURE, full_mailbox(self, receiver));
    }
}

size_t post_send(broker_t *self, message_t *message, size_t sender, post_address_t address)
{
    stamp(self, message);
    recipient_t single;
    route_t route = find_route(self, message, sender, address, &single);
    envelope_t *envelope = publish(self, message, route, false, (value_t){0});
    for (size_t i = 0; i < route.count; i++) {
        recipient_t recipient = route.recipients[i];
        if (recipient.delay == 0) {
            deliver(self, message, recipient.receiver, envelope);
        } else if (recipient.delay != RADIO_LOST &&
                   !radio_hold(self, (delayed_t){self->tick + recipient.delay, sender, recipient.receiver, envelope})) {
            broker_fault(self, FAULT_KIND_MAIL_DROPPED, message->sender,
                         "mail from %s was dropped: too many of its messages are on the air", message->sender);
            post_error(self, message, MUSTER_FAILURE, "too many of your messages are on the air");
            break;
        }
    }
    envelope_drop(envelope);
    return route.count;
}

static void deliver_delayed(broker_t *self, delayed_t delayed)
{
    value_t decoded;
    message_t message;
    problem_t problem;
    if (codec_decode(&self->scratch, envelope_bytes(delayed.envelope), &decoded, &problem) &&
        message_read(&decoded, &message, &problem) &&
        !(self->agents[delayed.receiver].down && address_is_group(message.receiver))) {
        deliver(self, &message, delayed.receiver, delayed.envelope);
    }
    self->agents[delayed.sender].radio_count--;
    self->agents[delayed.sender].radio_bytes -= delayed.envelope->size;
    envelope_drop(delayed.envelope);
}

void post_deliver_delayed(broker_t *self)
{
    size_t kept = 0;
    for (size_t i = 0; i < self->delayed_count; i++) {
        if (self->delayed[i].due <= self->tick) {
            deliver_delayed(self, self->delayed[i]);
        } else {
            self->delayed[kept++] = self->delayed[i];
        }
    }
    self->delayed_count = kept;
}

static void post_for_world(void *self, const message_t *message)
{
    post_with_notes(self, message, (value_t){0});
}

world_call_t post_world_call_from(broker_t *self, uint64_t stem, int64_t first, int64_t second)
{
    random_t random = {.key = random_key_from(stem, first, second)};
    return (world_call_t){self->tick, random, &self->scratch, post_for_world, self};
}

world_call_t post_world_call(broker_t *self, const char *purpose, int64_t first, int64_t second)
{
    return post_world_call_from(self, random_stem(self->plan->scenario->seed, purpose), first, second);
}
