/* A table of a trace as a CSV file. It holds one tick at a time, and so reads the trace twice: once to learn the
 * columns, and once to write the rows. */
#pragma once

#include <muster/table.h>

typedef struct table_file table_file_t;

/* Locks the file without changing it. It refuses one that is not as Muster wrote it. */
table_file_t *table_file_open(const char *path, muster_table_kind_t kind, problem_t *problem);

/* The same `selection` goes to both, and both fail once `interrupts` (interrupt.h) is readable. The second replaces the
 * file whole, or leaves it as it is. */
bool table_file_survey(table_file_t *self, muster_trace_t *trace, const muster_selection_t *selection, int interrupts,
                       problem_t *problem);
bool table_file_write(table_file_t *self, muster_trace_t *trace, const muster_selection_t *selection, int interrupts,
                      problem_t *problem);

void table_file_close(table_file_t **self);
