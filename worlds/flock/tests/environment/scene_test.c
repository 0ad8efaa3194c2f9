#include "tests/fixture.h"

START_TEST(a_walker_is_drawn_to_size_and_faces_where_it_steers)
{
    rehearsal_t *run = fixture_new(NULL, NULL, &(stance_t){{2, 3}, 45, 0}, 1);
    rehearsal_say(run, "walker-1",
                  "[{performative: request, receiver: environment, subject: steering, content: {turn: 45}}]");
    const entity_t *walker = rehearsal_entity(run, "walker-1");
    ck_assert(walker->position.x == 2 && walker->position.y == 3);
    ck_assert(walker->look.size.x == 0.5 && walker->look.size.y == 0.5);
    ck_assert_double_eq_tol(walker->heading.y, 1, 1e-12);
    scenery_t scenery = flock_world.stage.scenery(fixture_flock(run), &run->arena);
    ck_assert(scenery.flat && scenery.up == UP_AXIS_Z);
    ck_assert_double_eq(scenery.meshes.items[0].points.items[2].x, 10);
    rehearsal_destroy(&run);
}
END_TEST

START_TEST(walking_waiting_blocked_and_stalled_each_have_a_colour)
{
    rehearsal_t *run = fixture_new(NULL, NULL, (stance_t[]){{{1, 1}, 0, 1}, {{5, 5}, 0, 0}, {{4.45, 5}, 0, 1}}, 3);
    rehearsal_run(run, 1);
    int64_t colours[4] = {rehearsal_entity(run, "walker-1")->look.colour,
                          rehearsal_entity(run, "walker-2")->look.colour,
                          rehearsal_entity(run, "walker-3")->look.colour};
    rehearsal_run(run, 30);
    colours[3] = rehearsal_entity(run, "walker-3")->look.colour;
    for (int i = 0; i < 4; i++) {
        for (int j = 0; j < i; j++) {
            ck_assert_int_ne(colours[i], colours[j]);
        }
    }
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(a_walker_is_drawn_to_size_and_faces_where_it_steers, walking_waiting_blocked_and_stalled_each_have_a_colour)
