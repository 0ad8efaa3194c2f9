#include "experiments/batch/progress_bar.h"

#include "launch/cli/present.h"

#include <math.h>
#include <muster/clock.h>
#include <muster/progress.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 24 };

progress_bar_t progress_bar_start(size_t total, size_t pending)
{
    progress_bar_t bar = {total, total - pending, clock_now(), present_is_terminal(STDERR_FILENO)};
    progress_bar_draw(&bar, pending);
    return bar;
}

static bool may_draw(const progress_bar_t *self)
{
    return self->is_shown && !progress_is_in_background();
}

void progress_bar_draw(const progress_bar_t *self, size_t pending)
{
    if (!may_draw(self)) {
        return;
    }
    size_t done = self->total - pending;
    buffer_t line = {0};
    buffer_add(&line, "\r");
    progress_add_bar(&line, (double)done, (double)self->total, BAR_WIDTH);
    buffer_format(&line, " %zu/%zu runs", done, self->total);
    if (done > self->done_before) {
        long left = lround((clock_now() - self->began_at) * (double)pending / (double)(done - self->done_before));
        buffer_format(&line, ", %ld:%02ld:%02ld left", left / 3600, left / 60 % 60, left % 60);
    }
    fprintf(stderr, "%s\033[K", buffer_text(&line));
    buffer_release(&line);
}

void progress_bar_clear(const progress_bar_t *self)
{
    if (may_draw(self)) {
        fputs("\r\033[K", stderr);
    }
}
