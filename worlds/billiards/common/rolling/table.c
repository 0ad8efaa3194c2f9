#include "common/rolling/table.h"

#include <muster/maths.h>

vec3_t table_pocket(const table_t *self, size_t pocket)
{
    return (vec3_t){self->length / 2 * (double)(pocket % 3), pocket < 3 ? -self->width / 2 : self->width / 2, 0};
}

bool table_swallows(const table_t *self, vec3_t at, size_t *pocket)
{
    double radius = self->ball_diameter / 2;
    for (*pocket = 0; *pocket < TABLE_POCKETS; ++*pocket) {
        vec3_t centre = table_pocket(self, *pocket);
        double along = fabs(at.x - centre.x);
        double across = fabs(at.y - centre.y);
        if (*pocket % 3 == 1 ? along < self->pocket_width / 2 && across <= radius + TABLE_SLACK
                             : maths_max(along, across) < self->pocket_width / M_SQRT2) {
            return true;
        }
    }
    return false;
}

bool table_holds(const table_t *self, vec3_t at)
{
    double margin = self->ball_diameter / 2 - TABLE_SLACK;
    return at.x >= margin && at.x <= self->length - margin && fabs(at.y) <= self->width / 2 - margin && at.z == 0;
}

bool table_is_clear(const table_t *self, vec3_t at)
{
    for (size_t i = 0; i < self->bumper_count; i++) {
        const bumper_t *bumper = &self->bumpers[i];
        if (vec3_distance(at, bumper->centre) < bumper->radius + self->ball_diameter / 2 - TABLE_SLACK) {
            return false;
        }
    }
    return true;
}
