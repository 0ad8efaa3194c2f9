#include "broker/trace/tick_gaps.h"

#include <muster/bind.h>
#include <muster/names.h>
#include <string.h>

/* A run that was stopped has only the beginning of its last tick, so what it lacks there is no difference. */
static bool is_gap(const tick_pair_t *self, bool has_first, bool has_second)
{
    return has_first == has_second ? has_first : self->records[has_first]->has_next_digest;
}

static const trace_change_t *next_command(const tick_pair_t *self, size_t side, size_t *place)
{
    const trace_record_t *record = self->records[side];
    while (*place < record->changes.count) {
        const trace_change_t *change = &record->changes.items[(*place)++];
        if (change->has_event && (change->in_round || !self->is_first)) {
            return change;
        }
    }
    return NULL;
}

/* As in a scenario, without its tick and with nothing of where an added agent's files lie. */
static value_t describe_command(arena_t *arena, const trace_change_t *change)
{
    if (!change) {
        return (value_t){0};
    }
    event_t event = change->event;
    event.has_ontologies = false;
    event.add.items = arena_extend(arena, event.add.items, event.add.count, sizeof *event.add.items);
    for (size_t i = 0; i < event.add.count; i++) {
        event.add.items[i].has_command = false;
        event.add.items[i].folder = NULL;
    }
    value_t value = value_without(arena, lift_content(arena, event_content(&event)), "tick");
    value = event.fresh ? value : value_without(arena, value, "fresh");
    return value_clone(arena, &value);
}

static parting_t lone_command(const tick_pair_t *self, const value_t values[2], size_t side)
{
    buffer_t text = {0};
    buffer_add(&text, "the command ");
    value_render(&text, &values[side]);
    buffer_format(&text, " is only %s", self->sides[side].label);
    parting_t parting = {"command", arena_string(self->arena, buffer_text(&text))};
    parting.values[side] = values[side];
    buffer_release(&text);
    return parting;
}

static bool is_down(const trace_record_t *record, const char *agent)
{
    bool down = names_find(record->agents_down.items, record->agents_down.count, agent) < record->agents_down.count;
    for (size_t i = 0; i < record->changes.count; i++) {
        const trace_change_t *change = &record->changes.items[i];
        const char *named = change->event.kill ? change->event.kill : change->event.restart;
        down = !change->in_round && named && strcmp(named, agent) == 0 ? change->event.kill != NULL : down;
    }
    return down;
}

/* A kill or a restart before the first tick, unless the other run is as if it had had it too. */
static tick_gap_t gap_in_presence(const tick_pair_t *self)
{
    for (size_t side = 0; side < 2; side++) {
        const trace_record_t *record = self->records[side];
        for (size_t i = record->changes.count; i-- > 0;) {
            const trace_change_t *change = &record->changes.items[i];
            const char *agent = change->event.kill ? change->event.kill : change->event.restart;
            if (!change->in_round && agent && is_down(record, agent) != is_down(self->records[!side], agent)) {
                value_t values[2] = {0};
                values[side] = describe_command(self->arena, change);
                return (tick_gap_t){lone_command(self, values, side), change->round};
            }
        }
    }
    return (tick_gap_t){0};
}

tick_gap_t tick_gap_in_commands(const tick_pair_t *self)
{
    tick_gap_t gap = self->is_first ? gap_in_presence(self) : (tick_gap_t){0};
    for (size_t places[] = {0, 0}; !gap.parting.kind;) {
        const trace_change_t *both[] = {next_command(self, 0, &places[0]), next_command(self, 1, &places[1])};
        if (!is_gap(self, both[0], both[1])) {
            break;
        }
        const value_t values[] = {describe_command(self->arena, both[0]), describe_command(self->arena, both[1])};
        if (!both[0] || !both[1] || both[0]->round != both[1]->round || both[0]->in_round != both[1]->in_round) {
            size_t side = !both[0] || (both[1] && both[1]->round < both[0]->round);
            gap = (tick_gap_t){lone_command(self, values, side), both[side]->round};
        } else if (!value_equal(&values[0], &values[1])) {
            gap = (tick_gap_t){parting_of_values(self->arena, self->sides, "command", "a command", values),
                               both[0]->round};
        }
    }
    return gap;
}

static bool gap_in_messages(const tick_pair_t *self, tick_gap_t *out, problem_t *problem)
{
    const trace_record_t *const *records = self->records;
    int64_t first = records[0]->first_id > records[1]->first_id ? records[0]->first_id : records[1]->first_id;
    for (int64_t id = first;; id++) {
        bytes_t both[2] = {0};
        for (size_t side = 0; side < 2; side++) {
            size_t place = (size_t)(id - records[side]->first_id);
            both[side] = place < records[side]->messages.count ? records[side]->messages.items[place] : both[side];
        }
        if (!is_gap(self, both[0].size > 0, both[1].size > 0)) {
            return true;
        }
        if (!bytes_equal(both[0], both[1])) {
            if (!parting_of_messages(self->arena, self->sides, both, &out->parting, problem)) {
                return false;
            }
            int64_t rounds[] = {value_int_or(value_get(&out->parting.values[0], "round"), INT64_MAX),
                                value_int_or(value_get(&out->parting.values[1], "round"), INT64_MAX)};
            out->round = rounds[0] < rounds[1] ? rounds[0] : rounds[1];
            return true;
        }
    }
}

static const trace_memory_t *next_memory(const tick_pair_t *self, size_t side, size_t *place)
{
    const trace_record_t *record = self->records[side];
    while (*place < record->memories.count) {
        const trace_memory_t *memory = &record->memories.items[(*place)++];
        bool may_be_earlier =
            memory->round < self->first_round || (memory->round == self->first_round && memory->memory.size == 0);
        if (!self->is_first || !may_be_earlier) {
            return memory;
        }
    }
    return NULL;
}

/* Which of two different agents has changed its memory in one run only. */
static size_t find_lone(const tick_pair_t *self, const trace_memory_t *const both[2])
{
    if (!both[0] || !both[1] || both[0]->round != both[1]->round) {
        return !both[0] || (both[1] && both[1]->round < both[0]->round);
    }
    const trace_record_t *second = self->records[1];
    for (const trace_memory_t *later = both[1]; later < second->memories.items + second->memories.count; later++) {
        if (later->round == both[0]->round && strcmp(later->name, both[0]->name) == 0) {
            return 1;
        }
    }
    return 0;
}

static bool gap_in_memories(const tick_pair_t *self, tick_gap_t *out, problem_t *problem)
{
    for (size_t places[] = {0, 0};;) {
        const trace_memory_t *both[] = {next_memory(self, 0, &places[0]), next_memory(self, 1, &places[1])};
        if (!is_gap(self, both[0], both[1])) {
            return true;
        }
        if (!both[0] || !both[1] || both[0]->round != both[1]->round || strcmp(both[0]->name, both[1]->name) != 0) {
            size_t side = find_lone(self, both);
            *out = (tick_gap_t){parting_of_lone_memory(self->arena, self->sides[side], both[side]->name),
                                both[side]->round};
            return true;
        }
        if (!bytes_equal(both[0]->memory, both[1]->memory)) {
            out->round = both[0]->round;
            return parting_of_memories(self->arena, self->sides, both[0]->name,
                                       (bytes_t[]){both[0]->memory, both[1]->memory}, &out->parting, problem);
        }
    }
}

/* Within a round the message counts, since that is what a user can follow. */
bool tick_gap_in_play(const tick_pair_t *self, tick_gap_t *out, problem_t *problem)
{
    tick_gap_t memory = {0};
    *out = memory;
    if (!gap_in_messages(self, out, problem) || !gap_in_memories(self, &memory, problem)) {
        return false;
    }
    *out = memory.parting.kind && (!out->parting.kind || memory.round < out->round) ? memory : *out;
    return true;
}
