#include "broker/core/state.h"

#include "broker/core/directory.h"
#include "broker/core/radio.h"
#include "broker/core/services.h"
#include "ontology/codec.h"
#include "ontology/conform.h"
#include "ontology/envelope.h"

#include <muster/bind.h>
#include <string.h>

static saved_agent_t save_agent(const broker_agent_t *agent, arena_t *arena)
{
    saved_agent_t saved = {
        .down = agent->down,
        .first = agent->first,
        .wake = agent->wake,
        .memory = buffer_bytes(&agent->memory),
        .mailbox = {ARENA_NEW(arena, saved_mail_t, agent->mailbox.count), agent->mailbox.count},
        .subscriptions = {ARENA_NEW(arena, saved_subscription_t, agent->subscription_count), agent->subscription_count},
        .services = {directory_list(agent, arena), agent->service_count},
    };
    for (size_t i = 0; i < agent->mailbox.count; i++) {
        const envelope_t *envelope = agent->mailbox.items[i];
        saved.mailbox.items[i] = (saved_mail_t){envelope_bytes(envelope), envelope->perishable};
    }
    for (size_t i = 0; i < agent->subscription_count; i++) {
        const broker_subscription_t *subscription = &agent->subscriptions[i];
        saved.subscriptions.items[i] =
            (saved_subscription_t){subscription->topic->name, subscription->every, subscription->next};
    }
    return saved;
}

saved_state_t state_save(const broker_t *self, arena_t *arena)
{
    saved_state_t saved = {
        .tick = self->tick,
        .round = self->round,
        .messages = self->messages,
        .digest = (int64_t)self->digest,
        .chain = (int64_t)self->chain,
        .reports = {ARENA_NEW(arena, double, self->report_count), self->report_count,
                    ARENA_NEW(arena, const char *, self->report_count)},
        .agents = {ARENA_NEW(arena, saved_agent_t, self->agent_count), self->agent_count,
                   ARENA_NEW(arena, const char *, self->agent_count)},
        .radio = {ARENA_NEW(arena, saved_delayed_t, self->delayed_count), self->delayed_count},
        .world = lift_content(arena, self->plan->stage->save(self->plan->world, arena)),
        .faults = {self->faults.items, self->faults.count},
        .ill_typed = self->ill_typed,
    };
    for (size_t i = 0; i < self->report_count; i++) {
        saved.reports.names[i] = self->reports[i].name;
        saved.reports.items[i] = self->reports[i].value;
    }
    for (size_t i = 0; i < self->agent_count; i++) {
        saved.agents.names[i] = broker_name(self, i);
        saved.agents.items[i] = save_agent(&self->agents[i], arena);
    }
    for (size_t i = 0; i < self->delayed_count; i++) {
        const delayed_t *delayed = &self->delayed[i];
        saved.radio.items[i] =
            (saved_delayed_t){delayed->due, broker_name(self, delayed->sender), broker_name(self, delayed->receiver),
                              envelope_bytes(delayed->envelope)};
    }
    return saved;
}

/* Mail and memory are spliced into frames as they are, so they must be sound. */
static bool read_map(broker_t *self, bytes_t encoded, const char *what, value_t *out, problem_t *problem)
{
    arena_reset(&self->scratch);
    return codec_decode(&self->scratch, encoded, out, problem) && conform_untyped(out, what, problem) &&
           (out->kind == VALUE_MAP || problem_set(problem, "%s: expected a map", what));
}

static envelope_t *load_envelope(broker_t *self, bytes_t encoded, bool perishable, problem_t *problem)
{
    value_t value;
    message_t message;
    bool sound = read_map(self, encoded, "message", &value, problem) && message_read(&value, &message, problem);
    return sound ? envelope_new(message.id, encoded, perishable) : NULL;
}

static bool load_agent(broker_t *self, broker_agent_t *agent, const saved_agent_t *saved, problem_t *problem)
{
    agent->down = saved->down;
    agent->first = saved->first;
    agent->wake = saved->wake;
    if (saved->memory.size > 0 && !read_map(self, saved->memory, "memory", &(value_t){0}, problem)) {
        return false;
    }
    buffer_assign(&agent->memory, saved->memory);
    for (size_t i = 0; i < saved->mailbox.count; i++) {
        const saved_mail_t *mail = &saved->mailbox.items[i];
        envelope_t *envelope = load_envelope(self, mail->message, mail->perishable, problem);
        if (!envelope) {
            return false;
        }
        mailbox_add(&agent->mailbox, envelope);
        envelope_drop(envelope);
    }
    for (size_t i = 0; i < saved->subscriptions.count; i++) {
        const saved_subscription_t *subscription = &saved->subscriptions.items[i];
        const type_t *topic = ontology_find_topic(self->plan->stage->topics, subscription->topic);
        if (!topic || !plan_world_knows(self->plan, (size_t)(agent - self->agents))) {
            return problem_set(problem, "this world has no topic \"%s\" for it", subscription->topic);
        }
        services_subscribe(agent, (broker_subscription_t){topic, subscription->every, subscription->next});
    }
    for (size_t i = 0; i < saved->services.count; i++) {
        directory_register(agent, saved->services.items[i]);
    }
    return true;
}

static bool load_delayed(broker_t *self, const saved_delayed_t *saved, problem_t *problem)
{
    delayed_t delayed = {.due = saved->due};
    if (!roster_find(&self->plan->roster, saved->sender, &delayed.sender, problem) ||
        !roster_find(&self->plan->roster, saved->receiver, &delayed.receiver, problem)) {
        return false;
    }
    delayed.envelope = load_envelope(self, saved->message, false, problem);
    if (!delayed.envelope) {
        return false;
    }
    bool held = radio_hold(self, delayed);
    envelope_drop(delayed.envelope);
    return held || problem_set(problem, "%s has too many messages on the air", saved->sender);
}

bool state_load(broker_t *self, const saved_state_t *saved, problem_t *problem)
{
    self->tick = saved->tick;
    self->round = saved->round;
    self->messages = saved->messages;
    self->digest = (uint64_t)saved->digest;
    self->chain = (uint64_t)saved->chain;
    self->ill_typed = saved->ill_typed;
    for (size_t i = 0; i < saved->faults.count; i++) {
        faults_add(&self->faults, &saved->faults.items[i]);
    }
    for (size_t i = 0; i < saved->reports.count; i++) {
        reported_t *report = services_report(self, saved->reports.names[i]);
        if (!report) {
            return problem_set(problem, "it has too many reports");
        }
        report->value = saved->reports.items[i];
    }
    for (size_t i = 0; i < self->agent_count || i < saved->agents.count; i++) {
        if (saved->agents.count != self->agent_count || strcmp(saved->agents.names[i], broker_name(self, i)) != 0) {
            return problem_set(problem, "its agents are not those of its scenario");
        }
        if (!load_agent(self, &self->agents[i], &saved->agents.items[i], problem)) {
            return problem_prefix(problem, "%s: ", broker_name(self, i));
        }
    }
    for (size_t i = 0; i < saved->radio.count; i++) {
        if (!load_delayed(self, &saved->radio.items[i], problem)) {
            return false;
        }
    }
    return true;
}
