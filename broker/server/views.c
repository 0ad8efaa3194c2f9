#include "broker/server/views.h"

#include "broker/server/deadlines.h"
#include "common/digest.h"
#include "ontology/codec.h"

#include <math.h>
#include <muster/bind.h>
#include <muster/names.h>

static bool is_present(const views_t *self, size_t index)
{
    return !self->broker->plan->roster.actors[index].is_removed;
}

static size_t listed_count(const views_t *self)
{
    return self->broker->population < VIEW_MAX_AGENTS ? self->broker->population : VIEW_MAX_AGENTS;
}

static void list_name(const char **names, size_t *count, const char *name)
{
    if (*count < VIEW_MAX_AGENTS) {
        names[(*count)++] = name;
    }
}

static const char *state_of(const views_t *self, size_t index)
{
    const server_agent_t *agent = sessions_agent(self->sessions, index);
    const session_t *session = agent ? agent->session : NULL;
    /* A process can say hello before the supervisor has told its pid. */
    bool is_up = session
                     ? session->state == SESSION_CONNECTED && (session->pid || session_host(session) != HOST_SUPERVISOR)
                     : placement_is_loaded(self->placement, index) && !run_is_recovering(self->run);
    return self->broker->agents[index].down ? "down" : is_up ? "up" : "starting";
}

static bool is_external(const views_t *self, size_t index)
{
    const plan_t *plan = self->broker->plan;
    return plan_is_external(plan, plan->roster.actors[index].entry) && !plan_own_program(plan, index);
}

/* For each session, what each of its agents has used; or NAN, if it is not the supervisor's. */
static const double *measure_cpu(const views_t *self, arena_t *arena)
{
    const driver_t *driver = self->driver;
    double *shares = ARENA_NEW(arena, double, self->sessions->count);
    for (size_t i = 0; i < self->sessions->count; i++) {
        const session_t *session = self->sessions->items[i];
        const agent_entry_t *entry = session_entry(session, self->broker);
        size_t sharers = 0;
        for (size_t place = 0; place < session->agent_count; place++) {
            sharers += session->agents[place]->index != NOBODY;
        }
        if (session_host(session) != HOST_SUPERVISOR || !driver->cpu_s || sharers == 0) {
            shares[i] = NAN;
            continue;
        }
        bool may_fork = entry->has_command || entry->sandbox || self->broker->plan->scenario->programs.count > 0;
        double seconds = session->ended_cpu_s + driver->cpu_s(driver->context, session->pid, may_fork);
        shares[i] = round(seconds / (double)sharers * 1e6) / 1e6;
    }
    return shares;
}

static double cpu_of(const views_t *self, const double *shares, size_t index)
{
    const server_agent_t *agent = sessions_agent(self->sessions, index);
    return agent && shares ? shares[agent->session->index] : NAN;
}

static control_process_t describe_process(const views_t *self, const double *shares, size_t index)
{
    const actor_t *actor = &self->broker->plan->roster.actors[index];
    const broker_agent_t *state = &self->broker->agents[index];
    const server_agent_t *agent = sessions_agent(self->sessions, index);
    control_process_t row = {.name = actor->name,
                             .role = actor->entry->role,
                             .team = actor->entry->team,
                             .state = state_of(self, index),
                             .restarts =
                                 agent && agent->home ? agent->home->restarts + agent->resets : state->restarts_asked,
                             .external = is_external(self, index)};
    row.node = agent && session_host(agent->session) == HOST_NODE ? agent->session->host->node_name.text : NULL;
    row.cpu_s = cpu_of(self, shares, index);
    row.has_cpu_s = !isnan(row.cpu_s);
    row.has_calls = state->call_count > 0;
    row.calls = state->call_count;
    row.has_loaded = row.loaded = !agent && placement_is_loaded(self->placement, index);
    if (agent && agent->session->pid && !(agent->session->is_shared && state->down)) {
        row.pid = value_int(agent->session->pid);
    } else if (row.loaded && !state->down) {
        row.pid = value_int(self->driver->pid);
    }
    return row;
}

value_t view_processes(const views_t *self, bool with_cpu, arena_t *arena)
{
    size_t listed = listed_count(self);
    value_t *rows = ARENA_NEW(arena, value_t, listed + 1);
    control_process_t own = {.name = ENVIRONMENT_NAME,
                             .role = ENVIRONMENT_NAME,
                             .pid = value_int(self->driver->pid),
                             .state = run_is_recovering(self->run) ? "starting" : "up",
                             .restarts = self->setup->epoch - 1,
                             .has_unlisted = listed < self->broker->population,
                             .unlisted = (int64_t)(self->broker->population - listed)};
    const double *shares = with_cpu ? measure_cpu(self, arena) : NULL;
    rows[0] = lift_content(arena, control_process_content(&own));
    for (size_t i = 0, count = 0; count < listed; i++) {
        if (is_present(self, i)) {
            control_process_t row = describe_process(self, shares, i);
            rows[++count] = lift_content(arena, control_process_content(&row));
        }
    }
    return value_list(rows, listed + 1);
}

static bool is_missing(const views_t *self, size_t index)
{
    const server_agent_t *agent = sessions_agent(self->sessions, index);
    return agent && !self->broker->agents[index].down && agent->session->state != SESSION_CONNECTED;
}

bool view_is_awaited(const views_t *self, size_t index)
{
    const server_agent_t *agent = sessions_agent(self->sessions, index);
    if (!agent) {
        return false;
    }
    bool needs_no_process = !agent->session->host && plan_is_recorded(self->broker->plan, index);
    return *self->run->has_begun || needs_no_process ? agent->turn != AGENT_IDLE : is_missing(self, index);
}

static bool comes_with(const event_t *add, const actor_t *agent)
{
    return !agent->is_removed && !actor_is_spawned(agent) &&
           names_find(add->add.names, add->add.count, agent->entry_name) < add->add.count;
}

bool view_arrival(const views_t *self, const event_t *add, arena_t *arena, control_arrival_t *out)
{
    const cast_t *roster = &self->broker->plan->roster;
    for (size_t i = roster->initial_count; i < roster->count; i++) {
        if (is_missing(self, i) && comes_with(add, &roster->actors[i])) {
            return false;
        }
    }
    size_t most = listed_count(self);
    *out = (control_arrival_t){.tick = self->broker->tick,
                               .paused = run_is_paused(self->run, self->broker->tick),
                               .agents.items = ARENA_NEW(arena, const char *, most),
                               .agents_down.items = ARENA_NEW(arena, const char *, most)};
    for (size_t i = roster->initial_count; i < roster->count; i++) {
        const actor_t *agent = &roster->actors[i];
        if (!comes_with(add, agent)) {
            continue;
        }
        out->tick = agent->entry->added_at;
        list_name(out->agents.items, &out->agents.count, agent->name);
        if (self->broker->agents[i].down) {
            list_name(out->agents_down.items, &out->agents_down.count, agent->name);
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
                                .waiting_for.items = ARENA_NEW(arena, const char *, listed_count(self)),
                                .agents_down.items = ARENA_NEW(arena, const char *, listed_count(self))};
    for (size_t i = 0; i < broker->agent_count; i++) {
        if (!is_present(self, i)) {
            continue;
        }
        bool down = broker->agents[i].down;
        if (down) {
            list_name(progress.agents_down.items, &progress.agents_down.count, broker_name(broker, i));
        }
        if ((!down && view_is_awaited(self, i)) || plan_world_awaits(plan, i)) {
            list_name(progress.waiting_for.items, &progress.waiting_for.count, broker_name(broker, i));
        }
    }
    return progress;
}

void view_keep_last_tick(views_t *self)
{
    self->last_messages = self->broker->messages;
    buffer_clear(&self->last_metrics);
    if (self->sessions->count == 0 && self->broker->outside.made == 0) { /* it is cut short only if it waits */
        return;
    }
    arena_reset(&self->arena);
    value_t metrics = broker_metrics(self->broker, &self->arena);
    codec_encode(&self->last_metrics, &metrics);
}

static link_call_counts_t count_calls(const broker_t *broker)
{
    return (link_call_counts_t){broker->outside.made, broker->outside.failed, (int64_t)broker->outside.count};
}

static void list_calls(const views_t *self, arena_t *arena, control_status_t *out)
{
    out->has_calls = out->has_calling = self->broker->outside.made > 0;
    link_call_counts_t counts = count_calls(self->broker);
    out->calls = lift_content(arena, link_call_counts_content(&counts));
    out->calling.items = ARENA_NEW(arena, control_running_call_t, self->calls->count);
    for (size_t i = 0; i < self->calls->count; i++) {
        const open_call_t *call = call_queue_pending(self->broker, &self->calls->items[i]);
        if (call) {
            out->calling.items[out->calling.count++] =
                (control_running_call_t){call->id, broker_name(self->broker, call->agent), call->function, call->waits,
                                         driver_now(self->driver) - self->calls->items[i].since};
        }
    }
}

static void list_cpu(const views_t *self, arena_t *arena, link_summary_t *out)
{
    const double *shares = measure_cpu(self, arena);
    out->has_cpu_s = true;
    out->cpu_s.names = ARENA_NEW(arena, const char *, listed_count(self));
    out->cpu_s.items = ARENA_NEW(arena, double, listed_count(self));
    for (size_t i = 0; i < self->broker->agent_count && out->cpu_s.count < listed_count(self); i++) {
        if (is_present(self, i) && !isnan(cpu_of(self, shares, i))) {
            out->cpu_s.names[out->cpu_s.count] = broker_name(self->broker, i);
            out->cpu_s.items[out->cpu_s.count++] = cpu_of(self, shares, i);
        }
    }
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
                              .has_calls = broker->outside.made > 0,
                              .calls = count_calls(broker),
                              .metrics = progress.metrics};
    if (broker->phase == BROKER_TICKING) {
        summary.messages = self->last_messages;
    }
    if (broker->phase == BROKER_TICKING && self->last_metrics.size > 0) {
        codec_decode(arena, buffer_bytes(&self->last_metrics), &summary.metrics, &(problem_t){{0}});
    }
    for (size_t i = 0; i < self->sessions->count; i++) {
        const session_t *session = self->sessions->items[i];
        summary.restarts += session_is_external(session, broker) || session->is_on_node ? session->restarts : 0;
    }
    if (broker->plan->scenario->has_match && !broker_is_finished(broker)) {
        summary.has_ticks_held_up = true;
        summary.ticks_held_up.items = arena_extend(arena, broker->held_up, 2, sizeof *broker->held_up);
        summary.ticks_held_up.count = 2;
    }
    list_cpu(self, arena, &summary);
    return summary;
}

static void list_entities(const broker_t *broker, arena_t *arena, control_status_t *out)
{
    if (broker->population > VIEW_MAX_DRAWN_AGENTS) {
        out->entities = value_list(NULL, 0);
        out->has_unlisted = true;
        out->unlisted = (int64_t)broker->population;
        return;
    }
    const plan_t *plan = broker->plan;
    scene_t scene = plan->stage->scene(plan->world, arena);
    out->has_unlisted = scene.entities.count > VIEW_MAX_ENTITIES;
    out->unlisted = out->has_unlisted ? (int64_t)scene.entities.count - VIEW_MAX_ENTITIES : 0;
    scene.entities.count -= (size_t)out->unlisted;
    value_t lifted = lift_content(arena, scene_content(&scene));
    out->entities = *value_get(&lifted, "entities");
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
                               .slow.items = ARENA_NEW(arena, const char *, listed_count(self)),
                               .faults = {broker->faults.items, broker->faults.count},
                               .listen = self->endpoint,
                               .metrics = progress.metrics};
    list_entities(broker, arena, &status);
    list_calls(self, arena, &status);
    double now = driver_now(self->driver);
    for (size_t i = 0; i < broker->agent_count; i++) {
        const server_agent_t *agent = sessions_agent(self->sessions, i);
        if (agent && agent->turn != AGENT_IDLE && deadlines_is_slow(self->setup, agent->session, now)) {
            list_name(status.slow.items, &status.slow.count, broker_name(broker, i));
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
    control_setting_t setting = {.world = plan->scenario->world,
                                 .seed = plan->scenario->seed,
                                 .tick_rate = plan->scenario->tick_rate,
                                 .agents = {ARENA_NEW(arena, control_listed_agent_t, listed_count(self)), 0},
                                 .scenery = broker_scenery(self->broker, arena),
                                 .recording = self->setup->record};
    setting.routine.items = ontology_subjects(&plan->ontology, arena, true, &setting.routine.count);
    for (const actor_t *agent = plan->roster.actors; setting.agents.count < listed_count(self); agent++) {
        if (!agent->is_removed) {
            setting.agents.items[setting.agents.count++] =
                (control_listed_agent_t){agent->name, agent->entry->role, agent->entry->team};
        }
    }
    return lift_content(arena, control_setting_content(&setting));
}

value_t view_agent(const views_t *self, size_t index, arena_t *arena)
{
    const broker_agent_t *state = &self->broker->agents[index];
    const agent_entry_t *entry = self->broker->plan->roster.actors[index].entry;
    control_inspection_t inspection = {
        .name = broker_name(self->broker, index),
        .role = entry->role,
        .team = entry->team,
        .state = state_of(self, index),
        .has_external = is_external(self, index),
        .external = is_external(self, index),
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
