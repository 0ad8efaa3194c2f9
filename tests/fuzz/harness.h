/* What the fuzz targets share. A failed check aborts, which libFuzzer reports with the input. */
#pragma once

#include <muster/engine.h>

/* An input may hold a second file after this line: a scenario's ontology, a map's queries, or stored results. */
#define FUZZ_SECOND_FILE "\n#second file\n"

/* A trace is fuzzed as its blocks before compression, each after this mark and a byte of FUZZ_* flags. */
#define FUZZ_BLOCK "\n#block"
enum { FUZZ_STARTS_CHUNK = 1, FUZZ_ENDS_TICK = 2, FUZZ_IS_INDEX = 4 };

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

void fuzz_require(bool condition, const problem_t *problem);

/* Cuts the second file off `input`. False if there is none. */
bool fuzz_split(bytes_t *input, bytes_t *second);

/* While this is set, it gives the content of every file that is read. False stands for a missing file. */
extern bool (*fuzz_give_file)(const char *name, buffer_t *out);

/* Appends one of the lines of `text`, without its end. Past the last, the count starts again. */
void fuzz_add_line(buffer_t *out, bytes_t text, size_t index);

/* What a terminal is to show must not steer it, and a report has no script. */
void fuzz_require_harmless(buffer_t *terminal, buffer_t *page);

/* The world of this build that a scenario names, or else one that will refuse it. No input loads a plug-in. */
const world_t *fuzz_world(const value_t *scenario);

/* The run of a scenario among the seed files, at tick 0. It borrows from `arena`. */
muster_engine_t *fuzz_engine(arena_t *arena, const char *file);

/* The run of a scenario's text, with the YAML file `saved` put at the dotted `path`. NULL if that is refused. */
muster_engine_t *fuzz_engine_with(arena_t *arena, const char *scenario, const char *path, bytes_t saved);

/* Plays to the end of the tick. Agents that have not answered say nothing, and every turn must be readable. */
void fuzz_finish_tick(muster_engine_t *engine);

/* Plays some ticks, shows the run as `muster status` would, and requires that its snapshot can be read. */
void fuzz_play(muster_engine_t *engine, int ticks);
