#include "launch/cli/room.h"

#include "broker/link/link.h"
#include "launch/cli/prepared.h"
#include "launch/cli/sandbox.h"

#include <stdint.h>
#include <sys/resource.h>

/* The supervisor holds a pipe for each process, and the environment a connection. czmq and libzmq abort when
 * descriptors run out, so this is checked first. */
bool room_reserve_descriptors(size_t processes, problem_t *problem)
{
    rlim_t needed = processes + LINK_SPARE_DESCRIPTORS;
    rlim_t wanted = 2 * (needed + LINK_MAX_UNPLANNED_PROCESSES); /* since agents may be added or born */
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    if (limit.rlim_cur < wanted) {
        limit.rlim_cur = limit.rlim_max < wanted ? limit.rlim_max : wanted;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
    return limit.rlim_cur >= needed ||
           problem_set(problem,
                       "too few file descriptors: at least %ju are needed, and the limit is %ju (see `ulimit -n`)",
                       (uintmax_t)needed, (uintmax_t)limit.rlim_cur);
}

int room_check_run(call_t *call, const link_prepared_t *prepared, const link_setup_t *setup)
{
    if (!prepared_check_needed_programs(call->arena, prepared, call->problem)) {
        return EXIT_BAD_INPUT;
    }
    size_t processes = 0;
    bool needs_sandbox = false;
    for (size_t i = 0; i < prepared->entries.count; i++) {
        const link_planned_entry_t *entry = &prepared->entries.items[i];
        processes += (size_t)(entry->processes + (setup->verify ? entry->agents : 0));
        needs_sandbox = needs_sandbox || entry->is_sandboxed;
    }
    if (needs_sandbox && !sandbox_check(call)) {
        return EXIT_BAD_INPUT;
    }
    processes = setup->in_process ? 0 : processes; /* only the environment can tell which agents need them */
    if (processes > LINK_MAX_PROCESSES) {
        return call_fail(call, EXIT_BAD_INPUT,
                         "this needs %zu processes, and a run has at most %d; use --in-process, or let the agents "
                         "share processes, as with \"per_process: all\"",
                         processes, LINK_MAX_PROCESSES);
    }
    return room_reserve_descriptors(processes, call->problem) ? EXIT_DONE : EXIT_FAILED;
}
