/* Three balls without spin, rolled from one event to the next.
 *
 * All balls lose speed at the one rate k = -ln(friction). Measured in the glide s = (1 - e^(-kt)) / k they therefore
 * move uniformly, and the time of any contact has a closed form. Looking at a shot changes nothing in it, so where the
 * balls end up does not depend on how often anybody looks.
 *
 * Contacts that fall together get the same time, and are settled a pair at a time until nothing that touches is still
 * approaching. */
#pragma once

#include "common/rolling/table.h"

#include <stdint.h>

enum {
    SHOT_BALLS = 3,
    SHOT_MAX_IMPACTS = 2000, /* then all balls stop, since a wedged ball could rattle without end */
};

/* A ball's motion at its last event, from which any later position follows. */
typedef struct {
    vec3_t at;
    vec3_t velocity;
    double since;
    bool potted;
} anchor_t;

/* Times are seconds from the stroke. */
typedef struct {
    anchor_t balls[SHOT_BALLS];
    double now; /* of the last event */
    int64_t impacts;
} shot_t;

typedef enum { IMPACT_BALL, IMPACT_CUSHION, IMPACT_BUMPER, IMPACT_POCKET } impact_kind_t;

typedef struct {
    impact_kind_t kind;
    double time;
    size_t ball;
    size_t other; /* a later ball, a bumper, a pocket, or a cushion: bottom, top, negative y, positive y */
    double speed; /* of approach */
} impact_t;

/* Sets the clock to 0 and one ball rolling. All must be at rest. */
void shot_strike(shot_t *self, size_t ball, double angle_deg, double speed);

/* Gives a ball a new velocity at a time up to which the shot has been advanced. The others roll on. */
void shot_strike_again(shot_t *self, const table_t *table, double time, size_t ball, double angle_deg, double speed);

/* Settles the next impact if it comes by `until`, which may be infinite. False when there is none by then. */
bool shot_advance(shot_t *self, const table_t *table, double until, impact_t *out);

/* A ball at a time up to which the shot has been advanced. */
anchor_t shot_sample(const shot_t *self, const table_t *table, size_t ball, double time);

/* Moves every ball's anchor to such a time, after which the table or a ball may be changed. */
void shot_anchor(shot_t *self, const table_t *table, double time);

bool shot_is_over(const shot_t *self);

/* The ball other than `ball` that one at `at` would overlap, by the anchors; SHOT_BALLS for none. */
size_t shot_obstacle(const shot_t *self, const table_t *table, size_t ball, vec3_t at);

/* Whether `ball` could be put down at `at`, by the anchors. */
bool shot_has_room(const shot_t *self, const table_t *table, size_t ball, vec3_t at);
