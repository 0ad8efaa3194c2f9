#include <muster/toolkit/surface.h>

#include "common/text.h"
#include "toolkit/map/obj.h"

#include <muster/alloc.h>
#include <muster/maths.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Finding ears takes cubic time at worst, so a face with more corners is taken to be convex. */
enum { MAX_CONCAVE_CORNERS = 128 };

typedef struct {
    uint32_t *corners;
    size_t count;
    size_t capacity;
} face_t;

static int32_t channel(double share)
{
    return (int32_t)lround(255 * maths_min(maths_max(share, 0), 1));
}

static void read_vertex(surface_t *self, scanner_t *scanner)
{
    double numbers[6] = {0};
    size_t count = 0;
    for (const char *word = scanner_word(scanner); word && count < COUNT_OF(numbers); word = scanner_word(scanner)) {
        count += text_to_real(word, &numbers[count]);
    }
    int32_t colour = channel(numbers[3]) << 16 | channel(numbers[4]) << 8 | channel(numbers[5]);
    self->vertices =
        alloc_reserve(self->vertices, &self->vertex_capacity, self->vertex_count + 1, sizeof *self->vertices);
    self->vertices[self->vertex_count++] = (surface_vertex_t){{numbers[0], numbers[1], numbers[2]},
                                                              count == COUNT_OF(numbers) ? colour : SURFACE_NO_COLOUR};
}

static void read_face(face_t *face, scanner_t *scanner, int64_t vertices_so_far)
{
    face->count = 0;
    for (const char *word = scanner_word(scanner); word; word = scanner_word(scanner)) {
        int64_t index = strtoll(word, NULL, 10);
        face->corners = alloc_reserve(face->corners, &face->capacity, face->count + 1, sizeof *face->corners);
        face->corners[face->count++] = (uint32_t)(index < 0 ? vertices_so_far + index : index - 1);
    }
}

static vec3_t corner_at(const surface_t *self, const face_t *face, size_t corner)
{
    return self->vertices[face->corners[corner % face->count]].position;
}

/* At right angles to the triangle, and twice its area long. */
static vec3_t area_vector(vec3_t a, vec3_t b, vec3_t c)
{
    vec3_t u = {b.x - a.x, b.y - a.y, b.z - a.z};
    vec3_t v = {c.x - a.x, c.y - a.y, c.z - a.z};
    return (vec3_t){u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
}

static vec3_t face_normal(const surface_t *self, const face_t *face)
{
    vec3_t sum = {0};
    for (size_t i = 2; i < face->count; i++) {
        vec3_t part = area_vector(corner_at(self, face, 0), corner_at(self, face, i - 1), corner_at(self, face, i));
        sum = (vec3_t){sum.x + part.x, sum.y + part.y, sum.z + part.z};
    }
    return sum;
}

/* Positive when the way from `a` through `b` to `c` bends as the face's outline does. */
static double bend(vec3_t normal, vec3_t a, vec3_t b, vec3_t c)
{
    vec3_t area = area_vector(a, b, c);
    return area.x * normal.x + area.y * normal.y + area.z * normal.z;
}

/* Whether the triangle of `first` and the next two corners lies within the face. */
static bool starts_ear(const surface_t *self, const face_t *face, vec3_t normal, size_t first)
{
    vec3_t a = corner_at(self, face, first);
    vec3_t b = corner_at(self, face, first + 1);
    vec3_t c = corner_at(self, face, first + 2);
    for (size_t i = 3; i < face->count; i++) {
        vec3_t other = corner_at(self, face, first + i);
        if (bend(normal, a, b, other) >= 0 && bend(normal, b, c, other) >= 0 && bend(normal, c, a, other) >= 0) {
            return false;
        }
    }
    return bend(normal, a, b, c) > 0;
}

static void add_triangle(surface_t *self, uint32_t a, uint32_t b, uint32_t c)
{
    self->triangles =
        alloc_reserve(self->triangles, &self->triangle_capacity, self->triangle_count + 1, sizeof *self->triangles);
    self->triangles[self->triangle_count++] = (triangle_t){{a, b, c}};
}

static bool clip_ear(surface_t *self, face_t *face, vec3_t normal)
{
    for (size_t i = 0; i < face->count; i++) {
        if (starts_ear(self, face, normal, i)) {
            size_t tip = (i + 1) % face->count;
            add_triangle(self, face->corners[i], face->corners[tip], face->corners[(i + 2) % face->count]);
            face->count--;
            memmove(face->corners + tip, face->corners + tip + 1, (face->count - tip) * sizeof *face->corners);
            return true;
        }
    }
    return false;
}

static void triangulate(surface_t *self, face_t *face)
{
    vec3_t normal = face_normal(self, face);
    bool clipped = face->count <= MAX_CONCAVE_CORNERS;
    while (clipped && face->count > 3) {
        clipped = clip_ear(self, face, normal);
    }
    for (size_t i = 2; i < face->count; i++) {
        add_triangle(self, face->corners[0], face->corners[i - 1], face->corners[i]);
    }
}

static void read_vertices(surface_t *self, scanner_t *scanner)
{
    scanner_rewind(scanner);
    for (const char *keyword = scanner_record(scanner); keyword; keyword = scanner_record(scanner)) {
        if (strcasecmp(keyword, "v") == 0) {
            read_vertex(self, scanner);
        }
    }
}

/* A pass of its own, since a face may name vertices that come after it. */
static void read_faces(surface_t *self, scanner_t *scanner)
{
    face_t face = {0};
    int64_t vertices_so_far = 0;
    scanner_rewind(scanner);
    for (const char *keyword = scanner_record(scanner); keyword; keyword = scanner_record(scanner)) {
        vertices_so_far += strcasecmp(keyword, "v") == 0;
        if (strcasecmp(keyword, "f") == 0) {
            read_face(&face, scanner, vertices_so_far);
            triangulate(self, &face);
        }
    }
    free(face.corners);
}

/* The map reader checks every number and index, so the passes above need not. */
static bool check_records(scanner_t *scanner)
{
    draft_t draft = {0};
    bool ok = obj_read(scanner, &draft);
    draft_release(&draft);
    return ok;
}

static bool has_face(scanner_t *scanner)
{
    for (const char *keyword = scanner_record(scanner); keyword; keyword = scanner_record(scanner)) {
        if (strcasecmp(keyword, "f") == 0) {
            scanner_rewind(scanner);
            return true;
        }
    }
    return scanner_reject(scanner, "there is nothing to draw; expected a Wavefront OBJ file with \"f\" records");
}

bool surface_read(surface_t *self, bytes_t saved, const char *file, problem_t *problem)
{
    scanner_t scanner;
    bool ok = scanner_open(&scanner, saved, file, problem) && has_face(&scanner) && check_records(&scanner);
    if (ok) {
        read_vertices(self, &scanner);
        read_faces(self, &scanner);
    }
    scanner_close(&scanner);
    return ok;
}

void surface_release(surface_t *self)
{
    free(self->vertices);
    free(self->triangles);
    *self = (surface_t){0};
}
