#include "broker/core/post.h"

#include "broker/core/radio.h"
#include "broker/core/roster.h"
#include "broker/core/services.h"
#include "common/value_checks.h"
#include "concepts/core.h"
#include "ontology/conform.h"
#include "ontology/envelope.h"
#include "ontology/frame.h"
#include "ontology/unpack.h"

#include <inttypes.h>
#include <muster/bind.h>
#include <string.h>

enum {
    CONVERSATION_MAX_BYTES = 128,
    OUTBOX_MAX_VALUES = 5000000, /* more than a frame can hold, so only defaults can take an outbox past it */
};

_Static_assert(FRAME_MAX_BYTES + 3 * UNPACK_BUDGET < OUTBOX_MAX_VALUES,
               "a unpacked outbox is not counted, so it must fit");

typedef struct {
    size_t receiver;
    int64_t delay; /* in ticks, or RADIO_LOST */
} recipient_t;

typedef struct {
    recipient_t *recipients;
    size_t count;
    bytes_t heading; /* of the message, if that is encoded already */
} route_t;

/* What a receiver stands for. */
typedef struct {
    bool is_environment;
    bool is_group;
    size_t agent;    /* NOBODY unless it is an agent's name */
    bytes_t heading; /* of a burst to it */
} address_t;

static address_t look_up(const broker_t *self, const char *receiver)
{
    if (strcmp(receiver, ENVIRONMENT_NAME) == 0) {
        return (address_t){.is_environment = true, .agent = NOBODY};
    }
    size_t agent = cast_index(&self->plan->roster, receiver);
    return (address_t){.is_group = agent == NOBODY && address_is_group(receiver), .agent = agent};
}

/* A route to one agent lies in `single`. */
static route_t find_route(broker_t *self, const message_t *message, size_t sender, address_t address,
                          recipient_t *single)
{
    const cast_t *roster = &self->plan->roster;
    *single = (recipient_t){address.agent, 0};
    route_t route = {address.is_group ? ARENA_NEW(&self->scratch, recipient_t, roster->count) : single,
                     address.agent != NOBODY, address.heading};
    for (size_t i = 0; address.is_group && i < roster->count; i++) {
        if (i != sender && !self->agents[i].down && actor_answers_to(&roster->actors[i], message->receiver)) {
            route.recipients[route.count++].receiver = i;
        }
    }
    for (size_t i = 0; sender != NOBODY && i < route.count; i++) {
        route.recipients[i].delay = radio_delay(self, message->id, sender, route.recipients[i].receiver);
    }
    return route;
}

static bool check_receiver(const plan_t *plan, const char *receiver, problem_t *problem)
{
    return strcmp(receiver, ENVIRONMENT_NAME) == 0 || strcmp(receiver, USER_NAME) == 0 ||
           roster_check_address(&plan->roster, receiver, problem);
}

static const char *full_mailbox(broker_t *self, size_t receiver)
{
    return arena_format(&self->scratch, "the mailbox of %s is full", broker_name(self, receiver));
}

/* Other agents cannot crowd out what the world has to say to one that is up, and so about to read it. */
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
    if (route.count == 0 && !check_receiver(self->plan, message->receiver, &problem)) {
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

static void post_along(broker_t *self, message_t *message, route_t route, bool perishable, value_t notes)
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
    route_t route = find_route(self, &message, NOBODY, look_up(self, message.receiver), &single);
    post_along(self, &message, route, false, notes);
}

void post_from_environment(broker_t *self, const message_t *draft)
{
    post_with_notes(self, draft, (value_t){0});
}

void post_percept(broker_t *self, size_t receiver, content_t percept)
{
    message_t message = {.performative = MUSTER_INFORM, .receiver = broker_name(self, receiver), .content = percept};
    post_along(self, &message, (route_t){&(recipient_t){receiver, 0}, 1}, true, (value_t){0});
}

static void answer_with_error(broker_t *self, const message_t *message, performative_t performative, const char *text,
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
    answer_with_error(self, message, performative, text, (value_t){0});
}

static void note_lost_report(broker_t *self, const char *sender, const char *subject, const char *cause)
{
    if (strcmp(subject, REPORT_TYPE->name) == 0) {
        broker_fault(self, FAULT_KIND_REPORT_REFUSED, sender, "a report of %s was refused: %s", sender, cause);
    }
}

static void note_ill_typed(broker_t *self, const char *sender, const value_t *item, const char *cause)
{
    if (self->ill_typed++ == 0 && self->observer.ill_typed) {
        self->observer.ill_typed(self->observer.context, sender, cause);
    }
    note_lost_report(self, sender, value_text_or(value_get(item, "subject"), ""), cause);
}

/* An ill-typed message gets no id, so the error is the only trace of it. It may be nested too deep to be kept. */
static void reject(broker_t *self, const message_t *message, const value_t *item, const char *cause)
{
    note_ill_typed(self, message->sender, item, cause);
    bool is_sound = conform_untyped(item, "", &(problem_t){{0}});
    value_t shown = is_sound || item->kind != VALUE_MAP ? *item : value_without(&self->scratch, *item, "content");
    bool is_shown = is_sound || conform_untyped(&shown, "", &(problem_t){{0}});
    answer_with_error(self, message, MUSTER_NOT_UNDERSTOOD, cause,
                      is_shown ? value_with(&self->scratch, (value_t){0}, "rejected", shown) : (value_t){0});
}

void post_deliver(broker_t *self, const message_t *message, size_t receiver, envelope_t *envelope)
{
    if (has_room(self, message, receiver, envelope)) {
        put_in_mailbox(self, receiver, envelope);
    } else {
        note_overflow(self, message, receiver);
        post_error(self, message, MUSTER_FAILURE, full_mailbox(self, receiver));
    }
}

static void post(broker_t *self, message_t *message, size_t sender, address_t address)
{
    const plan_t *plan = self->plan;
    stamp(self, message);
    recipient_t single;
    route_t route = find_route(self, message, sender, address, &single);
    envelope_t *envelope = publish(self, message, route, false, (value_t){0});
    for (size_t i = 0; i < route.count; i++) {
        recipient_t recipient = route.recipients[i];
        if (recipient.delay == 0) {
            post_deliver(self, message, recipient.receiver, envelope);
        } else if (recipient.delay != RADIO_LOST &&
                   !radio_hold(self, (delayed_t){self->tick + recipient.delay, sender, recipient.receiver, envelope})) {
            broker_fault(self, FAULT_KIND_MAIL_DROPPED, message->sender,
                         "mail from %s was dropped: too many of its messages are on the air", message->sender);
            post_error(self, message, MUSTER_FAILURE, "too many of your messages are on the air");
            break;
        }
    }
    envelope_drop(envelope);
    problem_t problem;
    if (address.is_environment) {
        services_handle(self, sender, message);
    } else if (route.count == 0 && !check_receiver(plan, message->receiver, &problem)) {
        note_lost_report(self, message->sender, message->subject, problem.text);
        post_error(self, message, MUSTER_FAILURE, problem.text);
    } else if (sender < plan->known_count && plan->stage->overhear) {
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
    size_t taken = 0;
    for (long budget = OUTBOX_MAX_VALUES; taken < outbox->count && taken < quota && budget > 0; taken++) {
        message_t message = blank;
        if (read_outgoing(self, &outbox->items[taken], &message, &problem)) {
            value_fits(&message.fields, 2 * TYPE_MAX_DEPTH, &budget);
            post(self, &message, sender, look_up(self, message.receiver));
        } else {
            reject(self, &message, &outbox->items[taken], problem.text);
        }
    }
    if (taken < outbox->count) {
        const char *limit = taken == quota ? "limits.outbox" : "with their defaults they are too large";
        broker_fault(self, FAULT_KIND_MAIL_DROPPED, blank.sender,
                     "only the first %zu of the %" PRIu32 " messages in a turn of %s were sent (%s)", taken,
                     outbox->count, blank.sender, limit);
        problem_write(&problem, "only the first %zu of your %" PRIu32 " messages were sent (%s)", taken, outbox->count,
                      limit);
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

static bytes_t encode_heading(broker_t *self, message_t message)
{
    message.tick = self->tick;
    message.round = self->round;
    buffer_clear(&self->encoded);
    message_encode_heading(&self->encoded, &message);
    return (bytes_t){arena_copy(&self->scratch, self->encoded.data, self->encoded.size), self->encoded.size};
}

void post_drafts(broker_t *self, size_t sender, const message_t *drafts, size_t count)
{
    address_t address = {0};
    for (size_t i = 0; i < count; i++) {
        message_t message = drafts[i];
        message.sender = sender == NOBODY ? USER_NAME : broker_name(self, sender);
        if (i == 0 || message.receiver != drafts[i - 1].receiver) {
            address = look_up(self, message.receiver);
        } else if (address.heading.size == 0) {
            address.heading = encode_heading(self, message);
        }
        post(self, &message, sender, address);
    }
}
