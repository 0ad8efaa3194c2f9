#include "common/bodies/sweep.h"

#include "common/bodies/contact.h"

#include <muster/maths.h>

/* A body that rattles in a tight spot could take any number. After these the rest of the drift is given up. */
enum { MAX_IMPACTS = 256 };

typedef struct {
    body_t *a, *b;
    double after;
} impact_t;

/* Infinite if they miss, or meet too gently to bounce. */
static double time_to_impact(const body_t *a, const body_t *b, double within)
{
    vec2_t apart = vec2_sub(b->at, a->at);
    vec2_t velocity = vec2_sub(b->velocity, a->velocity);
    double closing = -vec2_dot(apart, velocity);
    double reach = a->radius + b->radius;
    double clearance = vec2_dot(apart, apart) - reach * reach;
    if (closing <= 0 || clearance > 2 * closing * within || !bodies_can_meet(a, b)) {
        return INFINITY;
    }
    clearance = maths_max(clearance, 0);
    double discriminant = closing * closing - vec2_dot(velocity, velocity) * clearance;
    double gentle = CONTACT_BOUNCE_SPEED * reach; /* the discriminant's root is the reach times the approach */
    return discriminant > gentle * gentle ? clearance / (closing + sqrt(discriminant)) : INFINITY;
}

static impact_t first_impact(const space_t *space, double within)
{
    impact_t first = {.after = within};
    body_t *end = space->bodies + space->count;
    for (body_t *a = space->bodies; a < end; a++) {
        for (body_t *b = a + 1; b < end; b++) {
            double after = time_to_impact(a, b, first.after);
            if (after < first.after) {
                first = (impact_t){a, b, after};
            }
        }
    }
    return first;
}

static void advance(space_t *space, double seconds)
{
    for (body_t *body = space->bodies; body < space->bodies + space->count; body++) {
        if (!body->absent) {
            body->at = vec2_step(body->at, body->velocity, seconds);
            body->angle += body->mount == MOUNT_FREE ? body->spin * seconds : 0;
        }
    }
}

void sweep_drift(space_t *space, double seconds, double age)
{
    for (int i = 0; i < MAX_IMPACTS; i++) {
        impact_t impact = first_impact(space, seconds);
        advance(space, impact.after);
        if (!impact.a) {
            return;
        }
        seconds -= impact.after;
        age += impact.after;
        contact_t contact = contact_between(impact.a, impact.b);
        vec2_t gain = vec2_sub(space_acceleration(space, impact.a), space_acceleration(space, impact.b));
        contact_bounce(&contact, vec2_dot(gain, contact.normal) * age);
        space_report(space, impact.a, impact.b);
    }
}
