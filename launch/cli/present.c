#include "launch/cli/present.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <muster/alloc.h>
#include <muster/file.h>
#include <muster/json.h>
#include <muster/text.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LINE_WIDTH = 100 };

bool present_is_terminal(int descriptor)
{
    const char *terminal = getenv("TERM");
    return isatty(descriptor) && !(terminal && strcmp(terminal, "dumb") == 0);
}

bool present_has_colour(int descriptor)
{
    const char *off = getenv("NO_COLOR");
    return present_is_terminal(descriptor) && !(off && off[0]);
}

void present_cell(buffer_t *out, const value_t *value)
{
    if (!value || value->kind == VALUE_NIL) {
        buffer_add(out, "-");
    } else if (value->kind == VALUE_STRING) {
        text_add_printable(out, bytes_of_string(value->text));
    } else {
        value_render(out, value);
    }
}

static size_t width_of(const char *text)
{
    size_t width = 0;
    for (; *text; text++) {
        width += (*text & 0xc0) != 0x80;
    }
    return width;
}

/* Row 0 is the heading. */
static const char *cell_text(arena_t *arena, const value_t *rows, size_t row, const char *column)
{
    buffer_t cell = {0};
    value_t heading = value_string(column);
    present_cell(&cell, row ? value_get(&rows->items[row - 1], column) : &heading);
    char *text = arena_string(arena, buffer_text(&cell));
    for (char *c = text; row == 0 && *c; c++) {
        *c = (char)toupper((unsigned char)*c);
    }
    buffer_release(&cell);
    return text;
}

void present_table(buffer_t *out, const value_t *rows, const char *const *columns)
{
    size_t count = command_count_words(columns);
    arena_t arena = {0};
    size_t *widths = ARENA_NEW(&arena, size_t, count);
    size_t total = count * ((size_t)rows->count + 1);
    const char **cells = ARENA_NEW(&arena, const char *, total);
    for (size_t i = 0; i < total; i++) {
        cells[i] = cell_text(&arena, rows, i / count, columns[i % count]);
        widths[i % count] = width_of(cells[i]) > widths[i % count] ? width_of(cells[i]) : widths[i % count];
    }
    for (size_t i = 0; i < total; i++) {
        bool last = i % count == count - 1;
        buffer_format(out, "%s%*s", cells[i], last ? 0 : (int)(widths[i % count] - width_of(cells[i])) + 2,
                      last ? "\n" : "");
    }
    arena_release(&arena);
}

static void add_branches(buffer_t *out, const value_t *map, int indent)
{
    for (size_t i = 0; i < map->count; i++) {
        const value_t *item = map->kind == VALUE_MAP ? value_at(map, i) : &map->items[i];
        size_t line = out->size;
        buffer_format(out, "%*s", indent, "");
        if (map->kind == VALUE_MAP) {
            present_cell(out, &map->items[2 * i]);
        }
        buffer_add(out, map->kind == VALUE_MAP ? ":" : "-");
        size_t label = out->size;
        buffer_add(out, " ");
        value_render(out, item);
        bool is_flat_list = item->kind == VALUE_LIST && item->count > 0 && item->items[0].kind < VALUE_LIST;
        if (out->size - line > LINE_WIDTH && item->kind >= VALUE_LIST && !is_flat_list) {
            out->size = label;
            buffer_add(out, "\n");
            add_branches(out, item, indent + 2);
        } else {
            buffer_add(out, "\n");
        }
    }
}

void present_tree(buffer_t *out, const value_t *map)
{
    add_branches(out, map, 0);
}

static bool is_table(const value_t *value)
{
    bool table = value->kind == VALUE_MAP && value->count > 0;
    for (size_t i = 0; table && i < value->count; i++) {
        table = value_at(value, i)->kind == VALUE_MAP;
    }
    return table;
}

static void present_keyed_table(buffer_t *out, const char *name, const value_t *table)
{
    arena_t arena = {0};
    const value_t *first = value_at(table, 0);
    const char **columns = ARENA_NEW(&arena, const char *, (size_t)first->count + 2);
    columns[0] = name;
    for (size_t i = 0; i < first->count; i++) {
        columns[i + 1] = value_key_at(first, i);
    }
    value_t *rows = ARENA_NEW(&arena, value_t, table->count);
    for (size_t i = 0; i < table->count; i++) {
        rows[i] = value_with(&arena, *value_at(table, i), name, table->items[2 * i]);
    }
    value_t list = value_list(rows, table->count);
    present_table(out, &list, columns);
    arena_release(&arena);
}

void present_metrics(buffer_t *out, const value_t *metrics)
{
    size_t start = out->size;
    size_t line = start;
    for (size_t i = 0; metrics->kind == VALUE_MAP && i < metrics->count; i++) {
        if (is_table(value_at(metrics, i))) {
            continue;
        }
        bool wraps = out->size - line > LINE_WIDTH * 2 / 3;
        buffer_add(out, wraps ? "\n" : out->size > line ? "   " : "");
        line = wraps ? out->size : line;
        present_cell(out, &metrics->items[2 * i]);
        buffer_add(out, " ");
        present_cell(out, value_at(metrics, i));
    }
    buffer_add(out, out->size > start ? "\n" : "");
    for (size_t i = 0; metrics->kind == VALUE_MAP && i < metrics->count; i++) {
        if (is_table(value_at(metrics, i))) {
            present_keyed_table(out, value_key_at(metrics, i), value_at(metrics, i));
        }
    }
}

void present_names(buffer_t *out, const char *label, const value_t *names)
{
    for (size_t i = 0; names && names->kind == VALUE_LIST && i < names->count; i++) {
        buffer_add(out, i ? ", " : label);
        present_cell(out, &names->items[i]);
        buffer_add(out, i + 1 == names->count ? "\n" : "");
    }
}

void present_faults(buffer_t *out, const value_t *faults)
{
    size_t count = faults && faults->kind == VALUE_LIST ? faults->count : 0;
    for (size_t i = 0; i < count && i < FAULTS_SHOWN; i++) {
        buffer_add(out, "fault at tick ");
        present_cell(out, value_get(&faults->items[i], "tick"));
        buffer_add(out, ": ");
        present_cell(out, value_get(&faults->items[i], "text"));
        buffer_add(out, "\n");
    }
    if (count > FAULTS_SHOWN) {
        buffer_format(out, "and %zu more faults, which --json lists\n", count - FAULTS_SHOWN);
    }
}

void present_calls(buffer_t *out, const value_t *calls)
{
    if (calls) {
        buffer_format(out, "outside calls: %" PRId64 " made, %" PRId64 " failed, %" PRId64 " open\n",
                      value_int_or(value_get(calls, "made"), 0), value_int_or(value_get(calls, "failed"), 0),
                      value_int_or(value_get(calls, "open"), 0));
    }
}

/* The busiest few, of those whose time does not round to 0. */
static void present_cpu(buffer_t *out, const value_t *seconds)
{
    enum { SHOWN = 4 };
    size_t order[SHOWN + 1] = {0};
    size_t count = 0;
    for (size_t i = 0; seconds && seconds->kind == VALUE_MAP && i < seconds->count; i++) {
        size_t place = count;
        double own = value_real_or(value_at(seconds, i), 0);
        for (; place > 0 && value_real_or(value_at(seconds, order[place - 1]), 0) < own; place--) {
            order[place] = order[place - 1];
        }
        order[place] = i;
        count += count < SHOWN && own >= 0.005;
    }
    for (size_t i = 0; i < count; i++) {
        buffer_add(out, i == 0 ? "cpu_s: " : ", ");
        text_add_printable(out, bytes_of_string(value_key_at(seconds, order[i])));
        buffer_format(out, " %.2f", value_real_or(value_at(seconds, order[i]), 0));
    }
    if (count > 0 && seconds->count > count) {
        buffer_format(out, " and %zu more", seconds->count - count);
    }
    buffer_add(out, count > 0 ? "\n" : "");
}

void present_summary(buffer_t *out, const value_t *summary)
{
    static const char *const keys[] = {"seed", "ticks", "digest", "messages", "restarts", "wall_s"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        buffer_format(out, "%s ", keys[i]);
        present_cell(out, value_get(summary, keys[i]));
        buffer_add(out, i + 1 < COUNT_OF(keys) ? "   " : "\n");
    }
    present_cpu(out, value_get(summary, "cpu_s"));
    present_names(out, "down: ", value_get(summary, "agents_down"));
    int64_t ill_typed = value_int_or(value_get(summary, "ill_typed"), 0);
    if (ill_typed > 0) {
        buffer_format(out, "ill-typed messages: %" PRId64 "\n", ill_typed);
    }
    present_calls(out, value_get(summary, "calls"));
    present_faults(out, value_get(summary, "faults"));
    const value_t *metrics = value_get(summary, "metrics");
    if (metrics) {
        present_metrics(out, metrics);
    }
}

void present_log(buffer_t *out, bytes_t log, const char *prefix)
{
    for (size_t start = 0, end = 0; start < log.size; start = ++end) {
        if (start == 0 || log.data[start - 1] == '\n') {
            buffer_add(out, prefix);
        }
        while (end < log.size && log.data[end] != '\n' && log.data[end] != '\t') {
            end++;
        }
        text_add_printable(out, (bytes_t){log.data + start, end - start});
        buffer_add(out, end + 1 < log.size && log.data[end] == '\t' ? "\t" : "\n");
    }
}

int present_print(call_t *call, buffer_t *out)
{
    bool written = file_write_all(STDOUT_FILENO, buffer_bytes(out));
    int status = written ? EXIT_DONE : call_fail(call, EXIT_FAILED, "cannot write the output: %s", strerror(errno));
    buffer_release(out);
    return status;
}

int present_result(call_t *call, const value_t *value, void (*readable)(buffer_t *out, const value_t *value))
{
    buffer_t out = {0};
    if (call_has(call, "json")) {
        json_write(&out, value);
        buffer_add(&out, "\n");
    } else if (readable) {
        readable(&out, value);
    }
    return present_print(call, &out);
}

void present_note(const char *format, ...)
{
    buffer_t text = {0};
    buffer_t line = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&text, format, arguments);
    va_end(arguments);
    text_add_printable(&line, buffer_bytes(&text));
    fprintf(stderr, "muster: %s\n", buffer_text(&line));
    buffer_release(&text);
    buffer_release(&line);
}
