/* The least and the greatest of some numbers. */
#pragma once

#include <math.h>

typedef struct {
    double low, high;
} span_t;

static inline span_t span_with(span_t self, double value)
{
    return (span_t){fmin(self.low, value), fmax(self.high, value)};
}

#define SPAN_EMPTY ((span_t){HUGE_VAL, -HUGE_VAL})
