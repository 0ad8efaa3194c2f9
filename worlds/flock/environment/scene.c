#include "environment/flock.h"

#include <muster/alloc.h>
#include <muster/bind.h>
#include <muster/drawing.h>

enum { FLOOR = 0x202833, WALKING = 0x56b4e9, WAITING = 0xd9dde3, BLOCKED = 0xf0e442, STALLED = 0xd55e00 };

static int64_t colour_of(const flock_t *self, size_t walker)
{
    if (flock_is_stalled(self, walker)) {
        return STALLED;
    }
    if (self->state.blocked.items[walker]) {
        return BLOCKED;
    }
    return self->state.paces.items[walker] > 0 ? WALKING : WAITING;
}

static entity_t describe(const flock_t *self, arena_t *scratch, const actor_t *agent, size_t index)
{
    const flock_state_t *state = &self->state;
    const char *team = agent->entry->team;
    flock_details_t details = {.radius = state->radii.items[index],
                               .bearing = state->bearings.items[index],
                               .turn = state->turns.items[index],
                               .speed = state->speeds.items[index]};
    int64_t colour = colour_of(self, index);
    return (entity_t){.name = agent->name,
                      .kind = WALKER_ROLE,
                      .position = vec2_raise(state->places.items[index], 0),
                      .team = team,
                      .details = lift_content(scratch, flock_details_content(&details)),
                      .has_look = true,
                      .look = {.shape = SHAPE_CYLINDER,
                               .size = {2 * details.radius, 2 * details.radius, details.radius / 4},
                               .has_colour = colour != WALKING || !team,
                               .colour = colour},
                      .has_heading = true,
                      .heading = vec2_raise(self->headings[index], 0),
                      .has_faded = state->down.items[index],
                      .faded = true};
}

scene_t flock_scene(const flock_t *self, arena_t *scratch)
{
    entity_t *entities = ARENA_NEW(scratch, entity_t, self->count);
    for (size_t agent = 0; agent < self->agent_count; agent++) {
        size_t walker = flock_walker_of(self, agent);
        if (walker != NOBODY) {
            entities[walker] = describe(self, scratch, &self->cast->actors[agent], walker);
        }
    }
    return (scene_t){.entities = {entities, self->count}};
}

scenery_t flock_scenery(const flock_t *self, arena_t *scratch)
{
    double side = plane_options(self->plane).width;
    mesh_t *floor = ARENA_NEW(scratch, mesh_t, 1);
    *floor = drawing_rectangle(scratch, (vec2_t){0, 0}, (vec2_t){side, side}, FLOOR);
    const char *states[] = {"walking", "waiting", "blocked", "stalled"};
    int64_t colours[] = {WALKING, WAITING, BLOCKED, STALLED};
    return (scenery_t){.up = UP_AXIS_Z,
                       .meshes = {floor, 1},
                       .flat = true,
                       .has_colour_names = true,
                       .colour_names = {(int64_t *)arena_copy(scratch, colours, sizeof colours), COUNT_OF(colours),
                                        (const char **)arena_copy(scratch, states, sizeof states)}};
}
