/* Turns recorded messages into rows. */
#pragma once

#include "broker/sniffer/filter.h"
#include "broker/table/table.h"

/* Adds a row unless `filter` is against it. The filter may be NULL, and may ask only for agents and subjects. */
bool message_rows_add(muster_table_t *table, bytes_t encoded, const filter_t *filter, arena_t *arena,
                      problem_t *problem);
