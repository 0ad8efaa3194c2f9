#include "broker/core/directory.h"
#include "broker/core/learners.h"
#include "broker/core/outside.h"
#include "broker/core/radio.h"
#include "broker/core/state.h"
#include "common/tree.h"
#include "ontology/codec.h"

#include <search.h>

typedef struct {
    const envelope_t *envelope;
    int64_t number;
} written_t;

typedef struct {
    const broker_t *broker;
    arena_t row_arena;
    int64_t message_count;
    void *shared; /* a search tree of the messages that have been written, and may come again */
    arena_t shared_arena;
} writer_t;

static int compare_written(const void *a, const void *b)
{
    uintptr_t first = (uintptr_t)((const written_t *)a)->envelope;
    uintptr_t second = (uintptr_t)((const written_t *)b)->envelope;
    return (first > second) - (first < second);
}

static saved_mail_t save_mail(writer_t *self, envelope_t *envelope)
{
    written_t written = {envelope, self->message_count};
    written_t *const *earlier = envelope->holders > 1 ? tfind(&written, &self->shared, compare_written) : NULL;
    if (earlier) {
        return (saved_mail_t){.has_same_as = true, .same_as = (*earlier)->number};
    }
    if (envelope->holders > 1) {
        tree_add(&self->shared, arena_copy(&self->shared_arena, &written, sizeof written), compare_written);
    }
    self->message_count++;
    return (saved_mail_t){.has_message = true,
                          .message = envelope_bytes(envelope),
                          .has_perishable = envelope->perishable,
                          .perishable = envelope->perishable,
                          .has_size = envelope->size > envelope_plain_size(envelope),
                          .size = envelope->size};
}

/* Whether broker_reset_subscriptions() would change nothing. */
static bool has_usual_subscriptions(const broker_t *broker, size_t index)
{
    const broker_agent_t *agent = &broker->agents[index];
    const world_role_t *role = role_find(broker->plan->roles, broker->plan->roster.actors[index].entry->role);
    if (!role || !role->percept) {
        return agent->subscription_count == 0;
    }
    return agent->subscription_count == 1 && agent->subscriptions->topic == role->percept &&
           agent->subscriptions->every == 1 && agent->subscriptions->next == broker->tick;
}

static void save_lists(writer_t *self, size_t index, saved_agent_t *out)
{
    const broker_agent_t *agent = &self->broker->agents[index];
    if ((out->has_mailbox = agent->mailbox.count > 0)) {
        out->mailbox.items = ARENA_NEW(&self->row_arena, saved_mail_t, agent->mailbox.count);
        for (size_t i = 0; i < agent->mailbox.count; i++) {
            out->mailbox.items[out->mailbox.count++] = save_mail(self, agent->mailbox.items[i]);
        }
    }
    if ((out->has_subscriptions = !has_usual_subscriptions(self->broker, index))) {
        out->subscriptions.items = ARENA_NEW(&self->row_arena, saved_subscription_t, agent->subscription_count);
        for (size_t i = 0; i < agent->subscription_count; i++) {
            const broker_subscription_t *subscription = &agent->subscriptions[i];
            out->subscriptions.items[out->subscriptions.count++] =
                (saved_subscription_t){subscription->topic->name, subscription->every, subscription->next};
        }
    }
    if ((out->has_services = agent->service_count > 0)) {
        out->services.items = directory_list(agent, &self->row_arena);
        out->services.count = agent->service_count;
    }
}

static void write_agent(writer_t *self, size_t index, buffer_t *out)
{
    const cast_t *roster = &self->broker->plan->roster;
    const actor_t *actor = &roster->actors[index];
    const broker_agent_t *agent = &self->broker->agents[index];
    saved_agent_t saved = {.name = index < roster->initial_count ? NULL : actor->name};
    saved.has_free = saved.free = !actor->name;
    saved.has_removed = saved.removed = actor->name && actor->is_removed;
    if (!actor->is_removed) {
        saved.has_down = saved.down = agent->down;
        saved.has_first = saved.first = agent->first;
        saved.has_wake = agent->wake != WAKE_NEVER;
        saved.wake = agent->wake;
        saved.has_memory = agent->memory.size > 0;
        saved.memory = buffer_bytes(&agent->memory);
        save_lists(self, index, &saved);
        saved.has_learner = agent->learner != NULL;
        saved.learner = agent->learner ? learners_save(agent->learner) : saved.learner;
    }
    codec_encode_content(out, saved_agent_content(&saved));
    arena_reset(&self->row_arena);
}

static void write_delayed(writer_t *self, const delayed_t *delayed, buffer_t *out)
{
    saved_mail_t mail = save_mail(self, delayed->envelope);
    saved_delayed_t saved = {.due = delayed->due,
                             .sender =
                                 radio_has_sender(self->broker, delayed) ? delayed->envelope->message.sender : NULL,
                             .receiver = broker_name(self->broker, delayed->receiver),
                             .has_message = mail.has_message,
                             .message = mail.message,
                             .has_same_as = mail.has_same_as,
                             .same_as = mail.same_as,
                             .has_size = mail.has_size,
                             .size = mail.size};
    codec_encode_content(out, saved_delayed_content(&saved));
}

void state_write_contents(const broker_t *self, buffer_t *out)
{
    writer_t writer = {self};
    for (size_t i = 0; i < self->plan->roster.count; i++) {
        write_agent(&writer, i, out);
    }
    for (size_t i = 0; i < self->plan->roster.count; i++) {
        delayed_list_t incoming = radio_incoming(self, i);
        for (size_t j = 0; j < incoming.count; j++) {
            write_delayed(&writer, &incoming.items[j], out);
        }
    }
    codec_encode_content(out, self->plan->stage->save(self->plan->world, &writer.row_arena));
    tree_release(writer.shared);
    arena_release(&writer.shared_arena);
    arena_release(&writer.row_arena);
}

saved_state_t state_save(const broker_t *self, arena_t *arena)
{
    const scenario_t *scenario = self->plan->scenario;
    const cast_t *roster = &self->plan->roster;
    saved_state_t saved = {
        .tick = self->tick,
        .round = self->round,
        .messages = self->messages,
        .digest = (int64_t)self->digest,
        .chain = (int64_t)self->chain,
        .reports = {ARENA_NEW(arena, double, self->report_count), self->report_count,
                    ARENA_NEW(arena, const char *, self->report_count)},
        .report_makers = {ARENA_NEW(arena, const char *, self->report_count), 0,
                          ARENA_NEW(arena, const char *, self->report_count)},
        .has_ticks_waited = scenario->has_match,
        .ticks_waited = {arena_extend(arena, self->waited, 2, sizeof *self->waited), 2},
        .has_ticks_held_up = scenario->has_match,
        .ticks_held_up = {arena_extend(arena, self->held_up, 2, sizeof *self->held_up), 2},
        .faults = {self->faults.items, self->faults.count},
        .ill_typed = self->ill_typed,
        .has_contract_headers = true,
        .contract_headers = !self->plan->omits_contract_headers,
        .spawned = {ARENA_NEW(arena, int64_t, scenario->agents.count), 0,
                    ARENA_NEW(arena, const char *, scenario->agents.count)},
        .indexes = (int64_t)roster->count,
        .delayed = (int64_t)self->delayed_count,
    };
    for (size_t i = 0; i < self->report_count; i++) {
        saved.reports.names[i] = self->reports[i].name;
        saved.reports.items[i] = self->reports[i].value;
        if (self->reports[i].maker) {
            saved.has_report_makers = true;
            saved.report_makers.names[saved.report_makers.count] = self->reports[i].name;
            saved.report_makers.items[saved.report_makers.count++] = scenario->agents.names[self->reports[i].maker - 1];
        }
    }
    for (size_t i = 0; i < scenario->agents.count; i++) {
        if (roster_spawned_count(roster, i) > 0) {
            saved.spawned.items[saved.spawned.count] = roster_spawned_count(roster, i);
            saved.spawned.names[saved.spawned.count++] = scenario->agents.names[i];
        }
    }
    outside_save(self, arena, &saved);
    return saved;
}
