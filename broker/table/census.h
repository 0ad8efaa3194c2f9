/* The agents of a run at one tick, to be written as rows. A zeroed census_t is empty and ready. */
#pragma once

#include "broker/table/codes.h"
#include "broker/table/table.h"

/* The strings must outlive the census. `team` may be NULL. */
typedef struct {
    const char *name, *role, *team;
} census_entry_t;

typedef struct {
    const char *name;
    census_entry_t entry;
    int64_t number;
    bool is_down;
    bool is_removed;
    buffer_t memory;
    cursor_t position, place, details; /* within the scene that is being written */
} census_agent_t;

typedef struct {
    codes_t names;
    census_agent_t *agents; /* by the codes of their names */
    size_t capacity;
    uint32_t *order; /* of those that are not known to be removed */
    size_t order_count, order_capacity;
    size_t sorted_count; /* how many of `order`, from its start, are sorted */
} census_t;

/* An agent lasts until the next is added. Adding a name again gives the agent that has it. */
census_agent_t *census_add(census_t *self, const char *name, census_entry_t entry, int64_t number);
census_agent_t *census_find(const census_t *self, bytes_t name);

/* Adds a row for each, by entry and then by number, with what the encoded entities say of its body. Afterwards none is
 * down. */
bool census_write(census_t *self, muster_table_t *table, int64_t tick, bytes_t entities, problem_t *problem);

/* It can then be used again. */
void census_release(census_t *self);
