#include "train/training.h"

#include "train/batches.h"

#include <muster/maths.h>

#define PEAK_RATE 0.004

typedef struct {
    const char *name;
    perceptron_shape_t shape;
    void (*fill_batch)(learner_t *learner, random_t *random);
    double share_of_examples;
    int first_percent, last_percent; /* of the whole training's time, roughly */
} task_t;

static const task_t aiming = {"aiming", {4, {NETWORKS_INPUTS, 96, 96, 96, NETWORKS_AIMING_OUTPUTS}}, aiming_batch, 1, 0,
                              93};
static const task_t prediction = {
    "prediction", {3, {NETWORKS_INPUTS, 64, 64, NETWORKS_PREDICTION_OUTPUTS}}, prediction_batch, 0.125, 93, 100};

/* It rises over the first fiftieth, and then falls evenly to nothing. */
static double learning_rate(double progress)
{
    return PEAK_RATE * maths_min(progress * 50, 1 - progress);
}

static perceptron_t train(const training_t *self, const task_t *task)
{
    random_t random = {.key = random_key(self->seed, task->name, 0, 0)};
    perceptron_t network = perceptron_make(&task->shape);
    perceptron_randomise(&network, &random);
    learner_t *learner = learner_new(&network, BATCH_SIZE);
    int64_t batches = (int64_t)ceil((double)self->examples * task->share_of_examples / BATCH_SIZE);
    int64_t reported = -1;
    for (int64_t i = 0; i < batches; i++) {
        task->fill_batch(learner, &random);
        learner_backward(learner);
        learner_step(learner, learning_rate(((double)i + 0.5) / (double)batches));
        int64_t percent = task->first_percent + (task->last_percent - task->first_percent) * (i + 1) / batches;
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
