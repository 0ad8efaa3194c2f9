/* The events that a scenario plans are applied long after it was read, when their values have lost their origins. */
#pragma once

#include <muster/world.h>

/* `source`, which fits the format of a scenario, with the values in its events respelt by the types that they will
 * meet, so that `007` or `0xff` is read there as anywhere else in the file. It judges nothing. */
value_t event_values_normalize(arena_t *arena, const world_t *world, value_t source);
