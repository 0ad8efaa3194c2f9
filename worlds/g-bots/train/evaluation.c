#include "train/evaluation.h"

#include "common/gravity/scale.h"
#include "train/samples.h"
#include <muster/toolkit/median.h>

#include <muster/alloc.h>
#include <stdlib.h>
#include <time.h>

/* What really happens is found in steps 24 times shorter than the simulator's. */
#define TRUE_STEP (1.0 / 240)
#define SECONDS_AHEAD 1.0

typedef struct {
    const gravity_t *field;
    shot_request_t request;
    flight_t flight; /* one that is still free after SECONDS_AHEAD */
    vec2_t arrival;

    /* The answers of the method that is being evaluated. */
    bool throws;
    aim_t aim;
    vec2_t predicted;
} case_t;

static double processor_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec * 1e-3;
}

static case_t draw_case(const gravity_t *field, random_t *random)
{
    case_t drawn = {.field = field, .request = sample_throw(field, random)};
    flight_t later;
    do {
        later = drawn.flight = sample_flight(field, random);
    } while (flight_advance(&later, field, SECONDS_AHEAD, TRUE_STEP));
    drawn.arrival = later.position;
    return drawn;
}

static double median_error(const case_t *cases, size_t count)
{
    double *errors = alloc_zeroed(count, sizeof *errors);
    for (size_t i = 0; i < count; i++) {
        errors[i] = vec2_distance(cases[i].predicted, cases[i].arrival);
    }
    double median = median_of(errors, count);
    free(errors);
    return median;
}

static scores_t score_method(ballistics_t method, case_t *cases, size_t count)
{
    double start = processor_us();
    for (case_t *one = cases; one < cases + count; one++) {
        method.field = one->field;
        one->throws = ballistics_aim(&method, &one->request, &one->aim);
    }
    double decided = processor_us();
    for (case_t *one = cases; one < cases + count; one++) {
        method.field = one->field;
        one->predicted = ballistics_predict(&method, &one->flight, SECONDS_AHEAD);
    }
    double predicted = processor_us(), throws = 0, hits = 0, all = (double)count;
    for (const case_t *one = cases; one < cases + count; one++) {
        throws += one->throws;
        hits += one->throws && throw_hits(one->field, &one->request, &one->aim, TRUE_STEP);
    }
    return (scores_t){throws / all, hits / all, (decided - start) / all, median_error(cases, count),
                      (predicted - decided) / all};
}

static double constant_acceleration_error(case_t *cases, size_t count)
{
    for (case_t *one = cases; one < cases + count; one++) {
        one->predicted = flight_extrapolate(&one->flight, flight_acceleration(&one->flight, one->field), SECONDS_AHEAD);
    }
    return median_error(cases, count);
}

evaluation_t evaluate_networks(const networks_t *networks, size_t cases_per_layout)
{
    evaluation_t evaluation = {.cases = EVALUATION_LAYOUTS * cases_per_layout};
    gravity_t layouts[EVALUATION_LAYOUTS];
    case_t *cases = alloc_zeroed(evaluation.cases, sizeof *cases);
    for (size_t i = 0; i < EVALUATION_LAYOUTS; i++) {
        random_t random = {.key = random_key(0, "held out", (int64_t)i, 0)};
        layouts[i] = scale_random_layout(&random);
        for (size_t j = 0; j < cases_per_layout; j++) {
            cases[i * cases_per_layout + j] = draw_case(&layouts[i], &random);
        }
    }
    for (ballistics_method_t method = 0; method <= BALLISTICS_NEURAL; method++) {
        evaluation.methods[method] =
            score_method((ballistics_t){.method = method, .networks = networks}, cases, evaluation.cases);
    }
    evaluation.constant_acceleration_error = constant_acceleration_error(cases, evaluation.cases);
    free(cases);
    return evaluation;
}
