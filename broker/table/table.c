#include "broker/table/table.h"

#include "broker/table/codes.h"
#include "broker/trace/block.h"
#include "ontology/codec.h"

#include <muster/alloc.h>
#include <stdio.h>
#include <stdlib.h>

/* Maps that lead to no column count too, so there can be more paths than columns. */
enum { MAX_PATHS = 10 * MUSTER_TABLE_MAX_COLUMNS, MAX_PATH_BYTES = 4096, NO_COLUMN = -1 };

typedef struct {
    const char *name;
    value_kind_t kind;
    bool is_optional;
} fixed_t;

typedef struct {
    const fixed_t *fixed;
    size_t fixed_count;
    const char *prefix; /* for a field whose own name is in use */
} layout_t;

static const fixed_t agent_columns[AGENT_COLUMNS] = {
    {"tick", VALUE_INT},  {"name", VALUE_STRING},  {"role", VALUE_STRING},  {"team", VALUE_STRING, true},
    {"down", VALUE_BOOL}, {"x", VALUE_REAL, true}, {"y", VALUE_REAL, true}, {"z", VALUE_REAL, true}};

static const fixed_t message_columns[MESSAGE_COLUMNS] = {{"id", VALUE_INT},
                                                         {"tick", VALUE_INT},
                                                         {"round", VALUE_INT},
                                                         {"performative", VALUE_STRING},
                                                         {"sender", VALUE_STRING},
                                                         {"receiver", VALUE_STRING},
                                                         {"conversation", VALUE_STRING, true},
                                                         {"in_reply_to", VALUE_INT, true},
                                                         {"subject", VALUE_STRING},
                                                         {"protocol", VALUE_STRING, true},
                                                         {"reply_by", VALUE_INT, true},
                                                         {"lost", VALUE_LIST, true},
                                                         {"undelivered", VALUE_STRING, true},
                                                         {"rejected", VALUE_MAP, true}};

static const fixed_t metric_columns[METRIC_COLUMNS] = {{"tick", VALUE_INT}};

static const layout_t layouts[] = {[MUSTER_AGENTS] = {agent_columns, AGENT_COLUMNS, "body"},
                                   [MUSTER_MESSAGES] = {message_columns, MESSAGE_COLUMNS, "content"},
                                   [MUSTER_METRICS] = {metric_columns, METRIC_COLUMNS, "metrics"}};

static const char memory_prefix[] = "memory";
static const char runtime_key[] = "_muster"; /* in a memory: the timers and such of an agent in Python */

typedef struct {
    const char *name;
    uint8_t *kinds;
    muster_cell_t *cells;
    size_t count, capacity; /* it ends with its last cell that is not empty */
} column_t;

/* A path into a part's values. */
typedef struct {
    const char *name;
    int column;
    table_part_t part;
} path_t;

struct muster_table {
    muster_table_kind_t kind;
    const layout_t *layout;
    size_t rows;
    column_t *columns; /* in the order in which they came */
    size_t *shown;     /* their places there, with the memory's last */
    size_t count, capacity, memory_count;
    codes_t names; /* of the columns */
    codes_t steps; /* each path's last key, tagged with the code of the path before it */
    path_t *paths; /* by those codes; the first two are the parts themselves */
    size_t path_capacity;
    codes_t values; /* tagged with their kinds */
    arena_t arena;
};

/* Two paths have one name only if a key has a dot in it. */
static int add_column(muster_table_t *self, const char *name, table_part_t part)
{
    const char *unique = name;
    for (int number = 2; codes_add(&self->names, 0, bytes_of_string(unique)) < self->count; number++) {
        unique = arena_format(&self->arena, "%s~%d", name, number);
    }
    self->columns = alloc_reserve(self->columns, &self->capacity, self->count + 1, sizeof *self->columns);
    self->columns[self->count] = (column_t){unique};
    self->shown = alloc_resize(self->shown, self->capacity, sizeof *self->shown);
    size_t after = part == TABLE_MEMORY ? 0 : self->memory_count;
    size_t *place = &self->shown[self->count - after];
    memmove(place + 1, place, after * sizeof *place);
    *place = self->count;
    self->memory_count += part == TABLE_MEMORY;
    return (int)self->count++;
}

static void add_path(muster_table_t *self, const char *name, table_part_t part)
{
    self->paths = alloc_reserve(self->paths, &self->path_capacity, self->steps.count, sizeof *self->paths);
    self->paths[self->steps.count - 1] = (path_t){name, NO_COLUMN, part};
}

muster_table_t *muster_table_new(muster_table_kind_t kind)
{
    muster_table_t *self = alloc_zeroed(1, sizeof *self);
    self->kind = kind;
    self->layout = &layouts[kind];
    for (size_t i = 0; i < self->layout->fixed_count; i++) {
        add_column(self, self->layout->fixed[i].name, TABLE_FIELDS);
    }
    for (table_part_t part = TABLE_FIELDS; part <= TABLE_MEMORY; part++) {
        const char *name = part == TABLE_MEMORY ? memory_prefix : self->layout->prefix;
        codes_add(&self->steps, UINT32_MAX, bytes_of_string(name));
        add_path(self, name, part);
    }
    return self;
}

muster_table_kind_t table_kind(const muster_table_t *self)
{
    return self->kind;
}

static bool is_word(bytes_t text, const char *word)
{
    return strlen(word) == text.size && bytes_are_same(text.data, word, text.size);
}

size_t table_find_fixed(const muster_table_t *self, bytes_t name, size_t likely)
{
    const layout_t *layout = self->layout;
    if (likely < layout->fixed_count && is_word(name, layout->fixed[likely].name)) {
        return likely;
    }
    size_t found = codes_find(&self->names, 0, name);
    return found < layout->fixed_count ? found : SIZE_MAX;
}

static bool check_size(size_t rows, size_t columns, problem_t *problem)
{
    return rows * columns <= MUSTER_TABLE_MAX_CELLS ||
           problem_set(problem, "a table has at most %d million cells, and this one has reached %zu rows of %zu",
                       MUSTER_TABLE_MAX_CELLS / 1000000, rows, columns);
}

bool table_begin_row(muster_table_t *self, problem_t *problem)
{
    if (self->values.bytes > MUSTER_TABLE_MAX_BYTES) {
        return problem_set(problem, "a table has at most 1 GiB of text and lists, and this one has that in %zu rows",
                           self->rows);
    }
    if (!check_size(self->rows + 1, self->count, problem)) {
        return false;
    }
    self->rows++;
    return true;
}

static void pad(column_t *self, size_t count)
{
    if (count > self->capacity || !self->cells) {
        self->cells = alloc_reserve(self->cells, &self->capacity, count + 1, sizeof *self->cells);
        self->kinds = alloc_resize(self->kinds, self->capacity, 1);
    }
    for (; self->count < count; self->count++) {
        self->kinds[self->count] = VALUE_NIL;
        self->cells[self->count].integer = 0;
    }
}

void table_set(muster_table_t *self, size_t column, const value_t *piece)
{
    muster_cell_t cell = {0};
    if (piece->kind == VALUE_REAL) {
        cell.real = piece->real;
    } else if (piece->kind == VALUE_INT || piece->kind == VALUE_BOOL) {
        cell.integer = piece->kind == VALUE_INT ? piece->integer : piece->boolean;
    } else if (piece->kind != VALUE_NIL) {
        cell.integer = (int64_t)codes_add(&self->values, piece->kind, (bytes_t){piece->text, piece->count});
    }
    column_t *filled = &self->columns[column];
    pad(filled, self->rows);
    filled->kinds[self->rows - 1] = (uint8_t)piece->kind;
    filled->cells[self->rows - 1] = cell;
}

bool table_reject(problem_t *problem)
{
    return problem_set(problem, "the data is corrupt");
}

bool table_take_piece(cursor_t *cursor, value_t *out, problem_t *problem)
{
    cursor_t start = *cursor;
    if (!cursor_take(cursor, out)) {
        return table_reject(problem);
    }
    if (out->kind != VALUE_LIST && out->kind != VALUE_MAP) {
        return true;
    }
    *cursor = start;
    bool is_whole = cursor_skip(cursor);
    *out = (value_t){out->kind, (uint32_t)(cursor->next - start.next), .text = (const char *)start.next};
    return is_whole || table_reject(problem);
}

static bool is_reserved(const muster_table_t *self, bytes_t key)
{
    const char *dot = memchr(key.data, '.', key.size);
    bytes_t head = dot ? bytes_between(key.data, dot) : key;
    return table_find_fixed(self, key, 0) != SIZE_MAX || is_word(head, self->layout->prefix) ||
           (self->kind == MUSTER_AGENTS && is_word(head, memory_prefix));
}

static bool reject_width(const char *path, problem_t *problem)
{
    return problem_set(problem, "a table has at most %d columns, and \"%s\" would be one more",
                       MUSTER_TABLE_MAX_COLUMNS, path);
}

/* Replaces `path` with the one that `key` leads to. */
static bool follow(muster_table_t *self, size_t *path, bytes_t key, problem_t *problem)
{
    size_t outer = *path;
    *path = codes_find(&self->steps, (uint32_t)outer, key);
    if (*path != CODE_NONE) {
        return true;
    }
    const char *start = self->paths[outer].name;
    if (strlen(start) + key.size >= MAX_PATH_BYTES) {
        return problem_set(problem, "a column's name has at most %d bytes, and one in \"%s\" is longer", MAX_PATH_BYTES,
                           start);
    }
    const char *name = arena_copy(&self->arena, key.data, key.size);
    if (outer != TABLE_FIELDS || is_reserved(self, key)) {
        name = arena_format(&self->arena, "%s.%s", start, name);
    }
    if (self->steps.count >= MAX_PATHS) {
        return reject_width(name, problem);
    }
    *path = codes_add(&self->steps, (uint32_t)outer, key);
    add_path(self, name, self->paths[outer].part);
    return true;
}

static bool set_leaf(muster_table_t *self, path_t *path, const value_t *piece, problem_t *problem)
{
    if (path->column == NO_COLUMN) {
        if (self->count >= MUSTER_TABLE_MAX_COLUMNS) {
            return reject_width(path->name, problem);
        }
        if (!check_size(self->rows, self->count + 1, problem)) {
            return false;
        }
        path->column = add_column(self, path->name, path->part);
    }
    table_set(self, (size_t)path->column, piece);
    return true;
}

/* Lists among the metrics are spread too, as in `muster run --series`. Elsewhere their lengths vary too much. */
static bool spread(muster_table_t *self, size_t path, cursor_t *cursor, int depth, problem_t *problem)
{
    cursor_t start = *cursor;
    value_t head;
    if (depth > 2 * TYPE_MAX_DEPTH || !cursor_take(cursor, &head)) {
        return table_reject(problem);
    }
    if (head.kind == VALUE_LIST && self->kind != MUSTER_METRICS) {
        *cursor = start;
        return table_take_piece(cursor, &head, problem) && set_leaf(self, &self->paths[path], &head, problem);
    }
    if (head.kind != VALUE_MAP && head.kind != VALUE_LIST) {
        return (depth == 0 && head.kind == VALUE_NIL) || set_leaf(self, &self->paths[path], &head, problem);
    }
    for (uint32_t i = 0; i < head.count; i++) {
        char digits[16];
        value_t key = {VALUE_STRING, .text = digits};
        if (head.kind == VALUE_LIST) {
            key.count = (uint32_t)snprintf(digits, sizeof digits, "%u", i);
        } else if (!cursor_take(cursor, &key) || key.kind != VALUE_STRING) {
            return table_reject(problem);
        }
        bytes_t word = {key.text, key.count};
        size_t inner = path;
        if (path == TABLE_MEMORY && is_word(word, runtime_key)
                ? !table_take_piece(cursor, &key, problem)
                : !follow(self, &inner, word, problem) || !spread(self, inner, cursor, depth + 1, problem)) {
            return false;
        }
    }
    return true;
}

bool table_spread(muster_table_t *self, table_part_t part, cursor_t *cursor, problem_t *problem)
{
    return cursor_left(cursor) == 0 || spread(self, part, cursor, 0, problem);
}

bool table_spread_field(muster_table_t *self, const char *key, cursor_t *cursor, problem_t *problem)
{
    size_t path = TABLE_FIELDS;
    return follow(self, &path, bytes_of_string(key), problem) && spread(self, path, cursor, 1, problem);
}

bool table_add_metrics(muster_table_t *self, int64_t tick, bytes_t encoded, problem_t *problem)
{
    if (!table_begin_row(self, problem)) {
        return false;
    }
    table_set(self, METRIC_TICK, &(value_t){VALUE_INT, .integer = tick});
    cursor_t cursor = cursor_over(encoded);
    return table_spread(self, TABLE_FIELDS, &cursor, problem);
}

size_t muster_table_row_count(const muster_table_t *self)
{
    return self->rows;
}

size_t muster_table_column_count(const muster_table_t *self)
{
    return self->count;
}

muster_column_t muster_table_column(muster_table_t *self, size_t index)
{
    column_t *column = &self->columns[self->shown[index]];
    fixed_t fixed = index < self->layout->fixed_count ? self->layout->fixed[index] : (fixed_t){0};
    pad(column, self->rows);
    return (muster_column_t){column->name, fixed.kind, fixed.is_optional, column->kinds, column->cells};
}

size_t muster_table_code_count(const muster_table_t *self)
{
    return self->values.count;
}

bool muster_table_decode(const muster_table_t *self, int64_t code, arena_t *arena, value_t *out, problem_t *problem)
{
    const code_key_t *key = &self->values.keys[code];
    if (key->tag == VALUE_STRING || key->tag == VALUE_BYTES) {
        *out = (value_t){(value_kind_t)key->tag, (uint32_t)key->bytes.size, .text = key->bytes.data};
        return true;
    }
    bool fits = key->bytes.size <= TRACE_MAX_VALUES || cursor_count_values(key->bytes) <= TRACE_MAX_VALUES;
    return fits ? codec_decode(arena, key->bytes, out, problem) : table_reject(problem);
}

void muster_table_clear(muster_table_t *self)
{
    self->rows = 0;
    for (size_t i = 0; i < self->count; i++) {
        self->columns[i].count = 0;
    }
    codes_release(&self->values);
}

void muster_table_destroy(muster_table_t **self)
{
    muster_table_t *table = *self;
    if (!table) {
        return;
    }
    for (size_t i = 0; i < table->count; i++) {
        free(table->columns[i].kinds);
        free(table->columns[i].cells);
    }
    free(table->columns);
    free(table->shown);
    free(table->paths);
    codes_release(&table->names);
    codes_release(&table->steps);
    codes_release(&table->values);
    arena_release(&table->arena);
    free(table);
    *self = NULL;
}
