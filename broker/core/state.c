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
        envelope_t *envelope = agent->mailbox.items[i];
        saved.mailbox.items[i] = (saved_mail_t){envelope_bytes(envelope), envelope->perishable};
    }
    for (size_t i = 0; i < agent->subscription_count; i++) {
        const broker_subscription_t *subscription = &agent->subscriptions[i];
        saved.subscriptions.items[i] =
            (saved_subscription_t){subscription->topic->name, subscription->every, subscription->next};
    }
    return saved;
}

static void save_roster(const broker_t *self, arena_t *arena, saved_state_t *out)
{
    const cast_t *roster = &self->plan->roster;
    out->agents.items = ARENA_NEW(arena, saved_agent_t, roster->count);
    out->agents.names = ARENA_NEW(arena, const char *, roster->count);
    for (size_t i = 0; i < roster->count; i++) {
        if (roster->actors[i].name) {
            saved_agent_t *saved = &out->agents.items[out->agents.count];
            out->agents.names[out->agents.count++] = roster->actors[i].name;
            *saved = save_agent(&self->agents[i], arena);
            saved->has_removed = saved->removed = roster->actors[i].is_removed;
            saved->has_index = i > 0 && !roster->actors[i - 1].name;
            saved->index = (int64_t)i;
        }
    }
    out->has_indexes = true;
    out->indexes = (int64_t)roster->count;
    const scenario_t *scenario = self->plan->scenario;
    out->spawned.items = ARENA_NEW(arena, int64_t, scenario->agents.count);
    out->spawned.names = ARENA_NEW(arena, const char *, scenario->agents.count);
    for (size_t i = 0; i < scenario->agents.count; i++) {
        if (roster_spawned_count(roster, i) > 0) {
            out->spawned.items[out->spawned.count] = roster_spawned_count(roster, i);
            out->spawned.names[out->spawned.count++] = scenario->agents.names[i];
        }
    }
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
        .radio = {ARENA_NEW(arena, saved_delayed_t, self->delayed_count), self->delayed_count},
        .world = lift_content(arena, self->plan->stage->save(self->plan->world, arena)),
        .faults = {self->faults.items, self->faults.count},
        .ill_typed = self->ill_typed,
    };
    for (size_t i = 0; i < self->report_count; i++) {
        saved.reports.names[i] = self->reports[i].name;
        saved.reports.items[i] = self->reports[i].value;
    }
    save_roster(self, arena, &saved);
    for (size_t i = 0; i < self->delayed_count; i++) {
        const delayed_t *delayed = &self->delayed[i];
        const char *sender = delayed->sender == NOBODY ? NULL : broker_name(self, delayed->sender);
        saved.radio.items[i] = (saved_delayed_t){delayed->due, sender, broker_name(self, delayed->receiver),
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
    envelope_t *envelope = sound ? envelope_of_fields(&message) : NULL;
    if (envelope) {
        envelope->perishable = perishable;
    }
    return envelope;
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
    self->memory_bytes += saved->memory.size;
    agent->subscription_count = 0;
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
        directory_register(self, (size_t)(agent - self->agents), saved->services.items[i]);
    }
    return true;
}

static bool load_delayed(broker_t *self, const saved_delayed_t *saved, problem_t *problem)
{
    delayed_t delayed = {.due = saved->due, .sender = NOBODY};
    if ((saved->sender && !roster_find(&self->plan->roster, saved->sender, &delayed.sender, problem)) ||
        !roster_find(&self->plan->roster, saved->receiver, &delayed.receiver, problem)) {
        return false;
    }
    delayed.envelope = load_envelope(self, saved->message, false, problem);
    if (!delayed.envelope) {
        return false;
    }
    bool held = radio_hold(self, delayed.due, delayed.sender, delayed.receiver, delayed.envelope);
    envelope_drop(delayed.envelope);
    return held || problem_set(problem, "%s has too many messages on the air", saved->sender);
}

static bool load_spawned(plan_t *plan, const saved_state_t *saved, problem_t *problem)
{
    for (size_t i = 0; i < saved->spawned.count; i++) {
        size_t entry = roster_find_entry(&plan->roster, saved->spawned.names[i]);
        if (entry == NOBODY || !plan->scenario->agents.items[entry].has_count || !plan->stage->removed) {
            return problem_set(problem, "\"%s\" cannot have been spawned", saved->spawned.names[i]);
        }
        roster_restore_spawned(&plan->roster, entry, saved->spawned.items[i]);
    }
    return true;
}

bool state_load_roster(plan_t *plan, const saved_state_t *saved, problem_t *problem)
{
    static const char others[] = "its agents are not those of its scenario";
    cast_t *roster = &plan->roster;
    if (!load_spawned(plan, saved, problem)) {
        return false;
    }
    size_t missing = 0;
    for (size_t i = 0; i < plan->scenario->agents.count; i++) {
        missing += entry_agent_count(&plan->scenario->agents.items[i]);
    }
    for (size_t i = 0; i < saved->agents.count; i++) {
        const saved_agent_t *agent = &saved->agents.items[i];
        size_t index = i < roster->initial_count ? i : agent->has_index ? (size_t)agent->index : roster->count;
        if (i < roster->initial_count && strcmp(saved->agents.names[i], roster->actors[i].name) != 0) {
            return problem_set(problem, others);
        }
        if (i >= roster->initial_count && !roster_restore(roster, saved->agents.names[i], index, problem)) {
            return false;
        }
        missing -= !actor_is_spawned(&roster->actors[index]);
        if (agent->removed) {
            roster->actors[index].is_removed = true;
            roster_settle(roster, index);
        }
    }
    return (missing == 0 || problem_set(problem, others)) &&
           (!saved->has_indexes || roster_restore(roster, NULL, (size_t)saved->indexes, problem));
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
    for (size_t i = 0; i < saved->agents.count; i++) {
        const char *name = saved->agents.names[i];
        if (!saved->agents.items[i].removed &&
            !load_agent(self, &self->agents[cast_index(&self->plan->roster, name)], &saved->agents.items[i], problem)) {
            return problem_prefix(problem, "%s: ", name);
        }
    }
    for (size_t i = 0; i < saved->radio.count; i++) {
        if (!load_delayed(self, &saved->radio.items[i], problem)) {
            return false;
        }
    }
    return true;
}
