#include "launch/supervisor/display.h"

#include "launch/cli/present.h"

#include <inttypes.h>
#include <muster/clock.h>
#include <muster/file.h>
#include <muster/progress.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, NAMES_SHOWN = 3 };

/* Whether the process was suspended since the last call. A blocked SIGCONT still resumes it, and stays pending. */
static bool was_suspended(void)
{
    sigset_t resumption;
    sigemptyset(&resumption);
    sigaddset(&resumption, SIGCONT);
    sigprocmask(SIG_BLOCK, &resumption, NULL);
    return sigtimedwait(&resumption, NULL, &(struct timespec){0}) == SIGCONT;
}

/* After Ctrl-Z the lines above the cursor are the shell's, and must stay. */
static void add_erasure(display_t *self, buffer_t *out)
{
    if (!was_suspended() && self->lines > 0) {
        buffer_format(out, "\r\033[%dA\033[J", self->lines);
    }
    self->lines = 0;
}

void display_clear(display_t *self)
{
    buffer_t out = {0};
    add_erasure(self, &out);
    file_write_all(STDERR_FILENO, buffer_bytes(&out));
    buffer_release(&out);
}

static void add_names(buffer_t *out, const char *label, const char **names, size_t count)
{
    for (size_t i = 0; i < count && i < NAMES_SHOWN; i++) {
        buffer_format(out, "%s%s", i ? ", " : label, names[i]);
    }
    if (count > NAMES_SHOWN) {
        buffer_format(out, " and %zu more", count - NAMES_SHOWN);
    }
}

static void add_bar(const display_t *self, int64_t tick, buffer_t *out)
{
    double total = (double)(self->last_tick - self->first_tick);
    double share = total > 0 ? fmin(1, (double)(tick - self->first_tick) / total) : 1;
    progress_add_bar(out, share, 1, BAR_WIDTH);
    buffer_format(out, " %3.0f%%  tick %" PRId64 "/%" PRId64, floor(share * 100), tick, self->last_tick);
    if (self->rate > 0) {
        buffer_format(out, "  %.0f s left", (double)(self->last_tick - tick) / self->rate);
    }
}

static void compose(display_t *self, const link_progress_t *progress, buffer_t *out)
{
    double now = clock_now();
    bool stalled = progress->tick == self->sampled_tick;
    if (self->sampled_at > 0) {
        double rate = (double)(progress->tick - self->sampled_tick) / (now - self->sampled_at);
        self->rate = stalled || self->rate == 0 ? rate : 0.8 * self->rate + 0.2 * rate;
    }
    self->sampled_at = now;
    self->sampled_tick = progress->tick;
    buffer_format(out, "%s%s%s  ", self->colour ? "\033[1m" : "", self->name, self->colour ? "\033[0m" : "");
    if (self->last_tick >= 0) {
        add_bar(self, progress->tick, out);
    } else {
        buffer_format(out, "tick %" PRId64, progress->tick);
    }
    buffer_add(out, progress->paused ? "  paused" : "");
    add_names(out, "  waiting for ", progress->waiting_for.items, stalled ? progress->waiting_for.count : 0);
    add_names(out, "  down: ", progress->agents_down.items, progress->agents_down.count);
    buffer_add(out, "\n");
    if (self->last_tick < 0) {
        present_metrics(out, &progress->metrics);
    }
}

void display_draw(display_t *self, const link_progress_t *progress)
{
    if (progress_is_in_background()) {
        self->lines = 0;
        return;
    }
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    int room = size.ws_row > 1 ? size.ws_row - 1 : 23;
    buffer_t text = {0};
    buffer_t out = {0};
    compose(self, progress, &text);
    add_erasure(self, &out);
    buffer_add(&out, "\033[?7l"); /* a line that wrapped could not be erased again */
    for (const char *line = buffer_text(&text); *line && self->lines < room; self->lines++) {
        size_t length = strcspn(line, "\n") + 1;
        buffer_append(&out, line, length);
        line += length;
    }
    buffer_add(&out, "\033[?7h");
    file_write_all(STDERR_FILENO, buffer_bytes(&out));
    buffer_release(&text);
    buffer_release(&out);
}
