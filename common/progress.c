#include <muster/progress.h>

#include <unistd.h>

void progress_add_bar(buffer_t *out, double done, double total, int width)
{
    buffer_add(out, "[");
    for (int place = 1; place <= width; place++) {
        buffer_add(out, place * total <= done * width ? "#" : ".");
    }
    buffer_add(out, "]");
}

bool progress_is_in_background(void)
{
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}
