#include "broker/table/census.h"

#include <muster/alloc.h>
#include <stdlib.h>

census_agent_t *census_add(census_t *self, const char *name, census_entry_t entry, int64_t number)
{
    size_t count = self->names.count;
    size_t code = codes_add(&self->names, 0, bytes_of_string(name));
    if (code == count) {
        self->agents = alloc_reserve(self->agents, &self->capacity, count + 1, sizeof *self->agents);
        self->agents[code] = (census_agent_t){self->names.keys[code].bytes.data, entry, number};
        self->order = alloc_reserve(self->order, &self->order_capacity, self->order_count + 1, sizeof *self->order);
        self->order[self->order_count++] = (uint32_t)code;
    }
    return &self->agents[code];
}

census_agent_t *census_find(const census_t *self, bytes_t name)
{
    size_t code = codes_find(&self->names, 0, name);
    return code == CODE_NONE ? NULL : &self->agents[code];
}

static int compare_agents(const void *a, const void *b, void *agents)
{
    const census_agent_t *first = (census_agent_t *)agents + *(const uint32_t *)a;
    const census_agent_t *second = (census_agent_t *)agents + *(const uint32_t *)b;
    int order = first->entry.name == second->entry.name ? 0 : strcmp(first->entry.name, second->entry.name);
    return order ? order : (first->number > second->number) - (first->number < second->number);
}

/* Sorts the newcomers, merges them with the others, and leaves out the removed. */
static void arrange(census_t *self)
{
    size_t count = self->order_count;
    if (count == 0) {
        return;
    }
    const uint32_t *old = self->order;
    const uint32_t *middle = old + self->sorted_count;
    const uint32_t *end = old + count;
    qsort_r(self->order + self->sorted_count, count - self->sorted_count, sizeof *old, compare_agents, self->agents);
    uint32_t *merged = alloc_zeroed(count, sizeof *merged);
    size_t kept = 0;
    for (const uint32_t *young = middle; old < middle || young < end;) {
        bool takes_old = young == end || (old < middle && compare_agents(old, young, self->agents) <= 0);
        merged[kept] = takes_old ? *old++ : *young++;
        kept += !self->agents[merged[kept]].is_removed;
    }
    free(self->order);
    self->order = merged;
    self->order_capacity = count;
    self->order_count = self->sorted_count = kept;
}

#define TAKE_KEY(cursor, word) cursor_take_word((cursor), (word), sizeof(word) - 1)

static bool take_entity(census_t *self, cursor_t *cursor)
{
    value_t head;
    value_t name = {0};
    cursor_t position = {0};
    cursor_t place = {0};
    cursor_t details = {0};
    bool is_whole = cursor_take(cursor, &head) && head.kind == VALUE_MAP;
    for (uint32_t i = 0; is_whole && i < head.count; i++) {
        if (TAKE_KEY(cursor, "name")) {
            is_whole = cursor_take(cursor, &name) && name.kind == VALUE_STRING;
            continue;
        }
        if (TAKE_KEY(cursor, "position")) {
            position = *cursor;
        } else if (TAKE_KEY(cursor, "details")) {
            details = *cursor;
        } else if (TAKE_KEY(cursor, "place")) {
            place = *cursor;
        } else {
            is_whole = cursor_take_short_string(cursor, &(bytes_t){0}) || cursor_skip(cursor);
        }
        is_whole = is_whole && cursor_skip(cursor);
    }
    census_agent_t *agent = is_whole && name.text ? census_find(self, (bytes_t){name.text, name.count}) : NULL;
    if (agent && !agent->position.next) {
        agent->position = position;
        agent->place = place;
        agent->details = details;
    }
    return is_whole;
}

static bool take_entities(census_t *self, bytes_t encoded)
{
    cursor_t cursor = cursor_over(encoded);
    value_t head = value_list(NULL, 0);
    bool is_whole = encoded.size == 0 || (cursor_take(&cursor, &head) && head.kind == VALUE_LIST);
    for (uint32_t i = 0; is_whole && i < head.count; i++) {
        is_whole = take_entity(self, &cursor);
    }
    return is_whole;
}

static void set_text(muster_table_t *table, size_t column, const char *text)
{
    value_t piece = text ? value_string(text) : (value_t){0};
    table_set(table, column, &piece);
}

static bool set_position(muster_table_t *table, cursor_t cursor)
{
    if (!cursor.next) {
        return true;
    }
    value_t piece;
    bool is_whole = cursor_take(&cursor, &piece) && piece.kind == VALUE_LIST && piece.count == 3;
    for (size_t column = AGENT_X; is_whole && column <= AGENT_Z; column++) {
        is_whole = cursor_take(&cursor, &piece) && piece.kind == VALUE_REAL;
        table_set(table, column, is_whole ? &piece : &(value_t){0});
    }
    return is_whole;
}

/* A model's body is not always drawn where it is. One at a node has the column `position`, as no attribute can. */
static bool set_place(muster_table_t *table, cursor_t cursor, problem_t *problem)
{
    cursor_t start = cursor;
    value_t piece;
    if (!cursor_take(&cursor, &piece)) {
        return table_reject(problem);
    }
    if (piece.kind != VALUE_LIST) {
        return table_spread_field(table, "position", &start, problem);
    }
    if (piece.count == 0) {
        return true;
    }
    bool is_whole = piece.count == 2;
    for (size_t column = AGENT_X; is_whole && column <= AGENT_Y; column++) {
        is_whole = cursor_take(&cursor, &piece) && (piece.kind == VALUE_REAL || piece.kind == VALUE_INT);
        table_set(table, column, is_whole ? &piece : &(value_t){0});
    }
    table_set(table, AGENT_Z, &(value_t){VALUE_REAL, .real = 0});
    return is_whole || table_reject(problem);
}

static bool write_row(census_agent_t *agent, muster_table_t *table, int64_t tick, problem_t *problem)
{
    if (!table_begin_row(table, problem)) {
        return false;
    }
    table_set(table, AGENT_TICK, &(value_t){VALUE_INT, .integer = tick});
    set_text(table, AGENT_NAME, agent->name);
    set_text(table, AGENT_ROLE, agent->entry.role);
    set_text(table, AGENT_TEAM, agent->entry.team);
    table_set(table, AGENT_DOWN, &(value_t){VALUE_BOOL, .boolean = agent->is_down});
    cursor_t memory = cursor_over(buffer_bytes(&agent->memory));
    bool is_placed = agent->place.next ? set_place(table, agent->place, problem)
                                       : set_position(table, agent->position) || table_reject(problem);
    return is_placed && (!agent->details.next || table_spread(table, TABLE_FIELDS, &agent->details, problem)) &&
           table_spread(table, TABLE_MEMORY, &memory, problem);
}

bool census_write(census_t *self, muster_table_t *table, int64_t tick, bytes_t entities, problem_t *problem)
{
    arrange(self);
    bool is_written = take_entities(self, entities) || table_reject(problem);
    for (size_t i = 0; i < self->order_count; i++) {
        census_agent_t *agent = &self->agents[self->order[i]];
        is_written = is_written && write_row(agent, table, tick, problem);
        agent->position = agent->place = agent->details = (cursor_t){0};
        agent->is_down = false;
    }
    return is_written;
}

void census_release(census_t *self)
{
    for (size_t i = 0; i < self->names.count; i++) {
        buffer_release(&self->agents[i].memory);
    }
    codes_release(&self->names);
    free(self->agents);
    free(self->order);
    *self = (census_t){0};
}
