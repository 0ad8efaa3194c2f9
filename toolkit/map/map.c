#include <muster/toolkit/map.h>

#include "toolkit/map/grid.h"
#include "toolkit/map/obj.h"

static bool read_either_format(scanner_t *scanner, draft_t *draft)
{
    const char *first_word = scanner_record(scanner);
    bool is_grid = first_word && grid_starts_with(first_word);
    scanner_rewind(scanner);
    return is_grid ? grid_read(scanner, draft) : obj_read(scanner, draft);
}

graph_t *map_read(bytes_t saved, const char *file, problem_t *problem)
{
    scanner_t scanner;
    draft_t draft = {0};
    bool ok = scanner_open(&scanner, saved, file, problem) && read_either_format(&scanner, &draft);
    scanner_close(&scanner);
    graph_t *graph = ok ? graph_new(&draft) : NULL;
    draft_release(&draft);
    return graph;
}
