/* Aiming by trial flights. For each of a few speeds, fastest first, a fan of throws opens from the straight line.
 * Where two neighbours pass the target on opposite sides, false position closes in. Where one comes near and both its
 * neighbours do worse, as at the limit of the range, halving does. The first hit ends the search. */
#include "common/ballistics/methods.h"

#include <muster/alloc.h>
#include <muster/maths.h>

enum { STEPS = 40, FAN_SIDE = 12, REFINEMENTS = 6, HALVINGS = 4 };

#define STEP (BALLISTICS_HORIZON / STEPS)
#define FAN_SPACING (M_PI / FAN_SIDE)

/* Shares of the distance at which the circles touch. The margin takes up the error of the long steps. */
#define CENTRED 0.25
#define GOOD_ENOUGH 0.9
#define NEAR 5.0

typedef struct {
    const gravity_t *field;
    flight_t body;
    vec2_t track[STEPS + 1]; /* of the target */
    bool target_falls;
    double touch;
    double speed;
} search_t;

typedef struct {
    double angle;
    double miss;    /* the least distance from the target's centre */
    double aside;   /* how far to the left of its course the target then lies */
    double seconds; /* until then */
} trial_t;

static trial_t try_angle(const search_t *self, double angle)
{
    flight_t body = self->body;
    body.velocity = vec2_add(body.velocity, vec2_polar(angle, self->speed));
    vec2_t from = vec2_sub(self->track[0], body.position), nearest = from, course = body.velocity;
    double least = INFINITY, steps = 0;
    bool over = false;
    for (int i = 0; i < STEPS && !over; i++) {
        over = flight_step(&body, self->field, STEP);
        vec2_t to = vec2_sub(self->track[i + 1], body.position);
        double share = flight_nearest_share(from, to);
        vec2_t offset = vec2_step(from, vec2_sub(to, from), share);
        if (vec2_dot(offset, offset) < least) {
            least = vec2_dot(offset, offset);
            nearest = offset;
            course = vec2_sub(from, to);
            steps = i + share;
        } else if (i % 4 == 0 && share == 0 && !self->target_falls) {
            over = over || flight_is_escaping(&body, self->field);
        }
        from = to;
    }
    return (trial_t){angle, sqrt(least), vec2_cross(vec2_unit(course), nearest), steps * STEP};
}

/* The best throw between two neighbours of the fan. */
static trial_t close_in(const search_t *self, trial_t a, trial_t b)
{
    trial_t best = a.miss < b.miss ? a : b;
    for (int i = 0; i < REFINEMENTS && best.miss > CENTRED * self->touch && a.aside * b.aside < 0; i++) {
        double share = maths_min(maths_max(a.aside / (a.aside - b.aside), 0.1), 0.9);
        trial_t middle = try_angle(self, a.angle + share * (b.angle - a.angle));
        if (middle.miss < best.miss) {
            best = middle;
        }
        if (fabs(middle.aside) < 0.05 * middle.miss) {
            break; /* on course, but stopped short */
        }
        *(middle.aside * a.aside > 0 ? &a : &b) = middle;
    }
    return best;
}

/* The best throw around one that beats both its neighbours, which lie `spacing` away. */
static trial_t home_in(const search_t *self, trial_t best, double spacing)
{
    for (int i = 0; i < HALVINGS && best.miss > GOOD_ENOUGH * self->touch && best.miss < NEAR * self->touch; i++) {
        spacing /= 2;
        trial_t next = try_angle(self, best.angle + spacing);
        if (next.miss >= best.miss) {
            next = try_angle(self, best.angle - spacing);
        }
        best = next.miss < best.miss ? next : best;
    }
    return best;
}

static bool search_fan(const search_t *self, aim_t *aim)
{
    trial_t centre = try_angle(self, vec2_angle(vec2_sub(self->track[0], self->body.position)));
    trial_t edges[2] = {centre, centre};
    double inner_misses[2] = {0, 0}; /* of each edge's neighbour towards the centre */
    for (int i = 0; i < 2 * FAN_SIDE; i++) {
        int side = i % 2;
        trial_t edge = edges[side], next = try_angle(self, edge.angle + (side ? -FAN_SPACING : FAN_SPACING));
        trial_t best = close_in(self, edge, next);
        inner_misses[side] = i == 1 ? edges[0].miss : inner_misses[side];
        if (best.miss > GOOD_ENOUGH * self->touch && edge.miss < inner_misses[side] && edge.miss < next.miss) {
            best = home_in(self, best, FAN_SPACING);
        }
        if (best.miss <= GOOD_ENOUGH * self->touch) {
            *aim = (aim_t){remainder(best.angle, 2 * M_PI), self->speed, best.seconds};
            return true;
        }
        inner_misses[side] = edge.miss;
        edges[side] = next;
    }
    return false;
}

bool simulate_aim(const ballistics_t *self, const shot_request_t *request, aim_t *aim)
{
    static const double speeds[] = {1, 0.84, 0.72, 0.63, 0.56, 0.5, 0.44, 0.36};
    const flight_t *target = &request->target;
    search_t search = {
        self->field, request->body, {target->position}, request->target_falls, request->body.radius + target->radius};
    target_path(self, request, STEP, STEPS, search.track + 1);
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        search.speed = speeds[i] * request->max_speed;
        if (search_fan(&search, aim)) {
            return true;
        }
    }
    return false;
}

void simulate_path(const ballistics_t *self, const flight_t *body, double interval, size_t count, vec2_t *path)
{
    flight_t flight = *body;
    const planet_t *ground = NULL;
    for (size_t i = 0; i < count; i++) {
        ground = ground ? ground : flight_advance(&flight, self->field, interval, STEP);
        path[i] =
            ground ? planet_carry(ground, flight.position, flight.age, (double)(i + 1) * interval) : flight.position;
    }
}
