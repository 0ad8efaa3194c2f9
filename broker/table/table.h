/* Fills a table of <muster/table.h>, a row at a time, straight from MessagePack. */
#pragma once

#include "ontology/cursor.h"

#include <muster/table.h>

/* The columns that every table of a kind begins with. Those of a message are named as its keys. */
enum { AGENT_TICK, AGENT_NAME, AGENT_ROLE, AGENT_TEAM, AGENT_DOWN, AGENT_X, AGENT_Y, AGENT_Z, AGENT_COLUMNS };
enum { MESSAGE_SENDER = 4, MESSAGE_RECEIVER, MESSAGE_SUBJECT = 8, MESSAGE_COLUMNS = 14 };
enum { METRIC_TICK, METRIC_COLUMNS };

/* Where the further columns come from: a body's attributes, a content or the metrics; and an agent's memory. */
typedef enum { TABLE_FIELDS, TABLE_MEMORY } table_part_t;

muster_table_kind_t table_kind(const muster_table_t *self);

/* The place of such a column by its name, trying `likely` first; or SIZE_MAX. */
size_t table_find_fixed(const muster_table_t *self, bytes_t name, size_t likely);

/* The functions below fill the row that this adds. */
bool table_begin_row(muster_table_t *self, problem_t *problem);

/* `piece` is as cursor_take() gives it, except that a list or a map has its whole encoding as `text` and `count`. */
void table_set(muster_table_t *self, size_t column, const value_t *piece);

/* Takes one whole value as such a piece. */
bool table_take_piece(cursor_t *cursor, value_t *out, problem_t *problem);

/* Takes one value, and gives each of its leaves the column that its path names. */
bool table_spread(muster_table_t *self, table_part_t part, cursor_t *cursor, problem_t *problem);

/* The same for the value of one of the fields. */
bool table_spread_field(muster_table_t *self, const char *key, cursor_t *cursor, problem_t *problem);

bool table_add_metrics(muster_table_t *self, int64_t tick, bytes_t encoded, problem_t *problem);

/* Says that some MessagePack is not what it should be. Returns false. */
bool table_reject(problem_t *problem);
