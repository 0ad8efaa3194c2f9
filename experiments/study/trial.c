#include "experiments/study/trial.h"

#include "broker/core/snapshot.h"
#include "common/yaml.h"
#include "experiments/study/metric.h"
#include "experiments/study/misspelling.h"
#include "experiments/study/places.h"
#include "launch/cli/prepared.h"
#include "launch/cli/programs.h"
#include "ontology/codec.h"

#include <errno.h>
#include <inttypes.h>
#include <muster/json.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

typedef struct {
    arena_t *arena;
    const char **items;
    size_t count;
} phrase_t;

static phrase_t phrase_for(arena_t *arena, const design_t *design, const point_t *point)
{
    enum { SPARE = 32 };
    size_t settings = design->study->written->set.count;
    for (size_t i = 0; i < design->study->factor_count; i++) {
        settings += point->levels[i]->settings.count;
    }
    return (phrase_t){arena, ARENA_NEW(arena, const char *, 2 * settings + SPARE)};
}

static void say(phrase_t *self, const char *word)
{
    self->items[self->count++] = word;
}

/* Like JSON, but a number keeps its spelling, as in the name 007, and text is not escaped beyond need. */
static void add_yaml(buffer_t *out, const value_t *value)
{
    bool is_map = value->kind == VALUE_MAP;
    if (is_map || value->kind == VALUE_LIST) {
        buffer_add(out, is_map ? "{" : "[");
        for (size_t i = 0; i < (is_map ? 2 : 1) * (size_t)value->count; i++) {
            buffer_add(out, i == 0 ? "" : is_map && i % 2 ? ": " : ", ");
            add_yaml(out, &value->items[i]);
        }
        buffer_add(out, is_map ? "}" : "]");
    } else if (value->kind == VALUE_STRING) {
        buffer_add(out, "\"");
        for (const char *c = value->text; *c; c++) {
            bool is_special = (unsigned char)*c < ' ' || strchr("\"\\\x7f", *c);
            buffer_format(out, is_special ? "\\x%02x" : "%c", *c);
        }
        buffer_add(out, "\"");
    } else if (value->kind != VALUE_NIL && value->origin && value->origin->written) {
        buffer_add(out, value->origin->written);
    } else {
        json_write(out, value);
    }
}

/* The environment program blames a bad value on the word before it, so `blames` makes that the study's line. */
static void say_settings(phrase_t *self, const value_t *settings, bool blames)
{
    for (size_t i = 0; i < settings->count; i++) {
        const value_t *value = value_at(settings, i);
        const origin_t *origin = blames ? value->origin : NULL;
        buffer_t word = {0};
        buffer_format(&word, "%s=", value_key_at(settings, i));
        add_yaml(&word, value);
        say(self, origin ? arena_format(self->arena, "%s:%d", origin->file, origin->line) : "--set");
        say(self, arena_string(self->arena, buffer_text(&word)));
        buffer_release(&word);
    }
}

static void say_point(phrase_t *self, const design_t *design, const point_t *point, bool blames)
{
    value_t fixed = settings_in_order(self->arena, &design->study->written->set);
    value_t varied = design_settings(design, self->arena, point);
    say_settings(self, &fixed, blames);
    say_settings(self, &varied, blames);
}

char **trial_command(call_t *call, const design_t *design, size_t run, const char *const *more)
{
    const point_t *point = design_point_of(design, run);
    phrase_t phrase = phrase_for(call->arena, design, point);
    say(&phrase, programs_muster(call->arena));
    say(&phrase, "run");
    say(&phrase, design->study->written->scenario);
    say(&phrase, arena_format(call->arena, "--seed=%" PRId64, design_seed(design, run)));
    say(&phrase, arena_format(call->arena, "--ticks=%" PRId64, design->study->written->ticks));
    say_point(&phrase, design, point, false);
    while (*more) {
        say(&phrase, *more++);
    }
    return (char **)phrase.items;
}

/* A file counts by its content alone, and a path by its way from the study file. */
static void encode_without_paths(arena_t *arena, buffer_t *out, const value_t *value)
{
    const value_t *content = value_get(value, "content");
    if (content && content->kind == VALUE_BYTES) {
        codec_encode(out, content);
    } else if (value->kind == VALUE_MAP || value->kind == VALUE_LIST) {
        size_t count = (value->kind == VALUE_MAP ? 2 : 1) * (size_t)value->count;
        codec_begin_list(out, count);
        for (size_t i = 0; i < count; i++) {
            encode_without_paths(arena, out, &value->items[i]);
        }
    } else if (value->kind == VALUE_STRING) {
        value_t text = value_string(place_shorten(arena, value->text));
        codec_encode(out, &text);
    } else {
        codec_encode(out, value);
    }
}

static const char *fingerprint_of(arena_t *arena, const value_t *scenario)
{
    buffer_t encoded = {0};
    encode_without_paths(arena, &encoded, scenario);
    const char *text = arena_format(arena, "%016" PRIx64, (uint64_t)XXH3_64bits(encoded.data, encoded.size));
    buffer_release(&encoded);
    return text;
}

static bool check_agents(call_t *call, const link_prepared_t *prepared)
{
    for (size_t i = 0; i < prepared->agents.count; i++) {
        if (prepared->agents.items[i].external) {
            return problem_set(call->problem, "%s is external, and a study starts all of its agents itself",
                               prepared->agents.items[i].name);
        }
    }
    return prepared_check_programs(call->arena, prepared, call->problem);
}

static bool is_readable(const char *scenario, problem_t *problem)
{
    return access(scenario, R_OK) == 0 ||
           problem_set(problem, "cannot read %s from the study file's folder: %s", scenario, strerror(errno));
}

int trial_prepare(call_t *call, const design_t *design, const point_t *point, trial_t *out)
{
    const char *scenario = programs_scenario(call, design->study->written->scenario);
    if (!scenario || !is_readable(scenario, call->problem)) {
        value_blame(value_get(&design->study->source, "scenario"), call->problem);
        return EXIT_BAD_INPUT;
    }
    size_t index = (size_t)(point - design->points);
    phrase_t phrase = phrase_for(call->arena, design, point);
    say(&phrase, "scenario");
    say(&phrase, scenario);
    say_point(&phrase, design, point, true);
    say(&phrase, "--seed");
    say(&phrase, arena_format(call->arena, "seed=%" PRId64, design_seed(design, index)));
    const link_prepared_t *prepared = NULL;
    int status = prepared_ask(call, phrase.items, &prepared);
    if (status == EXIT_BAD_INPUT) {
        return call_fail(call, status, "that is at %s point %zu (%s)", point->kind, index + 1,
                         design_describe(design, call->arena, point, false));
    }
    if (status != EXIT_DONE || !check_agents(call, prepared)) {
        return status == EXIT_DONE ? EXIT_BAD_INPUT : status;
    }
    const saved_snapshot_t *start =
        snapshot_read(call->arena, prepared->checkpoint, &(const char *){NULL}, call->problem);
    if (!start) {
        return EXIT_FAILED;
    }
    *out = (trial_t){fingerprint_of(call->arena, &start->scenario), prepared->metrics, prepared->ontology,
                     loaded_foresee(call->arena, prepared)};
    return EXIT_DONE;
}

/* `scenario` is read at the first point, when the environment has had its say about that file. */
static int check_point(call_t *call, arena_t *scratch, const design_t *design, size_t index, value_t *scenario,
                       trial_t *out)
{
    const point_t *point = &design->points[index];
    int status = trial_prepare(&(call_t){.arena = scratch, .problem = call->problem}, design, point, out);
    if (status != EXIT_DONE) {
        return status;
    }
    bool sound = (index > 0 || yaml_read_file(call->arena, programs_scenario(call, design->study->written->scenario),
                                              scenario, call->problem)) &&
                 misspelling_check(scratch, design, point, *scenario, &out->ontology, call->problem);
    return sound ? EXIT_DONE : EXIT_BAD_INPUT;
}

/* A metric need exist at one point only: a factor may add an agent that has a score, say. */
int trial_check_all(call_t *call, const design_t *design, const char **fingerprints, loaded_t *files)
{
    const study_t *study = design->study;
    bool *exists = ARENA_NEW(call->arena, bool, study->metric_count);
    problem_t *doubts = ARENA_NEW(call->arena, problem_t, study->metric_count);
    arena_t arena = {0};
    value_t scenario = {0};
    int status = EXIT_DONE;
    for (size_t i = 0; status == EXIT_DONE && i < design->point_count; i++) {
        trial_t trial = {.fingerprint = ""};
        arena_reset(&arena);
        status = check_point(call, &arena, design, i, &scenario, &trial);
        files[i] = loaded_clone(call->arena, trial.files);
        fingerprints[i] = arena_string(call->arena, trial.fingerprint);
        for (size_t j = 0; j < study->metric_count; j++) {
            exists[j] = exists[j] || metric_check(&trial.metrics, study->metrics[j], &doubts[j]);
        }
    }
    arena_release(&arena);
    for (size_t j = 0; status == EXIT_DONE && j < study->metric_count; j++) {
        if (!exists[j]) {
            *call->problem = doubts[j];
            value_blame(&value_get(&study->source, "metrics")->items[j], call->problem);
            return EXIT_BAD_INPUT;
        }
    }
    return status;
}
