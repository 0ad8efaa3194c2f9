#include "experiments/batch/run_flags.h"

#include "ontology/outcome.h"

#include <muster/alloc.h>

static const flag_t flags[] = {RUN_FLAGS};

bool run_flags_check(call_t *call)
{
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (!call_real(call, flags[i].name, 0.01, 1e6, &(double){0})) {
            return false;
        }
    }
    return call_int(call, "calls", 1, CALLS_MAX_AT_ONCE, &(int64_t){0});
}

const char **run_flags_given(const call_t *call)
{
    const char **words = ARENA_NEW(call->arena, const char *, COUNT_OF(flags) + 1);
    const char **next = words;
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (call_has(call, flags[i].name)) {
            *next++ = arena_format(call->arena, "--%s=%s", flags[i].name, call_text(call, flags[i].name));
        }
    }
    return words;
}
