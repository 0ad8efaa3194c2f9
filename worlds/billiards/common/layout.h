/* The table, as the definitions lay it out. */
#pragma once

#include "common/rulebook.h"

/* Fills in the layout of a rulebook that has its sheet. */
bool layout_read(rulebook_t *book, settings_error_t *error);

/* NULL, with the cause, when there is none of that name. */
const spot_t *layout_find_spot(const layout_t *self, const char *name, problem_t *problem);

bool layout_is_in_d(const layout_t *self, vec3_t at);

/* The point `radius` from the middle of the baulk line. `angle` runs from 0 to pi, starting at positive y. */
vec3_t layout_point_of_d(const layout_t *self, double angle, double radius);
