#include "broker/core/events.h"

#include "broker/core/calls.h"
#include "broker/core/directory.h"
#include "broker/core/outbox.h"
#include "broker/core/outside.h"
#include "broker/core/population.h"

#include <inttypes.h>
#include <muster/bind.h>
#include <stdlib.h>

const char *event_agent(const event_t *event)
{
    return event->kill ? event->kill : event->restart ? event->restart : event->remove;
}

bool event_check(const plan_t *plan, arena_t *arena, const event_t *event, problem_t *problem)
{
    if ((event->kill != NULL) + (event->restart != NULL) + (event->remove != NULL) + event->has_set + event->has_send +
            event->has_add !=
        1) {
        return problem_set(problem, "an event has exactly one of kill, restart, remove, set, send and add");
    }
    if (event->fresh && !event->restart) {
        return problem_set(problem, "\"fresh\" goes with \"restart\"");
    }
    if (event->has_ontologies && !event->has_add) {
        return problem_set(problem, "\"ontologies\" goes with \"add\"");
    }
    if (event->has_set) {
        return event->set.kind == VALUE_MAP ||
               problem_set(problem, "\"set\" takes a map from paths to values, such as {radio.loss: 0.5}");
    }
    if (event->has_send) {
        envelope_t *draft = drafts_inject(plan, arena, &event->send, problem);
        envelope_drop_drafts(draft);
        return draft != NULL;
    }
    return event->has_add || roster_find(&plan->roster, event_agent(event), &(size_t){0}, problem);
}

bool event_needs_rest(const event_t *event)
{
    return event->has_set || event->has_send || event->has_add || event->fresh || event->remove;
}

bool event_is_due(const broker_t *self, const event_t *event, event_moment_t moment)
{
    bool in_round = self->phase != BROKER_RESTING;
    if (in_round && event && event_needs_rest(event)) {
        return false;
    }
    if (moment.tick != self->tick || moment.round != self->round) {
        return moment.tick != self->tick ? moment.tick < self->tick : moment.round < self->round;
    }
    return in_round || !moment.in_round;
}

static void set_presence(broker_t *self, size_t index, bool up)
{
    const plan_t *plan = self->plan;
    self->presence_changes++;
    broker_look_at(self, index);
    if (self->agents[index].down != up) {
        return;
    }
    self->agents[index].down = !up;
    outside_follow_presence(self, index);
    if (plan->stage->presence && plan_world_knows(plan, index)) {
        world_call_t call = call_for(self, "environment.presence", self->tick, (int64_t)index);
        plan->stage->presence(plan->world, &call, index, up);
    }
}

/* An answer that it has already given is dropped too, or the outcome would depend on how fast it answered. */
static void kill_agent(broker_t *self, size_t index)
{
    broker_void_turn(self, index);
    mailbox_drop_perishable(&self->agents[index].mailbox);
    set_presence(self, index, false);
}

static void remove_agent(broker_t *self, size_t index)
{
    const plan_t *plan = self->plan;
    kill_agent(self, index);
    if (plan->roster.actors[index].is_removed) { /* the world has done so, on hearing that it is down */
        return;
    }
    population_remove(self, index);
    if (plan->stage->removed && plan_world_knows(plan, index)) {
        world_call_t call = call_for(self, "environment.removed", self->tick, (int64_t)index);
        plan->stage->removed(plan->world, &call, index);
    }
}

static void restart_agent(broker_t *self, size_t index, bool fresh)
{
    broker_agent_t *agent = &self->agents[index];
    agent->restarts_asked++;
    if (fresh) {
        broker_set_memory(self, index, (bytes_t){0});
        mailbox_drop_oldest(&agent->mailbox, agent->mailbox.count);
        broker_reset_subscriptions(self, index);
        broker_drop_learner(self, index);
        directory_withdraw_all(self, index);
        outside_drop(self, index);
        agent->first = true;
        agent->wake = self->tick;
    }
    if (self->observer.restarted) {
        self->observer.restarted(self->observer.context, index);
    }
    set_presence(self, index, true);
}

static void announce_settings(broker_t *self)
{
    const plan_t *plan = self->plan;
    self->scenario_revision = ++self->revision;
    if (plan->stage->revised) {
        world_call_t call = call_for(self, "environment.revised", self->tick, self->messages);
        plan->stage->revised(plan->world, &call);
    }
}

static void announce_added(broker_t *self)
{
    broker_follow_roster(self);
    self->scenario_revision = ++self->revision; /* their teammates' configurations name them */
    if (self->observer.added) {
        self->observer.added(self->observer.context);
    }
}

bool event_needs_delivery(const broker_t *self, const event_t *event, int64_t messages_before)
{
    return event->has_send || ((event->has_set || event->remove) && self->messages > messages_before);
}

bool event_apply(broker_t *self, const event_t *event, problem_t *problem)
{
    plan_t *plan = self->plan;
    if (!event_check(plan, &self->scratch, event, problem)) {
        return false;
    }
    if (event->kill) {
        kill_agent(self, cast_index(&plan->roster, event->kill));
    } else if (event->restart) {
        restart_agent(self, cast_index(&plan->roster, event->restart), event->fresh);
    } else if (event->remove) {
        remove_agent(self, cast_index(&plan->roster, event->remove));
    } else if (event->has_send) {
        outbox_post(self, NOBODY, &(response_t){drafts_inject(plan, &self->scratch, &event->send, problem)});
    } else if (event->has_set && plan->set(plan, &event->set, problem)) {
        announce_settings(self);
    } else if (event->has_add && plan->add(plan, event, self->tick, problem)) {
        announce_added(self);
    } else {
        return false;
    }
    if (self->phase == BROKER_RESTING) {
        population_settle(self);
        call_settle(self);
    }
    return true;
}

static int compare_events(const void *a, const void *b, void *context)
{
    const event_t *events = context;
    uint32_t first = *(const uint32_t *)a;
    uint32_t second = *(const uint32_t *)b;
    int64_t ticks[] = {events[first].tick, events[second].tick};
    return ticks[0] != ticks[1] ? (ticks[0] < ticks[1] ? -1 : 1) : (first > second) - (first < second);
}

const uint32_t *events_in_order(broker_t *self)
{
    const scenario_t *scenario = self->plan->scenario;
    if (!self->event_order && scenario->events.count > 0) {
        self->event_order = alloc_zeroed(scenario->events.count, sizeof *self->event_order);
        for (size_t i = 0; i < scenario->events.count; i++) {
            self->event_order[i] = (uint32_t)i;
        }
        qsort_r(self->event_order, scenario->events.count, sizeof *self->event_order, compare_events,
                scenario->events.items);
    }
    return self->event_order;
}

void events_apply_due(broker_t *self)
{
    for (; self->events_passed < self->plan->scenario->events.count; self->events_passed++) {
        const event_t *planned = &self->plan->scenario->events.items[events_in_order(self)[self->events_passed]];
        if (planned->tick > self->tick) {
            return;
        }
        if (planned->tick < self->tick) { /* before the snapshot that the run began from */
            continue;
        }
        /* A `set` or an `add` replaces the scenario that `planned` lies in. */
        value_t lifted = lift_content(&self->scratch, event_content(planned));
        value_t copy = value_clone(&self->scratch, &lifted);
        const event_t *event = bind_value(&self->scratch, EVENT_TYPE, &copy);
        problem_t problem;
        if (!event_apply(self, event, &problem) && self->observer.warning) {
            problem_write_prefix(&problem, "the event at tick %" PRId64 " was refused: ", self->tick);
            self->observer.warning(self->observer.context, problem.text);
        }
        if (self->observer.event) {
            self->observer.event(self->observer.context);
        }
    }
}
