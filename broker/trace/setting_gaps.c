#include "broker/trace/setting_gaps.h"

#include "broker/core/snapshot.h"
#include "common/text.h"

#include <muster/alloc.h>
#include <string.h>

typedef struct {
    arena_t *arena;
    const side_t *sides;
    const settings_t *both;
    bool skips_lone; /* a later version has settings that an earlier one lacked */
    parting_t found;
} search_t;

bool settings_open(settings_t *self, const trace_t *trace, problem_t *problem)
{
    const saved_snapshot_t *snapshot =
        snapshot_read(&self->arena, trace_facts(trace)->opening->snapshot, NULL, problem);
    if (!snapshot) {
        return problem_prefix(problem, "%s: ", trace_facts(trace)->path);
    }
    self->scenario = snapshot->scenario;
    self->round = snapshot->state.round;
    return true;
}

void settings_change(settings_t *self, const value_t *changes)
{
    arena_t arena = {0};
    value_t all = self->changes;
    for (size_t i = 0; changes && changes->kind == VALUE_MAP && i < changes->count; i++) {
        const char *path = value_key_at(changes, i);
        for (size_t j = all.count; j-- > 0;) {
            if (text_path_is_within(value_key_at(&all, j), path)) {
                all = value_without(&self->changes_arena, all, value_key_at(&all, j));
            }
        }
        all = value_with(&self->changes_arena, all, path, *value_at(changes, i));
    }
    self->changes = value_clone(&arena, &all);
    arena_release(&self->changes_arena);
    self->changes_arena = arena;
}

void settings_pass_tick(settings_t *self, int64_t tick)
{
    if (tick < self->next_planned) {
        return;
    }
    self->next_planned = INT64_MAX;
    const value_t *events = value_get(&self->scenario, "events");
    for (size_t i = 0; events && events->kind == VALUE_LIST && i < events->count; i++) {
        int64_t planned = value_int_or(value_get(&events->items[i], "tick"), -1);
        if (planned == tick) {
            settings_change(self, value_get(&events->items[i], "set"));
        } else if (planned > tick && planned < self->next_planned) {
            self->next_planned = planned;
        }
    }
}

/* What a setting is now, which is NULL for none. False if only its world could tell: a change that gives part of a map
 * or a list leaves the rest to defaults. */
static bool look_up(const settings_t *self, const char *path, const value_t **value)
{
    for (size_t i = self->changes.count; i-- > 0;) {
        const char *changed = value_key_at(&self->changes, i);
        const value_t *given = value_at(&self->changes, i);
        if (strcasecmp(changed, path) == 0) {
            *value = given;
            return given->kind != VALUE_MAP && given->kind != VALUE_LIST && given->kind != VALUE_NIL;
        }
        if (text_path_is_within(path, changed) ||
            (text_path_is_within(changed, path) && !(*value && (*value)->kind == VALUE_MAP))) {
            return false;
        }
    }
    return true;
}

/* A command says 3 where the scenario has 3.0, and may spell a choice in capitals. */
static bool are_alike(const value_t *a, const value_t *b, bool is_as_typed)
{
    if (is_as_typed && a->kind != b->kind && (a->kind == VALUE_REAL || b->kind == VALUE_REAL)) {
        return value_real_or(a, 0) == value_real_or(b, 1);
    }
    return is_as_typed && a->kind == VALUE_STRING && b->kind == VALUE_STRING ? strcasecmp(a->text, b->text) == 0
                                                                             : value_equal(a, b);
}

static const value_t *content_of_file(const value_t *value)
{
    const value_t *content = value ? value_get(value, "content") : NULL;
    return content && content->kind == VALUE_BYTES ? content : NULL;
}

static void compare(search_t *self, const char *path, const value_t *a, const value_t *b);

static void compare_maps(search_t *self, const char *path, const value_t *a, const value_t *b)
{
    for (size_t i = 0; i < (size_t)a->count + b->count; i++) {
        const char *key = i < a->count ? value_key_at(a, i) : value_key_at(b, i - a->count);
        if (i < a->count || !value_get(a, key)) {
            compare(self, arena_format(self->arena, "%s.%s", path, key), value_get(a, key), value_get(b, key));
        }
    }
}

static void compare(search_t *self, const char *path, const value_t *a, const value_t *b)
{
    const value_t *now[] = {a, b};
    if (self->found.kind || !look_up(&self->both[0], path, &now[0]) || !look_up(&self->both[1], path, &now[1]) ||
        (!now[0] && !now[1]) || (self->skips_lone && (!now[0] || !now[1]))) {
        return;
    }
    const value_t values[] = {now[0] ? *now[0] : (value_t){0}, now[1] ? *now[1] : (value_t){0}};
    const value_t *files[] = {content_of_file(now[0]), content_of_file(now[1])};
    if (files[0] && files[1]) {
        if (!value_equal(files[0], files[1])) {
            self->found = (parting_t){"setting", arena_format(self->arena, "the file of %s has another content", path)};
        }
    } else if (values[0].kind == VALUE_MAP && values[1].kind == VALUE_MAP) {
        compare_maps(self, path, &values[0], &values[1]);
    } else if (!are_alike(&values[0], &values[1], now[0] != a || now[1] != b)) {
        const value_t kept[] = {value_clone(self->arena, &values[0]), value_clone(self->arena, &values[1])};
        self->found = parting_of_values(self->arena, self->sides, "setting", path, kept);
    }
}

/* An entry that was added during the run is in the scenario only of the trace that begins after that. */
static void compare_entries(search_t *self, const value_t *const agents[2])
{
    static const char *const keys[] = {"role", "team", "count", "settings"};
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; agents[side]->kind == VALUE_MAP && i < agents[side]->count; i++) {
            const char *name = value_key_at(agents[side], i);
            const value_t *entry = value_at(agents[side], i);
            const value_t *other = value_get(agents[!side], name);
            if (!other && !value_get(entry, "added_at") && !self->found.kind) {
                const char *text = arena_format(self->arena, "agents.%s is only %s", name, self->sides[side].label);
                self->found = (parting_t){"setting", text};
            }
            for (size_t key = 0; other && side == 0 && key < COUNT_OF(keys); key++) {
                compare(self, arena_format(self->arena, "agents.%s.%s", name, keys[key]), value_get(entry, keys[key]),
                        value_get(other, keys[key]));
            }
        }
    }
}

parting_t settings_compare(arena_t *arena, const side_t sides[2], const settings_t both[2])
{
    static const char *const keys[] = {"world", "seed", "tick_rate", "limits", "radio", "settings"};
    search_t search = {arena, sides, both,
                       trace_facts(sides[0].trace)->version != trace_facts(sides[1].trace)->version};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        compare(&search, keys[i], value_get(&both[0].scenario, keys[i]), value_get(&both[1].scenario, keys[i]));
    }
    const value_t *agents[] = {value_get(&both[0].scenario, "agents"), value_get(&both[1].scenario, "agents")};
    if (agents[0] && agents[1]) {
        compare_entries(&search, agents);
    }
    return search.found;
}

void settings_release(settings_t *self)
{
    arena_release(&self->arena);
    arena_release(&self->changes_arena);
}
