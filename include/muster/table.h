/* A run as tables: its agents, its messages and its metrics, for data frames and CSV files. The rows come from a trace,
 * or from an engine (<muster/engine.h>). docs/simulation.md lists the columns.
 *
 * Reading a trace loads and runs nothing that the trace names. Use each table and trace from one thread at a time. */
#pragma once

#include <muster/export.h>
#include <muster/value.h>

/* The bytes are those of all different strings, lists and maps, as MessagePack. */
enum { MUSTER_TABLE_MAX_COLUMNS = 10000, MUSTER_TABLE_MAX_CELLS = 250000000, MUSTER_TABLE_MAX_BYTES = 1 << 30 };

typedef enum { MUSTER_AGENTS, MUSTER_MESSAGES, MUSTER_METRICS } muster_table_kind_t;

typedef struct muster_table muster_table_t;

typedef union {
    int64_t integer; /* also a boolean, and the code of a string, bytes, a list or a map */
    double real;
} muster_cell_t;

/* It lasts until the table next changes. */
typedef struct {
    const char *name;
    value_kind_t kind;    /* of a column that every such table has, and else VALUE_NIL */
    bool is_optional;     /* whether such a column may have empty cells */
    const uint8_t *kinds; /* a value_kind_t for each row; VALUE_NIL is an empty cell */
    const muster_cell_t *cells;
} muster_column_t;

MUSTER_API muster_table_t *muster_table_new(muster_table_kind_t kind);
MUSTER_API void muster_table_destroy(muster_table_t **self);

MUSTER_API size_t muster_table_row_count(const muster_table_t *self);
MUSTER_API size_t muster_table_column_count(const muster_table_t *self);
MUSTER_API muster_column_t muster_table_column(muster_table_t *self, size_t index);

/* Equal values share a code, and codes count from 0. A value lasts as long as both `arena` and the rows. */
MUSTER_API size_t muster_table_code_count(const muster_table_t *self);
MUSTER_API bool muster_table_decode(const muster_table_t *self, int64_t code, arena_t *arena, value_t *out,
                                    problem_t *problem);

/* Drops the rows and their codes, and keeps the columns. A trace of any length can so be read a tick at a time. */
MUSTER_API void muster_table_clear(muster_table_t *self);

typedef struct muster_trace muster_trace_t;

typedef struct {
    const char *world;
    int64_t seed;
    int64_t first_tick, last_tick; /* that can be read; the last is below the first if there is none */
    const char *cut;               /* NULL, or a warning that the run did not end its trace */
    const char *fault;             /* NULL, or a warning of the first fault among the ticks that have been read */
} muster_trace_facts_t;

/* Which rows to read. Each list has shell patterns as `muster sniff` takes them, ends with NULL, and may be NULL. */
typedef struct {
    int64_t first_tick, last_tick; /* both included */
    int64_t every;                 /* 1 for every tick */
    const char *const *agents;     /* names, "role:NAME" or "team:NAME"; of a message, the sender or the receiver */
    const char *const *subjects;
} muster_selection_t;

MUSTER_API muster_trace_t *muster_trace_open(const char *path, problem_t *problem);
MUSTER_API void muster_trace_close(muster_trace_t **self);
MUSTER_API muster_trace_facts_t muster_trace_facts(const muster_trace_t *self);

/* Starts a reading into `table`. It refuses a name that the run does not have. NULL selects all. */
MUSTER_API bool muster_trace_select(muster_trace_t *self, muster_table_t *table, const muster_selection_t *selection,
                                    problem_t *problem);

/* Reads one more tick, and adds its rows if it is selected; or sets `is_over`. */
MUSTER_API bool muster_trace_read(muster_trace_t *self, bool *is_over, problem_t *problem);
