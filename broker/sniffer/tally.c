#include "broker/sniffer/tally.h"

#include "common/alloc.h"

#include <stdlib.h>
#include <string.h>

/* An agent can invent receivers without end, so names beyond this many share one row. */
enum { MAX_ROWS = 20000 };

typedef struct tally_row {
    char *name;
    int64_t sent;
    int64_t received;
} row_t;

static row_t *row_for(tally_table_t *table, const char *name)
{
    static const char others[] = "(others)";
    size_t low = 0;
    for (size_t high = table->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        int order = strcmp(table->rows[middle].name, name);
        if (order == 0) {
            return &table->rows[middle];
        }
        *(order < 0 ? &low : &high) = middle + (order < 0);
    }
    if (table->count >= MAX_ROWS && name != others) {
        return row_for(table, others);
    }
    table->rows = alloc_reserve(table->rows, &table->capacity, table->count + 1, sizeof(row_t));
    memmove(&table->rows[low + 1], &table->rows[low], (table->count++ - low) * sizeof(row_t));
    table->rows[low] = (row_t){.name = alloc_string(name)};
    return &table->rows[low];
}

void tally_add(tally_t *self, const message_t *message)
{
    self->messages++;
    row_for(&self->agents, message->sender)->sent++;
    row_for(&self->agents, message->receiver)->received++;
    row_for(&self->subjects, message->subject)->sent++;
    row_for(&self->performatives, performative_name(message->performative))->sent++;
}

static int busiest_first(const void *left, const void *right)
{
    const row_t *a = left;
    const row_t *b = right;
    int64_t more = (b->sent + b->received) - (a->sent + a->received);
    return more ? (more > 0 ? 1 : -1) : strcmp(a->name, b->name);
}

static value_t table_value(tally_table_t *table, arena_t *arena, bool both_ways)
{
    if (table->count > 0) {
        qsort(table->rows, table->count, sizeof(row_t), busiest_first);
    }
    value_t *items = ARENA_NEW(arena, value_t, 2 * table->count);
    for (size_t i = 0; i < table->count; i++) {
        value_t sent = value_int(table->rows[i].sent);
        items[2 * i] = value_string(table->rows[i].name);
        items[2 * i + 1] = both_ways ? value_with(arena, value_with(arena, (value_t){0}, "sent", sent), "received",
                                                  value_int(table->rows[i].received))
                                     : sent;
    }
    return value_map(items, table->count);
}

value_t tally_value(tally_t *self, arena_t *arena)
{
    value_t out = value_with(arena, (value_t){0}, "messages", value_int(self->messages));
    out = value_with(arena, out, "agents", table_value(&self->agents, arena, true));
    out = value_with(arena, out, "subjects", table_value(&self->subjects, arena, false));
    return value_with(arena, out, "performatives", table_value(&self->performatives, arena, false));
}

void tally_release(tally_t *self)
{
    tally_table_t *tables[] = {&self->agents, &self->subjects, &self->performatives};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (size_t j = 0; j < tables[i]->count; j++) {
            free(tables[i]->rows[j].name);
        }
        free(tables[i]->rows);
    }
    *self = (tally_t){0};
}
