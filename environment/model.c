#include "environment/model.h"

#include "common/file.h"
#include "environment/override.h"

#include <muster/alloc.h>
#include <muster/suggestion.h>
#include <strings.h>

value_t model_scenario(arena_t *arena, const char *path)
{
    origin_t *origin = ARENA_NEW(arena, origin_t, 1);
    origin->file = path;
    value_t scenario = value_with(arena, (value_t){0}, "version", value_int(1));
    scenario = value_with(arena, scenario, "plugin", value_string(path_name(path)));
    scenario.origin = origin;
    return scenario;
}

static bool is_decided(const char *key)
{
    return strcasecmp(key, "role") == 0 || strcasecmp(key, "team") == 0 || strcasecmp(key, "count") == 0;
}

/* Gives `entry` the keys that it lacks. */
static void fill_in(arena_t *arena, const value_t *from, bool with_decided, value_t *entry)
{
    for (size_t i = 0; from && from->kind == VALUE_MAP && i < from->count; i++) {
        const char *key = value_key_at(from, i);
        if ((with_decided || !is_decided(key)) && !value_get_any_case(entry, key)) {
            *entry = value_with(arena, *entry, key, *value_at(from, i));
        }
    }
}

/* What the user has `written` for a role's entry holds for the role's teams too, unless theirs says otherwise. */
static bool merge_entry(arena_t *arena, const value_t *written, const char *name, const value_t *wanted, value_t *entry,
                        problem_t *problem)
{
    if (entry->kind != VALUE_MAP) {
        return true; /* the scenario's check words that */
    }
    for (size_t i = 0; i < entry->count; i++) {
        const char *key = value_key_at(entry, i);
        const value_t *own = value_get_any_case(wanted, key);
        if (is_decided(key) && !(own && value_equal(value_at(entry, i), own))) {
            return value_reject(value_at(entry, i), problem,
                                "agents.%s.%s: the model's setup() decides that; change its settings", name, key);
        }
    }
    fill_in(arena, value_get(written, value_text_or(value_get(wanted, "role"), "")), false, entry);
    fill_in(arena, wanted, true, entry);
    return true;
}

static bool check_other_entry(const value_t *wanted, const value_t *key, problem_t *problem)
{
    if (value_get(wanted, key->text) || key[1].kind != VALUE_MAP || value_get_any_case(&key[1], "role")) {
        return true;
    }
    suggestion_t meant = {.word = key->text};
    buffer_t all = {0};
    for (size_t i = 0; i < wanted->count; i++) {
        suggestion_offer(&meant, value_key_at(wanted, i));
        buffer_format(&all, "%s%s", i ? ", " : "; its entries are ", value_key_at(wanted, i));
    }
    problem_write(problem, "agents.%s: the model has no such entry%s, and one of your own needs a \"role\"%s",
                  key->text, suggestion_hint(&meant), buffer_text(&all));
    buffer_release(&all);
    return value_blame(key[1].count > 0 ? value_at(&key[1], 0) : key, problem);
}

static bool merge_entries(arena_t *arena, const value_t *wanted, value_t *agents, problem_t *problem)
{
    value_t *items = ARENA_NEW(arena, value_t, 2 * ((size_t)agents->count + wanted->count));
    size_t count = agents->count;
    for (size_t i = 0; i < count; i++) {
        const value_t *own = value_get(wanted, value_key_at(agents, i));
        items[2 * i] = agents->items[2 * i];
        items[2 * i + 1] = *value_at(agents, i);
        if (own ? !merge_entry(arena, agents, items[2 * i].text, own, &items[2 * i + 1], problem)
                : !check_other_entry(wanted, &agents->items[2 * i], problem)) {
            return false;
        }
    }
    for (size_t i = 0; i < wanted->count; i++) {
        if (!value_get(agents, value_key_at(wanted, i))) {
            items[2 * count] = wanted->items[2 * i];
            items[2 * count + 1] = value_map(NULL, 0);
            merge_entry(arena, agents, value_key_at(wanted, i), value_at(wanted, i), &items[2 * count++ + 1], problem);
        }
    }
    *agents = (value_t){VALUE_MAP, (uint32_t)count, .items = items, .origin = agents->origin};
    return true;
}

void *model_populate(arena_t *arena, const world_t *world, value_t *written, problem_t *problem)
{
    const char *key = override_spelling(written, "agents");
    const value_t *given = value_get(written, key);
    value_t agents = given && given->kind != VALUE_NIL ? *given : value_map(NULL, 0);
    value_t alone = agents.kind == VALUE_MAP ? value_with(arena, *written, key, value_map(NULL, 0)) : *written;
    const loaded_scenario_t *loaded = scenario_load(arena, world, &alone, problem);
    if (!loaded) {
        return NULL;
    }
    random_t random = {.key = random_key(loaded->scenario->seed, "environment.create", 0, 0)};
    value_t wanted;
    void *self = world->populate(&loaded->setup, &random, arena, &wanted, problem);
    if (self && !merge_entries(arena, &wanted, &agents, problem)) {
        world->destroy(self);
        return NULL;
    }
    *written = value_with(arena, *written, key, agents);
    return self;
}
