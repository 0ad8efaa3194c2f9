#include "common/bodies/contact.h"

#include <muster/maths.h>

/* Surfaces that slip more slowly than this have static friction. In m/s. */
static const double grip_speed = 0.01;

/* An overlap of rounding's size is left alone, so that what rests never moves. In m. */
static const double harmless_overlap = 1e-7;

#define BLEND(self, coefficient) sqrt((self)->a->material.coefficient *(self)->b->material.coefficient)

static double clamp(double value, double limit)
{
    return value > limit ? limit : value < -limit ? -limit : value;
}

static double slip(const contact_t *self)
{
    return vec2_cross(self->normal, vec2_sub(self->b->velocity, self->a->velocity)) - self->a->spin * self->a->radius -
           self->b->spin * self->b->radius;
}

contact_t contact_between(body_t *a, body_t *b)
{
    vec2_t apart = vec2_sub(b->at, a->at);
    double distance = vec2_length(apart);
    contact_t self = {.a = a,
                      .b = b,
                      .normal = distance > 0 ? vec2_scale(apart, 1 / distance) : (vec2_t){0, 1},
                      .gap = distance - a->radius - b->radius,
                      .a_inverse_mass = a->mount == MOUNT_FIXED ? 0 : 1 / body_mass(a),
                      .b_inverse_mass = b->mount == MOUNT_FIXED ? 0 : 1 / body_mass(b),
                      .a_inverse_inertia = a->mount == MOUNT_FREE ? 1 / body_inertia(a) : 0,
                      .b_inverse_inertia = b->mount == MOUNT_FREE ? 1 / body_inertia(b) : 0};
    self.grips = fabs(slip(&self)) < grip_speed;
    return self;
}

double contact_approach(const contact_t *self)
{
    return vec2_dot(self->normal, vec2_sub(self->a->velocity, self->b->velocity));
}

/* The change of speed that one unit of each impulse causes in its own direction. */
static double normal_response(const contact_t *self)
{
    return self->a_inverse_mass + self->b_inverse_mass;
}

static double friction_response(const contact_t *self)
{
    return normal_response(self) + self->a_inverse_inertia * self->a->radius * self->a->radius +
           self->b_inverse_inertia * self->b->radius * self->b->radius;
}

static double rolling_response(const contact_t *self)
{
    return self->a_inverse_inertia + self->b_inverse_inertia;
}

/* b takes the impulses, and a their opposites. */
static void apply(contact_t *self, double normal_impulse, double friction_impulse, double rolling_impulse)
{
    vec2_t impulse = vec2_step(vec2_scale(self->normal, normal_impulse), vec2_left(self->normal), friction_impulse);
    self->a->velocity = vec2_step(self->a->velocity, impulse, -self->a_inverse_mass);
    self->b->velocity = vec2_step(self->b->velocity, impulse, self->b_inverse_mass);
    self->a->spin -= self->a_inverse_inertia * (friction_impulse * self->a->radius + rolling_impulse);
    self->b->spin -= self->b_inverse_inertia * (friction_impulse * self->b->radius - rolling_impulse);
    self->normal_impulse += normal_impulse;
    self->friction_impulse += friction_impulse;
    self->rolling_impulse += rolling_impulse;
}

void contact_bounce(contact_t *self, double lag)
{
    double approach = contact_approach(self);
    double parting = maths_max(0, BLEND(self, elasticity) * (approach + lag) + lag);
    double normal_impulse = (approach + parting) / normal_response(self);
    double friction_impulse = -slip(self) / friction_response(self);
    bool sticks = self->grips && fabs(friction_impulse) <= BLEND(self, static_friction) * normal_impulse;
    apply(self, normal_impulse,
          sticks ? friction_impulse : clamp(friction_impulse, BLEND(self, kinetic_friction) * normal_impulse), 0);
}

/* The friction and rolling impulses each undo part of the other, so the rolling one allows for the friction that
 * follows. */
static double rolling_impulse_to_stop(const contact_t *self, double most_drag)
{
    double rolling = self->b->spin - self->a->spin;
    double coupling = self->a_inverse_inertia * self->a->radius - self->b_inverse_inertia * self->b->radius;
    double determinant = friction_response(self) * rolling_response(self) - coupling * coupling;
    double friction_impulse = (coupling * rolling - rolling_response(self) * slip(self)) / determinant;
    friction_impulse = clamp(self->friction_impulse + friction_impulse, most_drag) - self->friction_impulse;
    return -(rolling + coupling * friction_impulse) / rolling_response(self);
}

double contact_relax(contact_t *self, double seconds)
{
    double excess = contact_approach(self) - (self->gap > 0 ? self->gap / seconds : 0);
    double normal_impulse = maths_max(excess / normal_response(self), -self->normal_impulse);
    apply(self, normal_impulse, 0, 0);

    double most_drag =
        self->normal_impulse * (self->grips ? BLEND(self, static_friction) : BLEND(self, kinetic_friction));
    double lever = self->a->radius * self->b->radius / (self->a->radius + self->b->radius);
    double rolling_impulse = 0;
    if (rolling_response(self) > 0) {
        double most_twist = self->normal_impulse * BLEND(self, rolling_friction) * lever;
        rolling_impulse =
            clamp(self->rolling_impulse + rolling_impulse_to_stop(self, most_drag), most_twist) - self->rolling_impulse;
        apply(self, 0, 0, rolling_impulse);
    }
    double friction_impulse =
        clamp(self->friction_impulse - slip(self) / friction_response(self), most_drag) - self->friction_impulse;
    apply(self, 0, friction_impulse, 0);
    return fabs(normal_impulse) * normal_response(self) + fabs(friction_impulse) * friction_response(self) +
           fabs(rolling_impulse) * rolling_response(self) * lever;
}

void contact_separate(const contact_t *self)
{
    double overlap = -body_gap(self->a, self->b);
    if (overlap > harmless_overlap) {
        double share = overlap / normal_response(self);
        self->a->at = vec2_step(self->a->at, self->normal, -share * self->a_inverse_mass);
        self->b->at = vec2_step(self->b->at, self->normal, share * self->b_inverse_mass);
    }
}
