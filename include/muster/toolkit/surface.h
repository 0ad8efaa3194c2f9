/* The faces of a Wavefront OBJ file, as triangles to draw. */
#pragma once

#include <muster/buffer.h>
#include <muster/export.h>
#include <muster/problem.h>
#include <muster/vec3.h>
#include <stdint.h>

enum { SURFACE_NO_COLOUR = -1 };

typedef struct {
    vec3_t position;
    int32_t colour; /* 0xRRGGBB, from `v x y z r g b` */
} surface_vertex_t;

typedef struct {
    uint32_t corners[3];
} triangle_t;

/* A zeroed surface_t is empty. */
typedef struct {
    surface_vertex_t *vertices;
    size_t vertex_count;
    size_t vertex_capacity;
    triangle_t *triangles;
    size_t triangle_count;
    size_t triangle_capacity;
} surface_t;

/* Takes what map_read() takes of OBJ, with the same errors, and needs at least one face. Release it either way. */
bool surface_read(surface_t *self, bytes_t saved, const char *file, problem_t *problem) MUSTER_PREFIXED(surface_read);
void surface_release(surface_t *self) MUSTER_PREFIXED(surface_release);
