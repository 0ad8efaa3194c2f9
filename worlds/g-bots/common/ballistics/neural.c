#include "common/ballistics/neural.h"

#include "common/ballistics/methods.h"
#include "common/gravity/scale.h"

#include <muster/maths.h>

/* A throw with a chance under one in five is not made. */
#define LEAST_ODDS (-1.4)

/* How far outside the trained ranges a planet may be. */
#define LEEWAY 1.05

enum { LEADING_PASSES = 6 };

_Static_assert((int)NEURAL_ODDS < (int)NETWORKS_AIMING_OUTPUTS, "every output has its place");

static bool is_within(double value, double low, double high)
{
    return value * LEEWAY >= low && value <= high * LEEWAY;
}

bool ballistics_networks_cover(const gravity_t *field)
{
    bool covered = field->law == GRAVITY_INVERSE_SQUARE && field->drag == 0 &&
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
    return features_encode(field, body, vec2_step(body->position, body->velocity, 1.5), SCALE_THROW_SPEED, inputs);
}

/* The throw from rest that passes through `place`. Returns the logarithm of its odds. */
static double aim_at_place(const ballistics_t *self, const flight_t *body, vec2_t place, double top_speed, aim_t *aim)
{
    float inputs[NETWORKS_INPUTS], outputs[NETWORKS_AIMING_OUTPUTS];
    axes_t axes = features_encode(self->field, body, place, top_speed, inputs);
    perceptron_run(&self->networks->aiming, inputs, outputs);
    *aim = neural_choose(outputs, &axes, vec2_distance(body->position, place), top_speed);
    return outputs[NEURAL_ODDS];
}

/* Aims again at where the target will be when the throw arrives, until the two agree. */
static bool lead_target(const ballistics_t *self, const shot_request_t *request, double top_speed, aim_t *aim)
{
    const flight_t *target = &request->target;
    vec2_t place = target->position;
    for (int pass = 0; pass < LEADING_PASSES; pass++) {
        double odds = aim_at_place(self, &request->body, place, top_speed, aim);
        vec2_t aimed_at = place;
        (request->target_falls ? neural_path : straight_path)(self, target, aim->seconds, 1, &place);
        if (vec2_distance(place, aimed_at) <= (request->body.radius + target->radius) / 2) {
            return odds >= LEAST_ODDS;
        }
    }
    return false;
}

bool neural_aim(const ballistics_t *self, const shot_request_t *request, aim_t *aim)
{
    if (!ballistics_networks_cover(self->field) || request->max_speed < NEURAL_MIN_TOP_SPEED) {
        return simulate_aim(self, request, aim);
    }
    double in_any_direction = request->max_speed - vec2_length(request->body.velocity);
    double top_speed = maths_min(maths_max(in_any_direction, NEURAL_MIN_TOP_SPEED), NEURAL_MAX_TOP_SPEED);
    if (!lead_target(self, request, top_speed, aim)) {
        return false;
    }
    vec2_t added = vec2_sub(vec2_polar(aim->angle, aim->speed), request->body.velocity);
    *aim = (aim_t){vec2_angle(added), maths_min(vec2_length(added), request->max_speed), aim->seconds};
    return vec2_length(added) <= request->max_speed * (1 + 1e-9);
}

typedef struct {
    flight_t body;
    vec2_t accelerations[NEURAL_MOMENTS + 1]; /* the constant one that leads to each moment's place, from now on */
} forecast_t;

static forecast_t make_forecast(const ballistics_t *self, const flight_t *body)
{
    float inputs[NETWORKS_INPUTS], outputs[NETWORKS_PREDICTION_OUTPUTS];
    axes_t axes = neural_look_ahead(self->field, body, inputs);
    perceptron_run(&self->networks->prediction, inputs, outputs);
    forecast_t forecast = {*body, {gravity_at(self->field, body->position)}};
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
    if (!ballistics_networks_cover(self->field)) {
        simulate_path(self, body, interval, count, path);
        return;
    }
    forecast_t forecast = make_forecast(self, body);
    flight_t walker = *body;
    size_t strides = interval > 0 ? (size_t)ceil(interval / NEURAL_MOMENT_INTERVAL) : 0;
    bool landed = false;
    for (size_t i = 0; i < count; i++) {
        for (size_t stride = 1; stride <= strides && !landed; stride++) {
            vec2_t next = forecast_place(&forecast, ((double)i + (double)stride / (double)strides) * interval);
            landed = flight_move(&walker, self->field, vec2_sub(next, walker.position));
        }
        path[i] = walker.position;
    }
}
