/* The methods behind ballistics.h. */
#pragma once

#include "common/ballistics/ballistics.h"

bool straight_aim(const ballistics_t *self, const shot_request_t *request, aim_t *aim);
void straight_path(const ballistics_t *self, const flight_t *body, double interval, size_t count, vec2_t *path);

bool simulate_aim(const ballistics_t *self, const shot_request_t *request, aim_t *aim);
void simulate_path(const ballistics_t *self, const flight_t *body, double interval, size_t count, vec2_t *path);

bool neural_aim(const ballistics_t *self, const shot_request_t *request, aim_t *aim);
void neural_path(const ballistics_t *self, const flight_t *body, double interval, size_t count, vec2_t *path);
