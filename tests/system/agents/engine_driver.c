/* Drives the public engine for test_engine.py. Its arguments are pairs of a verb and a word. Options come before the
 * `open` or `resume` that they are for. `threads N` steps all engines at once, and other verbs act on the newest. It
 * ends by printing each engine's summary, or the error. */
#include <inttypes.h>
#include <muster/engine.h>
#include <muster/json.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { LIST_MAX = 32 };

typedef struct {
    muster_engine_t *engine;
    int64_t ticks;
    problem_t problem;
} run_t;

typedef struct {
    muster_engine_options_t options;
    const char *changes[LIST_MAX];
    size_t change_count;
    muster_engine_player_t players[2];
    run_t runs[LIST_MAX];
    size_t run_count;
} driver_t;

static void show(const muster_engine_t *engine)
{
    arena_t arena = {0};
    value_t summary = value_with(&arena, value_map(NULL, 0), "ticks", value_int(muster_engine_tick(engine)));
    summary = value_with(&arena, summary, "digest",
                         value_string(arena_format(&arena, "%016" PRIx64, muster_engine_digest(engine))));
    summary = value_with(&arena, summary, "messages", value_int(muster_engine_message_count(engine)));
    summary = value_with(&arena, summary, "faults", muster_engine_faults(engine, &arena));
    summary = value_with(&arena, summary, "metrics", muster_engine_metrics(engine, &arena));
    buffer_t line = {0};
    json_write(&line, &summary);
    puts(buffer_text(&line));
    buffer_release(&line);
    arena_release(&arena);
}

static void *step(void *context)
{
    run_t *run = context;
    return muster_engine_step(run->engine, run->ticks, &run->problem) ? run : NULL;
}

static bool step_all(driver_t *self, int64_t ticks, problem_t *problem)
{
    pthread_t threads[LIST_MAX];
    bool has_succeeded = true;
    size_t count = self->run_count;
    for (size_t i = 0; i < count; i++) {
        self->runs[i].ticks = ticks;
        pthread_create(&threads[i], NULL, step, &self->runs[i]);
    }
    for (size_t i = 0; i < count; i++) {
        void *result = NULL;
        pthread_join(threads[i], &result);
        has_succeeded = (result || problem_set(problem, "%s", self->runs[i].problem.text)) && has_succeeded;
    }
    return has_succeeded;
}

static bool obey(driver_t *self, const char *verb, const char *word, problem_t *problem)
{
    muster_engine_t *engine = self->run_count ? self->runs[self->run_count - 1].engine : NULL;
    int64_t number = strtoll(word, NULL, 10);
    if (strcmp(verb, "seed") == 0) {
        self->options.has_seed = true;
        self->options.seed = number;
    } else if (strcmp(verb, "change") == 0) {
        self->changes[self->change_count++] = word;
    } else if (strcmp(verb, "silent") == 0) {
        self->players[0].agents = word;
    } else if (strcmp(verb, "trust") == 0) {
        self->options.trust = number != 0;
    } else if (strcmp(verb, "open") == 0 || strcmp(verb, "resume") == 0) {
        engine = verb[0] == 'o' ? muster_engine_open(word, &self->options, problem)
                                : muster_engine_resume(word, &self->options, problem);
        self->runs[self->run_count++].engine = engine;
        return engine != NULL;
    } else if (strcmp(verb, "step") == 0) {
        return muster_engine_step(engine, number, problem);
    } else if (strcmp(verb, "threads") == 0) {
        return step_all(self, number, problem);
    } else if (strcmp(verb, "set") == 0) {
        return muster_engine_set(engine, word, problem);
    } else if (strcmp(verb, "apply") == 0) {
        return muster_engine_apply(engine, word, problem);
    } else if (strcmp(verb, "ping") == 0) {
        return muster_engine_send(engine, MUSTER_REQUEST, word, ping_content(&(ping_t){"hello"}), problem);
    } else if (strcmp(verb, "save") == 0) {
        return muster_engine_save(engine, word, problem);
    } else {
        return problem_set(problem, "unknown word \"%s\"", verb);
    }
    return true;
}

int main(int argc, char **argv)
{
    driver_t self = {.options = {.changes = self.changes, .players = self.players}};
    problem_t problem;
    bool has_succeeded = true;
    for (int i = 1; has_succeeded && i + 1 < argc; i += 2) {
        has_succeeded = obey(&self, argv[i], argv[i + 1], &problem);
    }
    if (!has_succeeded) {
        puts(problem.text);
    }
    for (size_t i = 0; i < self.run_count; i++) {
        if (has_succeeded) {
            show(self.runs[i].engine);
        }
        muster_engine_close(&self.runs[i].engine);
    }
    return has_succeeded ? 0 : 1;
}
