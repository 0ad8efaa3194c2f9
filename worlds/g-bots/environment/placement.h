/* Where a body starts, and where it is put when it is recovered. */
#pragma once

#include "environment/gbots.h"

/* A body in play that `body` overlaps, or NULL. */
const body_t *gbots_obstacle(const gbots_t *self, const body_t *body);

bool gbots_is_out_of_bounds(const gbots_t *self, const body_t *body);

/* Puts a body at rest in a free place: on the ground if anything pulls, and then on planet number `turn`, counted
 * round and round, if that has room. False, with the body as it was, if no place is found. */
bool gbots_scatter(const gbots_t *self, body_t *body, size_t turn, random_t *random);

/* Whether those places are on the planets. Otherwise they are anywhere within half the recovery radius. */
bool gbots_scatters_on_planets(const gbots_t *self);
