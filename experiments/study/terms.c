#include "experiments/study/terms.h"

#include <muster/alloc.h>
#include <muster/suggestion.h>
#include <muster/text.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    int power; /* of each factor on its own */
    bool has_products;
    bool has_squares;
} family_t;

static const family_t families[] = {
    {"linear", 1, false, false},
    {"interactions", 1, true, false},
    {"quadratic", 1, true, true},
    {"reciprocals", -1, false, false},
};

static bool add_term(model_t *model, term_t term, problem_t *problem)
{
    for (size_t i = 0; i < model->term_count; i++) {
        if (memcmp(&model->terms[i], &term, sizeof term) == 0) {
            return true;
        }
    }
    if (model->term_count == MODEL_MAX_TERMS) {
        return problem_set(problem, "it has more than %d terms", MODEL_MAX_TERMS);
    }
    model->terms[model->term_count++] = term;
    return true;
}

/* Does nothing unless both factors are numbers. They may be the same. */
static bool add_product(model_t *model, const study_t *study, size_t first, int power, size_t second, int second_power,
                        problem_t *problem)
{
    term_t term = {0};
    term.powers[first] += power;
    term.powers[second] += second_power;
    return !study->factors[first].is_numeric || !study->factors[second].is_numeric || add_term(model, term, problem);
}

static bool add_family(model_t *model, const study_t *study, const family_t *family, problem_t *problem)
{
    bool added = true;
    for (size_t i = 0; i < study->factor_count; i++) {
        added = added && add_product(model, study, i, family->power, i, 0, problem);
    }
    for (size_t i = 0; family->has_products && i < study->factor_count; i++) {
        for (size_t j = i + 1; j < study->factor_count; j++) {
            added = added && add_product(model, study, i, 1, j, 1, problem);
        }
    }
    for (size_t i = 0; family->has_squares && i < study->factor_count; i++) {
        added = added && add_product(model, study, i, 1, i, 1, problem);
    }
    return added;
}

static bool find_factor(const study_t *study, const char *name, size_t *out, problem_t *problem)
{
    suggestion_t meant = {.word = name};
    for (size_t i = 0; i < study->factor_count; i++) {
        if (strcasecmp(study->factors[i].name, name) == 0) {
            *out = i;
            return study->factors[i].is_numeric ||
                   problem_set(problem, "%s is no number; each of its levels gets a surface of its own", name);
        }
        suggestion_offer(&meant, study->factors[i].name);
    }
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        suggestion_offer(&meant, families[i].name);
    }
    return problem_set(problem, "unknown factor \"%s\"%s", name, suggestion_hint(&meant));
}

/* `part` is "1", "NAME" or "NAME^POWER". */
static bool multiply(term_t *term, const study_t *study, char *part, int sign, problem_t *problem)
{
    const char *name = strsep(&part, "^");
    int64_t power = 1;
    size_t factor = 0;
    if (strcmp(name, "1") == 0 && !part) {
        return true;
    }
    if (!find_factor(study, name, &factor, problem)) {
        return false;
    }
    bool is_valid = !part || (text_to_int(part, &power) && power >= -MODEL_MAX_POWER && power <= MODEL_MAX_POWER);
    term->powers[factor] += is_valid ? sign * (int)power : 0;
    return (is_valid && abs(term->powers[factor]) <= MODEL_MAX_POWER) ||
           problem_set(problem, "a power of %s is a whole number from -%d to %d", name, MODEL_MAX_POWER,
                       MODEL_MAX_POWER);
}

static bool read_term(const study_t *study, const char *word, term_t *out, problem_t *problem)
{
    buffer_t part = {0};
    bool read = true;
    int sign = 1;
    do {
        if (!*word || *word == '*' || *word == '/') {
            buffer_append(&part, "", 1);
            read = multiply(out, study, part.data, sign, problem);
            sign = *word == '/' ? -1 : 1;
            buffer_clear(&part);
        } else if (*word != ' ') {
            buffer_append(&part, word, 1);
        }
    } while (read && *word++);
    buffer_release(&part);
    return read;
}

bool terms_add(model_t *model, const study_t *study, const char *word, problem_t *problem)
{
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        if (strcasecmp(word, families[i].name) == 0) {
            return add_family(model, study, &families[i], problem);
        }
    }
    term_t term = {0};
    return read_term(study, word, &term, problem) && add_term(model, term, problem);
}
