/* What the shipped worlds build their scenes and scenery from. */
#pragma once

#include "concepts/scene.h"

/* Appends an entity without details. The scene's `items` must have room for it. */
entity_t *drawing_add(scene_t *scene, const char *name, const char *kind, vec3_t position, look_t look);

/* A rectangle of ground at z = 0, between two opposite corners. */
mesh_t drawing_rectangle(arena_t *arena, vec2_t low, vec2_t high, int64_t colour);
