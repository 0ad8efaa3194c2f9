/* In the list of UNIT_TESTS, unsanitized() leaves a test to the ordinary build. It is for a long test that takes the
 * paths of another, for more seeds or ticks. */
#pragma once

#include <check.h>

static inline const TTest *unsanitized(const TTest *test)
{
#ifdef MUSTER_SANITIZE
    (void)test;
    return NULL;
#else
    return test;
#endif
}
