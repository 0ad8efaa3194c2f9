#include "common/fuzzy/membership.h"

bool membership_check(membership_t self, problem_t *problem)
{
    for (size_t i = 0; i < self.count; i++) {
        vec2_t point = self.points[i];
        if (point.y < 0 || point.y > 1) {
            return problem_set(problem, "a degree of membership is from 0 to 1, not %g", point.y);
        }
        if (i > 0 && point.x <= self.points[i - 1].x) {
            return problem_set(problem, "the values must rise, but %g follows %g", point.x, self.points[i - 1].x);
        }
    }
    return self.count > 0 || problem_set(problem, "a membership function needs a point");
}

double membership_degree(membership_t self, double value)
{
    if (value <= self.points[0].x) {
        return self.points[0].y;
    }
    for (size_t i = 1; i < self.count; i++) {
        vec2_t from = self.points[i - 1];
        vec2_t to = self.points[i];
        if (value < to.x) {
            return from.y + (to.y - from.y) * (value - from.x) / (to.x - from.x);
        }
    }
    return self.points[self.count - 1].y;
}
