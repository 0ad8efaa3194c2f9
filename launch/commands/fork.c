#include "fork.h"

#include "broker/link/folder.h"
#include "common/file.h"
#include "launch/cli/prepared.h"
#include "launch/cli/present.h"
#include "launch/cli/room.h"
#include "launch/cli/traces.h"

#include <inttypes.h>
#include <muster/type.h>
#include <signal.h>
#include <unistd.h>

bool fork_check_flags(call_t *call)
{
    const char *from = call_text(call, "from");
    const char *agent = call_text(call, "agent");
    const char *flag = call_has(call, "at") ? "--at" : call_has(call, "answer") ? "--answer" : NULL;
    if (flag && !from) {
        return problem_set(call->problem, "%s goes with --from TRACE", flag);
    }
    if (flag && !trace_is_at(from)) {
        trace_t *none = trace_open(from, call->problem); /* for the cause */
        trace_destroy(&none);
        return problem_prefix(call->problem, "%s goes with a trace: ", flag);
    }
    size_t counts[2];
    call_all(call, "agent", &counts[0]);
    call_all(call, "answer", &counts[1]);
    if (counts[0] > 1 || counts[1] > 1) {
        return problem_set(call->problem, "%s",
                           counts[0] > 1 ? "--agent takes one agent; give others --set 'programs.NAME.command=[...]'"
                                         : "--answer takes one call; record the fork, and fork that for the next");
    }
    if (!agent != (call->rest_count == 0)) {
        return problem_set(call->problem, "%s",
                           agent ? "--agent needs the program that plays it, as in: --agent NAME -- COMMAND"
                                 : "a COMMAND plays one agent; say which with --agent");
    }
    if (agent && !name_is_valid(agent)) {
        return problem_set(call->problem, "--agent: expected an agent's name");
    }
    if (from && call_has(call, "record") && trace_is_at(from) && path_is_same_file(from, call_text(call, "record"))) {
        return problem_set(call->problem, "cannot record to %s: the run follows that trace; name another file", from);
    }
    return call_int(call, "at", INT64_MIN, INT64_MAX, &(int64_t){0});
}

/* It takes from the fork's flags only those that say how agents are run. */
static link_setup_t setup_of_past(const link_setup_t *fork, const char *trace)
{
    return (link_setup_t){.has_ticks = true,
                          .fast = true,
                          .speed = 1,
                          .replay = trace,
                          .hands_over = true,
                          .turn_timeout_s = fork->turn_timeout_s,
                          .join_timeout_s = fork->join_timeout_s,
                          .in_process = fork->in_process,
                          .threads = fork->threads,
                          .progress = fork->progress};
}

static int replay_past(call_t *call, const supervision_t *past)
{
    const deployment_t *deployment = &past->deployment;
    run_end_t end = {0};
    sigset_t signals;
    sigprocmask(SIG_SETMASK, NULL, &signals);
    bool ran = folder_write(deployment->held, deployment->folder, FOLDER_CHECKPOINT, past->prepared->checkpoint,
                            call->problem);
    prepared_drop_checkpoint(past->prepared);
    ran = ran && supervisor_run(call->arena, past, &end, call->problem);
    sigprocmask(SIG_SETMASK, &signals, NULL);
    if (ran && end.summary && !end.summary->interrupted && end.summary->ticks == past->setup.ticks) {
        return EXIT_DONE;
    }
    if (ran) {
        problem_write(call->problem, "the replay was stopped before that");
    }
    problem_write_prefix(call->problem, "cannot reach tick %" PRId64 " of %s: ", past->setup.ticks,
                         call_text(call, "from"));
    return EXIT_FAILED;
}

int fork_prepare(call_t *call, supervision_t *out)
{
    const char *trace = call_text(call, "from");
    supervision_t past = {.setup = setup_of_past(&out->setup, path_absolute(call->arena, trace)), .ready_pipe = -1};
    past.private_paths = out->private_paths;
    int status = prepared_from_file(call, "past", trace, &past.prepared);
    if (status != EXIT_DONE) {
        return status;
    }
    int64_t tick = past.setup.ticks = past.prepared->end_tick;
    if (out->setup.has_ticks && out->setup.ticks < tick) {
        return call_fail(call, EXIT_BAD_INPUT, "--ticks counts from tick 0, and the fork begins at tick %" PRId64,
                         tick);
    }
    if ((status = room_check_run(call, past.prepared, &past.setup)) != EXIT_DONE ||
        (status = deployment_claim_hidden(call, "replay", &past.deployment)) != EXIT_DONE) {
        return status;
    }
    status = replay_past(call, &past);
    const char *state = path_join(call->arena, past.deployment.folder, FOLDER_CHECKPOINT);
    status = status == EXIT_DONE ? prepared_from_state(call, "fork", trace, state, &out->prepared) : status;
    deployment_remove(&past.deployment);
    if (status == EXIT_DONE && !out->setup.has_ticks) {
        out->setup.has_ticks = true;
        out->setup.ticks = out->prepared->end_tick;
        if (tick == out->setup.ticks) {
            present_note("%s ends at tick %" PRId64 ", and so does this run; --ticks goes further", trace, tick);
        }
    }
    return status;
}
