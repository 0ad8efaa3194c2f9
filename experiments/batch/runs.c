#include "experiments/batch/runs.h"

runs_t runs_pending(arena_t *arena, size_t total, run_is_done_t *is_done, void *context)
{
    runs_t pending = {ARENA_NEW(arena, size_t, total)};
    arena_t scratch = {0};
    for (size_t run = 0; run < total; run++) {
        if (!is_done(context, &scratch, run)) {
            pending.items[pending.count++] = run;
        }
        arena_reset(&scratch);
    }
    arena_release(&scratch);
    return pending;
}
