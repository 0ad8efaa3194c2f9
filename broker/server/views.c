#include "broker/server/views.h"

#include "broker/server/patrol.h"
#include "common/digest.h"
#include "concepts/control.h"
#include "ontology/codec.h"

#include <muster/bind.h>
#include <muster/clock.h>
#include <unistd.h>

static const char *state_of(const server_t *self, const seat_t *seat)
{
    const house_t *house = seat->house;
    /* A process can say hello before the supervisor has told its pid. */
    bool is_up = house_is_connected(house) && (house->pid || house->host != &self->supervisor);
    return self->broker->agents[seat->agent].down ? "down" : is_up ? "up" : "starting";
}

value_t view_processes(const server_t *self, arena_t *arena)
{
    size_t count = self->broker->agent_count;
    value_t *rows = ARENA_NEW(arena, value_t, count + 1);
    control_process_t own = {.name = ENVIRONMENT_NAME,
                             .role = ENVIRONMENT_NAME,
                             .pid = value_int(getpid()),
                             .state = self->recovering ? "starting" : "up",
                             .restarts = self->setup->epoch - 1};
    rows[0] = lift_content(arena, control_process_content(&own));
    for (size_t i = 0; i < count; i++) {
        const seat_t *seat = &self->seats.all[i];
        const agent_entry_t *entry = server_entry(self, seat);
        bool has_process = seat->house->pid && !(seat->house->hosts && self->broker->agents[i].down);
        control_process_t row = {.name = server_name(self, seat),
                                 .role = entry->role,
                                 .team = entry->team,
                                 .pid = has_process ? value_int(seat->house->pid) : (value_t){0},
                                 .state = state_of(self, seat),
                                 .restarts = seat->home->restarts + seat->renewals,
                                 .external = entry->external};
        rows[i + 1] = lift_content(arena, control_process_content(&row));
    }
    return value_list(rows, count + 1);
}

bool view_is_awaited(const server_t *self, const seat_t *seat)
{
    if (self->replayer && !server_entry(self, seat)->deterministic) { /* its recorded answers stand in for it */
        return seat->owed;
    }
    return self->mark->mustered ? seat->owed
                                : !self->broker->agents[seat->agent].down && !house_is_connected(seat->house);
}

link_progress_t view_progress(const server_t *self, arena_t *arena)
{
    const broker_t *broker = self->broker;
    const plan_t *plan = broker->plan;
    link_progress_t progress = {.tick = broker->tick,
                                .paused = server_is_held(self),
                                .metrics = broker_metrics(broker, arena),
                                .waiting_for.items = ARENA_NEW(arena, const char *, broker->agent_count),
                                .agents_down.items = ARENA_NEW(arena, const char *, broker->agent_count)};
    for (size_t i = 0; i < broker->agent_count; i++) {
        bool down = broker->agents[i].down;
        if (down) {
            progress.agents_down.items[progress.agents_down.count++] = broker_name(broker, i);
        }
        if ((!down && view_is_awaited(self, &self->seats.all[i])) ||
            (plan->stage->awaits && plan_world_knows(plan, i) && plan->stage->awaits(plan->world, i))) {
            progress.waiting_for.items[progress.waiting_for.count++] = broker_name(broker, i);
        }
    }
    return progress;
}

void view_keep_settled(server_t *self)
{
    arena_reset(&self->answer_arena);
    value_t metrics = broker_metrics(self->broker, &self->answer_arena);
    buffer_clear(&self->settled_metrics);
    codec_encode(&self->settled_metrics, &metrics);
    self->settled_messages = self->broker->messages;
}

link_summary_t view_summary(const server_t *self, arena_t *arena)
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
        summary.messages = self->settled_messages;
        codec_decode(arena, buffer_bytes(&self->settled_metrics), &summary.metrics, &(problem_t){{0}});
    }
    for (size_t i = 0; i < self->seats.house_count; i++) {
        const house_t *house = self->seats.houses[i];
        summary.restarts += server_entry(self, house->seats[0])->external ? house->restarts : 0;
    }
    return summary;
}

value_t view_status(const server_t *self, arena_t *arena)
{
    const broker_t *broker = self->broker;
    const plan_t *plan = broker->plan;
    link_progress_t progress = view_progress(self, arena);
    control_status_t status = {.world = plan->scenario->world,
                               .seed = plan->scenario->seed,
                               .tick = broker->tick,
                               .paused = progress.paused,
                               .speed = self->speed,
                               .digest = arena_format(arena, DIGEST_FORMAT, broker->digest),
                               .messages = broker->messages,
                               .waiting_for = {progress.waiting_for.items, progress.waiting_for.count},
                               .agents_down = {progress.agents_down.items, progress.agents_down.count},
                               .slow.items = ARENA_NEW(arena, const char *, broker->agent_count),
                               .faults = {broker->faults.items, broker->faults.count},
                               .listen = self->gate.questions ? self->gate.endpoint : NULL,
                               .metrics = progress.metrics,
                               .entities = broker_entities(broker, arena)};
    double now = clock_now();
    for (size_t i = 0; i < broker->agent_count; i++) {
        const seat_t *seat = &self->seats.all[i];
        if (seat->owed && patrol_is_slow(self, seat->house, now)) {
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

value_t view_setting(const server_t *self, arena_t *arena)
{
    const plan_t *plan = self->broker->plan;
    control_setting_t setting = {
        .world = plan->scenario->world,
        .seed = plan->scenario->seed,
        .tick_rate = plan->scenario->tick_rate,
        .agents = {ARENA_NEW(arena, control_cast_member_t, plan->roster.count), plan->roster.count},
        .scenery = broker_scenery(self->broker, arena)};
    setting.routine.items = ontology_subjects(&plan->ontology, arena, true, &setting.routine.count);
    for (size_t i = 0; i < plan->roster.count; i++) {
        const actor_t *actor = &plan->roster.actors[i];
        setting.agents.items[i] = (control_cast_member_t){actor->name, actor->entry->role, actor->entry->team};
    }
    return lift_content(arena, control_setting_content(&setting));
}

value_t view_agent(const server_t *self, size_t index, arena_t *arena)
{
    const broker_agent_t *agent = &self->broker->agents[index];
    const seat_t *seat = &self->seats.all[index];
    control_inspection_t inspection = {
        .name = server_name(self, seat),
        .role = server_entry(self, seat)->role,
        .team = server_entry(self, seat)->team,
        .state = state_of(self, seat),
        .tick = self->broker->tick,
        .has_wake = agent->wake != WAKE_NEVER,
        .wake = agent->wake,
        .mail = (int64_t)agent->mailbox.count,
        .subscriptions = {ARENA_NEW(arena, const char *, agent->subscription_count), agent->subscription_count},
        .memory = value_map(NULL, 0),
    };
    for (size_t i = 0; i < agent->subscription_count; i++) {
        inspection.subscriptions.items[i] = agent->subscriptions[i].topic->name;
    }
    if (agent->memory.size > 0) {
        codec_decode(arena, buffer_bytes(&agent->memory), &inspection.memory, &(problem_t){{0}});
    }
    return lift_content(arena, control_inspection_content(&inspection));
}
