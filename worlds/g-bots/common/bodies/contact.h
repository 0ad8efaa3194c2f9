/* The impulses between two discs that touch. Only the solver uses this. */
#pragma once

#include "common/bodies/body.h"

/* Bodies that approach faster than this bounce, and slower ones come to lean on each other. In m/s. */
#define CONTACT_BOUNCE_SPEED 0.25

typedef struct contact {
    body_t *a, *b;
    vec2_t normal; /* from a to b */
    double gap;
    double a_inverse_mass, b_inverse_mass;
    double a_inverse_inertia, b_inverse_inertia;
    bool grips;                                               /* whether the surfaces moved together when it was made */
    double normal_impulse, friction_impulse, rolling_impulse; /* the totals so far */
} contact_t;

contact_t contact_between(body_t *a, body_t *b);

/* The speed at which the gap closes. */
double contact_approach(const contact_t *self);

/* An impact, with friction. The true speed of approach is `lag` more than the bodies' velocities say. */
void contact_bounce(contact_t *self, double lag);

/* Corrects the impulses that keep the gap from closing within `seconds`, and that resist sliding and rolling.
 * Returns about how much that changed the speeds. */
double contact_relax(contact_t *self, double seconds);

/* Moves the bodies out of an overlap, and leaves their velocities alone. */
void contact_separate(const contact_t *self);
