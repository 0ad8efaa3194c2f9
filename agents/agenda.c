#include "agents/agenda.h"

#include "agents/answer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Beyond any run, and far enough from the end of int64_t to be added to a tick. */
#define FOR_EVER ((int64_t)1 << 53)

const field_t *agenda_find_field(const muster_role_t *role, const type_t *record)
{
    const type_t *memory = role->memory;
    for (size_t i = 0; memory && i < memory->count; i++) {
        const type_t *type = memory->fields[i].type;
        if (type->kind == TYPE_RECORD && strcmp(type->name, record->name) == 0) {
            return &memory->fields[i];
        }
    }
    return NULL;
}

static int64_t sooner(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* INT64_MAX when nothing is waiting. */
static int64_t next_due(const muster_agenda_t *self)
{
    int64_t next = self->has_wake ? self->wake : INT64_MAX;
    for (size_t i = 0; i < self->alarms.count; i++) {
        next = sooner(next, self->alarms.items[i].due);
    }
    for (size_t i = 0; i < self->requests.count; i++) {
        next = sooner(next, self->requests.items[i].due);
    }
    for (size_t i = 0; i < self->calls.count; i++) {
        next = sooner(next, self->calls.items[i].awaited.count > 0 ? self->calls.items[i].due : 0);
    }
    return next;
}

static void *copy_with_room(arena_t *arena, void *items, size_t count, size_t size)
{
    size_t room = 1;
    while (room <= count) {
        room *= 2;
    }
    void *copy = arena_array(arena, room, size);
    return count > 0 ? memcpy(copy, items, count * size) : copy;
}

static bool is_full(size_t count)
{
    return (count & (count - 1)) == 0;
}

void *agenda_make_room(arena_t *arena, void *items, size_t count, size_t size)
{
    return is_full(count) ? copy_with_room(arena, items, count, size) : items;
}

#define ROUND_UP_ROOM(arena, list) \
    ((list).items = is_full((list).count) ? (list).items \
                                          : copy_with_room(arena, (list).items, (list).count, sizeof *(list).items))

static void round_up_room(arena_t *arena, muster_agenda_t *self)
{
    ROUND_UP_ROOM(arena, self->alarms);
    ROUND_UP_ROOM(arena, self->requests);
    ROUND_UP_ROOM(arena, self->calls);
    ROUND_UP_ROOM(arena, self->subscribers);
    for (size_t i = 0; i < self->calls.count; i++) {
        ROUND_UP_ROOM(arena, self->calls.items[i].offers);
        ROUND_UP_ROOM(arena, self->calls.items[i].agreed);
    }
}

void agenda_begin(muster_turn_t *turn)
{
    const field_t *field = agenda_find_field(turn->role, MUSTER_AGENDA_TYPE);
    if (field) {
        turn->answer->has_agenda = field->optional ? (bool *)((char *)turn->memory + field->presence_offset) : NULL;
        turn->answer->agenda = (muster_agenda_t *)((char *)turn->memory + field->offset);
        turn->answer->was_due = next_due(turn->answer->agenda);
        turn->answer->index = ARENA_NEW(turn->arena, agenda_index_t, 1);
        round_up_room(turn->arena, turn->answer->agenda);
    }
}

/* The broker keeps one time for each agent, so the one that the role asked for is kept in the agenda. */
static void keep_own_wake(const muster_turn_t *turn, muster_agenda_t *self)
{
    const answer_t *answer = turn->answer;
    if (answer->has_wake) {
        self->has_wake = answer->wake != MUSTER_NEVER;
        self->wake = answer->wake > turn->tick ? answer->wake : turn->tick + 1;
    } else if (self->wake <= turn->tick) {
        self->has_wake = false;
    }
}

static void drop_gone_subscribers(muster_agenda_t *self)
{
    size_t kept = 0;
    for (size_t i = 0; i < self->subscribers.count; i++) {
        if (self->subscribers.items[i].next != AGENDA_GONE) {
            self->subscribers.items[kept++] = self->subscribers.items[i];
        }
    }
    self->subscribers.count = kept;
}

void agenda_end(muster_turn_t *turn)
{
    muster_agenda_t *self = turn->answer->agenda;
    keep_own_wake(turn, self);
    drop_gone_subscribers(self);
    int64_t next = next_due(self);
    if (turn->answer->has_wake || next != turn->answer->was_due || next <= turn->tick) {
        muster_wake_at(turn, next == INT64_MAX ? MUSTER_NEVER : next > turn->tick ? next : turn->tick + 1);
    }
    if (turn->answer->has_agenda) {
        *turn->answer->has_agenda = next != INT64_MAX || self->subscribers.count > 0;
    }
}

muster_agenda_t *agenda_of(const muster_turn_t *turn)
{
    if (!turn->answer->agenda) {
        agenda_misuse(turn, "timers and conversations need this field in the role's memory: "
                            "agenda: {type: agenda, optional: true}");
    }
    return turn->answer->agenda;
}

void agenda_misuse(const muster_turn_t *turn, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(turn->arena, format, arguments);
    va_end(arguments);
    if (turn->answer->on_misuse) {
        turn->answer->misuse = text;
        longjmp(*turn->answer->on_misuse, 1);
    }
    muster_log(turn, "%s", text);
    exit(EXIT_FAILURE);
}

int64_t agenda_due(const muster_turn_t *turn, int64_t ticks)
{
    return turn->tick + (ticks < 1 ? 1 : sooner(ticks, FOR_EVER));
}

const char *agenda_new_conversation(muster_turn_t *turn)
{
    const char *first =
        arena_format(turn->arena, "%s/%" PRId64 ".%" PRId64, turn->config->name, turn->tick, turn->round);
    size_t number = ++turn->answer->conversations;
    return number == 1 ? first : arena_format(turn->arena, "%s.%zu", first, number);
}

static const wire_teammate_t *find_teammate(const muster_turn_t *turn, const char *name)
{
    const muster_config_t *config = turn->config;
    lookup_table_t *table = &turn->answer->index->teammates;
    for (size_t i = table->used; i < config->teammate_count; i++) {
        lookup_table_add(table, turn->arena, config->teammates[i].name, "", i);
    }
    const lookup_slot_t *slot = lookup_table_slot(table, turn->arena, name, "");
    return slot->count > 0 ? &config->teammates[slot->place] : NULL;
}

static const char *after_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

bool agenda_is_group(const char *address)
{
    return strcmp(address, "all") == 0 || after_prefix(address, "team:") || after_prefix(address, "role:");
}

bool agenda_may_be_member(const muster_turn_t *turn, const char *name, const char *group)
{
    const muster_config_t *config = turn->config;
    if (strcmp(name, ENVIRONMENT_NAME) == 0 || strcmp(name, USER_NAME) == 0 || strcmp(name, config->name) == 0) {
        return false; /* group mail reaches none of them */
    }
    const char *team = after_prefix(group, "team:");
    if (team) {
        bool is_own_team = config->team && strcmp(team, config->team) == 0;
        return is_own_team == (find_teammate(turn, name) != NULL);
    }
    const char *role = after_prefix(group, "role:");
    if (role) {
        const wire_teammate_t *teammate = find_teammate(turn, name);
        return !teammate || strcmp(teammate->role, role) == 0;
    }
    return strcmp(group, "all") == 0;
}
