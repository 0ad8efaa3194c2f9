/* What the environment program does. Only `muster` runs it, with one of these lists of words.
 *
 * To check a run, and print a `prepared` frame:
 *   scenario|snapshot|trace FILE [--score] [--trust] [--without-journal] [--only AGENT] [FLAG PATH=VALUE]...
 * The same for the replay before a fork, and for the fork from the state that the replay has left:
 *   past|fork TRACE [--trust] [--at TICK] [--answer ID=VALUE] [--state FILE] [FLAG PATH=VALUE]...
 * To print a `prepared` frame that has only the concepts of every world:
 *   ontology
 * To print a model's ontology file, which python/muster/host.py does:
 *   model-ontology MODEL.py
 * To run the checkpoint of a world or of a model, with its supervisor on descriptor 3:
 *   serve|serve-model
 * To replay one agent's turns, with a checkpoint on descriptor 3:
 *   replay-agent TRACE [TICKS] */
#include "broker/link/folder.h"
#include "broker/server/driver/replay_agent.h"
#include "broker/server/driver/serve.h"
#include "common/file.h"
#include "common/parallel.h"
#include "concepts/core.h"
#include "environment/following.h"
#include "environment/in_process.h"
#include "environment/lookup.h"
#include "environment/prepare.h"
#include "ontology/describe.h"

#include <fcntl.h>
#include <muster/alloc.h>
#include <muster/bind.h>
#include <muster/names.h>
#include <muster/text.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* `durable` is the file of `run --checkpoint` that `checkpoint` may be a link to, or NULL. */
static muster_engine_t *resume(arena_t *arena, const char *checkpoint, const char *durable,
                               const muster_language_t *language, const saved_snapshot_t **out, problem_t *problem)
{
    buffer_t file = {0};
    const seal_key_t *key = durable ? seal_key_load(arena, &(problem_t){{0}}) : NULL;
    const saved_snapshot_t *snapshot = *out = checkpoint_file_load(arena, checkpoint, durable, key, &file, problem);
    const world_t *world =
        snapshot ? lookup_world(arena, &snapshot->scenario, snapshot->folder, language, problem) : NULL;
    muster_engine_t *engine = world ? engine_resume(world, snapshot, problem) : NULL;
    if (engine) {
        following_keep(engine, &snapshot->following); /* whose outcomes lie in the file */
    } else {
        problem_write_prefix(problem, "cannot load the checkpoint: ");
    }
    buffer_release(&file);
    return engine;
}

static bool serve_checkpoint(arena_t *arena, link_t *link, const link_setup_t *setup, const muster_language_t *language,
                             problem_t *problem)
{
    const saved_snapshot_t *snapshot = NULL;
    muster_engine_t *engine = resume(arena, path_join(arena, setup->folder, FOLDER_CHECKPOINT), setup->checkpoint,
                                     language, &snapshot, problem);
    if (!engine) {
        return false;
    }
    engine->plan.seal_key = seal_key_load(arena, &(problem_t){{0}});
    engine->players.language = language;
    engine->plan.is_trusted = snapshot->trusted;
    engine->broker->threads = setup->threads > 0 ? (size_t)setup->threads : parallel_processors(PARALLEL_MAX_THREADS);
    engine->broker->splits_all = setup->check_invariants;
    in_process_t *in_process = setup->in_process ? in_process_new(engine, setup, problem) : NULL;
    bool can_serve = in_process || !setup->in_process;
    if (can_serve) {
        serve_run(engine->broker, snapshot->has_server ? &snapshot->server : NULL, setup, in_process_loader(in_process),
                  link);
    }
    in_process_destroy(&in_process);
    muster_engine_close(&engine);
    return can_serve;
}

static bool serve(arena_t *arena, const muster_language_t *language, problem_t *problem)
{
    signal(SIGXFSZ, SIG_IGN); /* a limit on file sizes is a full disk, not a crash */
    link_t link = {.descriptor = LINK_DESCRIPTOR};
    frame_t frame;
    bool greeted = false;
    while (!greeted && !link.closed) {
        link_wait(&link);
        greeted = link_take(&link, arena, &frame);
    }
    bool served =
        greeted ? serve_checkpoint(arena, &link, bind_value(arena, LINK_SETUP_TYPE, &frame.fields), language, problem)
                : problem_set(problem, "there is no supervisor; start a run with `muster run`");
    link_release(&link);
    return served;
}

static int replay(arena_t *arena, const char *trace, const char *ticks, const muster_language_t *language,
                  buffer_t *out, problem_t *problem)
{
    replay_agent_setup_t setup = {trace, getenv("MUSTER_AGENT"), getenv("MUSTER_ENDPOINT"), getenv("MUSTER_TOKEN"),
                                  INT64_MAX};
    if (!setup.agent || !setup.endpoint || !setup.token || (ticks && !text_to_int(ticks, &setup.end_tick))) {
        return REPLAY_BAD_INPUT;
    }
    const char *checkpoint = arena_format(arena, "/proc/self/fd/%d", LINK_DESCRIPTOR);
    muster_engine_t *engine = resume(arena, checkpoint, NULL, language, &(const saved_snapshot_t *){NULL}, problem);
    replay_result_t result = engine ? replay_agent(engine->broker, &setup, out, problem) : REPLAY_BAD_INPUT;
    muster_engine_close(&engine);
    return (int)result;
}

static bool describe_all(arena_t *arena, buffer_t *out, problem_t *problem)
{
    const world_t *const *worlds = lookup_shipped_worlds(arena, path_of_install(arena), problem);
    if (!worlds) {
        return false;
    }
    ontology_t ontology = {0};
    ontology_add(&ontology, arena, &core_vocabulary);
    for (const world_t *const *world = worlds; *world; world++) {
        ontology_add(&ontology, arena, (*world)->vocabulary);
    }
    frame_encode(out, link_prepared_content(&(link_prepared_t){.ontology = describe_ontology(arena, &ontology)}));
    return true;
}

static void print_warning(void *context, const char *agent, const char *text)
{
    (void)context, (void)agent;
    fprintf(stderr, "muster: %s\n", text);
}

/* The flag's value if it is the next word, and else NULL. */
static const char *take_flag(char ***words, const char *flag)
{
    if (!**words || strcmp(**words, flag) != 0 || !(*words)[1]) {
        return NULL;
    }
    *words += 2;
    return (*words)[-1];
}

static bool prepare(const char *kind, char **words, const muster_language_t *language, buffer_t *out,
                    problem_t *problem)
{
    open_fork_t fork = {.tick_flag = "--at", .answer_flag = "--answer"};
    resumption_t resumption = {0};
    bool is_past = strcmp(kind, "past") == 0;
    bool is_fork = strcmp(kind, "fork") == 0;
    open_request_t request = {.path = *words++,
                              .is_snapshot = is_fork || strcmp(kind, "snapshot") == 0,
                              .is_trace = is_past || strcmp(kind, "trace") == 0,
                              .trust_flag = "--trust",
                              .language = language,
                              .resumption = &resumption,
                              .warnings = {print_warning},
                              .fork = is_past || is_fork ? &fork : NULL};
    request.asks_for_score = *words && strcmp(*words, "--score") == 0;
    words += request.asks_for_score;
    request.is_trusted = *words && strcmp(*words, "--trust") == 0;
    words += request.is_trusted;
    resumption.drops_journal = *words && strcmp(*words, "--without-journal") == 0;
    words += resumption.drops_journal;
    request.only_agent = take_flag(&words, "--only");
    const char *tick = take_flag(&words, "--at");
    fork.has_tick = tick && text_to_int(tick, &fork.tick);
    fork.answer = take_flag(&words, "--answer");
    const char *state_path = take_flag(&words, "--state");
    request.overrides = words;
    buffer_t state = {0};
    bool is_prepared = !state_path || file_read(state_path, SNAPSHOT_MAX_BYTES, &state, problem);
    fork.state = buffer_bytes(&state);
    is_prepared = is_prepared && prepare_run(&request, out, problem);
    buffer_release(&state);
    return is_prepared;
}

int muster_environment_main(int argc, char **argv, const muster_language_t *language)
{
    int output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, LINK_DESCRIPTOR + 1);
    dup2(STDERR_FILENO, STDOUT_FILENO); /* what a world prints is no part of the result */
    const char *job = argc > 1 ? argv[1] : "";
    arena_t arena = {0};
    buffer_t out = {0};
    problem_t problem = {"this program is run by `muster`"};
    static const char *const kinds[] = {"scenario", "snapshot", "trace", "past", "fork"};
    int status = 2;
    if (strcmp(job, "serve") == 0 || strcmp(job, "serve-model") == 0) {
        status = serve(&arena, language, &problem) ? 0 : 1;
    } else if (argc > 2 && strcmp(job, "replay-agent") == 0) {
        status = replay(&arena, argv[2], argv[3], language, &out, &problem);
    } else if (strcmp(job, "ontology") == 0) {
        status = describe_all(&arena, &out, &problem) ? 0 : 1;
    } else if (argc > 2 && names_find(kinds, COUNT_OF(kinds), job) < COUNT_OF(kinds)) {
        status = prepare(job, argv + 2, language, &out, &problem) ? 0 : 2;
    }
    if (status != 0) {
        fprintf(stderr, "muster: %s\n", problem.text);
    } else if (!file_write_all(output, buffer_bytes(&out))) {
        status = 1;
    }
    buffer_release(&out);
    arena_release(&arena);
    return status;
}
