#include "common/adjustments.h"

#include "common/parse.h"

#include <muster/alloc.h>
#include <muster/suggestion.h>
#include <string.h>

/* The other definitions of `table` are laws of motion, or the user's own. */
static const char *const dimensions[] = {"length", "width", "pocket_width", "baulk_line", "d_radius"};

/* One of the settings' maps of definitions. */
typedef struct {
    const char *name;
    const char *const *keys;
    value_t *values;
    size_t count;
    size_t numbers; /* in each definition */
    const char *form;
} section_t;

static bool is_dimension(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(dimensions); i++) {
        if (strcmp(dimensions[i], name) == 0) {
            return true;
        }
    }
    return false;
}

/* The definition that `adjustment` replaces, or NULL with the cause. */
static value_t *find_definition(const billiards_settings_t *settings, const adjustment_t *adjustment, arena_t *arena,
                                problem_t *problem)
{
    const section_t sections[] = {
        {"table", settings->table.names, settings->table.items, settings->table.count, 1, "[metres]"},
        {"spots", settings->spots.names, settings->spots.items, settings->spots.count, 2, "[x, y]"},
        {"bumpers", settings->bumpers.names, settings->bumpers.items, settings->bumpers.count, 3, "[x, y, radius]"},
    };
    suggestion_t meant = {.word = adjustment->part};
    for (const section_t *section = sections; section < sections + COUNT_OF(sections); section++) {
        for (size_t i = 0; i < section->count; i++) {
            if (section->values[i].kind == VALUE_NIL || (section == sections && !is_dimension(section->keys[i]))) {
                continue;
            }
            const char *part = arena_format(arena, "%s.%s", section->name, section->keys[i]);
            if (strcmp(part, adjustment->part) == 0) {
                bool fits = adjustment->to.count == section->numbers ||
                            problem_set(problem, "%s moves to %s", part, section->form);
                return fits ? &section->values[i] : NULL;
            }
            suggestion_offer(&meant, part);
        }
    }
    problem_write(problem,
                  "\"%s\" is no part that can be moved%s; those are bumpers.NAME, spots.NAME, table.length, "
                  "table.width, table.pocket_width, table.baulk_line and table.d_radius",
                  adjustment->part, suggestion_hint(&meant));
    return NULL;
}

bool adjustment_check(const billiards_settings_t *settings, const adjustment_t *adjustment, problem_t *problem)
{
    arena_t arena = {0};
    bool found = find_definition(settings, adjustment, &arena, problem) != NULL;
    arena_release(&arena);
    return found;
}

static void *copy_of(arena_t *arena, const void *items, size_t size)
{
    return size > 0 ? arena_copy(arena, items, size) : NULL;
}

static value_t definition_of(const adjustment_t *adjustment, arena_t *arena)
{
    value_t *numbers = ARENA_NEW(arena, value_t, adjustment->to.count);
    for (size_t i = 0; i < adjustment->to.count; i++) {
        numbers[i] = value_real(adjustment->to.items[i]);
    }
    return adjustment->to.count == 1 ? numbers[0] : value_list(numbers, adjustment->to.count);
}

bool adjustments_apply(rulebook_t *self, adjustments_t adjustments, settings_error_t *error)
{
    arena_t *arena = &self->arena;
    billiards_settings_t *settings = copy_of(arena, self->original, sizeof *settings);
    settings->table.items = copy_of(arena, settings->table.items, settings->table.count * sizeof(value_t));
    settings->spots.items = copy_of(arena, settings->spots.items, settings->spots.count * sizeof(value_t));
    settings->bumpers.items = copy_of(arena, settings->bumpers.items, settings->bumpers.count * sizeof(value_t));
    self->settings = settings;
    self->adjustments = (adjustments_t){ARENA_NEW(arena, adjustment_t, adjustments.count), adjustments.count};
    for (size_t i = 0; i < adjustments.count; i++) {
        adjustment_t *kept = &self->adjustments.items[i];
        *kept = adjustments.items[i];
        kept->part = arena_string(arena, kept->part);
        kept->to.items = copy_of(arena, kept->to.items, kept->to.count * sizeof(double));
        problem_t cause;
        value_t *definition = find_definition(settings, kept, arena, &cause);
        if (!definition) {
            return settings_error_set(error, "settings", "%s", cause.text);
        }
        for (const adjustment_t *earlier = self->adjustments.items; earlier < kept; earlier++) {
            if (strcmp(earlier->part, kept->part) == 0) {
                return settings_error_set(error, "settings", "%s is moved twice", kept->part);
            }
        }
        *definition = definition_of(kept, arena);
    }
    return true;
}

static bool are_equal(adjustments_t some, adjustments_t others)
{
    for (size_t i = 0; i < some.count && some.count == others.count; i++) {
        const adjustment_t *a = &some.items[i];
        const adjustment_t *b = &others.items[i];
        if (strcmp(a->part, b->part) != 0 || a->to.count != b->to.count ||
            memcmp(a->to.items, b->to.items, a->to.count * sizeof(double)) != 0) {
            return false;
        }
    }
    return some.count == others.count;
}

void adjustments_follow(rulebook_t *self, const situation_t *situation)
{
    adjustments_t wanted = {situation->adjustments.items, situation->adjustments.count};
    if (are_equal(self->adjustments, wanted)) {
        return;
    }
    /* A situation from before a change of the settings may no longer fit them. The result must not depend on what the
     * rulebook held before, because a new process starts with none. */
    settings_error_t error;
    rulebook_t *other = rulebook_new(self->original, wanted, &error);
    other = other ? other : rulebook_new(self->original, (adjustments_t){0}, &error);
    rulebook_t old = *self;
    *self = *other;
    *other = old;
    rulebook_destroy(&other);
}
