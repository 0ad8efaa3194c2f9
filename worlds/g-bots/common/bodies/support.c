#include "common/bodies/support.h"

#include "common/bodies/contact.h"

#include <muster/alloc.h>

enum { MAX_PASSES = 100 };

/* More than the gap that a gentle approach closes in a sub-step. In m. */
static const double margin = 0.005;

/* In m/s: a pass that changes less is the last, and a supported body that is slower stops. */
static const double settled_speed = 1e-8;
static const double stop_speed = 1e-4;

static bool are_near(const body_t *a, const body_t *b)
{
    vec2_t apart = vec2_sub(b->at, a->at);
    double reach = a->radius + b->radius + margin;
    return vec2_dot(apart, apart) < reach * reach;
}

size_t support_find(space_t *space)
{
    size_t count = 0;
    body_t *end = space->bodies + space->count;
    for (body_t *a = space->bodies; a < end; a++) {
        for (body_t *b = a + 1; b < end; b++) {
            if (!are_near(a, b) || !bodies_can_meet(a, b)) {
                continue;
            }
            contact_t contact = contact_between(a, b);
            if (contact_approach(&contact) <= CONTACT_BOUNCE_SPEED) {
                space->contacts = alloc_reserve(space->contacts, &space->contact_capacity, count + 1, sizeof contact);
                space->contacts[count++] = contact;
            }
        }
    }
    return count;
}

static void stop_if_slow(body_t *body, const body_t *support)
{
    vec2_t at_rest = support->mount == MOUNT_FIXED ? support->velocity : (vec2_t){0};
    if (body_moves(body) && vec2_distance(body->velocity, at_rest) < stop_speed &&
        fabs(body->spin) * body->radius < stop_speed) {
        body->velocity = at_rest;
        body->spin = 0;
    }
}

/* Fixed bodies are resolved last, so that no weight can press a small body into one. */
static void separate(const contact_t *contacts, size_t count)
{
    for (int fixed = 0; fixed <= 1; fixed++) {
        for (const contact_t *contact = contacts; contact < contacts + count; contact++) {
            if ((contact->a->mount == MOUNT_FIXED || contact->b->mount == MOUNT_FIXED) == fixed) {
                contact_separate(contact);
            }
        }
    }
}

void support_solve(space_t *space, size_t count, double seconds)
{
    if (count == 0) {
        return;
    }
    double change = INFINITY;
    for (int pass = 0; pass < MAX_PASSES && change > settled_speed; pass++) {
        change = 0;
        for (size_t i = 0; i < count; i++) {
            change += contact_relax(&space->contacts[i], seconds);
        }
    }
    separate(space->contacts, count);
    for (size_t i = 0; i < count; i++) {
        const contact_t *contact = &space->contacts[i];
        if (contact->normal_impulse > 0) {
            stop_if_slow(contact->a, contact->b);
            stop_if_slow(contact->b, contact->a);
            space_report(space, contact->a, contact->b);
        }
    }
}
