#include "experiments/study/study.h"

#include "common/file.h"
#include "common/value_order.h"
#include "common/yaml.h"
#include "ontology/conform.h"

#include <muster/alloc.h>
#include <muster/bind.h>
#include <muster/names.h>

static bool read_factors(arena_t *arena, study_t *self, problem_t *problem)
{
    const value_t *factors = value_get(&self->source, "factors");
    if (factors->kind != VALUE_MAP || factors->count < 1 || factors->count > STUDY_MAX_FACTORS) {
        return value_reject(factors, problem, "factors: expected a map of 1 to %d factors", STUDY_MAX_FACTORS);
    }
    bool is_factorial = self->written->design == WRITTEN_DESIGN_FACTORIAL;
    for (size_t i = 0; i < factors->count; i++) {
        factor_t *factor = &self->factors[self->factor_count++];
        if (!factor_read(arena, value_key_at(factors, i), value_at(factors, i), is_factorial, factor, problem)) {
            return false;
        }
        self->range_count += factor->level_count == 0;
    }
    return is_factorial || self->range_count > 0 ||
           study_reject(self, "design", problem, "this design needs a factor with a range");
}

static bool check_design_keys(const study_t *self, problem_t *problem)
{
    static const struct {
        const char *key;
        written_design_t design;
    } keys[] = {{"centre_runs", WRITTEN_DESIGN_CENTRAL_COMPOSITE},
                {"axial", WRITTEN_DESIGN_CENTRAL_COMPOSITE},
                {"samples", WRITTEN_DESIGN_LATIN_HYPERCUBE}};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (value_get(&self->source, keys[i].key) && self->written->design != keys[i].design) {
            return study_reject(self, keys[i].key, problem, "%s goes with \"design: %s\"", keys[i].key,
                                WRITTEN_DESIGN_TYPE->words[keys[i].design]);
        }
    }
    return true;
}

static bool is_among(const char *word, const char *const *words, size_t count)
{
    return names_find_any_case(words, count, word) < count;
}

/* runs.csv is read by its headings, so no two may be alike. */
static bool check_columns(const study_t *self, problem_t *problem)
{
    static const char *const own[] = {"run", "point", "replication", "seed", "status", "ticks", "digest"};
    const char *names[STUDY_MAX_FACTORS];
    for (size_t i = 0; i < self->factor_count; i++) {
        names[i] = self->factors[i].name;
        if (is_among(names[i], own, COUNT_OF(own)) || is_among(names[i], names, i) ||
            is_among(names[i], self->metrics, self->metric_count)) {
            return value_reject(self->factors[i].source, problem,
                                "runs.csv has another column \"%s\"; give the factor another name", names[i]);
        }
    }
    for (size_t i = 0; i < self->metric_count; i++) {
        if (is_among(self->metrics[i], self->metrics, i)) {
            return study_reject(self, "metrics", problem, "the metric \"%s\" is listed twice", self->metrics[i]);
        }
    }
    return true;
}

/* One factor may set a part of what another sets, since the outer path applies first. */
static bool check_overlap(const factor_t *earlier, const factor_t *later, problem_t *problem)
{
    for (size_t i = 0; i < earlier->touched.count; i++) {
        const char *path = value_key_at(&earlier->touched, i);
        if (value_get_any_case(&later->touched, path)) {
            return value_reject(later->source, problem, "the factors \"%s\" and \"%s\" both set %s", earlier->name,
                                later->name, path);
        }
    }
    return true;
}

static bool check_paths(const study_t *self, problem_t *problem)
{
    for (size_t later = 1; later < self->factor_count; later++) {
        for (size_t earlier = 0; earlier < later; earlier++) {
            if (!check_overlap(&self->factors[earlier], &self->factors[later], problem)) {
                return false;
            }
        }
    }
    return settings_check(value_get(&self->source, "set"), problem);
}

bool study_arrange(arena_t *arena, study_t *self, const value_t *model, problem_t *problem)
{
    self->source = value_sorted_like(arena, &self->as_written, model);
    self->written = bind_value(arena, WRITTEN_STUDY_TYPE, &self->source);
    self->metrics = self->written->metrics.items;
    self->metric_count = self->written->metrics.count;
    self->factor_count = self->range_count = 0;
    return check_design_keys(self, problem) && read_factors(arena, self, problem) && check_columns(self, problem) &&
           check_paths(self, problem);
}

bool study_read(arena_t *arena, bytes_t saved, const char *file, study_t *out, problem_t *problem)
{
    value_t raw;
    *out = (study_t){0};
    if (!yaml_read(arena, saved, file, &raw, problem) ||
        !conform(arena, WRITTEN_STUDY_TYPE, &raw, "", &out->as_written, problem)) {
        return false;
    }
    out->title = value_text_or(value_get(&out->as_written, "title"), path_stem(arena, file));
    return study_arrange(arena, out, NULL, problem);
}
