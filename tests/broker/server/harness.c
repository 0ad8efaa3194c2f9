#include "harness.h"

#include <inttypes.h>
#include <muster/bind.h>
#include <signal.h>

static const double patience_seconds = 3600;

deployment_t *launch(const char *scenario, link_setup_t setup, quirk_t quirk)
{
    arena_t arena = {0};
    muster_engine_t *engine = chatter_open(&arena, scenario);
    setup.fast = true;
    setup.has_ticks = setup.ticks > 0;
    setup.paused = !setup.has_ticks;
    setup.has_deadline_s = setup.deadline_s > 0;
    deployment_t *run = deployment_new(engine->broker, setup, (timeline_t){.latency = 0.0001});
    run->supervisor.quirk = quirk;
    muster_engine_close(&engine);
    arena_release(&arena);
    return run;
}

deployment_t *start(const char *scenario, quirk_t quirk)
{
    deployment_t *run = launch(scenario, (link_setup_t){0}, quirk);
    await(run, run->supervisor.ready_epoch > 0);
    return run;
}

void take_step(deployment_t *run)
{
    if (!deployment_step(run) || run->time.now > patience_seconds) {
        const link_finished_t *finished = run->supervisor.finished;
        ck_abort_msg("waited in vain: %s\n%s", finished && finished->error ? finished->error : "", notices(run));
    }
}

void pass_time(deployment_t *run, double seconds)
{
    double end = run->time.now + seconds;
    await(run, run->time.now >= end);
}

static arena_t *arena_of(deployment_t *run)
{
    return &run->clients[0].arena;
}

const control_reply_t *try_to_ask(deployment_t *run, const char *request)
{
    client_t *client = &run->clients[0];
    client_ask(client, arena_format(arena_of(run), "at-%.6f", run->time.now), request);
    await(run, client->reply);
    return client->reply;
}

const value_t *ask(deployment_t *run, const char *request)
{
    const control_reply_t *reply = try_to_ask(run, request);
    ck_assert_msg(!reply->error, "%s: %s", request, reply->error);
    return &reply->result;
}

const value_t *change(deployment_t *run, const char *event)
{
    return ask(run, arena_format(arena_of(run), "{command: change, event: {tick: 0, %s}}", event));
}

void step(deployment_t *run, int count)
{
    ask(run, arena_format(arena_of(run), "{command: step, count: %d}", count));
}

const value_t *status(deployment_t *run, const char *path)
{
    return value_nearest(ask(run, "{command: status}"), path);
}

const value_t *ps(deployment_t *run, const char *agent, const char *path)
{
    const value_t *rows = ask(run, "{command: ps}");
    size_t row = 0;
    while (row < rows->count && strcmp(value_get(&rows->items[row], "name")->text, agent) != 0) {
        row++;
    }
    ck_assert_uint_lt(row, rows->count);
    return value_nearest(&rows->items[row], path);
}

const value_t *memory(deployment_t *run, const char *agent, const char *path)
{
    const value_t *inspection = ask(run, arena_format(arena_of(run), "{command: inspect, agent: %s}", agent));
    return value_nearest(value_get(inspection, "memory"), path);
}

void kill_process(deployment_t *run, const char *name)
{
    process_t *process = supervisor_process(&run->supervisor, name);
    ck_assert_ptr_nonnull(process);
    process_end(process, SIGKILL, 0);
    await(run, (process = supervisor_process(&run->supervisor, name)) && process->welcome);
}

void kill_environment(deployment_t *run)
{
    int64_t epoch = run->supervisor.setup.epoch;
    ck_assert(environment_kill(&run->environment));
    await(run, run->supervisor.ready_epoch > epoch);
}

void end_quirk(deployment_t *run)
{
    run->supervisor.quirk.kind = QUIRK_NONE;
    for (size_t i = 0; i < run->supervisor.child_count; i++) {
        if (run->supervisor.children[i].process) {
            run->supervisor.children[i].process->busy_until = 0;
        }
    }
}

const link_summary_t *finish(deployment_t *run)
{
    await(run, run->supervisor.finished);
    ck_assert_msg(!run->supervisor.finished->error, "the run failed: %s", run->supervisor.finished->error);
    return &run->supervisor.finished->summary;
}

const link_summary_t *stop(deployment_t *run)
{
    ask(run, "{command: stop}");
    return finish(run);
}

const char *failure(deployment_t *run)
{
    await(run, run->supervisor.finished);
    ck_assert_msg(run->supervisor.finished->error, "the run did not fail");
    return run->supervisor.finished->error;
}

void assert_undisturbed(deployment_t *run, const char *scenario)
{
    const link_summary_t *summary = finish(run);
    deployment_t *other = launch(scenario, (link_setup_t){.ticks = summary->ticks}, (quirk_t){0});
    ck_assert_str_eq(summary->digest, finish(other)->digest);
    ck_assert_str_eq(faults(run), "");
    deployment_destroy(&other);
}

const char *faults(deployment_t *run)
{
    const link_summary_t *summary = finish(run);
    const char *text = "";
    for (const fault_t *fault = summary->faults.items; fault && fault < summary->faults.items + summary->faults.count;
         fault++) {
        value_t lifted = lift_content(arena_of(run), fault_content(fault));
        text = arena_format(arena_of(run), "%s%s of %s at %" PRId64 ": %s\n", text, value_get(&lifted, "kind")->text,
                            fault->agent, fault->tick, fault->text);
    }
    return text;
}
