#include "experiments/study/factor.h"

#include "concepts/formats.h"

#include <ctype.h>
#include <math.h>
#include <muster/bind.h>
#include <muster/json.h>
#include <muster/maths.h>
#include <muster/text.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_STEPS = 2, MAX_NAME_LENGTH = 200 };

static bool read_paths(arena_t *arena, factor_t *self, const written_factor_t *written, problem_t *problem)
{
    value_t *lone = ARENA_NEW(arena, value_t, 1);
    *lone = written->has_path ? written->path : value_string(self->name);
    self->paths = lone->kind == VALUE_LIST ? *lone : value_list(lone, 1);
    bool is_valid = self->paths.count > 0 && self->paths.count <= FACTOR_MAX_PATHS;
    for (size_t i = 0; is_valid && i < self->paths.count; i++) {
        is_valid = self->paths.items[i].kind == VALUE_STRING;
        if (is_valid && !settings_check_path(self->paths.items[i].text, self->source, problem)) {
            return false;
        }
    }
    return is_valid || value_reject(self->source, problem, "%s: path is a dotted path, or a list of 1 to %d of them",
                                    self->name, FACTOR_MAX_PATHS);
}

static value_t assign(const factor_t *self, arena_t *arena, value_t value)
{
    value.origin = value.origin ? value.origin : self->source->origin;
    value_t *entries = ARENA_NEW(arena, value_t, 2 * (size_t)self->paths.count);
    for (size_t i = 0; i < self->paths.count; i++) {
        entries[2 * i] = self->paths.items[i];
        entries[2 * i + 1] = value;
    }
    return value_map(entries, self->paths.count);
}

static level_t plain_level(const factor_t *self, arena_t *arena, value_t value)
{
    buffer_t label = {0};
    if (value.kind == VALUE_STRING) {
        buffer_add(&label, value.text);
    } else if (value.kind == VALUE_REAL) {
        text_add_real(&label, value.real);
    } else {
        json_write(&label, &value);
    }
    level_t level = {arena_string(arena, buffer_text(&label)), value_real_or(&value, 0), assign(self, arena, value)};
    buffer_release(&label);
    return level;
}

level_t factor_at(const factor_t *self, arena_t *arena, double coded)
{
    /* Rounded far below the size of the range, so that 0.3 is not 0.30000000000000004. */
    double half = (self->high - self->low) / 2;
    int decimals = (int)fmin(fmax(0, 10 - floor(maths_log10(half))), 40);
    double number = strtod(arena_format(arena, "%.*f", decimals, factor_middle(self) + coded * half), NULL);
    number = coded == -1 ? self->low : coded == 1 ? self->high : number;
    return plain_level(self, arena, self->is_integer ? value_int(llround(number)) : value_real(number + 0.0));
}

static bool read_range(arena_t *arena, factor_t *self, const written_factor_t *written, bool as_levels,
                       problem_t *problem)
{
    self->is_numeric = true;
    self->is_integer = written->integer;
    self->low = written->range.items[0];
    self->high = written->range.items[1];
    if (self->low >= self->high) {
        return value_reject(self->source, problem, "%s: a range is [low, high], with low below high", self->name);
    }
    if (self->is_integer && (self->low != floor(self->low) || self->high != floor(self->high))) {
        return value_reject(self->source, problem, "%s: an integer factor's range needs whole numbers", self->name);
    }
    self->touched = assign(self, arena, value_int(0));
    self->level_count = !as_levels ? 0 : written->has_steps ? (size_t)written->steps : DEFAULT_STEPS;
    self->levels = ARENA_NEW(arena, level_t, self->level_count);
    for (size_t i = 0; i < self->level_count; i++) {
        self->levels[i] = factor_at(self, arena, 2 * (double)i / (double)(self->level_count - 1) - 1);
    }
    return true;
}

static bool read_long_level(arena_t *arena, const factor_t *self, const value_t *source, level_t *out,
                            problem_t *problem)
{
    const written_level_t *written = bind_checked(arena, WRITTEN_LEVEL_TYPE, source, "level", problem);
    if (!written || (written->has_set && !settings_check(&written->set, problem))) {
        return false;
    }
    *out = (level_t){written->label, 0, written->has_value ? assign(self, arena, written->value) : value_map(NULL, 0)};
    for (size_t i = 0; written->has_set && i < written->set.count; i++) {
        out->settings = value_with(arena, out->settings, value_key_at(&written->set, i), *value_at(&written->set, i));
    }
    return true;
}

static bool note_paths(arena_t *arena, factor_t *self, const level_t *level, problem_t *problem)
{
    for (size_t i = 0; i < level->settings.count; i++) {
        const char *path = value_key_at(&level->settings, i);
        if (!value_get(&self->touched, path)) {
            self->touched = value_with(arena, self->touched, path, value_int(0));
        }
    }
    return self->touched.count <= FACTOR_MAX_PATHS ||
           value_reject(self->source, problem, "%s: a factor sets at most %d paths", self->name, FACTOR_MAX_PATHS);
}

static bool read_levels(arena_t *arena, factor_t *self, const written_factor_t *written, problem_t *problem)
{
    self->level_count = written->levels.count;
    self->levels = ARENA_NEW(arena, level_t, self->level_count);
    self->is_numeric = self->level_count > 1;
    self->low = HUGE_VAL;
    self->high = -HUGE_VAL;
    for (size_t i = 0; i < self->level_count; i++) {
        const value_t *source = &written->levels.items[i];
        level_t *level = &self->levels[i];
        if (source->kind != VALUE_MAP) {
            *level = plain_level(self, arena, *source);
        } else if (!read_long_level(arena, self, source, level, problem)) {
            return false;
        }
        if (!note_paths(arena, self, level, problem)) {
            return false;
        }
        self->is_numeric = self->is_numeric && (source->kind == VALUE_INT || source->kind == VALUE_REAL);
        self->low = fmin(self->low, level->number);
        self->high = fmax(self->high, level->number);
    }
    return true;
}

static bool check_labels(const factor_t *self, problem_t *problem)
{
    for (size_t i = 0; i < self->level_count; i++) {
        for (size_t j = 0; j < i; j++) {
            const level_t *level = &self->levels[i];
            if (self->is_numeric ? level->number == self->levels[j].number
                                 : strcmp(level->label, self->levels[j].label) == 0) {
                return value_reject(self->source, problem, "%s has the level \"%s\" twice", self->name, level->label);
            }
        }
    }
    return true;
}

/* A model's terms are written with these names, so they hold none of its operators. */
static bool is_name(const char *name)
{
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || (name[length] && strchr("_-.", name[length]))) {
        length++;
    }
    return isalpha((unsigned char)name[0]) && !name[length] && length <= MAX_NAME_LENGTH;
}

bool factor_read(arena_t *arena, const char *name, const value_t *source, bool as_levels, factor_t *out,
                 problem_t *problem)
{
    *out = (factor_t){.name = name, .source = source};
    if (!is_name(name)) {
        return value_reject(source, problem,
                            "\"%s\" is no name for a factor (a letter, then letters, digits, \"-\", \"_\" and \".\")",
                            name);
    }
    const written_factor_t *written =
        bind_checked(arena, WRITTEN_FACTOR_TYPE, source, arena_format(arena, "factors.%s", name), problem);
    if (!written || !read_paths(arena, out, written, problem)) {
        return false;
    }
    if (written->has_range == written->has_levels) {
        return value_reject(source, problem, "%s needs either a range or levels", name);
    }
    if (written->has_steps && (!as_levels || written->has_levels)) {
        return value_reject(source, problem, "%s: steps goes with a range in a factorial design", name);
    }
    if (written->integer && written->has_levels) {
        return value_reject(source, problem, "%s: integer goes with a range", name);
    }
    return (written->has_range ? read_range(arena, out, written, as_levels, problem)
                               : read_levels(arena, out, written, problem)) &&
           check_labels(out, problem);
}
