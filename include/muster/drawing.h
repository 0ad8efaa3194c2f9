/* Helpers for building a world's scene and scenery. */
#pragma once

#include "concepts/scene.h"

#include <muster/export.h>

/* Appends an entity without details. The scene's `items` must have room for it. */
entity_t *drawing_add(scene_t *scene, const char *name, const char *kind, vec3_t position, look_t look)
    MUSTER_PREFIXED(drawing_add);

/* A rectangle of ground at z = 0, between two opposite corners. */
mesh_t drawing_rectangle(arena_t *arena, vec2_t low, vec2_t high, int64_t colour) MUSTER_PREFIXED(drawing_rectangle);
