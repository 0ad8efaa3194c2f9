/* A table with six pockets. x runs up it from the bottom cushion, y across it from the centre line, and z is 0. */
#pragma once

#include <muster/vec3.h>
#include <stdbool.h>
#include <stddef.h>

enum { TABLE_POCKETS = 6 };

/* Metres by which rounding may leave a ball inside whatever it touches. */
#define TABLE_SLACK 1e-9

typedef struct {
    vec3_t centre;
    double radius;
} bumper_t;

typedef struct {
    double length;
    double width;
    double ball_diameter;
    double pocket_width;
    double friction; /* the share of its speed that a ball keeps over a second; above 0 and below 1 */
    double stop_speed;
    double ball_restitution;
    double cushion_restitution;
    double bumper_restitution;
    const bumper_t *bumpers;
    size_t bumper_count;
} table_t;

/* Pockets 0 to 2 run up the side of negative y, and 3 to 5 up the other. */
vec3_t table_pocket(const table_t *self, size_t pocket);

/* Whether a ball that touches a cushion with its centre at `at` is in a pocket's mouth. A corner's mouth lies across
 * the corner, and so takes pocket_width / sqrt(2) from each of its cushions. */
bool table_swallows(const table_t *self, vec3_t at, size_t *pocket);

/* Whether a whole ball at `at` lies within the cushions, and whether it is clear of every bumper. */
bool table_holds(const table_t *self, vec3_t at);
bool table_is_clear(const table_t *self, vec3_t at);
