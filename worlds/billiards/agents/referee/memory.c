#include "agents/referee/memory.h"

static void write_clauses(rulebook_t *book, const clauses_t *clauses, const char **names, referee_definition_t *out,
                          arena_t *arena)
{
    for (size_t i = 0; i < clauses->count; i++) {
        const clause_t *clause = &clauses->items[i];
        names[i] = clause->name;
        out[i] = (referee_definition_t){.is = clause->text, .value = sheet_value(book->sheet, clause->first_cell)};
        out[i].depends_on.items = rulebook_dependencies(book, clause, arena, &out[i].depends_on.count);
    }
}

void referee_memory_update(referee_memory_t *memory, rulebook_t *book, arena_t *arena)
{
    memory->observations.count = CELL_TURN;
    memory->observations.names = ARENA_NEW(arena, const char *, CELL_TURN);
    memory->observations.items = ARENA_NEW(arena, double, CELL_TURN);
    for (size_t cell = 0; cell < CELL_TURN; cell++) {
        memory->observations.names[cell] = book->cells[cell].name;
        memory->observations.items[cell] = sheet_value(book->sheet, cell);
    }

    size_t count = memory->definitions.count = book->table.count + book->scoring.count;
    const char **names = memory->definitions.names = ARENA_NEW(arena, const char *, count);
    referee_definition_t *items = memory->definitions.items = ARENA_NEW(arena, referee_definition_t, count);
    write_clauses(book, &book->table, names, items, arena);
    write_clauses(book, &book->scoring, names + book->table.count, items + book->table.count, arena);

    count = memory->protocol.count = book->protocol.count;
    memory->protocol.names = ARENA_NEW(arena, const char *, count);
    memory->protocol.items = ARENA_NEW(arena, referee_definition_t, count);
    write_clauses(book, &book->protocol, memory->protocol.names, memory->protocol.items, arena);
}
