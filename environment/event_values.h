/* A scenario's events are applied long after it was read, when the original text of their values is gone. */
#pragma once

#include <muster/world.h>

/* `source`, a conformed scenario, with each value in its events read as the type that it will need, so that `007` or
 * `0xff` means the same there as anywhere else in the file. It reports no errors. */
value_t event_values_normalize(arena_t *arena, const world_t *world, value_t source);
