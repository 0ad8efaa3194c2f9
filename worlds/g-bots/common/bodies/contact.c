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
                      .a_lightness = a->mount == MOUNT_FIXED ? 0 : 1 / body_mass(a),
                      .b_lightness = b->mount == MOUNT_FIXED ? 0 : 1 / body_mass(b),
                      .a_agility = a->mount == MOUNT_FREE ? 1 / body_inertia(a) : 0,
                      .b_agility = b->mount == MOUNT_FREE ? 1 / body_inertia(b) : 0};
    self.grips = fabs(slip(&self)) < grip_speed;
    return self;
}

double contact_approach(const contact_t *self)
{
    return vec2_dot(self->normal, vec2_sub(self->a->velocity, self->b->velocity));
}

/* The change of speed that one unit of each impulse causes in its own direction. */
static double push_yield(const contact_t *self)
{
    return self->a_lightness + self->b_lightness;
}

static double drag_yield(const contact_t *self)
{
    return push_yield(self) + self->a_agility * self->a->radius * self->a->radius +
           self->b_agility * self->b->radius * self->b->radius;
}

static double twist_yield(const contact_t *self)
{
    return self->a_agility + self->b_agility;
}

/* b takes the impulses, and a their opposites. */
static void apply(contact_t *self, double push, double drag, double twist)
{
    vec2_t impulse = vec2_step(vec2_scale(self->normal, push), vec2_left(self->normal), drag);
    self->a->velocity = vec2_step(self->a->velocity, impulse, -self->a_lightness);
    self->b->velocity = vec2_step(self->b->velocity, impulse, self->b_lightness);
    self->a->spin -= self->a_agility * (drag * self->a->radius + twist);
    self->b->spin -= self->b_agility * (drag * self->b->radius - twist);
    self->push += push;
    self->drag += drag;
    self->twist += twist;
}

void contact_bounce(contact_t *self, double lag)
{
    double approach = contact_approach(self);
    double parting = maths_max(0, BLEND(self, elasticity) * (approach + lag) + lag);
    double push = (approach + parting) / push_yield(self);
    double drag = -slip(self) / drag_yield(self);
    bool sticks = self->grips && fabs(drag) <= BLEND(self, static_friction) * push;
    apply(self, push, sticks ? drag : clamp(drag, BLEND(self, kinetic_friction) * push), 0);
}

/* Drag and twist each disturb what the other has settled, so the twist is chosen for the drag that will follow it. */
static double twist_to_stop(const contact_t *self, double most_drag)
{
    double rolling = self->b->spin - self->a->spin;
    double coupling = self->a_agility * self->a->radius - self->b_agility * self->b->radius;
    double determinant = drag_yield(self) * twist_yield(self) - coupling * coupling;
    double drag = (coupling * rolling - twist_yield(self) * slip(self)) / determinant;
    drag = clamp(self->drag + drag, most_drag) - self->drag;
    return -(rolling + coupling * drag) / twist_yield(self);
}

double contact_relax(contact_t *self, double seconds)
{
    double excess = contact_approach(self) - (self->gap > 0 ? self->gap / seconds : 0);
    double push = maths_max(excess / push_yield(self), -self->push);
    apply(self, push, 0, 0);

    double most_drag = self->push * (self->grips ? BLEND(self, static_friction) : BLEND(self, kinetic_friction));
    double lever = self->a->radius * self->b->radius / (self->a->radius + self->b->radius);
    double twist = 0;
    if (twist_yield(self) > 0) {
        double most_twist = self->push * BLEND(self, rolling_friction) * lever;
        twist = clamp(self->twist + twist_to_stop(self, most_drag), most_twist) - self->twist;
        apply(self, 0, 0, twist);
    }
    double drag = clamp(self->drag - slip(self) / drag_yield(self), most_drag) - self->drag;
    apply(self, 0, drag, 0);
    return fabs(push) * push_yield(self) + fabs(drag) * drag_yield(self) + fabs(twist) * twist_yield(self) * lever;
}

void contact_separate(const contact_t *self)
{
    double overlap = -body_gap(self->a, self->b);
    if (overlap > harmless_overlap) {
        double share = overlap / push_yield(self);
        self->a->at = vec2_step(self->a->at, self->normal, -share * self->a_lightness);
        self->b->at = vec2_step(self->b->at, self->normal, share * self->b_lightness);
    }
}
