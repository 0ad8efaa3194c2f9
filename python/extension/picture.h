/* Draws a model: the spaces among its world's attributes, side by side, and the bodies of `world.bodies`. Call both
 * functions with the GIL held. What they give lies wholly in `arena`. */
#pragma once

#include "native.h"

/* The fixtures, and then one entity for each body, in the order of `world.bodies`, also if it is hidden or nowhere. Its
 * `position` is only where it is drawn, and its `place` is `body.position`: a cell, a point, a node, or nil. Its
 * `details` are its plain attributes. Calls the world's draw(), if its class has one. */
bool picture_scene(PyObject *world, arena_t *arena, scene_t *out);

/* Depends only on the kinds and the sizes of the spaces, and does not call draw(). */
bool picture_scenery(PyObject *world, arena_t *arena, scenery_t *out);
