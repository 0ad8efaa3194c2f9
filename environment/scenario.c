#include "environment/scenario.h"

#include "common/value_order.h"
#include "environment/event_values.h"
#include "environment/override.h"
#include "ontology/conform.h"
#include "ontology/normalize.h"

#include <muster/bind.h>
#include <muster/suggestion.h>
#include <string.h>

/* Conforms the `settings` of `owner`. When there are none, an error points at the owner. */
static bool conform_settings(arena_t *arena, const type_t *type, value_t *owner, const char *place, problem_t *problem)
{
    value_t settings = *value_get(owner, "settings");
    if (!settings.origin) { /* it may hold a live change, or have come with an `add` */
        settings = normalize_value(arena, type, settings);
        settings.origin = owner->origin;
    }
    if (!conform(arena, type, &settings, place, &settings, problem)) {
        return false;
    }
    *owner = value_with(arena, *owner, "settings", settings);
    return true;
}

static bool conform_entry(arena_t *arena, const world_t *world, const char *name, value_t *entry, problem_t *problem)
{
    static const type_t no_settings = {.kind = TYPE_RECORD};
    const value_t *role_name = value_get(entry, "role");
    const world_role_t *role = role_find(world->roles, role_name->text);
    bool is_own = value_get(entry, "command") || value_get(entry, "external")->boolean;
    if (!role && !is_own) {
        suggestion_t meant = {.word = role_name->text};
        for (role = world->roles; role && role->name; role++) {
            suggestion_offer(&meant, role->name);
        }
        return value_reject(role_name, problem,
                            "agents.%s: %s has no role \"%s\"%s; a role of your own needs a \"command\"", name,
                            world->name, role_name->text, suggestion_hint(&meant));
    }
    const char *place = arena_format(arena, "agents.%s.settings", name);
    if (role && (role->settings || !is_own)) {
        return conform_settings(arena, role->settings ? role->settings : &no_settings, entry, place, problem);
    }
    const value_t *settings = value_get(entry, "settings");
    return settings->kind == VALUE_MAP || value_reject(settings, problem, "%s: expected a map", place);
}

static bool conform_agents(arena_t *arena, const world_t *world, value_t *source, problem_t *problem)
{
    value_t agents = *value_get(source, "agents");
    value_t *items = arena_extend(arena, agents.items, 2 * (size_t)agents.count, sizeof *items);
    for (size_t i = 0; i < agents.count; i++) {
        if (!conform_entry(arena, world, items[2 * i].text, &items[2 * i + 1], problem)) {
            return false;
        }
    }
    agents.items = items;
    *source = value_with(arena, *source, "agents", agents);
    return true;
}

static bool are_alike(const agent_entry_t *a, const agent_entry_t *b)
{
    return strcmp(a->role, b->role) == 0 && strcmp(a->team ? a->team : "", b->team ? b->team : "") == 0;
}

static bool fill_entry(const loaded_scenario_t *loaded, agent_entry_t *entry, const char *path, problem_t *problem)
{
    int64_t places = 0;
    if (!loaded->world->headcount) {
        return world_reject(&loaded->setup, path, problem, "the settings of %s give no count; write one",
                            loaded->world->name);
    }
    if (!loaded->world->headcount(&loaded->setup, entry, &places, problem)) {
        return false;
    }
    for (size_t i = 0; i < loaded->scenario->agents.count; i++) {
        const agent_entry_t *other = &loaded->scenario->agents.items[i];
        if (other == entry || other->has_added_at || !are_alike(other, entry)) {
            continue;
        }
        if (other->fill && !other->has_count) {
            return world_reject(&loaded->setup, path, problem, "\"%s\" fills the same places",
                                loaded->scenario->agents.names[i]);
        }
        places -= (int64_t)entry_agent_count(other);
    }
    entry->has_count = true;
    entry->count = places > 0 ? places : 0;
    return true;
}

/* Gives each entry that is marked `fill`, and has no count, the places of its role and team that no other takes. */
static bool fill_counts(arena_t *arena, const loaded_scenario_t *loaded, problem_t *problem)
{
    for (size_t i = 0; i < loaded->scenario->agents.count; i++) {
        agent_entry_t *entry = &loaded->scenario->agents.items[i];
        const char *path = arena_format(arena, "agents.%s.fill", loaded->scenario->agents.names[i]);
        if (entry->fill && !entry->has_count && !fill_entry(loaded, entry, path, problem)) {
            return false;
        }
    }
    return true;
}

bool scenario_check_radio(arena_t *arena, const loaded_scenario_t *self, const cast_t *roster, problem_t *problem)
{
    const radio_t *radio = &self->scenario->radio;
    for (size_t i = 0; i < radio->partitions.count; i++) {
        const partition_t *partition = &radio->partitions.items[i];
        const char *path = arena_format(arena, "radio.partitions.%zu", i);
        if (partition->has_until && partition->until <= partition->from) {
            return world_reject(&self->setup, path, problem, "\"until\" must be later than \"from\"");
        }
        for (size_t j = 0; j < partition->isolate.count; j++) {
            problem_t cause;
            if (!roster_check_planned_address(roster, partition->isolate.items[j], &cause)) {
                return world_reject(&self->setup, arena_format(arena, "%s.isolate.%zu", path, j), problem, "%s",
                                    cause.text);
            }
        }
    }
    return true;
}

bool scenario_check_programs(arena_t *arena, const loaded_scenario_t *self, const cast_t *roster, problem_t *problem)
{
    for (size_t i = 0; i < self->scenario->programs.count; i++) {
        const char *name = self->scenario->programs.names[i];
        problem_t cause;
        if (!roster_has_had(roster, name) && !roster_find(roster, name, &(size_t){0}, &cause)) {
            return world_reject(&self->setup, arena_format(arena, "programs.%s", name), problem, "%s", cause.text);
        }
    }
    return true;
}

bool scenario_check_match(const loaded_scenario_t *self, const cast_t *roster, problem_t *problem)
{
    const match_rules_t *match = &self->scenario->match;
    for (size_t i = 0; i < match->sides.count; i++) {
        if (roster_find_entry(roster, match->sides.items[i]) == NOBODY) {
            return world_reject(&self->setup, "match.sides", problem, "there is no entry \"%s\"",
                                match->sides.items[i]);
        }
    }
    return match->sides.count == 0 || strcmp(match->sides.items[0], match->sides.items[1]) != 0 ||
           world_reject(&self->setup, "match.sides", problem, "expected two different entries");
}

bool scenario_conform(arena_t *arena, value_t *source, problem_t *problem)
{
    return source->kind == VALUE_NIL ? value_reject(source, problem, "the scenario is empty")
                                     : conform(arena, SCENARIO_TYPE, source, "", source, problem);
}

const world_t *scenario_find_world(const value_t *source, const world_t *const *worlds, problem_t *problem)
{
    const value_t *name = value_get(source, "world");
    suggestion_t meant = {.word = name->text};
    buffer_t all = {0};
    for (; *worlds && strcasecmp((*worlds)->name, name->text) != 0; worlds++) {
        suggestion_offer(&meant, (*worlds)->name);
        buffer_format(&all, "%s%s", all.size ? ", " : "", (*worlds)->name);
    }
    if (!*worlds) {
        problem_write(problem, "unknown world \"%s\"%s; the worlds are %s", name->text, suggestion_hint(&meant),
                      buffer_text(&all));
        value_blame(name, problem);
    }
    buffer_release(&all);
    return *worlds;
}

/* Rejects one of the world's settings that stands outside `settings`, as with `--set speed=2`. */
static bool check_misplaced_settings(const world_t *world, const value_t *source, problem_t *problem)
{
    for (size_t i = 0; source->kind == VALUE_MAP && i < source->count; i++) {
        const value_t *key = &source->items[2 * i];
        bool is_unknown = key->kind == VALUE_STRING && !type_field(SCENARIO_TYPE, key->text);
        const field_t *meant = is_unknown ? type_field(world->settings, key->text) : NULL;
        if (meant) {
            return value_reject(key, problem, "unknown key \"%s\" (did you mean \"settings.%s\"?)", key->text,
                                meant->key.text);
        }
    }
    return true;
}

static bool read_into(arena_t *arena, value_t source, loaded_scenario_t *self, problem_t *problem)
{
    if (!check_misplaced_settings(self->world, &source, problem) || !scenario_conform(arena, &source, problem) ||
        !scenario_find_world(&source, (const world_t *[]){self->world, NULL}, problem)) {
        return false;
    }
    if (!value_get(&source, "tick_rate")) { /* conformed again, which puts the new key in its place */
        return read_into(arena, value_with(arena, source, "tick_rate", value_real(self->world->tick_rate)), self,
                         problem);
    }
    if (!conform_settings(arena, self->world->settings, &source, "settings", problem) ||
        !conform_agents(arena, self->world, &source, problem)) {
        return false;
    }
    source = source.origin ? event_values_normalize(arena, self->world, source) : source;
    self->scenario = bind_value(arena, SCENARIO_TYPE, &source);
    self->setup = (world_setup_t){bind_value(arena, self->world->settings, &self->scenario->settings), NULL,
                                  self->scenario->tick_rate, source, .world = self->world};
    if (!fill_counts(arena, self, problem)) {
        return false;
    }
    const char *blamed = NULL;
    problem_t cause;
    return entries_check(arena, self->scenario, &blamed, &cause) ||
           world_reject(&self->setup, arena_format(arena, "agents.%s", blamed), problem, "%s", cause.text);
}

loaded_scenario_t *scenario_load(arena_t *arena, const world_t *world, const value_t *written, problem_t *problem)
{
    loaded_scenario_t *self = ARENA_NEW(arena, loaded_scenario_t, 1);
    self->world = world;
    value_t source = written->origin ? value_sorted(arena, written) : *written;
    return read_into(arena, source, self, problem) ? self : NULL;
}

static bool check_live(arena_t *arena, const loaded_scenario_t *before, const loaded_scenario_t *after,
                       problem_t *problem)
{
    const scenario_t *old = before->scenario;
    const scenario_t *new = after->scenario;
    if (!override_check_live(arena, SCENARIO_TYPE, &before->setup.source, &after->setup.source, "", problem) ||
        !override_check_live(arena, before->world->settings, &old->settings, &new->settings, "settings", problem)) {
        return false;
    }
    for (size_t i = 0; i < old->agents.count; i++) {
        const world_role_t *role = role_find(before->world->roles, old->agents.items[i].role);
        if (role && role->settings &&
            !override_check_live(arena, role->settings, &old->agents.items[i].settings, &new->agents.items[i].settings,
                                 arena_format(arena, "agents.%s.settings", old->agents.names[i]), problem)) {
            return false;
        }
    }
    return true;
}

loaded_scenario_t *scenario_with_changes(arena_t *arena, const loaded_scenario_t *self, const value_t *changes,
                                         problem_t *problem)
{
    value_t source = value_clone(arena, &self->setup.source);
    /* Without origins a value names no file to read, so a change means the same whenever it is replayed. */
    value_t own_changes = value_clone(arena, changes);
    if (!override_apply_all(arena, &source, &own_changes, problem)) {
        return NULL;
    }
    source = value_sorted_like(arena, &source, &self->setup.source); /* a world may know an entry by its index */
    loaded_scenario_t *changed = scenario_load(arena, self->world, &source, problem);
    if (!changed || !check_live(arena, self, changed, problem)) {
        return NULL;
    }
    changed->setup.changes = value_sorted(arena, &own_changes);
    return changed;
}

void *scenario_create_world(arena_t *arena, const loaded_scenario_t *loaded, const cast_t *cast, bool resumes,
                            problem_t *problem)
{
    world_setup_t *setup = ARENA_NEW(arena, world_setup_t, 1);
    *setup = loaded->setup;
    setup->cast = cast;
    setup->changes = (value_t){0};
    setup->resumes = resumes;
    random_t random = {.key = random_key(loaded->scenario->seed, "environment.create", 0, 0)};
    return loaded->world->create(setup, &random, problem);
}
