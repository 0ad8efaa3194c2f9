#include "train/samples.h"

#include "common/gravity/scale.h"

#include <muster/maths.h>

gravity_t sample_layout(random_t *random)
{
    gravity_t layout = scale_random_layout(random);
    layout.drag = maths_max(0, random_between(random, -SCALE_MAX_DRAG, SCALE_MAX_DRAG));
    return layout;
}

vec2_t sample_stand(const planet_t *planet, random_t *random)
{
    return planet_point(planet, random_between(random, -M_PI, M_PI), SCALE_BOT_RADIUS);
}

shot_request_t sample_throw(const gravity_t *field, random_t *random)
{
    size_t home = random_below(random, field->planet_count);
    size_t other = (home + 1 + random_below(random, field->planet_count - 1)) % field->planet_count;
    shot_request_t request = {
        .body.radius = SCALE_ROCK_RADIUS, .max_speed = SCALE_THROW_SPEED, .target.radius = SCALE_BOT_RADIUS};
    request.body.position = sample_stand(&field->planets[home], random);
    request.target.position = sample_stand(&field->planets[other], random);
    return request;
}

/* Mostly where a bot stands or holds a rock, and now and then in mid-air. */
static double draw_altitude(random_t *random)
{
    double kind = random_unit(random);
    double highest = kind < 0.5 ? SCALE_BOT_RADIUS : kind < 0.9 ? 3 * SCALE_BOT_RADIUS : SCALE_MIN_GAP - 1;
    return random_between(random, SCALE_BOT_RADIUS, highest);
}

flight_t sample_takeoff(const gravity_t *field, double radius, double speed, random_t *random)
{
    const planet_t *home = &field->planets[random_below(random, field->planet_count)];
    double up = random_between(random, -M_PI, M_PI), altitude = draw_altitude(random);
    double dip = maths_acos((home->radius + radius) / (home->radius + altitude));
    double angle = up + random_between(random, -1, 1) * (M_PI / 2 + dip);
    return (flight_t){planet_point(home, up, altitude), vec2_polar(angle, speed), radius};
}

double sample_radius(random_t *random)
{
    return random_below(random, 5) < 2 ? SCALE_BOT_RADIUS : SCALE_ROCK_RADIUS;
}

flight_t sample_flight(const gravity_t *field, random_t *random)
{
    for (;;) {
        double speed = random_between(random, 0.25, 1.1) * SCALE_THROW_SPEED;
        flight_t body = sample_takeoff(field, sample_radius(random), speed, random);
        if (!flight_advance(&body, field, maths_max(0, random_between(random, -0.2, 2)), 0.25)) {
            return body;
        }
    }
}

bool throw_hits(const gravity_t *field, const shot_request_t *request, const aim_t *aim, double step)
{
    flight_t body = request->body, target = request->target;
    body.velocity = vec2_add(body.velocity, vec2_polar(aim->angle, aim->speed));
    bool landed = false, target_falls = request->target_falls;
    for (long i = lround(BALLISTICS_HORIZON / step); i > 0 && !landed; i--) {
        vec2_t from = vec2_sub(target.position, body.position);
        landed = flight_step(&body, field, step);
        if (target_falls) {
            target_falls = !flight_step(&target, field, step);
        } else if (request->ground) {
            target.position = planet_carry(request->ground, request->target.position, 0, body.age);
        } else {
            target.position = vec2_step(target.position, target.velocity, step);
        }
        vec2_t to = vec2_sub(target.position, body.position);
        if (flight_nearest_distance(from, to) <= body.radius + target.radius) {
            return true;
        }
    }
    return false;
}
