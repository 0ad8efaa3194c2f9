#include "broker/table/message_rows.h"

static const char *text_of(arena_t *arena, const value_t *piece)
{
    return piece->kind == VALUE_STRING ? arena_copy(arena, piece->text, piece->count) : "";
}

static bool passes(const filter_t *filter, const value_t *heading, arena_t *arena)
{
    arena_reset(arena);
    return filter_passes(filter, &(message_t){.sender = text_of(arena, &heading[MESSAGE_SENDER]),
                                              .receiver = text_of(arena, &heading[MESSAGE_RECEIVER]),
                                              .subject = text_of(arena, &heading[MESSAGE_SUBJECT])});
}

bool message_rows_add(muster_table_t *table, bytes_t encoded, const filter_t *filter, arena_t *arena,
                      problem_t *problem)
{
    cursor_t cursor = cursor_over(encoded);
    cursor_t content = {cursor.end, cursor.end};
    value_t heading[MESSAGE_COLUMNS] = {0};
    value_t head;
    if (!cursor_take(&cursor, &head) || head.kind != VALUE_MAP) {
        return table_reject(problem);
    }
    for (uint32_t i = 0; i < head.count; i++) {
        bytes_t key = {0};
        size_t column = SIZE_MAX;
        if (cursor_take_word(&cursor, "content", strlen("content"))) {
            content = cursor;
            if (i + 1 == head.count) {
                break; /* no notes follow, so it need not be skipped */
            }
        } else if (cursor_take_string(&cursor, &key)) {
            column = table_find_fixed(table, key, i);
        } else {
            return table_reject(problem);
        }
        if (!table_take_piece(&cursor, column == SIZE_MAX ? &(value_t){0} : &heading[column], problem)) {
            return false;
        }
    }
    if (filter && !passes(filter, heading, arena)) {
        return true;
    }
    if (!table_begin_row(table, problem)) {
        return false;
    }
    for (size_t column = 0; column < MESSAGE_COLUMNS; column++) {
        table_set(table, column, &heading[column]);
    }
    return table_spread(table, TABLE_FIELDS, &content, problem);
}
