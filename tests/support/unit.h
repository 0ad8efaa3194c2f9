/* What every unit test file shares. A file is one program: it lists its tests once, with UNIT_TESTS. */
#pragma once

#include <check.h>
#include <string.h>

/* Ends with a line "N passed, N failed", and fails for an empty list. */
int unit_run(const char *file, const TTest *const *tests, size_t count);

#define UNIT_TESTS(...) \
    int main(void) \
    { \
        const TTest *const tests[] = {__VA_ARGS__}; \
        return unit_run(__FILE__, tests, sizeof tests / sizeof tests[0]); \
    }

void unit_assert_contains(const char *text, const char *part, const char *file, int line);
#define assert_contains(text, part) unit_assert_contains((text), (part), __FILE__, __LINE__)
