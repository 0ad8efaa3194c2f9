#include "broker/core/services.h"

#include "broker/core/calls.h"
#include "broker/core/directory.h"
#include "broker/core/learners.h"
#include "broker/core/outside.h"
#include "broker/core/post.h"
#include "concepts/core.h"

#include <muster/alloc.h>
#include <string.h>

static const char unknown_to_world[] = "this world deals only with the agents that it began with";

static void unsubscribe(broker_agent_t *agent, const type_t *topic)
{
    uint32_t kept = 0;
    for (size_t i = 0; i < agent->subscription_count; i++) {
        if (agent->subscriptions[i].topic != topic) {
            agent->subscriptions[kept++] = agent->subscriptions[i];
        }
    }
    agent->subscription_count = kept;
}

void services_subscribe(broker_agent_t *agent, broker_subscription_t subscription)
{
    unsubscribe(agent, subscription.topic);
    agent->subscriptions = alloc_resize(agent->subscriptions, agent->subscription_count + 1, sizeof subscription);
    agent->subscriptions[agent->subscription_count++] = subscription;
}

static void change_subscription(broker_t *self, world_call_t *call, size_t sender, const message_t *message)
{
    const subscription_t *subscription = as_subscription(message);
    const type_t *topic = ontology_find_topic(self->plan->stage->topics, subscription->topic);
    if (sender == NOBODY) {
        world_refuse(call, message, "only an agent can subscribe");
    } else if (!topic) {
        world_refuse(call, message, "this world has no topic \"%s\"", subscription->topic);
    } else if (!plan_world_knows(self->plan, sender)) {
        world_refuse(call, message, "%s", unknown_to_world);
    } else {
        unsubscribe(&self->agents[sender], topic);
        if (message->performative == MUSTER_SUBSCRIBE) {
            int64_t next = self->tick + (self->phase == BROKER_TICKING);
            services_subscribe(&self->agents[sender], (broker_subscription_t){topic, subscription->every, next});
            timers_note(&self->percepts, sender, next);
        }
        world_reply(call, message, MUSTER_AGREE, message->content);
    }
}

reported_t *services_report(broker_t *self, const char *name)
{
    size_t place = 0;
    for (size_t end = self->report_count; place < end;) {
        size_t middle = place + (end - place) / 2;
        if (strcmp(self->reports[middle].name, name) < 0) {
            place = middle + 1;
        } else {
            end = middle;
        }
    }
    if (place < self->report_count && strcmp(self->reports[place].name, name) == 0) {
        return &self->reports[place];
    }
    if (self->report_count == REPORTS_MAX) {
        return NULL;
    }
    self->reports = alloc_resize(self->reports, self->report_count + 1, sizeof *self->reports);
    reported_t *report = &self->reports[place];
    memmove(report + 1, report, (self->report_count++ - place) * sizeof *report);
    *report = (reported_t){0};
    memcpy(report->name, name, strnlen(name, NAME_MAX_LENGTH));
    return report;
}

/* A sandboxed entry cannot use up the names that others need. */
static reported_t *find_report(broker_t *self, size_t sender, const char *name)
{
    if (sender == NOBODY || !self->plan->roster.actors[sender].entry->sandbox) {
        return services_report(self, name);
    }
    size_t maker = 1 + plan_entry_of(self->plan, sender);
    size_t made = 0;
    for (size_t i = 0; i < self->report_count; i++) {
        if (strcmp(self->reports[i].name, name) == 0) {
            return &self->reports[i];
        }
        made += self->reports[i].maker == maker;
    }
    reported_t *report = made < SANDBOX_MAX_REPORTS ? services_report(self, name) : NULL;
    if (report) {
        report->maker = maker;
    }
    return report;
}

static void take_report(broker_t *self, size_t sender, const message_t *message)
{
    const report_t *report = as_report(message);
    reported_t *kept = find_report(self, sender, report->name);
    double value = report->value + (kept && report->mode == REPORT_MODE_ADD ? kept->value : 0);
    if (!kept || !isfinite(value)) {
        const char *cause = kept ? "the sum is too large" : "too many names have been reported";
        broker_fault(self, FAULT_KIND_REPORT_REFUSED, message->sender, "the report \"%s\" of %s was refused: %s",
                     report->name, message->sender, cause);
        post_error(self, message, MUSTER_FAILURE, cause);
    } else {
        kept->value = value;
    }
}

static void pass_to_world(broker_t *self, world_call_t *call, size_t sender, const message_t *message)
{
    if (sender != NOBODY && self->plan->roster.actors[sender].is_removed) {
        return;
    }
    if (!plan_world_knows(self->plan, sender)) {
        post_error(self, message, MUSTER_FAILURE, unknown_to_world);
    } else if (!self->plan->stage->handle(self->plan->world, call, sender, call_message(self, message))) {
        post_error(self, message, MUSTER_NOT_UNDERSTOOD,
                   arena_format(&self->scratch, "the environment takes no %s of \"%s\"",
                                performative_name(message->performative), message->subject));
    }
}

void services_handle(broker_t *self, size_t sender, const message_t *message)
{
    world_call_t call = call_from_stem(self, self->handle_stem, message->id, 0);
    if (as_subscription(message) && message->performative != MUSTER_AGREE) {
        change_subscription(self, &call, sender, message);
    } else if (as_report(message)) {
        take_report(self, sender, message);
    } else if (as_outside_call(message)) {
        outside_open(self, sender, message);
    } else if (as_ping(message) && message->performative == MUSTER_REQUEST) {
        world_reply(&call, message, MUSTER_INFORM, message->content);
    } else if (!learners_handle(self, &call, sender, message) && !directory_handle(self, &call, sender, message)) {
        pass_to_world(self, &call, sender, message);
    }
}
