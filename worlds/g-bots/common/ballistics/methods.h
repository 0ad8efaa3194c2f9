/* The methods behind ballistics.h. */
#pragma once

#include "common/ballistics/ballistics.h"

/* As ballistics_path(), for the target of a request. */
void target_path(const ballistics_t *self, const shot_request_t *request, double interval, size_t count, vec2_t *path);

bool straight_aim(const ballistics_t *self, const shot_request_t *request, aim_t *aim);
void straight_path(const ballistics_t *self, const flight_t *body, double interval, size_t count, vec2_t *path);

bool simulate_aim(const ballistics_t *self, const shot_request_t *request, aim_t *aim);
void simulate_path(const ballistics_t *self, const flight_t *body, double interval, size_t count, vec2_t *path);

bool neural_aim(const ballistics_t *self, const shot_request_t *request, aim_t *aim);
void neural_path(const ballistics_t *self, const flight_t *body, double interval, size_t count, vec2_t *path);
