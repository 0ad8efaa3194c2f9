#include "environment/torus.h"

#include <muster/alloc.h>
#include <stdint.h>
#include <stdlib.h>

/* A sweep stops this far short of contact, which is far more than rounding can take away. */
static const double skin = 1e-6;

enum { NONE = -1 };

struct torus {
    double side, max_radius, cells_per_metre;
    int columns;
    vec2_t *places;
    const double *radii;
    size_t count;
    int32_t *first;   /* by cell, the start of a chain of discs */
    int32_t *next;    /* by disc */
    int32_t *cell_of; /* by disc */
    nearby_t *found;
};

static int32_t *new_links(size_t count)
{
    int32_t *links = alloc_zeroed(count, sizeof *links);
    for (size_t i = 0; i < count; i++) {
        links[i] = NONE;
    }
    return links;
}

torus_t *torus_new(double side, vec2_t *places, const double *radii, size_t count, double max_radius)
{
    torus_t *self = alloc_zeroed(1, sizeof *self);
    int columns = 1 + (int)sqrt((double)count / 2);
    *self = (torus_t){.side = side,
                      .max_radius = max_radius,
                      .cells_per_metre = columns / side,
                      .columns = columns,
                      .places = places,
                      .radii = radii,
                      .count = count,
                      .first = new_links((size_t)columns * (size_t)columns),
                      .next = new_links(count),
                      .cell_of = new_links(count),
                      .found = alloc_zeroed(count, sizeof *self->found)};
    return self;
}

void torus_destroy(torus_t **self)
{
    if (!*self) {
        return;
    }
    free((*self)->first);
    free((*self)->next);
    free((*self)->cell_of);
    free((*self)->found);
    free(*self);
    *self = NULL;
}

double torus_side(const torus_t *self)
{
    return self->side;
}

static double wrap(double coordinate, double side)
{
    if (coordinate >= 0 && coordinate < side) {
        return coordinate;
    }
    double wrapped = coordinate - side * floor(coordinate / side);
    return wrapped >= 0 && wrapped < side ? wrapped : 0;
}

static double shorter_way(double difference, double side)
{
    if (2 * fabs(difference) <= side) {
        return difference;
    }
    return difference > 0 ? difference - side : difference + side;
}

/* Rows are numbered as columns are. The count goes on beyond both edges, for as far as one side. */
static int column_at(const torus_t *self, double coordinate)
{
    return (int)(coordinate * self->cells_per_metre + self->columns) - self->columns;
}

static int wrap_column(const torus_t *self, int column)
{
    if (column < 0) {
        return column + self->columns;
    }
    return column < self->columns ? column : column - self->columns;
}

static void leave_cell(torus_t *self, size_t disc)
{
    int32_t *link = &self->first[self->cell_of[disc]];
    while (*link != (int32_t)disc) {
        link = &self->next[*link];
    }
    *link = self->next[disc];
}

void torus_put(torus_t *self, size_t disc, vec2_t at)
{
    at = self->places[disc] = (vec2_t){wrap(at.x, self->side), wrap(at.y, self->side)};
    int32_t cell = wrap_column(self, column_at(self, at.y)) * self->columns + wrap_column(self, column_at(self, at.x));
    if (cell == self->cell_of[disc]) {
        return;
    }
    if (self->cell_of[disc] != NONE) {
        leave_cell(self, disc);
    }
    self->cell_of[disc] = cell;
    self->next[disc] = self->first[cell];
    self->first[cell] = (int32_t)disc;
}

typedef struct {
    int first, last;
} span_t;

/* The columns within a distance of a coordinate, each of them once. */
static span_t columns_around(const torus_t *self, double coordinate, double distance)
{
    span_t all = {0, self->columns - 1};
    if (2 * distance >= self->side) {
        return all;
    }
    span_t span = {column_at(self, coordinate - distance), column_at(self, coordinate + distance)};
    return span.last - span.first < self->columns ? span : all;
}

nearby_list_t torus_near(torus_t *self, size_t disc, double reach)
{
    vec2_t centre = self->places[disc];
    double side = self->side;
    double from_centre = self->radii[disc] + reach;
    span_t rows = columns_around(self, centre.y, from_centre + self->max_radius);
    span_t columns = columns_around(self, centre.x, from_centre + self->max_radius);
    size_t count = 0;
    for (int row = rows.first; row <= rows.last; row++) {
        const int32_t *cells = &self->first[(ptrdiff_t)wrap_column(self, row) * self->columns];
        for (int column = columns.first; column <= columns.last; column++) {
            for (int32_t other = cells[wrap_column(self, column)]; other != NONE; other = self->next[other]) {
                vec2_t at = self->places[other];
                vec2_t offset = {shorter_way(at.x - centre.x, side), shorter_way(at.y - centre.y, side)};
                double limit = from_centre + self->radii[other];
                /* Written either way and kept by counting, since a branch here cannot be predicted. */
                self->found[count] = (nearby_t){(size_t)other, offset};
                count += (size_t)(vec2_dot(offset, offset) < limit * limit) & (size_t)((size_t)other != disc);
            }
        }
    }
    return (nearby_list_t){self->found, count};
}

double torus_sweep(torus_t *self, size_t disc, vec2_t direction, double most)
{
    nearby_list_t near = torus_near(self, disc, most + skin);
    for (size_t i = 0; i < near.count; i++) {
        vec2_t offset = near.items[i].offset;
        double contact = self->radii[disc] + self->radii[near.items[i].disc] + skin;
        double ahead = vec2_dot(direction, offset);
        double aside = vec2_cross(direction, offset);
        if (ahead > 0 && fabs(aside) < contact) {
            double room = ahead - sqrt(contact * contact - aside * aside);
            most = room < most ? room : most;
        }
    }
    return most > 0 ? most : 0;
}

size_t torus_overlaps(torus_t *self)
{
    size_t count = 0;
    for (size_t disc = 0; disc < self->count; disc++) {
        nearby_list_t near = torus_near(self, disc, 0);
        for (size_t i = 0; i < near.count; i++) {
            count += near.items[i].disc > disc;
        }
    }
    return count;
}
