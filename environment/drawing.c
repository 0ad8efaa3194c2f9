#include <muster/drawing.h>

#include <muster/alloc.h>

entity_t *drawing_add(scene_t *scene, const char *name, const char *kind, vec3_t position, look_t look)
{
    entity_t *entity = &scene->entities.items[scene->entities.count++];
    *entity = (entity_t){.name = name,
                         .kind = kind,
                         .position = position,
                         .details = value_map(NULL, 0),
                         .has_look = true,
                         .look = look};
    return entity;
}

mesh_t drawing_rectangle(arena_t *arena, vec2_t low, vec2_t high, int64_t colour)
{
    vec3_t corners[] = {{low.x, low.y, 0}, {high.x, low.y, 0}, {high.x, high.y, 0}, {low.x, high.y, 0}};
    int64_t triangles[] = {0, 1, 2, 0, 2, 3};
    return (mesh_t){.points = {(vec3_t *)arena_copy(arena, corners, sizeof corners), COUNT_OF(corners)},
                    .triangles = {(int64_t *)arena_copy(arena, triangles, sizeof triangles), COUNT_OF(triangles)},
                    .has_colour = true,
                    .colour = colour};
}
