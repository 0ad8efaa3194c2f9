#include "environment/scenario.h"

#include "broker/core/roster.h"
#include "common/value_order.h"
#include "environment/event_values.h"
#include "environment/fill.h"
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
    const world_role_t *role = world_find_role(world, role_name->text);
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

static bool check_radio(arena_t *arena, const loaded_scenario_t *self, problem_t *problem)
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
            if (!roster_check_address(&self->roster, partition->isolate.items[j], &cause)) {
                return world_reject(&self->setup, arena_format(arena, "%s.isolate.%zu", path, j), problem, "%s",
                                    cause.text);
            }
        }
    }
    return true;
}

static bool read_into(arena_t *arena, const world_t *const *worlds, value_t source, loaded_scenario_t *self,
                      problem_t *problem)
{
    if (source.kind == VALUE_NIL) {
        return value_reject(&source, problem, "the scenario is empty");
    }
    if (!conform(arena, SCENARIO_TYPE, &source, "", &source, problem)) {
        return false;
    }
    self->world = world_find(worlds, value_get(&source, "world")->text, problem);
    if (!self->world) {
        value_blame(value_get(&source, "world"), problem);
        return false;
    }
    if (!value_get(&source, "tick_rate")) { /* conformed again, which puts the new key in its place */
        return read_into(arena, worlds, value_with(arena, source, "tick_rate", value_real(self->world->tick_rate)),
                         self, problem);
    }
    if (!conform_settings(arena, self->world->settings, &source, "settings", problem) ||
        !conform_agents(arena, self->world, &source, problem)) {
        return false;
    }
    source = source.origin ? event_values_normalize(arena, self->world, source) : source;
    self->scenario = bind_value(arena, SCENARIO_TYPE, &source);
    self->setup = (world_setup_t){bind_value(arena, self->world->settings, &self->scenario->settings), &self->roster,
                                  self->scenario->tick_rate, source};
    if (!fill_counts(arena, self, problem)) {
        return false;
    }
    const char *blamed = NULL;
    problem_t cause;
    if (!roster_build(arena, self->scenario, &self->roster, &blamed, &cause)) {
        return world_reject(&self->setup, arena_format(arena, "agents.%s", blamed), problem, "%s", cause.text);
    }
    self->initial = roster_initial(arena, &self->roster);
    self->setup.cast = self->world->admit ? &self->roster : &self->initial;
    return check_radio(arena, self, problem);
}

loaded_scenario_t *scenario_load(arena_t *arena, const world_t *const *worlds, const value_t *written,
                                 problem_t *problem)
{
    loaded_scenario_t *self = ARENA_NEW(arena, loaded_scenario_t, 1);
    value_t source = written->origin ? value_sorted(arena, written) : *written;
    return read_into(arena, worlds, source, self, problem) ? self : NULL;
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
        const world_role_t *role = world_find_role(before->world, old->agents.items[i].role);
        if (role && role->settings &&
            !override_check_live(arena, role->settings, &old->agents.items[i].settings, &new->agents.items[i].settings,
                                 arena_format(arena, "agents.%s.settings", old->agents.names[i]), problem)) {
            return false;
        }
    }
    return true;
}

const loaded_scenario_t *scenario_with_changes(arena_t *arena, const loaded_scenario_t *self, const value_t *changes,
                                               problem_t *problem)
{
    value_t source = value_clone(arena, &self->setup.source);
    /* Without origins a value names no file to read, so a change means the same whenever it is replayed. */
    value_t own_changes = value_clone(arena, changes);
    if (!override_apply_all(arena, &source, &own_changes, problem)) {
        return NULL;
    }
    source = value_sorted_like(arena, &source, &self->setup.source); /* a world may know an entry by its index */
    loaded_scenario_t *changed = scenario_load(arena, (const world_t *[]){self->world, NULL}, &source, problem);
    if (!changed || !check_live(arena, self, changed, problem)) {
        return NULL;
    }
    changed->setup.changes = value_sorted(arena, &own_changes);
    return changed;
}

value_t scenario_outline(arena_t *arena, const value_t *source)
{
    const value_t *content = value_get(source, "content");
    if (content && content->kind == VALUE_BYTES && value_get(source, "path")) {
        return *value_get(source, "path");
    }
    if (source->kind != VALUE_MAP && source->kind != VALUE_LIST) {
        return *source;
    }
    size_t count = (size_t)source->count * (source->kind == VALUE_MAP ? 2 : 1);
    value_t *items = ARENA_NEW(arena, value_t, count);
    for (size_t i = 0; i < count; i++) {
        items[i] = scenario_outline(arena, &source->items[i]);
    }
    value_t outline = *source;
    outline.items = items;
    return outline;
}
