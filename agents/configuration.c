#include "agents/configuration.h"

#include "ontology/codec.h"
#include "ontology/conform.h"
#include "ontology/normalize.h"
#include "ontology/unpack.h"

#include <muster/script.h>
#include <muster/suggestion.h>
#include <stdlib.h>
#include <string.h>

enum {
    SHORT_MOVE = 256,      /* of a list's gap; it costs less than a turn does */
    MOST_LISTED = 4 << 20, /* teammates in all lists together */
};

static wire_teammate_t *open_list(configuration_t *self, const wire_welcome_t *welcome, size_t number)
{
    team_list_t *list = &self->lists[number];
    size_t count = welcome->teammates.count;
    if (!list->items) {
        *list = (team_list_t){arena_extend(&self->arena, welcome->teammates.items, count, sizeof *list->items), count};
    }
    return list->items;
}

static bool read_settings(arena_t *arena, const type_t *type, const value_t *sent, const void **out, problem_t *problem)
{
    *out = type ? unpack_content(arena, type, unpacked_bytes(sent, UNPACK_EMPTY_MAP), problem) : NULL;
    return *out || !type || problem_prefix(problem, "settings: ");
}

/* A key that the role lacks may be meant for the role that it stands in for, so only a near miss is refused. */
static bool check_own_setting(arena_t *arena, const type_t *type, const value_t *given, size_t index,
                              problem_t *problem)
{
    const char *key = given->items[2 * index].text;
    const value_t *value = &given->items[2 * index + 1];
    const field_t *field = type_field(type, key);
    if (field) {
        return value->kind == VALUE_NIL ||
               conform(arena, field->type, value, arena_format(arena, "settings.%s", key), &(value_t){0}, problem);
    }
    suggestion_t meant = {.word = key};
    for (size_t i = 0; i < type->count; i++) {
        const char *known = type->fields[i].key.text;
        if (!value_get(given, known) && suggestion_is_near_miss(key, known)) {
            suggestion_offer(&meant, known);
        }
    }
    return !meant.nearest || problem_set(problem, "settings: unknown key \"%s\"%s", key, suggestion_hint(&meant));
}

/* The environment does not know their type, so they come as the user spelt them. */
static bool read_own_settings(arena_t *arena, const type_t *type, const value_t *sent, const void **out,
                              problem_t *problem)
{
    value_t given;
    if (!type) {
        return true;
    }
    if (!codec_decode(arena, unpacked_bytes(sent, UNPACK_EMPTY_MAP), &given, problem)) {
        return problem_prefix(problem, "settings: ");
    }
    given = normalize_value(arena, type, given);
    for (size_t i = 0; type->kind == TYPE_RECORD && given.kind == VALUE_MAP && i < given.count; i++) {
        if (!check_own_setting(arena, type, &given, i, problem)) {
            return false;
        }
    }
    *out = bind_value(arena, type, &given);
    return true;
}

static bool open_group(configuration_t *self, const wire_welcome_t *given, problem_t *problem)
{
    wire_welcome_t whole = *given;
    if (!codec_decode(&self->arena, unpacked_bytes(&given->settings, UNPACK_EMPTY_MAP), &whole.settings, problem) ||
        !codec_decode(&self->arena, unpacked_bytes(&given->own_settings, UNPACK_EMPTY_MAP), &whole.own_settings,
                      problem)) {
        return problem_prefix(problem, "settings: ");
    }
    self->cache = self->role->script->open_group(self->role, &whole, problem);
    self->welcome = self->cache ? given : NULL;
    return self->cache != NULL;
}

bool configuration_read(configuration_t *self, bytes_t welcome, problem_t *problem)
{
    configuration_release(self);
    arena_t *arena = &self->arena;
    unpacker_t unpacker;
    unpacker_begin(&unpacker, arena, welcome, UNPACK_LENIENT, problem);
    const wire_welcome_t *given = unpack_frame(&unpacker, WIRE_WELCOME_TYPE, "", NULL);
    if (!given) {
        return problem_prefix(problem, "a welcome cannot be read: ");
    }
    if (self->role->script) {
        return open_group(self, given, problem);
    }
    self->shared = (muster_config_t){
        .name = "", .team = given->team, .teammates = open_list(self, given, 0), .tick_rate = given->tick_rate};
    if (!read_settings(arena, self->role->settings, &given->settings, &self->shared.settings, problem) ||
        !read_own_settings(arena, self->role->own_settings, &given->own_settings, &self->shared.own_settings,
                           problem)) {
        return false;
    }
    self->welcome = given;
    return true;
}

static void show_teammates_of(configuration_t *self, const instance_t *instance)
{
    const wire_teammate_t *team = self->welcome->teammates.items;
    team_list_t *list = &self->lists[instance->list];
    size_t last = self->welcome->teammates.count - (list->absent_rank == self->welcome->teammates.count);
    size_t rank = instance->rank;
    if (list->absent_rank < rank) {
        memcpy(&list->items[list->absent_rank], &team[list->absent_rank], (rank - list->absent_rank) * sizeof *team);
        list->absent_rank = rank;
    } else if (list->absent_rank > rank) {
        size_t end = list->absent_rank < last ? list->absent_rank : last;
        memcpy(&list->items[rank], &team[rank + 1], (end - rank) * sizeof *team);
        list->absent_rank = rank;
    }
}

static int compare_teammates(const void *a, const void *b)
{
    return strcmp(((const wire_teammate_t *)a)->name, ((const wire_teammate_t *)b)->name);
}

/* Agents that act in the order of their names need only one list. In any other order the gap would cross much of the
 * team for each turn, so each stretch of a large team gets a list of its own. */
static uint8_t choose_list(configuration_t *self, uint32_t rank)
{
    size_t count = self->welcome->teammates.count;
    if (count <= SHORT_MOVE || rank == count) {
        return 0;
    }
    if (labs((long)rank - (long)self->last_rank) > SHORT_MOVE) {
        size_t lists = count / SHORT_MOVE < MOST_LISTED / count ? count / SHORT_MOVE : MOST_LISTED / count;
        self->last_list = (uint8_t)(rank * (lists < TEAM_MAX_LISTS ? lists : TEAM_MAX_LISTS) / count);
    }
    self->last_rank = rank;
    return self->last_list;
}

static void name_instance(configuration_t *self, instance_t *instance, const char *name)
{
    const wire_teammate_t *team = self->welcome->teammates.items;
    size_t count = self->welcome->teammates.count;
    const wire_teammate_t *own =
        bsearch(&(wire_teammate_t){.name = name}, team, count, sizeof *team, compare_teammates);
    instance->rank = (uint32_t)(own ? (size_t)(own - team) : count);
    instance->config = self->shared;
    instance->config.name = name;
    instance->list = choose_list(self, instance->rank);
    instance->config.teammates = open_list(self, self->welcome, instance->list);
    instance->config.teammate_count = count - (own != NULL);
}

static void *shared_cache(configuration_t *self, problem_t *problem)
{
    if (!self->cache) {
        self->cache = self->role->configure(&self->shared, problem);
    }
    return self->cache;
}

bool configuration_prepare(configuration_t *self, instance_t *instance, const char *name, problem_t *problem)
{
    if (self->role->script) {
        instance->config.name = name;
        instance->cache =
            instance->cache ? instance->cache : self->role->script->open_agent(self->cache, name, problem);
        return instance->is_configured = instance->cache != NULL;
    }
    if (!instance->is_configured) {
        name_instance(self, instance, name);
    }
    show_teammates_of(self, instance);
    if (!instance->is_configured && self->role->configure) {
        instance->cache =
            self->role->shares_cache ? shared_cache(self, problem) : self->role->configure(&instance->config, problem);
    }
    instance->is_configured = instance->cache || !self->role->configure;
    return instance->is_configured;
}

void configuration_forget(configuration_t *self, instance_t *instance)
{
    if (instance->cache && self->role->script) {
        self->role->script->close_agent(instance->cache);
    } else if (instance->cache && self->role->release && !self->role->shares_cache) {
        show_teammates_of(self, instance);
        self->role->release(instance->cache);
    }
    instance->cache = NULL;
    instance->is_configured = false;
}

void configuration_release(configuration_t *self)
{
    if (self->cache && self->role->script) {
        self->role->script->close_group(self->cache);
    } else if (self->cache && self->role->release) {
        self->role->release(self->cache);
    }
    arena_release(&self->arena);
    *self = (configuration_t){self->role};
}
