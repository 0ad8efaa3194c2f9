/* The aiming network learns by hindsight relabelling: wherever a random throw goes, it was the right throw for that
 * place. Such examples never show a target out of reach, so some rows are attempts, whose outcome teaches the odds of a
 * hit. */
#include "common/ballistics/neural.h"
#include "common/gravity/scale.h"
#include "train/batches.h"
#include "train/samples.h"

#include <muster/maths.h>

enum { ATTEMPTS = BATCH_SIZE / 8, HINDSIGHTS = BATCH_SIZE - ATTEMPTS, ROWS_PER_LAYOUT = 4, STEPS = 40 };

#define STEP (BALLISTICS_HORIZON / STEPS)

/* The share of the examples that are short throws at the top speed. */
#define SHORT_SHARE 0.2

/* No proposal claims to be more exact than this, in radians. It keeps the gradients in bounds. */
#define LEAST_SPREAD 0.008

typedef struct {
    size_t first_proposal; /* of those with the throw's speed */
    double angle, duration;
} hindsight_t;

typedef struct {
    gravity_t field;
    shot_request_t request;
    axes_t axes;
} attempt_t;

/* A launch is slower than a throw. */
static double draw_top_speed(double radius, random_t *random)
{
    double most = radius == SCALE_BOT_RADIUS ? SCALE_LAUNCH_SPEED + 1 : NEURAL_MAX_TOP_SPEED;
    return random_between(random, NEURAL_MIN_TOP_SPEED, most);
}

/* These three fly to a place worth aiming at. They return the time taken, or 0 for a throw that is of no use. */
static double fly_part_of_the_way(flight_t *body, const gravity_t *field, random_t *random)
{
    double share = random_between(random, 0.12, 0.85), seconds = share * share * BALLISTICS_HORIZON;
    return flight_advance(body, field, seconds, STEP) ? 0 : seconds;
}

/* A fast throw never lands nearby. Without these examples the network would lob at every bot that is close. */
static double fly_a_short_way(flight_t *body, const gravity_t *field, random_t *random)
{
    double seconds = random_between(random, 0.05, 1.1);
    return flight_advance(body, field, seconds, STEP) ? 0 : seconds;
}

static double fly_down_to_a_bot(flight_t *body, const gravity_t *field, random_t *random)
{
    const planet_t *home = gravity_nearest_planet(field, body->position);
    body->radius += maths_max(0, random_between(random, -0.1, 1.1)); /* so that it stops this high above the ground */
    for (int i = 0; i < STEPS && (i % 4 != 1 || !flight_is_escaping(body, field)); i++) {
        flight_t before = *body;
        const planet_t *met = flight_step(body, field, STEP);
        if (met) {
            double seconds = i * STEP + vec2_distance(before.position, body->position) / vec2_length(before.velocity);
            return i > 0 && (met != home || random_unit(random) < 0.5) ? seconds : 0;
        }
    }
    return 0;
}

static hindsight_t draw_hindsight(const gravity_t *field, random_t *random, float *inputs)
{
    bool is_short = random_unit(random) < SHORT_SHARE;
    for (;;) {
        /* The top speed counts three times, so that a fast throw is preferred. */
        size_t drawn = random_below(random, NEURAL_SPEEDS + 2);
        size_t first = drawn < NEURAL_SPEEDS && !is_short ? drawn * NEURAL_PROPOSALS_PER_SPEED : 0;
        double radius = is_short ? SCALE_ROCK_RADIUS : sample_radius(random);
        double top_speed = draw_top_speed(radius, random), speed = top_speed * neural_speed_share(first);
        flight_t start = sample_takeoff(field, radius, speed, random), end = start;
        double seconds = is_short                     ? fly_a_short_way(&end, field, random)
                         : random_unit(random) < 0.08 ? fly_part_of_the_way(&end, field, random)
                                                      : fly_down_to_a_bot(&end, field, random);
        double distance = vec2_distance(start.position, end.position);
        if (seconds > 0 && distance > SCALE_BOT_RADIUS) {
            axes_t axes = features_encode(field, &start, end.position, top_speed, inputs);
            double angle = vec2_angle(axes_from_world(&axes, start.velocity));
            return (hindsight_t){first, angle, maths_log(seconds * speed / distance)};
        }
    }
}

static vec2_t draw_short_way(random_t *random)
{
    double angle = random_between(random, -M_PI, M_PI);
    return vec2_polar(angle, random_between(random, 1, 15));
}

static void draw_attempt(attempt_t *self, random_t *random, float *inputs)
{
    self->field = sample_layout(random);
    shot_request_t *request = &self->request;
    *request = sample_throw(&self->field, random);
    request->body.radius = sample_radius(random);
    request->max_speed = draw_top_speed(request->body.radius, random);
    if (random_unit(random) < 0.5) {
        request->body.position = sample_takeoff(&self->field, request->body.radius, 0, random).position;
    }
    double kind = random_unit(random);
    if (kind < 0.2) {
        request->target.position = sample_flight(&self->field, random).position;
    } else if (kind < 0.35) {
        request->target.position = vec2_add(request->body.position, draw_short_way(random));
    } else if (kind < 0.55) {
        request->target.position = sample_stand(gravity_nearest_planet(&self->field, request->body.position), random);
    }
    self->axes = features_encode(&self->field, &request->body, request->target.position, request->max_speed, inputs);
}

static void softmax(const float *logarithms, float *shares)
{
    float greatest = logarithms[0], total = 0;
    for (size_t i = 1; i < NEURAL_PROPOSALS; i++) {
        greatest = logarithms[i] > greatest ? logarithms[i] : greatest;
    }
    for (size_t i = 0; i < NEURAL_PROPOSALS; i++) {
        shares[i] = (float)maths_exp(maths_max(logarithms[i] - greatest, -25));
        total += shares[i];
    }
    for (size_t i = 0; i < NEURAL_PROPOSALS; i++) {
        shares[i] /= total;
    }
}

/* The loss is minus the logarithm of the throw's likelihood under the mixture of proposals. Each is a Student's t with
 * three degrees of freedom, whose heavy tails let it ignore the throws that go another way. */
static void learn_hindsight(const hindsight_t *example, const float *outputs, float *gradients)
{
    struct {
        double likelihood, by_angle, by_spread;
    } fits[NEURAL_PROPOSALS_PER_SPEED];
    double total = 0;
    softmax(outputs + NEURAL_WEIGHT, gradients + NEURAL_WEIGHT);
    for (size_t i = 0; i < NEURAL_PROPOSALS_PER_SPEED; i++) {
        size_t proposal = example->first_proposal + i;
        double spread = LEAST_SPREAD + maths_exp(maths_min(outputs[NEURAL_SPREAD + proposal], 5));
        double error = remainder(neural_angle(outputs, proposal) - example->angle, 2 * M_PI) / spread;
        double tail = 3 + error * error;
        fits[i].likelihood = gradients[NEURAL_WEIGHT + proposal] / (spread * tail * tail);
        fits[i].by_angle = 4 * error / (tail * spread);
        fits[i].by_spread = (1 - 4 * error * error / tail) * (1 - LEAST_SPREAD / spread);
        total += fits[i].likelihood;
    }
    for (size_t i = 0; i < NEURAL_PROPOSALS_PER_SPEED; i++) {
        size_t proposal = example->first_proposal + i;
        double credit = fits[i].likelihood / total;
        double lateness = outputs[NEURAL_DURATION + proposal] - example->duration;
        gradients[NEURAL_WEIGHT + proposal] -= (float)credit;
        gradients[NEURAL_ANGLE + proposal] = (float)(credit * fits[i].by_angle);
        gradients[NEURAL_SPREAD + proposal] = (float)(credit * fits[i].by_spread);
        gradients[NEURAL_DURATION + proposal] = (float)(credit * 4 * lateness / (fabs(lateness) + 0.05));
    }
}

/* The loss is the cross entropy of the odds. */
static void learn_attempt(const attempt_t *attempt, const float *outputs, float *gradients)
{
    const shot_request_t *request = &attempt->request;
    double distance = vec2_distance(request->body.position, request->target.position);
    aim_t aim = neural_choose(outputs, &attempt->axes, distance, request->max_speed);
    double chance = 1 / (1 + maths_exp(maths_min(-outputs[NEURAL_ODDS], 25)));
    gradients[NEURAL_ODDS] = (float)(4 * (chance - throw_hits(&attempt->field, request, &aim, STEP)));
}

void aiming_batch(learner_t *learner, random_t *random)
{
    hindsight_t hindsights[HINDSIGHTS];
    attempt_t attempts[ATTEMPTS];
    for (size_t first = 0; first < HINDSIGHTS; first += ROWS_PER_LAYOUT) {
        gravity_t field = sample_layout(random);
        for (size_t row = first; row < first + ROWS_PER_LAYOUT; row++) {
            hindsights[row] = draw_hindsight(&field, random, learner_inputs(learner, row));
        }
    }
    for (size_t row = HINDSIGHTS; row < BATCH_SIZE; row++) {
        draw_attempt(&attempts[row - HINDSIGHTS], random, learner_inputs(learner, row));
    }
    learner_forward(learner);
    for (size_t row = 0; row < BATCH_SIZE; row++) {
        const float *outputs = learner_outputs(learner, row);
        if (row < HINDSIGHTS) {
            learn_hindsight(&hindsights[row], outputs, learner_output_gradients(learner, row));
        } else {
            learn_attempt(&attempts[row - HINDSIGHTS], outputs, learner_output_gradients(learner, row));
        }
    }
}
