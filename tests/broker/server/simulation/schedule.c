#include "schedule.h"

#include "disturber.h"
#include "user.h"
#include "verdict.h"

#include <inttypes.h>
#include <muster/alloc.h>

static const double patience_seconds = 1000;

static const char *pick(timeline_t *time, double probability, const char *text)
{
    return timeline_chance(time, probability) ? text : "";
}

static int draw(timeline_t *time, uint64_t bound)
{
    return (int)random_below(&time->random, bound);
}

/* Each draw has a statement of its own, since C leaves the order of arguments open. */
static const char *draw_scenario(timeline_t *time, arena_t *arena, int64_t seed)
{
    static const char *const sharing[] = {"1", "2", "all"};
    static const char *const events[] = {"kill: bob",
                                         "restart: bob",
                                         "restart: crowd-2, fresh: true",
                                         "remove: crowd-1",
                                         "set: {settings.stride: 2}",
                                         "add: {late: {role: talker, team: red}}"};
    buffer_t text = {0};
    buffer_format(&text, "seed: %" PRId64 "\n", seed);
    buffer_add(&text, pick(time, 0.3, "radio: {loss: 0.1, delay_ticks: 1, jitter_ticks: 2}\n"));
    buffer_add(&text, pick(time, 0.2, "limits: {rounds: 2}\n"));
    buffer_format(&text, "settings: {breeds: [%s], ", pick(time, 0.4, "crowd, brood"));
    buffer_format(&text, "%s}\n", pick(time, 0.2, "one_at_a_time: true"));
    const char *calls = pick(time, 0.3, ", calls: mixed");
    buffer_format(&text, "agents:\n  ann: {role: talker, team: red, settings: {chatty: true%s}}\n", calls);
    buffer_format(&text, "  bob: {role: talker, team: red, settings: {period: 4}%s}\n",
                  pick(time, 0.3, ", deterministic: false"));
    buffer_format(&text, "  brood: {role: talker, count: 0, per_process: %s, settings: {chatty: true%s}}\n",
                  sharing[draw(time, 3)], calls);
    buffer_format(&text, "  crowd: {role: talker, team: red, count: 3, per_process: %s, ", sharing[draw(time, 3)]);
    buffer_format(&text, "settings: {chatty: true, period: 3%s}%s}\nevents: [", calls,
                  pick(time, 0.1, ", deterministic: false"));
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        if (timeline_chance(time, 0.1)) {
            buffer_format(&text, "{tick: %d, %s}, ", draw(time, 8), events[i]);
        }
    }
    const char *scenario = arena_format(arena, "%s]\n", buffer_text(&text));
    buffer_release(&text);
    return scenario;
}

static link_setup_t draw_setup(timeline_t *time)
{
    link_setup_t setup = {.has_ticks = true, .deadline_s = 3};
    setup.ticks = 6 + draw(time, 12);
    setup.fast = timeline_chance(time, 0.6);
    setup.paused = timeline_chance(time, 0.2);
    setup.has_deadline_s = timeline_chance(time, 0.2);
    setup.in_process = !setup.has_deadline_s && timeline_chance(time, 0.25);
    setup.calls = draw(time, 4);
    setup.checkpoint = timeline_chance(time, 0.25) ? DISK_DURABLE : NULL;
    return setup;
}

static bool run_to_end(disturber_t *disturber, user_t *user, problem_t *problem)
{
    deployment_t *deployment = user->deployment;
    while (deployment_step(deployment) && deployment->time.now < patience_seconds) {
        if (!user_step(user, problem)) {
            return false;
        }
        disturber_step(disturber);
    }
    return deployment->supervisor.finished || problem_set(problem, "the run never ends");
}

schedule_result_t schedule_run(int64_t seed, bool verbose, tally_t *tally)
{
    static const double latencies[] = {0.0001, 0.001, 0.004};
    arena_t arena = {0};
    timeline_t time = {.random = {random_key(seed, "schedule", 0, 0)}, .verbose = verbose};
    time.latency = latencies[draw(&time, COUNT_OF(latencies))];
    const char *scenario = draw_scenario(&time, &arena, seed);
    timeline_log(&time, "the scenario:\n%s", scenario);
    link_setup_t setup = draw_setup(&time);
    muster_engine_t *undisturbed = chatter_open(&arena, scenario);
    deployment_t *deployment = deployment_new(undisturbed->broker, setup, time);
    disturber_t disturber = disturber_new(deployment, tally);
    user_t user = user_new(deployment, &arena, undisturbed->broker->plan);

    schedule_result_t result = {0};
    result.has_passed = run_to_end(&disturber, &user, &result.failure) &&
                        verdict_pass(&user, undisturbed->broker, tally, &result.failure);
    result.draws = deployment->time.random.drawn;

    disturber_finish(&disturber);
    deployment_destroy(&deployment);
    muster_engine_close(&undisturbed);
    arena_release(&arena);
    return result;
}
