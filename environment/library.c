/* How <muster/engine.h> opens, copies and saves a run. */
#include "environment/library.h"

#include "agents/tables.h"
#include "broker/core/portable.h"
#include "broker/trace/block.h"
#include "broker/trace/replayer.h"
#include "common/install.h"
#include "common/parallel.h"
#include "environment/following.h"
#include "environment/open.h"
#include "environment/override.h"
#include "environment/plugin.h"

#include <inttypes.h>
#include <langinfo.h>
#include <muster/file.h>

static char *const *list_overrides(arena_t *arena, const muster_engine_options_t *options)
{
    size_t count = 0;
    while (options->changes && options->changes[count]) {
        count++;
    }
    char **pairs = ARENA_NEW(arena, char *, 2 * count + 3);
    for (size_t i = 0; i < count; i++) {
        pairs[2 * i] = "changes";
        pairs[2 * i + 1] = arena_string(arena, options->changes[i]);
    }
    if (options->has_seed) {
        pairs[2 * count] = "seed";
        pairs[2 * count + 1] = arena_format(arena, "seed=%" PRId64, options->seed);
    }
    return pairs;
}

bool engine_set_up(muster_engine_t *self, const muster_engine_options_t *options, const muster_sizes_t *sizes,
                   problem_t *problem)
{
    self->checks_invariants = self->broker->splits_all = options->check_invariants;
    self->broker->threads = options->threads ? options->threads : parallel_processors(PARALLEL_MAX_THREADS);
    self->players.logger = (logger_t){options->log, options->context};
    bool follows = following_begin(self, problem);
    muster_engine_watch(self, NULL, NULL); /* which also turns the warnings on */
    self->players.language = options->language;
    self->calls.queue = (call_queue_t){options->calls, options->call_timeout_s};
    players_choose(&self->players, options->players, sizes);
    return follows && players_check(&self->players, self->broker, problem);
}

/* Closes `self`, which may be NULL, unless it can play all its agents. */
static muster_engine_t *set_up(muster_engine_t *self, const muster_engine_options_t *options,
                               const muster_sizes_t *sizes, problem_t *problem)
{
    if (self && !engine_set_up(self, options, sizes, problem)) {
        muster_engine_close(&self);
    }
    return self;
}

bool engine_read_options(muster_engine_options_t *out, const muster_engine_options_t *given, size_t given_size,
                         size_t world_size, const muster_sizes_t *sizes, problem_t *problem)
{
    if (!tables_copy(out, sizeof *out, given, given_size)) {
        return problem_set(problem, "an option needs a later Muster than this one, which is " MUSTER_VERSION);
    }
    if (out->calls > CALLS_MAX_AT_ONCE) {
        return problem_set(problem, "the option \"calls\" is at most %d", CALLS_MAX_AT_ONCE);
    }
    if (out->threads > PARALLEL_MAX_THREADS) {
        return problem_set(problem, "the option \"threads\" is at most %d", PARALLEL_MAX_THREADS);
    }
    if (out->world && (world_size != sizeof(world_t) || tables_message_size(sizes) != sizeof(message_t))) {
        return problem_set(
            problem, "the option \"world\" was built against another Muster; build it again, or load it as a plug-in");
    }
    return !out->world || plugin_check_table(out->world, problem) || problem_prefix(problem, "the world: ");
}

/* Replays a trace up to a fork's tick, and appends the run as it then stands. What its agents log is not news. */
static bool replay_past(open_request_t request, muster_engine_options_t options, const muster_sizes_t *sizes,
                        buffer_t *out, problem_t *problem)
{
    request.is_snapshot = false;
    request.is_trace = true;
    options.log = NULL;
    int64_t tick = 0;
    muster_engine_t *past = set_up(open_engine(&request, &tick, problem), &options, sizes, problem);
    bool has_arrived = past && muster_engine_step(past, tick - past->broker->tick, problem);
    const char *verdict = has_arrived ? replayer_verdict(past->replayer, true) : NULL;
    has_arrived = verdict ? problem_set(problem, "%s", verdict) : has_arrived;
    if (has_arrived) {
        snapshot_write_with_following(past->broker, out);
    } else if (past) {
        problem_write_prefix(problem, "cannot reach tick %" PRId64 " of %s: ", tick, request.path);
    }
    muster_engine_close(&past);
    return has_arrived;
}

/* The agents that the caller plays answer for themselves. */
static void note_players(muster_engine_t *self, const muster_engine_player_t *choices)
{
    saved_following_t *following = &self->plan.following;
    size_t count = 0;
    while (choices && choices[count].agents) {
        count++;
    }
    const char **names = ARENA_NEW(&self->arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        names[i] = arena_string(&self->arena, choices[i].agents);
    }
    following->chosen.items = names;
    following->chosen.count = count;
}

/* The recorded programs play up to the fork. The caller's do only if those cannot, as when the run had them too. */
static muster_engine_t *open_fork(open_request_t request, const muster_engine_options_t *options,
                                  const muster_sizes_t *sizes, problem_t *problem)
{
    open_fork_t fork = {options->has_at, options->at, "\"at\"", "answer", options->answer};
    request.fork = &fork;
    muster_engine_options_t as_recorded = *options;
    as_recorded.players = NULL;
    buffer_t state = {0};
    bool has_arrived = replay_past(request, as_recorded, sizes, &state, problem);
    if (!has_arrived && ((options->players && options->players->agents) || request.overrides[0])) {
        fork.needs_overrides = true;
        request.warnings = (logger_t){0};
        has_arrived = replay_past(request, *options, sizes, &state, problem);
    }
    fork.state = buffer_bytes(&state);
    muster_engine_t *self = has_arrived ? open_engine(&request, &(int64_t){0}, problem) : NULL;
    if (self) {
        note_players(self, options->players);
        self->plan.following.have_chosen_played = fork.needs_overrides;
    }
    buffer_release(&state);
    return self;
}

muster_engine_t *engine_open_file(const char *path, bool is_snapshot, const muster_engine_options_t *options,
                                  const muster_sizes_t *sizes, problem_t *problem)
{
    if (strcmp(nl_langinfo(RADIXCHAR), ".") != 0) {
        problem_write(problem, "this locale would misread numbers; call setlocale(LC_NUMERIC, \"C\") first");
        return NULL;
    }
    arena_t arena = {0};
    open_request_t request = {.path = is_snapshot || options->text
                                          ? path
                                          : install_find(&arena, "share/muster/scenarios", "scenario", path, problem),
                              .is_snapshot = is_snapshot,
                              .overrides = list_overrides(&arena, options),
                              .is_trusted = options->trust,
                              .trust_flag = "the option \"trust\"",
                              .text = options->text,
                              .world = options->world,
                              .language = options->language,
                              .warnings = {options->log, options->context}};
    muster_engine_t *self = NULL;
    if (is_snapshot && trace_is_at(path)) {
        self = open_fork(request, options, sizes, problem);
    } else if (options->has_at || options->answer) {
        problem_write(problem, "\"at\" and \"answer\" go with a trace to resume, and %s is none", path);
    } else if (request.path) {
        self = open_engine(&request, &(int64_t){0}, problem);
    }
    arena_release(&arena);
    return self;
}

static muster_engine_t *open_file(const char *path, bool is_snapshot, const muster_engine_options_t *given,
                                  size_t given_size, size_t world_size, const muster_sizes_t *sizes, problem_t *problem)
{
    muster_engine_options_t options;
    return engine_read_options(&options, given, given_size, world_size, sizes, problem)
               ? set_up(engine_open_file(path, is_snapshot, &options, sizes, problem), &options, sizes, problem)
               : NULL;
}

/* The canonical form holds the files that the scenario names. But there a model has its agents already. */
value_t engine_scenario_with_seed(const muster_engine_t *self, arena_t *arena, int64_t seed)
{
    value_t scenario = self->world->populate ? self->written : self->plan.source;
    override_apply(arena, &scenario, "seed", value_int(seed), &(problem_t){{0}});
    return scenario;
}

muster_engine_t *engine_new_like(const muster_engine_t *original, const value_t *scenario, problem_t *problem)
{
    arena_t arena = {0};
    value_t copy = value_clone(&arena, scenario);
    muster_engine_t *self = engine_new(original->world, &copy, original->plan.folder, problem);
    if (self) {
        self->source_arena = arena;
    } else {
        arena_release(&arena);
    }
    return self;
}

muster_engine_t *muster_engine_open_sized(const char *scenario, const muster_engine_options_t *options,
                                          problem_t *problem, size_t options_size, size_t world_size,
                                          const muster_sizes_t *sizes)
{
    return open_file(scenario, false, options, options_size, world_size, sizes, problem);
}

muster_engine_t *muster_engine_resume_sized(const char *path, const muster_engine_options_t *options,
                                            problem_t *problem, size_t options_size, size_t world_size,
                                            const muster_sizes_t *sizes)
{
    return open_file(path, true, options, options_size, world_size, sizes, problem);
}

muster_engine_t *muster_engine_fork(const muster_engine_t *self, problem_t *problem)
{
    return muster_engine_fork_with_seed(self, self->plan.scenario->seed, problem);
}

static const saved_snapshot_t *with_seed(arena_t *arena, const saved_snapshot_t *snapshot, int64_t seed)
{
    saved_snapshot_t *copy = arena_extend(arena, snapshot, 1, sizeof *snapshot);
    copy->scenario = value_with(arena, copy->scenario, "seed", value_int(seed));
    return copy;
}

muster_engine_t *muster_engine_fork_with_seed(const muster_engine_t *self, int64_t seed, problem_t *problem)
{
    if (!engine_is_ready(self, problem)) {
        return NULL;
    }
    arena_t arena = {0};
    buffer_t saved = {0};
    snapshot_write(self->broker, NULL, &saved);
    const saved_snapshot_t *snapshot = snapshot_read(&arena, buffer_bytes(&saved), NULL, problem);
    muster_engine_t *fork =
        snapshot ? engine_resume(self->loaded->world, with_seed(&arena, snapshot, seed), problem) : NULL;
    buffer_release(&saved);
    if (!fork) {
        arena_release(&arena);
        return NULL;
    }
    fork->source_arena = arena;
    following_keep(fork, &self->plan.following);
    fork->plan.following.has_new_inputs |= seed != self->plan.scenario->seed;
    fork->plan.is_trusted = self->plan.is_trusted;
    muster_engine_options_t options = {.players = self->players.choices,
                                       .check_invariants = self->checks_invariants,
                                       .log = self->players.logger.log,
                                       .context = self->players.logger.context,
                                       .threads = self->broker->threads,
                                       .language = self->players.language,
                                       .calls = self->calls.queue.limit,
                                       .call_timeout_s = self->calls.queue.timeout_s};
    return set_up(fork, &options, &self->players.sizes, problem);
}

int64_t muster_engine_recorded_end(const muster_engine_t *self)
{
    return self->plan.following.trace ? self->plan.following.end_tick : -1;
}

bool muster_engine_save(const muster_engine_t *self, const char *path, problem_t *problem)
{
    arena_t arena = {0};
    const char *target = engine_is_ready(self, problem)
                             ? file_replaceable(&arena, path, 1, SNAPSHOT_MAGIC, "a snapshot", problem)
                             : NULL;
    bool is_saved =
        target && portable_write_snapshot(&arena, target, snapshot_take(self->broker, &arena), self->broker, problem);
    arena_release(&arena);
    return is_saved;
}
