#include "training.h"

#include "lessons.h"

#include <muster/maths.h>

#define PEAK_RATE 0.004

typedef struct {
    const char *name;
    perceptron_shape_t shape;
    void (*lesson)(learner_t *learner, random_t *random);
    double share_of_examples;
    int first_percent, last_percent; /* of the whole training's time, roughly */
} subject_t;

static const subject_t aiming = {
    "aiming", {4, {NETWORKS_INPUTS, 96, 96, 96, NETWORKS_AIMING_OUTPUTS}}, lesson_in_aiming, 1, 0, 93};
static const subject_t prediction = {
    "prediction", {3, {NETWORKS_INPUTS, 64, 64, NETWORKS_PREDICTION_OUTPUTS}}, lesson_in_prediction, 0.125, 93, 100};

/* It rises over the first fiftieth, and then falls evenly to nothing. */
static double learning_rate(double progress)
{
    return PEAK_RATE * maths_min(progress * 50, 1 - progress);
}

static perceptron_t train(const training_t *self, const subject_t *subject)
{
    random_t random = {.key = random_key(self->seed, subject->name, 0, 0)};
    perceptron_t network = perceptron_make(&subject->shape);
    perceptron_randomise(&network, &random);
    learner_t *learner = learner_new(&network, LESSON_SIZE);
    int64_t lessons = (int64_t)ceil((double)self->examples * subject->share_of_examples / LESSON_SIZE);
    int64_t reported = -1;
    for (int64_t i = 0; i < lessons; i++) {
        subject->lesson(learner, &random);
        learner_backward(learner);
        learner_step(learner, learning_rate(((double)i + 0.5) / (double)lessons));
        int64_t percent = subject->first_percent + (subject->last_percent - subject->first_percent) * (i + 1) / lessons;
        if (self->report && percent != reported) {
            self->report((double)percent / 100);
            reported = percent;
        }
    }
    learner_destroy(&learner);
    return network;
}

networks_t training_run(const training_t *self)
{
    networks_t networks = {.aiming = train(self, &aiming)};
    networks.prediction = train(self, &prediction);
    return networks;
}
