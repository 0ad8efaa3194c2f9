/* Collisions against Chipmunk2D, which takes steps short enough to find the moment of contact. */
#include "common/bodies/space.h"
#include "support/unit.h"

#include <chipmunk/chipmunk.h>
#include <muster/random.h>
#include <stdio.h>

enum { CHIPMUNK_STEPS_A_TICK = 500 };

#define TICK (1.0 / 30)

static cpVect vect(vec2_t a)
{
    return cpv(a.x, a.y);
}

/* Chipmunk multiplies the coefficients of two shapes, and has one friction. */
static cpShape *add_twin(cpSpace *space, const body_t *body)
{
    cpBody *twin = cpSpaceAddBody(space, body->mount == MOUNT_FIXED ? cpBodyNewStatic() : cpBodyNew(0, 0));
    cpBodySetPosition(twin, vect(body->at));
    cpShape *shape = cpSpaceAddShape(space, cpCircleShapeNew(twin, body->radius, cpvzero));
    cpShapeSetElasticity(shape, sqrt(body->material.elasticity));
    cpShapeSetFriction(shape, sqrt(body->material.kinetic_friction));
    if (body->mount != MOUNT_FIXED) {
        cpShapeSetDensity(shape, body->material.density);
        cpBodySetVelocity(twin, vect(body->velocity));
        cpBodySetAngularVelocity(twin, body->spin);
    }
    return shape;
}

static void run_chipmunk(const gravity_t *field, body_t *pair, int ticks)
{
    cpSpace *space = cpSpaceNew();
    cpSpaceSetGravity(space, vect(field->uniform));
    cpShape *shapes[] = {add_twin(space, &pair[0]), add_twin(space, &pair[1])};
    cpBody *twins[] = {cpShapeGetBody(shapes[0]), cpShapeGetBody(shapes[1])};
    for (int i = 0; i < ticks * CHIPMUNK_STEPS_A_TICK; i++) {
        cpSpaceStep(space, TICK / CHIPMUNK_STEPS_A_TICK);
    }
    cpSpaceFree(space);
    for (size_t i = 0; i < 2; i++) {
        pair[i].velocity = (vec2_t){cpBodyGetVelocity(twins[i]).x, cpBodyGetVelocity(twins[i]).y};
        pair[i].spin = cpBodyGetAngularVelocity(twins[i]);
        cpShapeFree(shapes[i]);
        cpBodyFree(twins[i]);
    }
}

/* Of the centre and the rim together. */
static double motion_between(const body_t *a, const body_t *b)
{
    return hypot(vec2_distance(a->velocity, b->velocity), (a->spin - b->spin) * a->radius);
}

/* The greater difference between the two solvers, as a share of what happened to that body. */
static double disagreement(const gravity_t *field, const body_t *pair, int ticks)
{
    body_t ours[] = {pair[0], pair[1]}, theirs[] = {pair[0], pair[1]};
    space_t space = {field, ours, 2};
    for (int i = 0; i < ticks; i++) {
        space_step(&space, TICK);
    }
    space_release(&space);
    run_chipmunk(field, theirs, ticks);
    double worst = 0;
    for (size_t i = pair[0].mount == MOUNT_FIXED; i < 2; i++) {
        double change = motion_between(&pair[i], &theirs[i]);
        ck_assert_double_gt(change, 0.01);
        worst = fmax(worst, motion_between(&ours[i], &theirs[i]) / change);
    }
    return worst;
}

static body_t draw_disc(random_t *random)
{
    body_t body = {.radius = random_between(random, 0.3, 0.7)};
    body.material.density = random_between(random, 1, 4);
    body.material.elasticity = random_between(random, 0.1, 1);
    body.material.static_friction = body.material.kinetic_friction = random_between(random, 0, 0.9);
    body.spin = random_between(random, -10, 10);
    return body;
}

START_TEST(oblique_collisions_of_spinning_discs_agree_within_one_percent)
{
    random_t random = {1};
    double worst = 0;
    for (int i = 0; i < 200; i++) {
        body_t pair[2];
        pair[0] = draw_disc(&random);
        pair[1] = draw_disc(&random);
        if (i % 4 == 0) {
            pair[0] = (body_t){.radius = 5, .material = pair[0].material, .mount = MOUNT_FIXED};
        }
        double reach = pair[0].radius + pair[1].radius;
        pair[1].at = vec2_polar(M_PI + random_between(&random, -1, 1), reach);
        pair[1].velocity.x = random_between(&random, 2, 16);
        pair[1].at.x -= pair[1].velocity.x * TICK * random_between(&random, 0.1, 0.9);
        worst = fmax(worst, disagreement(&(gravity_t){.law = GRAVITY_NONE}, pair, 2));
    }
    printf("greatest disagreement with Chipmunk2D: %.2f%%\n", 100 * worst);
    ck_assert_double_lt(worst, 0.01);
}
END_TEST

START_TEST(a_bounce_and_a_slide_under_gravity_agree_within_one_percent)
{
    gravity_t field = {.law = GRAVITY_UNIFORM, .uniform = {0, -8}};
    material_t material = {2, 0.7, 0.25, 0.25, 0};
    body_t pair[] = {{.radius = 1e4, .material = material, .mount = MOUNT_FIXED, .at = {0, -1e4}},
                     {.radius = 0.3, .material = material, .at = {0, 2.3}, .velocity = {3, 0}}};
    ck_assert_double_lt(disagreement(&field, pair, 25), 0.01);
    pair[1].at.y = 0.3;
    ck_assert_double_lt(disagreement(&field, pair, 10), 0.01);
    ck_assert_double_lt(disagreement(&field, pair, 30), 0.01);
}
END_TEST

UNIT_TESTS(oblique_collisions_of_spinning_discs_agree_within_one_percent,
           a_bounce_and_a_slide_under_gravity_agree_within_one_percent)
