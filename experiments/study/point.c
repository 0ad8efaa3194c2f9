#include "experiments/study/point.h"

#include "broker/core/plan.h"
#include "common/yaml.h"
#include "experiments/batch/variant.h"
#include "experiments/study/metric.h"
#include "experiments/study/misspelling.h"
#include "launch/cli/prepared.h"
#include "launch/cli/programs.h"

static variant_t variant_of(arena_t *arena, const design_t *design, const point_t *point, int64_t seed)
{
    const study_t *study = design->study;
    return (variant_t){.scenario = study->written->scenario,
                       .origin = value_get(&study->source, "scenario"),
                       .fixed = settings_in_order(arena, &study->written->set),
                       .varied = design_settings(design, arena, point),
                       .seed = seed,
                       .ticks = study->written->ticks,
                       .in_process = study->written->in_process};
}

char **point_command(call_t *call, const design_t *design, size_t run, const char *const *more)
{
    variant_t variant = variant_of(call->arena, design, design_point_of(design, run), design_seed(design, run));
    return variant_command(&variant, call->arena, more);
}

int point_prepare(call_t *call, const design_t *design, const point_t *point, prepared_point_t *out)
{
    size_t index = (size_t)(point - design->points);
    variant_t variant = variant_of(call->arena, design, point, design_seed(design, index));
    const char *where = arena_format(call->arena, "at %s point %zu (%s)", point->kind, index + 1,
                                     design_describe(design, call->arena, point, false));
    prepared_variant_t made;
    int status = variant_prepare(&variant, call, "study", where, &made);
    if (status != EXIT_DONE) {
        return status;
    }
    if (!prepared_check_programs(call->arena, made.run, call->problem)) {
        return EXIT_BAD_INPUT;
    }
    *out = (prepared_point_t){made.fingerprint, made.run->metrics, made.run->ontology,
                              loaded_before_run(call->arena, made.run)};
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
