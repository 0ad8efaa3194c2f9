#include "launch/supervisor/logs.h"

#include "support/unit.h"

#include <muster/buffer.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

START_TEST(long_line_is_shown_cut_between_characters)
{
    char folder[] = "/tmp/muster-logs-XXXXXX";
    ck_assert_ptr_nonnull(mkdtemp(folder));
    buffer_t line = {0};
    buffer_format(&line, "%499s\u00e9tude\n", "x"); /* the limit of 500 bytes falls within the accented letter */
    logs_append(folder, "poet", buffer_bytes(&line));
    buffer_release(&line);

    FILE *shown = tmpfile();
    int errors = dup(STDERR_FILENO);
    dup2(fileno(shown), STDERR_FILENO);
    logs_show_end(folder, "poet", &(uint64_t){0});
    dup2(errors, STDERR_FILENO);
    close(errors);
    logs_delete(folder, "poet");
    rmdir(folder);

    char text[1024] = "";
    ck_assert_int_gt(pread(fileno(shown), text, sizeof text - 1, 0), 0);
    fclose(shown);
    assert_contains(text, " x...\n");
}

UNIT_TESTS(long_line_is_shown_cut_between_characters)
