#include "broker/core/post.h"

#include "broker/core/radio.h"
#include "broker/core/shares.h"
#include "concepts/core.h"

#include <string.h>

typedef struct {
    size_t receiver;
    int64_t delay; /* in ticks, or RADIO_LOST */
} recipient_t;

/* A route to one agent lies in `single`. */
typedef struct {
    recipient_t *recipients;
    size_t count;
    recipient_t single;
    const char *unknown; /* why the receiver is, or NULL */
} route_t;

/* The mailboxes that had no room for one message. */
typedef struct {
    size_t first;
    size_t count;
} overflow_t;

bool post_check_receiver(const plan_t *plan, const char *receiver, problem_t *problem)
{
    return strcmp(receiver, ENVIRONMENT_NAME) == 0 || strcmp(receiver, USER_NAME) == 0 ||
           roster_check_address(&plan->roster, receiver, problem);
}

static void route_to_group(broker_t *self, const char *group, size_t sender, route_t *out)
{
    size_t count = 0;
    const size_t *members = roster_group(&self->plan->roster, group, &count);
    self->recipients = alloc_reserve(self->recipients, &self->recipient_capacity, count + 1, sizeof(recipient_t));
    out->recipients = self->recipients;
    for (size_t i = 0; i < count; i++) {
        if (members[i] != sender && !self->agents[members[i]].down) {
            out->recipients[out->count++] = (recipient_t){members[i], 0};
        }
    }
}

/* The route to a group lasts until the next one is found. An error never goes to a group. */
static void find_route(broker_t *self, const message_t *message, size_t sender, route_t *out)
{
    const cast_t *roster = &self->plan->roster;
    size_t agent = cast_index(roster, message->receiver);
    *out = (route_t){&out->single, agent != NOBODY && !roster->actors[agent].is_removed, {agent, 0}};
    if (agent == NOBODY && address_is_group(message->receiver)) {
        route_to_group(self, message->receiver, sender, out);
    }
    for (size_t i = 0; sender != NOBODY && i < out->count; i++) {
        out->recipients[i].delay = radio_delay(self, message->id, sender, out->recipients[i].receiver);
    }
    problem_t problem;
    if (out->count == 0 && !post_check_receiver(self->plan, message->receiver, &problem)) {
        out->unknown = arena_string(&self->scratch, problem.text);
    }
}

const char **post_list_addressees(broker_t *self, const message_t *message, size_t sender, size_t *count)
{
    bool is_group = address_is_group(message->receiver);
    route_t route = {.count = post_check_receiver(self->plan, message->receiver, &(problem_t){{0}})};
    if (is_group) {
        route.count = 0;
        route_to_group(self, message->receiver, sender, &route);
    }
    const char **names = alloc_resize(NULL, route.count + 1, sizeof *names);
    for (size_t i = 0; i < route.count; i++) {
        names[i] = is_group ? broker_name(self, route.recipients[i].receiver) : message->receiver;
    }
    *count = route.count;
    return names;
}

static void count_overflow(overflow_t *self, size_t receiver)
{
    self->first = self->count++ == 0 ? receiver : self->first;
}

static const char *describe_overflow(broker_t *self, overflow_t overflow)
{
    const char *name = broker_name(self, overflow.first);
    return overflow.count == 1
               ? arena_format(&self->scratch, "the mailbox of %s is full", name)
               : arena_format(&self->scratch, "the mailboxes of %s and %zu more are full", name, overflow.count - 1);
}

/* The environment's mail to an agent that is up is never dropped, however much other agents have sent it. */
static bool has_room(const broker_t *self, size_t receiver, const envelope_t *envelope)
{
    broker_agent_t *agent = &self->agents[receiver];
    bool fits = self->has_sandbox
                    ? shares_have_room(self->plan, &agent->mailbox, envelope)
                    : mailbox_has_room(&agent->mailbox, envelope, (size_t)self->plan->scenario->limits.mailbox);
    return fits || (!agent->down && message_is_from_environment(&envelope->message));
}

static void note_overflow(broker_t *self, const message_t *message, size_t receiver)
{
    broker_agent_t *agent = &self->agents[receiver];
    if (self->has_sandbox && plan_is_sandboxed(self->plan, message->sender)) {
        broker_fault(self, FAULT_KIND_MAIL_DROPPED, message->sender,
                     "mail from %s to %s was dropped: it has filled a sandboxed entry's share of that mailbox",
                     message->sender, broker_name(self, receiver));
        return;
    }
    if (agent->has_overflowed) {
        return;
    }
    agent->has_overflowed = true;
    bool is_by_count = agent->mailbox.count >= (size_t)self->plan->scenario->limits.mailbox;
    broker_fault(self, FAULT_KIND_MAIL_DROPPED, broker_name(self, receiver),
                 "mail from %s to %s was dropped: its mailbox is full, with %zu messages (%s)", message->sender,
                 broker_name(self, receiver), (size_t)agent->mailbox.count,
                 is_by_count ? "limits.mailbox" : "it holds 16 MiB");
}

static void deliver(broker_t *self, envelope_t *envelope, size_t receiver, overflow_t *overflow)
{
    if (has_room(self, receiver, envelope)) {
        mailbox_add(&self->agents[receiver].mailbox, envelope);
        broker_note_pending(self, receiver);
    } else {
        note_overflow(self, &envelope->message, receiver);
        count_overflow(overflow, receiver);
    }
}

/* Adds to `notes` what is about to go wrong on the message's way. */
static value_t annotate_route(broker_t *self, const envelope_t *envelope, const route_t *route, value_t notes)
{
    arena_t *arena = &self->scratch;
    value_t *lost = NULL;
    size_t lost_count = 0;
    overflow_t overflow = {0};
    for (const recipient_t *each = route->recipients; each < route->recipients + route->count; each++) {
        if (each->delay == RADIO_LOST) {
            lost = lost ? lost : ARENA_NEW(arena, value_t, route->count);
            lost[lost_count++] = value_string(broker_name(self, each->receiver));
        } else if (each->delay == 0 && !has_room(self, each->receiver, envelope)) {
            count_overflow(&overflow, each->receiver);
        }
    }
    const char *undelivered = overflow.count > 0 ? describe_overflow(self, overflow) : route->unknown;
    notes = undelivered ? value_with(arena, notes, "undelivered", value_string(undelivered)) : notes;
    return lost ? value_with(arena, notes, "lost", value_list(lost, lost_count)) : notes;
}

static void stamp(broker_t *self, envelope_t *envelope)
{
    envelope->encoded = NULL;
    envelope->message.id = ++self->messages;
    envelope->message.tick = self->tick;
    envelope->message.round = self->round;
    /* The id and the tick follow from the chain. */
    broker_hash_number(self, envelope->hash + (uint64_t)self->round);
}

static void show(broker_t *self, envelope_t *envelope, const route_t *route, value_t notes)
{
    if (self->observer.message) {
        notes = annotate_route(self, envelope, route, notes);
        notes.kind = VALUE_MAP;
        self->observer.message(self->observer.context, envelope, &notes);
    }
}

void post_to_environment(broker_t *self, envelope_t *envelope)
{
    stamp(self, envelope);
    if (self->observer.message) {
        self->observer.message(self->observer.context, envelope, &(value_t){.kind = VALUE_MAP});
    }
}

envelope_t *post_draft_of_environment(pool_t *pool, const message_t *message)
{
    message_t draft = *message;
    draft.sender = ENVIRONMENT_NAME;
    draft.subject = draft.content.type->name;
    content_facts_t facts = content_measure(draft.content);
    return envelope_new(pool, &draft, &facts);
}

static void send_from_environment(broker_t *self, envelope_t *envelope, const route_t *route, value_t notes)
{
    stamp(self, envelope);
    show(self, envelope, route, notes);
    for (size_t i = 0; i < route->count; i++) {
        deliver(self, envelope, route->recipients[i].receiver, &(overflow_t){0});
    }
    envelope_drop(envelope);
}

static void post_with_notes(broker_t *self, const message_t *message, value_t notes)
{
    route_t route;
    find_route(self, message, NOBODY, &route);
    send_from_environment(self, post_draft_of_environment(NULL, message), &route, notes);
}

void post_from_environment(broker_t *self, const message_t *message)
{
    post_with_notes(self, message, (value_t){0});
}

void post_percept(broker_t *self, size_t receiver, envelope_t *percept)
{
    percept->perishable = true;
    send_from_environment(self, percept, &(route_t){&(recipient_t){receiver, 0}, 1}, (value_t){0});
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

/* One failure, however many mailboxes were full. */
static void report_overflow(broker_t *self, const message_t *message, overflow_t overflow)
{
    if (overflow.count > 0) {
        post_error(self, message, MUSTER_FAILURE, describe_overflow(self, overflow));
    }
}

bool post_send(broker_t *self, envelope_t *envelope, size_t sender, problem_t *problem)
{
    const message_t *message = &envelope->message;
    stamp(self, envelope);
    route_t route;
    find_route(self, message, sender, &route);
    show(self, envelope, &route, (value_t){0});
    overflow_t overflow = {0};
    bool has_air = true;
    for (const recipient_t *each = route.recipients; has_air && each < route.recipients + route.count; each++) {
        if (each->delay == 0) {
            deliver(self, envelope, each->receiver, &overflow);
        } else if (each->delay != RADIO_LOST) {
            has_air = radio_hold(self, self->tick + each->delay, sender, each->receiver, envelope);
        }
    }
    report_overflow(self, message, overflow);
    if (!has_air) {
        broker_fault(self, FAULT_KIND_MAIL_DROPPED, message->sender,
                     "mail from %s was dropped: too many of its messages are on the air", message->sender);
        post_error(self, message, MUSTER_FAILURE, "too many of your messages are on the air");
    }
    return !route.unknown || problem_set(problem, "%s", route.unknown);
}

void post_return(broker_t *self, const message_t *message)
{
    if (!message_is_from_environment(message) && !address_is_group(message->receiver)) {
        post_error(self, message, MUSTER_FAILURE,
                   arena_format(&self->scratch, "%s has been removed", message->receiver));
    }
}

void post_deliver_delayed(broker_t *self)
{
    overflow_t overflow = {0};
    delayed_list_t due = radio_take_due(self);
    for (size_t i = 0; i < due.count; i++) {
        const delayed_t *delayed = &due.items[i];
        const message_t *message = &delayed->envelope->message;
        if (!(self->agents[delayed->receiver].down && address_is_group(message->receiver))) {
            deliver(self, delayed->envelope, delayed->receiver, &overflow);
        }
        if (i + 1 == due.count || delayed[1].id != delayed->id) {
            report_overflow(self, message, overflow);
            overflow = (overflow_t){0};
        }
    }
    radio_release(self, due);
}
