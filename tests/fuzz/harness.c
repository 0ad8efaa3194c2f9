#include "harness.h"

#include "broker/core/turns.h"
#include "common/file.h"
#include "common/yaml.h"
#include "environment/engine.h"
#include "environment/lookup.h"
#include "environment/override.h"
#include "ontology/frame.h"

#include <muster/bind.h>
#include <muster/json.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The linker sends every call of file_read() here, which keeps only the last part of the path. */
bool read_any_file(const char *path, size_t limit, buffer_t *out,
                   problem_t *problem) __asm__("__real_muster_file_read");
bool read_seed_file(const char *path, size_t limit, buffer_t *out,
                    problem_t *problem) __asm__("__wrap_muster_file_read");

bool (*fuzz_give_file)(const char *name, buffer_t *out);

bool read_seed_file(const char *path, size_t limit, buffer_t *out, problem_t *problem)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    if (fuzz_give_file) {
        return fuzz_give_file(name, out) || problem_set(problem, "%s is missing", path);
    }
    if (name[0] == '.') {
        return problem_set(problem, "%s is no seed file", path);
    }
    arena_t arena = {0};
    bool read = read_any_file(path_join(&arena, FUZZ_FILES, name), limit, out, problem);
    arena_release(&arena);
    return read;
}

void fuzz_require(bool condition, const problem_t *problem)
{
    if (!condition) {
        fprintf(stderr, "failed check: %s\n", problem->text);
        abort();
    }
}

bool fuzz_split(bytes_t *input, bytes_t *second)
{
    size_t length = strlen(FUZZ_SECOND_FILE);
    const char *mark = input->size ? memmem(input->data, input->size, FUZZ_SECOND_FILE, length) : NULL;
    if (mark) {
        size_t first = (size_t)(mark - input->data);
        *second = (bytes_t){mark + length, input->size - first - length};
        input->size = first;
    }
    return mark != NULL;
}

void fuzz_add_line(buffer_t *out, bytes_t text, size_t index)
{
    size_t start = 0;
    for (; text.size > 0; index--) {
        const char *end = memchr(text.data + start, '\n', text.size - start);
        size_t length = end ? (size_t)(end - text.data) - start : text.size - start;
        if (index == 0) {
            buffer_append(out, text.data + start, length);
            return;
        }
        start = start + length + 1 < text.size ? start + length + 1 : 0;
    }
}

void fuzz_require_harmless(buffer_t *terminal, buffer_t *page)
{
    fuzz_require(!strpbrk(buffer_text(terminal), "\033\a\b\r"), &(problem_t){"a control character is shown"});
    fuzz_require(!page || !strcasestr(buffer_text(page), "<script"), &(problem_t){"the report has a script"});
}

const world_t *fuzz_world(const value_t *scenario)
{
    static arena_t arena;
    static const world_t *const *worlds;
    problem_t problem;
    worlds = worlds ? worlds : lookup_shipped_worlds(&arena, path_of_install(&arena), &problem);
    fuzz_require(worlds, &problem);
    const char *name = value_text_or(value_get_any_case(scenario, "world"), "");
    const world_t *const *world = worlds;
    while (world[1] && strcasecmp((*world)->name, name) != 0) {
        world++;
    }
    return *world;
}

/* Loads the plug-ins first, so that libFuzzer counts their coverage from the start. */
int LLVMFuzzerInitialize(int *argc, char ***argv) /* NOLINT(readability-non-const-parameter): libFuzzer's signature */
{
    (void)argc, (void)argv;
    fuzz_world(&(value_t){0});
    return 0;
}

muster_engine_t *fuzz_engine(arena_t *arena, const char *file)
{
    problem_t problem;
    value_t *written = ARENA_NEW(arena, value_t, 1);
    fuzz_require(yaml_read_file(arena, file, written, &problem), &problem);
    muster_engine_t *engine = engine_new(fuzz_world(written), written, ".", &problem);
    fuzz_require(engine, &problem);
    return engine;
}

muster_engine_t *fuzz_engine_with(arena_t *arena, const char *scenario, const char *path, bytes_t saved)
{
    problem_t problem;
    value_t *written = ARENA_NEW(arena, value_t, 1);
    value_t part;
    fuzz_require(yaml_read(arena, bytes_of_string(scenario), "scenario.yaml", written, &problem), &problem);
    return yaml_read(arena, saved, "part.yaml", &part, &problem) && override_apply(arena, written, path, part, &problem)
               ? engine_new(fuzz_world(written), written, ".", &problem)
               : NULL;
}

void fuzz_finish_tick(muster_engine_t *engine)
{
    broker_t *broker = engine->broker;
    buffer_t turn = {0};
    problem_t problem;
    while (broker->phase != BROKER_RESTING) {
        for (size_t i = 0; i < broker->called.count; i++) {
            size_t index = broker->called.items[i];
            if (broker->agents[index].turn == TURN_AWAITED) {
                buffer_clear(&turn);
                turn_input_t input = turns_input(broker, index);
                turns_write_turn(&input, 1, TURN_WITH_MEMORY, &turn);
                fuzz_require(frame_decode(&broker->scratch, buffer_bytes(&turn), &(frame_t){0}, &problem), &problem);
                broker_accept(broker, index, &(response_t){0});
            }
        }
        broker_advance(broker);
    }
    buffer_release(&turn);
}

void fuzz_play(muster_engine_t *engine, int ticks)
{
    const plan_t *plan = &engine->plan;
    for (int i = 0; i < ticks; i++) {
        broker_begin_tick(engine->broker);
        fuzz_finish_tick(engine);
    }
    arena_t arena = {0};
    buffer_t out = {0};
    controls_t controls = plan->stage->controls ? plan->stage->controls(plan->world, &arena) : (controls_t){0};
    value_t shown[] = {broker_entities(engine->broker, &arena), broker_scenery(engine->broker, &arena),
                       broker_metrics(engine->broker, &arena), lift_content(&arena, controls_content(&controls))};
    json_write(&out, &(value_t){.kind = VALUE_LIST, .count = sizeof shown / sizeof *shown, .items = shown});
    buffer_clear(&out);
    snapshot_write(engine->broker, NULL, &out);
    problem_t problem;
    fuzz_require(snapshot_read(&arena, buffer_bytes(&out), NULL, &problem), &problem);
    buffer_release(&out);
    arena_release(&arena);
}
