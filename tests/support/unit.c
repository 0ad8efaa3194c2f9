#include "support/unit.h"

#include <stdio.h>
#include <stdlib.h>

int unit_run(const char *file, const TTest *const *tests, size_t count)
{
    enum { TIMEOUT_S = 120 };
    Suite *suite = suite_create(file);
    TCase *all = tcase_create("unit");
    tcase_set_timeout(all, TIMEOUT_S);
    for (size_t i = 0; i < count; i++) {
        if (tests[i]) { /* see unsanitized.h */
            tcase_add_test(all, tests[i]);
        }
    }
    suite_add_tcase(suite, all);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int run = srunner_ntests_run(runner);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    printf("%d passed, %d failed\n", run - failed, failed);
    return run > 0 && failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

void unit_assert_contains(const char *text, const char *part, const char *file, int line)
{
    ck_assert_msg(text && strstr(text, part), "%s:%d: \"%s\" lacks \"%s\"", file, line, text ? text : "(null)", part);
}
