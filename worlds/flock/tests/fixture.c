#include "tests/fixture.h"

#include "environment/flock.h"

rehearsal_t *fixture_new(const muster_engine_player_t *players, const char *override, const stance_t *stances,
                         size_t count)
{
    arena_t arena = {0};
    rehearsal_t *self =
        rehearsal_shipped(&flock_world, players, "flock", arena_format(&arena, "agents.walker.count=%zu", count),
                          "settings.area=100", "settings.min_radius=0.25", "settings.max_radius=0.25",
                          "settings.speed=1", "settings.warm_up_s=0", "tick_rate=10", override, NULL);
    arena_release(&arena);
    flock_t *flock = fixture_flock(self);
    for (size_t i = 0; i < count; i++) {
        floor_put(flock, i, stances[i].at);
        flock->state.bearings.items[i] = stances[i].bearing;
        flock->state.paces.items[i] = stances[i].pace;
        flock_orient(flock, i);
    }
    return self;
}

flock_t *fixture_flock(const rehearsal_t *self)
{
    return muster_engine_world(self->engine);
}

static double least_of_three_ways(double difference, double side)
{
    return fmin(fabs(difference), fmin(fabs(difference - side), fabs(difference + side)));
}

double fixture_least_gap(const rehearsal_t *self)
{
    arena_t arena = {0};
    scene_t scene = flock_world.stage.scene(fixture_flock(self), &arena);
    double side = sqrt(fixture_flock(self)->settings->area);
    double least = INFINITY;
    for (const entity_t *a = scene.entities.items; a < scene.entities.items + scene.entities.count; a++) {
        for (const entity_t *b = scene.entities.items; b < a; b++) {
            double x = least_of_three_ways(a->position.x - b->position.x, side);
            double y = least_of_three_ways(a->position.y - b->position.y, side);
            least = fmin(least, sqrt(x * x + y * y) - (a->look.size.x + b->look.size.x) / 2);
        }
    }
    arena_release(&arena);
    return least;
}
