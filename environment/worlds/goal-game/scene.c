#include "environment/worlds/goal-game/scene.h"

#include "environment/worlds/goal-game/bodies.h"
#include "environment/worlds/goal-game/goals.h"
#include "environment/worlds/goal-game/revival.h"
#include "environment/worlds/goal-game/roster.h"
#include "ontology/bind.h"

static entity_t show_soldier(const campaign_t *self, arena_t *arena, size_t soldier)
{
    const campaign_soldier_t *body = &self->state.soldiers.items[soldier];
    const unit_t *unit = &self->soldiers[soldier];
    campaign_soldier_details_t details = {.health = body->health,
                                          .max_health = self->settings->health,
                                          .alive = body->health > 0,
                                          .down = body->down,
                                          .goal = body->has_goal ? self->sites[body->goal].name : NULL,
                                          .carrying = body->carrying};
    return (entity_t){.name = unit->name,
                      .kind = SOLDIER_ROLE,
                      .position = campaign_position(self, body->place),
                      .team = self->teams[unit->team].name,
                      .details = lift_content(arena, campaign_soldier_details_content(&details))};
}

static entity_t show_spawn(const campaign_t *self, arena_t *arena, size_t spawn)
{
    const unit_t *unit = &self->spawns[spawn];
    campaign_spawn_details_t details = {.down = self->state.spawns_down.items[spawn]};
    waypoint_t at = self->teams[unit->team].start;
    if (unit->post != NOBODY) {
        at = self->sites[unit->post].at;
        details.goal = self->sites[unit->post].name;
        details.has_next_wave = true;
        details.next_wave = campaign_next_wave(self, unit->post);
    }
    return (entity_t){.name = unit->name,
                      .kind = SPAWN_ROLE,
                      .position = graph_position(self->graph, at),
                      .team = self->teams[unit->team].name,
                      .details = lift_content(arena, campaign_spawn_details_content(&details))};
}

/* A carry goal is shown at its destination, since its payload is shown too. */
static entity_t show_goal(const campaign_t *self, arena_t *arena, const goal_t *goal)
{
    campaign_goal_details_t details = {goal->type, goal->priority, goal->owner};
    vec3_t position = graph_position(self->graph, goal->has_destination ? goal->destination : goal->target);
    return (entity_t){.name = goal->name,
                      .kind = "goal",
                      .position = position,
                      .team = goal->team,
                      .details = lift_content(arena, campaign_goal_details_content(&details))};
}

/* No agent or goal can share its name, which has a dot. */
static entity_t show_payload(const campaign_t *self, arena_t *arena, const goal_t *goal,
                             const campaign_goal_state_t *state)
{
    campaign_payload_details_t details = {goal->name, state->has_at ? NULL : goal->owner};
    vec3_t position = state->has_at ? graph_position(self->graph, state->at)
                                    : campaign_position(self, self->state.soldiers.items[state->owner].place);
    return (entity_t){.name = arena_format(arena, "%s.payload", goal->name),
                      .kind = "payload",
                      .position = position,
                      .team = goal->team,
                      .details = lift_content(arena, campaign_payload_details_content(&details))};
}

scene_t campaign_scene(const campaign_t *self, arena_t *arena)
{
    const campaign_state_t *state = &self->state;
    size_t most = state->soldiers.count + state->spawns_down.count + 2 * state->goals.count;
    entity_t *entities = ARENA_NEW(arena, entity_t, most);
    size_t count = 0;
    for (size_t i = 0; i < state->soldiers.count; i++) {
        entities[count++] = show_soldier(self, arena, i);
    }
    for (size_t i = 0; i < state->spawns_down.count; i++) {
        entities[count++] = show_spawn(self, arena, i);
    }
    for (size_t i = 0; i < state->goals.count; i++) {
        goal_t goal = campaign_describe_goal(self, i);
        entities[count++] = show_goal(self, arena, &goal);
        if (goal.type == GOAL_TYPE_CARRY) {
            entities[count++] = show_payload(self, arena, &goal, &state->goals.items[i]);
        }
    }
    return (scene_t){.entities = {entities, count}};
}

const campaign_metrics_t *campaign_metrics(const campaign_t *self, arena_t *arena)
{
    campaign_metrics_t *metrics = ARENA_NEW(arena, campaign_metrics_t, 1);
    metrics->teams.items = self->state.tallies.items;
    metrics->teams.count = self->state.tallies.count;
    metrics->teams.names = ARENA_NEW(arena, const char *, metrics->teams.count);
    for (size_t i = 0; i < metrics->teams.count; i++) {
        const campaign_tally_t *tally = &metrics->teams.items[i];
        metrics->teams.names[i] = self->teams[i].name;
        metrics->deliveries += tally->deliveries;
        metrics->roams += tally->roams;
        metrics->auctions += tally->auctions;
        metrics->deaths += tally->deaths;
        metrics->respawns += tally->respawns;
    }
    return metrics;
}
