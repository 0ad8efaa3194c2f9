#include "experiments/batch/variant.h"

#include "broker/core/snapshot.h"
#include "common/file.h"
#include "common/value_checks.h"
#include "launch/cli/prepared.h"
#include "launch/cli/programs.h"
#include "ontology/codec.h"

#include <errno.h>
#include <inttypes.h>
#include <muster/json.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

typedef struct {
    arena_t *arena;
    const char **items;
    size_t count;
} arguments_t;

static arguments_t arguments_for(arena_t *arena, const variant_t *variant)
{
    enum { SPARE = 32 };
    size_t settings = (size_t)variant->fixed.count + variant->varied.count;
    return (arguments_t){arena, ARENA_NEW(arena, const char *, 2 * settings + SPARE)};
}

static void add_argument(arguments_t *self, const char *word)
{
    self->items[self->count++] = word;
}

/* Like JSON, but a number keeps its spelling, as in the name 007, and text is not escaped beyond need. */
static void add_yaml(buffer_t *out, const value_t *value)
{
    bool is_map = value->kind == VALUE_MAP;
    if (is_map || value->kind == VALUE_LIST) {
        buffer_add(out, is_map ? "{" : "[");
        for (size_t i = 0; i < value_child_count(value); i++) {
            buffer_add(out, i == 0 ? "" : is_map && i % 2 ? ": " : ", ");
            add_yaml(out, &value->items[i]);
        }
        buffer_add(out, is_map ? "}" : "]");
    } else if (value->kind == VALUE_STRING) {
        buffer_add(out, "\"");
        for (const char *c = value->text; *c; c++) {
            bool is_special = (unsigned char)*c < ' ' || strchr("\"\\\x7f", *c);
            buffer_format(out, is_special ? "\\x%02x" : "%c", *c);
        }
        buffer_add(out, "\"");
    } else if (value->kind != VALUE_NIL && value->origin && value->origin->written) {
        buffer_add(out, value->origin->written);
    } else {
        json_write(out, value);
    }
}

/* The environment program names the preceding word as the origin of a bad value. With `blames`, that word is the
 * file and line that it was read from. */
static void add_settings(arguments_t *self, const value_t *settings, bool blames)
{
    for (size_t i = 0; i < settings->count; i++) {
        const value_t *value = value_at(settings, i);
        const origin_t *origin = blames ? value->origin : NULL;
        buffer_t word = {0};
        buffer_format(&word, "%s=", value_key_at(settings, i));
        add_yaml(&word, value);
        add_argument(self, origin ? arena_format(self->arena, "%s:%d", origin->file, origin->line) : "--set");
        add_argument(self, arena_string(self->arena, buffer_text(&word)));
        buffer_release(&word);
    }
}

char **variant_command(const variant_t *self, arena_t *arena, const char *const *more)
{
    arguments_t arguments = arguments_for(arena, self);
    add_argument(&arguments, programs_muster(arena));
    add_argument(&arguments, "run");
    add_argument(&arguments, self->scenario);
    add_argument(&arguments, arena_format(arena, "--seed=%" PRId64, self->seed));
    add_argument(&arguments, arena_format(arena, "--ticks=%" PRId64, self->ticks));
    add_settings(&arguments, &self->fixed, false);
    add_settings(&arguments, &self->varied, false);
    if (self->in_process) {
        add_argument(&arguments, "--in-process");
    }
    while (*more) {
        add_argument(&arguments, *more++);
    }
    return (char **)arguments.items;
}

static const char *shorten(arena_t *arena, const char *path)
{
    if (path[0] != '/') {
        return path;
    }
    const char *here = path_absolute(arena, ".");
    const char *part = path_within(path, here);
    return part ? part : strcmp(path, here) == 0 ? "." : path;
}

/* A file is hashed by its content alone, and a path relative to the working directory. */
static void encode_without_paths(arena_t *arena, buffer_t *out, const value_t *value)
{
    const value_t *content = value_get(value, "content");
    if (content && content->kind == VALUE_BYTES) {
        codec_encode(out, content);
    } else if (value->kind == VALUE_MAP || value->kind == VALUE_LIST) {
        size_t count = value_child_count(value);
        codec_begin_list(out, count);
        for (size_t i = 0; i < count; i++) {
            encode_without_paths(arena, out, &value->items[i]);
        }
    } else if (value->kind == VALUE_STRING) {
        value_t text = value_string(shorten(arena, value->text));
        codec_encode(out, &text);
    } else {
        codec_encode(out, value);
    }
}

static const char *fingerprint_of(arena_t *arena, const value_t *scenario)
{
    buffer_t encoded = {0};
    encode_without_paths(arena, &encoded, scenario);
    const char *text = arena_format(arena, "%016" PRIx64, (uint64_t)XXH3_64bits(encoded.data, encoded.size));
    buffer_release(&encoded);
    return text;
}

static bool has_no_external(const link_prepared_t *prepared, const char *kind, problem_t *problem)
{
    for (size_t i = 0; i < prepared->entries.count; i++) {
        if (prepared->entries.items[i].external) {
            return problem_set(problem, "%s is external, and a %s starts all of its agents itself",
                               prepared->entries.items[i].agent, kind);
        }
    }
    return true;
}

static bool is_readable(const char *scenario, const char *kind, problem_t *problem)
{
    return access(scenario, R_OK) == 0 ||
           problem_set(problem, "cannot read %s from the %s file's folder: %s", scenario, kind, strerror(errno));
}

int variant_prepare(const variant_t *self, call_t *call, const char *kind, const char *where, prepared_variant_t *out)
{
    const char *scenario = programs_scenario(call, self->scenario);
    if (!scenario || !is_readable(scenario, kind, call->problem)) {
        value_blame(self->origin, call->problem);
        return EXIT_BAD_INPUT;
    }
    arguments_t arguments = arguments_for(call->arena, self);
    add_argument(&arguments, "scenario");
    add_argument(&arguments, scenario);
    if (self->asks_for_score) {
        add_argument(&arguments, "--score");
    }
    add_settings(&arguments, &self->fixed, true);
    add_settings(&arguments, &self->varied, true);
    add_argument(&arguments, "--seed");
    add_argument(&arguments, arena_format(call->arena, "seed=%" PRId64, self->seed));
    int status = prepared_ask(call, arguments.items, &out->run);
    if (status == EXIT_BAD_INPUT) {
        return call_fail(call, status, "that is %s", where);
    }
    if (status != EXIT_DONE || !has_no_external(out->run, kind, call->problem)) {
        return status == EXIT_DONE ? EXIT_BAD_INPUT : status;
    }
    const saved_snapshot_t *start = snapshot_read(call->arena, out->run->checkpoint, NULL, call->problem);
    if (!start) {
        return EXIT_FAILED;
    }
    out->fingerprint = fingerprint_of(call->arena, &start->scenario);
    return EXIT_DONE;
}
