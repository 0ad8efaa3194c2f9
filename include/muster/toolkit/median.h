#pragma once

#include <stdlib.h>

static inline int median_compare(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

/* Sorts `numbers`, of which there is at least one. Of an even count it is the mean of the middle two. */
static inline double median_of(double *numbers, size_t count)
{
    qsort(numbers, count, sizeof *numbers, median_compare);
    return (numbers[(count - 1) / 2] + numbers[count / 2]) / 2;
}
