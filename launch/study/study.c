#include "launch/study/study.h"

#include "common/alloc.h"
#include "common/file.h"
#include "common/text.h"
#include "common/yaml.h"
#include "ontology/bind.h"
#include "ontology/conform.h"

#include <string.h>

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
        const char *key, *design_name;
        written_design_t design;
    } keys[] = {{"centre_runs", "central-composite", WRITTEN_DESIGN_CENTRAL_COMPOSITE},
                {"axial", "central-composite", WRITTEN_DESIGN_CENTRAL_COMPOSITE},
                {"samples", "latin-hypercube", WRITTEN_DESIGN_LATIN_HYPERCUBE}};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (value_get(&self->source, keys[i].key) && self->written->design != keys[i].design) {
            return study_reject(self, keys[i].key, problem, "%s goes with \"design: %s\"", keys[i].key,
                                keys[i].design_name);
        }
    }
    return true;
}

static bool is_among(const char *word, const char *const *words, size_t count)
{
    while (count > 0 && strcasecmp(word, words[count - 1]) != 0) {
        count--;
    }
    return count > 0;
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

/* Factors apply in their order, and one that a later one overwrites would vary nothing. */
static bool check_overlap(const factor_t *earlier, const factor_t *later, problem_t *problem)
{
    for (size_t i = 0; i < earlier->touched.count; i++) {
        for (size_t j = 0; j < later->touched.count; j++) {
            const char *path = value_key_at(&earlier->touched, i);
            if (text_path_is_within(path, value_key_at(&later->touched, j))) {
                return value_reject(later->source, problem, "the factors \"%s\" and \"%s\" both set %s", earlier->name,
                                    later->name, path);
            }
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

bool study_read(arena_t *arena, bytes_t saved, const char *file, study_t *out, problem_t *problem)
{
    value_t raw;
    *out = (study_t){0};
    if (!yaml_read(arena, saved, file, &raw, problem) ||
        !conform(arena, WRITTEN_STUDY_TYPE, &raw, "", &out->source, problem)) {
        return false;
    }
    out->written = bind_value(arena, WRITTEN_STUDY_TYPE, &out->source);
    out->title = out->written->title ? out->written->title : path_stem(arena, file);
    out->metrics = out->written->metrics.items;
    out->metric_count = out->written->metrics.count;
    return check_design_keys(out, problem) && read_factors(arena, out, problem) && check_columns(out, problem) &&
           check_paths(out, problem);
}
