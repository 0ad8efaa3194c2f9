#include "experiments/study/point.h"

#include "broker/core/plan.h"
#include "broker/core/snapshot.h"
#include "common/yaml.h"
#include "experiments/study/metric.h"
#include "experiments/study/misspelling.h"
#include "experiments/study/source_paths.h"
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
} arguments_t;

static arguments_t arguments_for(arena_t *arena, const design_t *design, const point_t *point)
{
    enum { SPARE = 32 };
    size_t settings = design->study->written->set.count;
    for (size_t i = 0; i < design->study->factor_count; i++) {
        settings += point->levels[i]->settings.count;
    }
    return (arguments_t){arena, ARENA_NEW(arena, const char *, 2 * settings + SPARE)};
}

static void add_argument(arguments_t *self, const char *word)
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

/* The environment program names the preceding word as the origin of a bad value. With `blames`, that word is the
 * study's file and line. */
static void add_settings(arguments_t *self, const value_t *settings, bool blames)
{
    for (size_t i = 0; i < settings->count; i++) {
        const value_t *value = value_at(settings, i);
        const origin_t *origin = blames ? value->origin : NULL;
        buffer_t word = {0};
        buffer_format(&word, "%s=", value_key_at(settings, i));
        add_yaml(&word, value);
        add_argument(self, origin ? arena_format(self->arena, "%s:%d", origin->file, origin->line) : "--set");
        add_argument(self, arena_string(self->arena, buffer_text(&word)));
        buffer_release(&word);
    }
}

static void add_point(arguments_t *self, const design_t *design, const point_t *point, bool blames)
{
    value_t fixed = settings_in_order(self->arena, &design->study->written->set);
    value_t varied = design_settings(design, self->arena, point);
    add_settings(self, &fixed, blames);
    add_settings(self, &varied, blames);
}

char **point_command(call_t *call, const design_t *design, size_t run, const char *const *more)
{
    const point_t *point = design_point_of(design, run);
    arguments_t arguments = arguments_for(call->arena, design, point);
    add_argument(&arguments, programs_muster(call->arena));
    add_argument(&arguments, "run");
    add_argument(&arguments, design->study->written->scenario);
    add_argument(&arguments, arena_format(call->arena, "--seed=%" PRId64, design_seed(design, run)));
    add_argument(&arguments, arena_format(call->arena, "--ticks=%" PRId64, design->study->written->ticks));
    add_point(&arguments, design, point, false);
    if (design->study->written->in_process) {
        add_argument(&arguments, "--in-process");
    }
    while (*more) {
        add_argument(&arguments, *more++);
    }
    return (char **)arguments.items;
}

/* A file is hashed by its content alone, and a path relative to the study file. */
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
        value_t text = value_string(source_path_shorten(arena, value->text));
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
    for (size_t i = 0; i < prepared->entries.count; i++) {
        if (prepared->entries.items[i].external) {
            return problem_set(call->problem, "%s is external, and a study starts all of its agents itself",
                               prepared->entries.items[i].agent);
        }
    }
    return prepared_check_programs(call->arena, prepared, call->problem);
}

static bool is_readable(const char *scenario, problem_t *problem)
{
    return access(scenario, R_OK) == 0 ||
           problem_set(problem, "cannot read %s from the study file's folder: %s", scenario, strerror(errno));
}

int point_prepare(call_t *call, const design_t *design, const point_t *point, prepared_point_t *out)
{
    const char *scenario = programs_scenario(call, design->study->written->scenario);
    if (!scenario || !is_readable(scenario, call->problem)) {
        value_blame(value_get(&design->study->source, "scenario"), call->problem);
        return EXIT_BAD_INPUT;
    }
    size_t index = (size_t)(point - design->points);
    arguments_t arguments = arguments_for(call->arena, design, point);
    add_argument(&arguments, "scenario");
    add_argument(&arguments, scenario);
    add_point(&arguments, design, point, true);
    add_argument(&arguments, "--seed");
    add_argument(&arguments, arena_format(call->arena, "seed=%" PRId64, design_seed(design, index)));
    const link_prepared_t *prepared = NULL;
    int status = prepared_ask(call, arguments.items, &prepared);
    if (status == EXIT_BAD_INPUT) {
        return call_fail(call, status, "that is at %s point %zu (%s)", point->kind, index + 1,
                         design_describe(design, call->arena, point, false));
    }
    if (status != EXIT_DONE || !check_agents(call, prepared)) {
        return status == EXIT_DONE ? EXIT_BAD_INPUT : status;
    }
    const saved_snapshot_t *start = snapshot_read(call->arena, prepared->checkpoint, NULL, call->problem);
    if (!start) {
        return EXIT_FAILED;
    }
    *out = (prepared_point_t){fingerprint_of(call->arena, &start->scenario), prepared->metrics, prepared->ontology,
                              loaded_before_run(call->arena, prepared)};
    return EXIT_DONE;
}

/* A model's file is no YAML, and has no key that its dataclasses do not declare. */
static bool read_scenario(call_t *call, const design_t *design, value_t *out)
{
    const char *path = programs_scenario(call, design->study->written->scenario);
    *out = value_map(NULL, 0);
    return plan_is_model_file(path) || yaml_read_file(call->arena, path, out, call->problem);
}

/* `scenario` is read at the first point, after the environment has validated that file. */
static int check_point(call_t *call, arena_t *scratch, const design_t *design, size_t index, value_t *scenario,
                       prepared_point_t *out)
{
    const point_t *point = &design->points[index];
    int status = point_prepare(&(call_t){.arena = scratch, .problem = call->problem}, design, point, out);
    if (status != EXIT_DONE) {
        return status;
    }
    bool sound = (index > 0 || read_scenario(call, design, scenario)) &&
                 misspelling_check(scratch, design, point, *scenario, &out->ontology, call->problem);
    return sound ? EXIT_DONE : EXIT_BAD_INPUT;
}

/* A metric need exist at one point only: a factor may add an agent that has a score, say. */
int point_check_all(call_t *call, const design_t *design, const char **fingerprints, loaded_t *files)
{
    const study_t *study = design->study;
    bool *exists = ARENA_NEW(call->arena, bool, study->metric_count);
    problem_t *errors = ARENA_NEW(call->arena, problem_t, study->metric_count);
    arena_t arena = {0};
    value_t scenario = {0};
    int status = EXIT_DONE;
    for (size_t i = 0; status == EXIT_DONE && i < design->point_count; i++) {
        prepared_point_t prepared = {.fingerprint = ""};
        arena_reset(&arena);
        status = check_point(call, &arena, design, i, &scenario, &prepared);
        files[i] = loaded_clone(call->arena, prepared.files);
        fingerprints[i] = arena_string(call->arena, prepared.fingerprint);
        for (size_t j = 0; j < study->metric_count; j++) {
            exists[j] = exists[j] || metric_check(&prepared.metrics, study->metrics[j], &errors[j]);
        }
    }
    arena_release(&arena);
    for (size_t j = 0; status == EXIT_DONE && j < study->metric_count; j++) {
        if (!exists[j]) {
            *call->problem = errors[j];
            value_blame(&value_get(&study->source, "metrics")->items[j], call->problem);
            return EXIT_BAD_INPUT;
        }
    }
    return status;
}
