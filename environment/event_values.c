#include "environment/event_values.h"

#include "broker/core/plan.h"
#include "concepts/core.h"
#include "ontology/normalize.h"
#include "ontology/vocabulary.h"

#include <muster/bind.h>
#include <string.h>

typedef struct {
    arena_t *arena;
    const world_t *world;
    const scenario_t *scenario;
    const value_t *source;
    ontology_t ontology; /* read at the first `send` */
} normalizer_t;

static const type_t untyped = {.kind = TYPE_ANY};

static const type_t *settings_of(const normalizer_t *self, const value_t *entry)
{
    const world_role_t *role = role_find(self->world->roles, value_text_or(value_get(entry, "role"), ""));
    return role && role->settings ? role->settings : &untyped;
}

static const value_t *find_entry(const normalizer_t *self, const char *name)
{
    const value_t *entry = value_get_any_case(value_get(self->source, "agents"), name);
    const value_t *events = value_get(self->source, "events");
    for (size_t i = 0; !entry && i < events->count; i++) {
        entry = value_get_any_case(value_get(&events->items[i], "add"), name);
    }
    return entry;
}

/* The format of a scenario leaves the type of `settings` to the world, or in an entry to the role. */
static const type_t *type_at(const normalizer_t *self, const char *path)
{
    const type_t *type = SCENARIO_TYPE;
    const char *outer = NULL;
    char *rest = arena_string(self->arena, path);
    for (const char *step = strsep(&rest, "."); step && type != &untyped; step = strsep(&rest, ".")) {
        const field_t *field = type_field(type, step);
        bool is_settings = strcasecmp(step, "settings") == 0;
        if (is_settings && type == SCENARIO_TYPE) {
            type = self->world->settings;
        } else if (is_settings && type == AGENT_ENTRY_TYPE && outer) {
            type = settings_of(self, find_entry(self, outer));
        } else {
            type = field ? field->type : type->item ? type->item : &untyped;
        }
        outer = step;
    }
    return type;
}

static void read_files(normalizer_t *self, const file_t *files, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const vocabulary_t *vocabulary = vocabulary_read(self->arena, files[i], &self->ontology, &(problem_t){{0}});
        if (vocabulary) {
            ontology_add(&self->ontology, self->arena, vocabulary);
        }
    }
}

static const type_t *concept_of(normalizer_t *self, const char *subject)
{
    const scenario_t *scenario = self->scenario;
    if (self->ontology.count == 0) {
        ontology_add(&self->ontology, self->arena, &core_vocabulary);
        ontology_add(&self->ontology, self->arena, self->world->vocabulary);
        read_files(self, scenario->ontologies.items, scenario->ontologies.count);
        for (size_t i = 0; i < scenario->events.count; i++) {
            read_files(self, scenario->events.items[i].ontologies.items, scenario->events.items[i].ontologies.count);
        }
    }
    const type_t *concept = ontology_find(&self->ontology, subject);
    return concept ? concept : &untyped;
}

static value_t normalize_part(const normalizer_t *self, value_t owner, const char *key, const type_t *type)
{
    return value_with(self->arena, owner, key, normalize_value(self->arena, type, *value_get(&owner, key)));
}

static value_t normalize_change(const normalizer_t *self, const char *path, value_t item)
{
    return normalize_value(self->arena, type_at(self, path), item);
}

static value_t normalize_entry(const normalizer_t *self, const char *name, value_t entry)
{
    (void)name;
    return normalize_part(self, entry, "settings", settings_of(self, &entry));
}

/* Normalizes each value of the map that `event` may have under `key`. */
static value_t normalize_each(const normalizer_t *self, value_t event, const char *key,
                              value_t (*normalize_one)(const normalizer_t *, const char *, value_t))
{
    const value_t *given = value_get(&event, key);
    if (!given || given->kind != VALUE_MAP) {
        return event;
    }
    value_t map = *given;
    value_t *items = arena_extend(self->arena, map.items, 2 * (size_t)map.count, sizeof *items);
    for (size_t i = 0; i < map.count; i++) {
        items[2 * i + 1] = normalize_one(self, items[2 * i].text, items[2 * i + 1]);
    }
    map.items = items;
    return value_with(self->arena, event, key, map);
}

value_t event_values_normalize(arena_t *arena, const world_t *world, value_t source)
{
    normalizer_t self = {arena, world, bind_value(arena, SCENARIO_TYPE, &source), &source};
    value_t events = *value_get(&source, "events");
    value_t *items = arena_extend(arena, events.items, events.count, sizeof *items);
    for (value_t *event = items; event < items + events.count; event++) {
        *event = normalize_each(&self, *event, "set", normalize_change);
        *event = normalize_each(&self, *event, "add", normalize_entry);
        const value_t *send = value_get(event, "send");
        if (send) {
            const type_t *concept = concept_of(&self, value_get(send, "subject")->text);
            *event = value_with(arena, *event, "send", normalize_part(&self, *send, "content", concept));
        }
    }
    events.items = items;
    return value_with(arena, source, "events", events);
}
