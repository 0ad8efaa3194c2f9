#include "common/ballistics/neural.h"

#include "common/ballistics/methods.h"
#include "common/gravity/scale.h"

#include <muster/maths.h>

/* A throw with a chance under one in five is not made. */
#define LEAST_ODDS (-1.4)

/* How far outside the trained ranges a planet may be. */
#define LEEWAY 1.05

/* An aim has settled once it is off by less than this share of the distance at which the circles touch. */
#define SETTLED 0.2

/* The prediction network's line is the way that the body's velocity would take it in this time. */
#define LOOK_AHEAD_S 1.5

enum { LEADING_PASSES = 8 };

_Static_assert((int)NEURAL_ODDS < (int)NETWORKS_AIMING_OUTPUTS, "every output has its place");

static bool is_within(double value, double low, double high)
{
    return value * LEEWAY >= low && value <= high * LEEWAY;
}

bool ballistics_networks_cover(const ballistics_t *self)
{
    const gravity_t *field = self->field;
    bool covered = field->law == GRAVITY_INVERSE_SQUARE &&
                   field->drag <= (networks_know_air(self->networks) ? SCALE_MAX_DRAG : 0) &&
                   field->planet_count >= SCALE_MIN_PLANETS && field->planet_count <= SCALE_MAX_PLANETS;
    for (size_t i = 0; covered && i < field->planet_count; i++) {
        const planet_t *planet = &field->planets[i];
        double surface_gravity = planet->mass / (planet->radius * planet->radius);
        covered = is_within(planet->radius, SCALE_MIN_PLANET_RADIUS, SCALE_MAX_PLANET_RADIUS) &&
                  is_within(surface_gravity, SCALE_MIN_SURFACE_GRAVITY, SCALE_MAX_SURFACE_GRAVITY);
    }
    return covered;
}

double neural_speed_share(size_t proposal)
{
    static const double shares[NEURAL_SPEEDS] = {1, 0.78, 0.65, 0.56, 0.49, 0.43, 0.37};
    return shares[proposal / NEURAL_PROPOSALS_PER_SPEED];
}

double neural_angle(const float *outputs, size_t proposal)
{
    /* Proposals of one speed start apart, so that each learns another way round the planets. */
    static const double starts[NEURAL_PROPOSALS_PER_SPEED] = {-0.5, 0.4, 1.3};
    return starts[proposal % NEURAL_PROPOSALS_PER_SPEED] + outputs[NEURAL_ANGLE + proposal];
}

aim_t neural_choose(const float *outputs, const axes_t *axes, double distance, double top_speed)
{
    const float *weights = outputs + NEURAL_WEIGHT, *spreads = outputs + NEURAL_SPREAD;
    size_t surest = 0;
    for (size_t i = 1; i < NEURAL_PROPOSALS; i++) {
        if (weights[i] - spreads[i] > weights[surest] - spreads[surest]) {
            surest = i;
        }
    }
    double speed = neural_speed_share(surest) * top_speed;
    double seconds = distance / speed * maths_exp(maths_min(outputs[NEURAL_DURATION + surest], 10));
    vec2_t direction = axes_to_world(axes, vec2_polar(neural_angle(outputs, surest), 1));
    return (aim_t){vec2_angle(direction), speed, maths_min(seconds, BALLISTICS_HORIZON)};
}

axes_t neural_look_ahead(const gravity_t *field, const flight_t *body, float *inputs)
{
    return features_encode(field, body, vec2_step(body->position, body->velocity, LOOK_AHEAD_S), SCALE_THROW_SPEED,
                           inputs);
}

/* The networks know only planets that stand still. So they are shown the world from a frame that moves at `drift`, with
 * each planet where it will be as the body passes it, on a straight way to `to` that takes `seconds`. */
static gravity_t hold_planets_still(const gravity_t *field, vec2_t drift, vec2_t from, vec2_t to, double seconds)
{
    gravity_t still = *field;
    for (size_t i = 0; field->moves && i < field->planet_count; i++) {
        vec2_t centre = field->planets[i].position;
        double passed_s = seconds * flight_nearest_share(vec2_sub(from, centre), vec2_sub(to, centre));
        still.planets[i].position = vec2_step(planet_after(&field->planets[i], passed_s).position, drift, -passed_s);
    }
    return still;
}

/* The greatest speed that a throw can give the body towards `angle`, as far as the networks know such speeds. */
static double top_speed_towards(const networks_t *networks, vec2_t velocity, double max_speed, double angle)
{
    vec2_t way = vec2_polar(angle, 1);
    double across = vec2_cross(way, velocity);
    double speed = vec2_dot(way, velocity) + sqrt(maths_max(0, max_speed * max_speed - across * across));
    double most = networks_know_air(networks) ? NEURAL_MAX_TOP_SPEED : NEURAL_FIRST_MAX_TOP_SPEED;
    return maths_min(maths_max(speed, NEURAL_MIN_TOP_SPEED), most);
}

/* The whole velocity that takes the body through `place`. Returns the logarithm of its odds. */
static double aim_at_place(const networks_t *networks, const gravity_t *field, const flight_t *body, vec2_t place,
                           double top_speed, aim_t *aim)
{
    float inputs[NETWORKS_INPUTS], outputs[NETWORKS_AIMING_OUTPUTS];
    axes_t axes = features_encode(field, body, place, top_speed, inputs);
    perceptron_run(&networks->aiming, inputs, outputs);
    *aim = neural_choose(outputs, &axes, vec2_distance(body->position, place), top_speed);
    return outputs[NEURAL_ODDS];
}

/* Where to aim, in a frame that moves at `drift`, for a flight of `seconds`. The air is a wind in that frame. */
static vec2_t lead_target(const ballistics_t *self, const shot_request_t *request, vec2_t drift, double seconds)
{
    vec2_t place;
    target_path(self, request, seconds, 1, &place);
    return vec2_step(place, drift, (self->field->drag * seconds / 2 - 1) * seconds);
}

/* The place to aim at depends on when the throw arrives, and the top speed on its direction. So it aims again until
 * both have settled. */
bool neural_aim(const ballistics_t *self, const shot_request_t *request, aim_t *aim)
{
    if (!ballistics_networks_cover(self) || request->max_speed < NEURAL_MIN_TOP_SPEED) {
        return simulate_aim(self, request, aim);
    }
    const flight_t *body = &request->body;
    vec2_t drift = gravity_ground_velocity(self->field, body->position), velocity = vec2_sub(body->velocity, drift);
    vec2_t place = request->target.position;
    aim_t whole = {vec2_angle(vec2_sub(place, body->position))};
    for (int pass = 0; pass < LEADING_PASSES; pass++) {
        gravity_t field = hold_planets_still(self->field, drift, body->position, place, whole.seconds);
        double top_speed = top_speed_towards(self->networks, velocity, request->max_speed, whole.angle);
        double odds = aim_at_place(self->networks, &field, body, place, top_speed, &whole);
        vec2_t added = vec2_sub(vec2_polar(whole.angle, whole.speed), velocity), aimed_at = place;
        place = lead_target(self, request, drift, whole.seconds);
        double shortfall = maths_max(0, vec2_length(added) - request->max_speed) * whole.seconds;
        if (vec2_distance(place, aimed_at) + shortfall <= SETTLED * (body->radius + request->target.radius)) {
            *aim = (aim_t){vec2_angle(added), maths_min(vec2_length(added), request->max_speed), whole.seconds};
            return odds >= LEAST_ODDS;
        }
    }
    return false;
}

typedef struct {
    flight_t body;
    vec2_t accelerations[NEURAL_MOMENTS + 1]; /* the constant one that leads to each moment's place, from now on */
} forecast_t;

static forecast_t make_forecast(const ballistics_t *self, const flight_t *body)
{
    float inputs[NETWORKS_INPUTS], outputs[NETWORKS_PREDICTION_OUTPUTS];
    vec2_t drift = gravity_ground_velocity(self->field, body->position);
    flight_t seen = {body->position, vec2_sub(body->velocity, drift), body->radius};
    vec2_t ahead = vec2_step(seen.position, seen.velocity, LOOK_AHEAD_S);
    gravity_t field = hold_planets_still(self->field, drift, seen.position, ahead, LOOK_AHEAD_S);
    axes_t axes = neural_look_ahead(&field, &seen, inputs);
    perceptron_run(&self->networks->prediction, inputs, outputs);
    forecast_t forecast = {*body, {flight_acceleration(body, self->field)}};
    for (size_t i = 0; i < NEURAL_MOMENTS; i++) {
        vec2_t correction = axes_to_world(&axes, (vec2_t){outputs[2 * i], outputs[2 * i + 1]});
        forecast.accelerations[i + 1] = vec2_add(forecast.accelerations[0], correction);
    }
    return forecast;
}

static vec2_t forecast_place(const forecast_t *self, double seconds)
{
    double moments = maths_min(maths_max(seconds / NEURAL_MOMENT_INTERVAL, 0), NEURAL_MOMENTS);
    size_t before = (size_t)maths_min(moments, NEURAL_MOMENTS - 1);
    const vec2_t *known = &self->accelerations[before];
    vec2_t acceleration = vec2_step(known[0], vec2_sub(known[1], known[0]), moments - (double)before);
    return flight_extrapolate(&self->body, acceleration, seconds);
}

/* The network knows nothing of landing, so the body is walked along its forecast until a planet stops it. */
void neural_path(const ballistics_t *self, const flight_t *body, double interval, size_t count, vec2_t *path)
{
    if (!ballistics_networks_cover(self)) {
        simulate_path(self, body, interval, count, path);
        return;
    }
    forecast_t forecast = make_forecast(self, body);
    flight_t walker = *body;
    size_t strides = interval > 0 ? (size_t)ceil(interval / NEURAL_MOMENT_INTERVAL) : 0;
    const planet_t *ground = NULL;
    for (size_t i = 0; i < count; i++) {
        for (size_t stride = 1; stride <= strides && !ground; stride++) {
            vec2_t next = forecast_place(&forecast, ((double)i + (double)stride / (double)strides) * interval);
            ground = flight_move(&walker, self->field, vec2_sub(next, walker.position), interval / (double)strides);
        }
        path[i] =
            ground ? planet_carry(ground, walker.position, walker.age, (double)(i + 1) * interval) : walker.position;
    }
}
