#include "broker/server/views.h"

#include "broker/server/deadlines.h"
#include "common/digest.h"
#include "ontology/codec.h"

#include <muster/bind.h>
#include <muster/names.h>

static const char *state_of(const views_t *self, const server_agent_t *agent)
{
    const session_t *session = agent->session;
    /* A process can say hello before the supervisor has told its pid. */
    bool is_up = session->state == SESSION_CONNECTED && (session->pid || session_host(session) != HOST_SUPERVISOR);
    return self->broker->agents[agent->index].down ? "down" : is_up ? "up" : "starting";
}

value_t view_processes(const views_t *self, arena_t *arena)
{
    size_t count = self->broker->agent_count;
    value_t *rows = ARENA_NEW(arena, value_t, count + 1);
    control_process_t own = {.name = ENVIRONMENT_NAME,
                             .role = ENVIRONMENT_NAME,
                             .pid = value_int(self->driver->pid),
                             .state = run_is_recovering(self->run) ? "starting" : "up",
                             .restarts = self->setup->epoch - 1};
    rows[0] = lift_content(arena, control_process_content(&own));
    for (size_t i = 0; i < count; i++) {
        const server_agent_t *agent = self->sessions->agents[i];
        const agent_entry_t *entry = agent_entry(agent, self->broker);
        bool has_process = agent->session->pid && !(agent->session->is_shared && self->broker->agents[i].down);
        control_process_t row = {.name = agent_name(agent, self->broker),
                                 .role = entry->role,
                                 .team = entry->team,
                                 .pid = has_process ? value_int(agent->session->pid) : (value_t){0},
                                 .state = state_of(self, agent),
                                 .restarts = agent->home->restarts + agent->resets,
                                 .external = entry->external};
        rows[i + 1] = lift_content(arena, control_process_content(&row));
    }
    return value_list(rows, count + 1);
}

static bool is_missing(const views_t *self, size_t index)
{
    return !self->broker->agents[index].down && self->sessions->agents[index]->session->state != SESSION_CONNECTED;
}

bool view_is_awaited(const views_t *self, size_t index)
{
    const server_agent_t *agent = self->sessions->agents[index];
    bool needs_no_process = self->setup->replay && !agent_entry(agent, self->broker)->deterministic;
    return *self->run->has_begun || needs_no_process ? agent->turn != AGENT_IDLE : is_missing(self, index);
}

static bool comes_with(const event_t *add, const actor_t *agent)
{
    return names_find(add->add.names, add->add.count, agent->entry_name) < add->add.count;
}

bool view_arrival(const views_t *self, const event_t *add, arena_t *arena, control_arrival_t *out)
{
    const cast_t *roster = &self->broker->plan->roster;
    for (size_t i = roster->initial_count; i < roster->count; i++) {
        if (is_missing(self, i) && comes_with(add, &roster->actors[i])) {
            return false;
        }
    }
    size_t most = roster->count - roster->initial_count;
    *out = (control_arrival_t){.paused = run_is_paused(self->run, self->broker->tick),
                               .agents.items = ARENA_NEW(arena, const char *, most),
                               .agents_down.items = ARENA_NEW(arena, const char *, most)};
    for (size_t i = roster->initial_count; i < roster->count; i++) {
        const actor_t *agent = &roster->actors[i];
        if (!comes_with(add, agent)) {
            continue;
        }
        out->tick = agent->entry->added_at;
        out->agents.items[out->agents.count++] = agent->name;
        if (self->broker->agents[i].down) {
            out->agents_down.items[out->agents_down.count++] = agent->name;
        }
    }
    return true;
}

link_progress_t view_progress(const views_t *self, arena_t *arena)
{
    const broker_t *broker = self->broker;
    const plan_t *plan = broker->plan;
    link_progress_t progress = {.tick = broker->tick,
                                .paused = run_is_paused(self->run, broker->tick),
                                .metrics = broker_metrics(broker, arena),
                                .waiting_for.items = ARENA_NEW(arena, const char *, broker->agent_count),
                                .agents_down.items = ARENA_NEW(arena, const char *, broker->agent_count)};
    for (size_t i = 0; i < broker->agent_count; i++) {
        bool down = broker->agents[i].down;
        if (down) {
            progress.agents_down.items[progress.agents_down.count++] = broker_name(broker, i);
        }
        if ((!down && view_is_awaited(self, i)) ||
            (plan->stage->awaits && plan_world_knows(plan, i) && plan->stage->awaits(plan->world, i))) {
            progress.waiting_for.items[progress.waiting_for.count++] = broker_name(broker, i);
        }
    }
    return progress;
}

void view_keep_last_tick(views_t *self)
{
    arena_reset(&self->arena);
    value_t metrics = broker_metrics(self->broker, &self->arena);
    buffer_clear(&self->last_metrics);
    codec_encode(&self->last_metrics, &metrics);
    self->last_messages = self->broker->messages;
}

link_summary_t view_summary(const views_t *self, arena_t *arena)
{
    const broker_t *broker = self->broker;
    link_progress_t progress = view_progress(self, arena);
    link_summary_t summary = {.seed = broker->plan->scenario->seed,
                              .ticks = broker->tick,
                              .digest = arena_format(arena, DIGEST_FORMAT, broker->digest),
                              .messages = broker->messages,
                              .agents_down = {progress.agents_down.items, progress.agents_down.count},
                              .faults = {broker->faults.items, broker->faults.count},
                              .ill_typed = broker->ill_typed,
                              .metrics = progress.metrics};
    if (broker->phase == BROKER_TICKING) {
        summary.messages = self->last_messages;
        codec_decode(arena, buffer_bytes(&self->last_metrics), &summary.metrics, &(problem_t){{0}});
    }
    for (size_t i = 0; i < self->sessions->count; i++) {
        const session_t *session = self->sessions->items[i];
        summary.restarts += agent_entry(session->agents[0], broker)->external ? session->restarts : 0;
    }
    return summary;
}

value_t view_status(const views_t *self, arena_t *arena)
{
    const broker_t *broker = self->broker;
    const plan_t *plan = broker->plan;
    link_progress_t progress = view_progress(self, arena);
    control_status_t status = {.world = plan->scenario->world,
                               .seed = plan->scenario->seed,
                               .tick = broker->tick,
                               .paused = progress.paused,
                               .speed = self->run->speed,
                               .digest = arena_format(arena, DIGEST_FORMAT, broker->digest),
                               .messages = broker->messages,
                               .waiting_for = {progress.waiting_for.items, progress.waiting_for.count},
                               .agents_down = {progress.agents_down.items, progress.agents_down.count},
                               .slow.items = ARENA_NEW(arena, const char *, broker->agent_count),
                               .faults = {broker->faults.items, broker->faults.count},
                               .listen = self->endpoint,
                               .metrics = progress.metrics,
                               .entities = broker_entities(broker, arena)};
    double now = driver_now(self->driver);
    for (size_t i = 0; i < broker->agent_count; i++) {
        const server_agent_t *agent = self->sessions->agents[i];
        if (agent->turn != AGENT_IDLE && deadlines_is_slow(self->setup, agent->session, now)) {
            status.slow.items[status.slow.count++] = broker_name(broker, i);
        }
    }
    if (plan->stage->controls) {
        controls_t controls = plan->stage->controls(plan->world, arena);
        value_t lifted = lift_content(arena, controls_content(&controls));
        status.has_offers = status.has_dials = status.has_pads = true;
        status.offers = *value_get(&lifted, "offers");
        status.dials = *value_get(&lifted, "dials");
        status.pads = *value_get(&lifted, "pads");
    }
    return lift_content(arena, control_status_content(&status));
}

value_t view_setting(const views_t *self, arena_t *arena)
{
    const plan_t *plan = self->broker->plan;
    control_setting_t setting = {
        .world = plan->scenario->world,
        .seed = plan->scenario->seed,
        .tick_rate = plan->scenario->tick_rate,
        .agents = {ARENA_NEW(arena, control_listed_agent_t, plan->roster.count), plan->roster.count},
        .scenery = broker_scenery(self->broker, arena)};
    setting.routine.items = ontology_subjects(&plan->ontology, arena, true, &setting.routine.count);
    for (size_t i = 0; i < plan->roster.count; i++) {
        const actor_t *agent = &plan->roster.actors[i];
        setting.agents.items[i] = (control_listed_agent_t){agent->name, agent->entry->role, agent->entry->team};
    }
    return lift_content(arena, control_setting_content(&setting));
}

value_t view_agent(const views_t *self, size_t index, arena_t *arena)
{
    const broker_agent_t *state = &self->broker->agents[index];
    const server_agent_t *agent = self->sessions->agents[index];
    control_inspection_t inspection = {
        .name = agent_name(agent, self->broker),
        .role = agent_entry(agent, self->broker)->role,
        .team = agent_entry(agent, self->broker)->team,
        .state = state_of(self, agent),
        .tick = self->broker->tick,
        .has_wake = state->wake != WAKE_NEVER,
        .wake = state->wake,
        .mail = state->mailbox.count,
        .subscriptions = {ARENA_NEW(arena, const char *, state->subscription_count), state->subscription_count},
        .memory = value_map(NULL, 0),
    };
    for (size_t i = 0; i < state->subscription_count; i++) {
        inspection.subscriptions.items[i] = state->subscriptions[i].topic->name;
    }
    if (state->memory.size > 0) {
        codec_decode(arena, buffer_bytes(&state->memory), &inspection.memory, &(problem_t){{0}});
    }
    return lift_content(arena, control_inspection_content(&inspection));
}
