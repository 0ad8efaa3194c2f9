#include "common/ballistics/ballistics.h"

#include "common/ballistics/methods.h"

static const struct {
    bool (*aim)(const ballistics_t *self, const shot_request_t *request, aim_t *aim);
    void (*path)(const ballistics_t *self, const flight_t *body, double interval, size_t count, vec2_t *path);
} methods[] = {
    [BALLISTICS_STRAIGHT] = {straight_aim, straight_path},
    [BALLISTICS_SIMULATE] = {simulate_aim, simulate_path},
    [BALLISTICS_NEURAL] = {neural_aim, neural_path},
};

bool ballistics_aim(const ballistics_t *self, const shot_request_t *request, aim_t *aim)
{
    return request->max_speed > 0 && methods[self->method].aim(self, request, aim);
}

vec2_t ballistics_predict(const ballistics_t *self, const flight_t *body, double seconds)
{
    vec2_t place;
    ballistics_path(self, body, seconds, 1, &place);
    return place;
}

void ballistics_path(const ballistics_t *self, const flight_t *body, double interval, size_t count, vec2_t *path)
{
    methods[self->method].path(self, body, interval, count, path);
}

void target_path(const ballistics_t *self, const shot_request_t *request, double interval, size_t count, vec2_t *path)
{
    if (!request->ground) {
        (request->target_falls ? ballistics_path : straight_path)(self, &request->target, interval, count, path);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        path[i] = planet_carry(request->ground, request->target.position, 0, (double)(i + 1) * interval);
    }
}
