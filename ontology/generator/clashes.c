#include "common/yaml.h"
#include "emit.h"

#include <ctype.h>

static const char keywords[] =
    " alignas alignof asm auto bool break case char const constexpr continue default do double else enum errno extern "
    "false float for goto if inline int linux long nullptr register restrict return short signed sizeof static "
    "static_assert struct switch thread_local true typedef typeof union unix unsigned void volatile while ";

/* The types of the C library and of Muster that every agent and world sees, without their "_t". */
static const char taken_types[] =
    " arena buffer bytes clock collection content dev div double field file float gid id key locale message mode off "
    "origin performative pid problem random register size ssize time timer type uid value vec2 vec3 vocabulary wchar ";

typedef struct {
    emitter_t *emitter;
    value_t written;
    problem_t *problem;
} checker_t;

/* The identifiers of one C scope, each with what it stands for. */
typedef struct claim {
    const char *identifier;
    const char *place;
    const struct claim *next;
} claim_t;

static bool is_among(checker_t *self, const char *words, const char *word)
{
    return strstr(words, arena_format(self->emitter->arena, " %s ", word)) != NULL;
}

static bool blame(checker_t *self, const char *place)
{
    problem_write_prefix(self->problem, "%s: ", strchr(place, '.') + 1);
    return value_blame(value_nearest(&self->written, place), self->problem);
}

static bool claim(checker_t *self, const claim_t **scope, const char *identifier, const char *place)
{
    if (isdigit((unsigned char)identifier[0]) || is_among(self, keywords, identifier)) {
        problem_write(self->problem, "\"%s\" cannot be a name in C; rename it", identifier);
        return blame(self, place);
    }
    for (const claim_t *other = *scope; other; other = other->next) {
        if (strcmp(other->identifier, identifier) == 0) {
            problem_write(self->problem, "in C this is %s, and so is %s; rename one of them", identifier,
                          strchr(other->place, '.') + 1);
            return blame(self, place);
        }
    }
    claim_t *added = ARENA_NEW(self->emitter->arena, claim_t, 1);
    *added = (claim_t){identifier, place, *scope};
    *scope = added;
    return true;
}

static bool check_fields(checker_t *self, const type_t *record, const char *place)
{
    arena_t *arena = self->emitter->arena;
    const claim_t *members = NULL;
    for (const field_t *field = record->fields; field < record->fields + record->count; field++) {
        const char *member = c_word(self->emitter, field->key.text);
        const char *own_place = arena_format(arena, "%s.fields.%s", place, field->key.text);
        bool is_flagged = field->optional && !type_is_text(field->type);
        if (!claim(self, &members, member, own_place) ||
            (is_flagged && !claim(self, &members, arena_format(arena, "has_%s", member), own_place))) {
            return false;
        }
    }
    return true;
}

static bool check_type(checker_t *self, const claim_t **globals, const type_t *type)
{
    emitter_t *emitter = self->emitter;
    arena_t *arena = emitter->arena;
    const char *name = c_name(emitter, type);
    const char *place = arena_format(arena, "%s.%s", type->kind == TYPE_ENUM ? "enums" : "concepts", type->name);
    if (is_among(self, taken_types, name)) {
        problem_write(self->problem, "C has a type %s_t already; rename it, or give the file a c_prefix", name);
        return blame(self, place);
    }
    const char *capitals = c_capitals(emitter, name);
    bool is_free = claim(self, globals, arena_format(arena, "%s_t", name), place) &&
                   claim(self, globals, arena_format(arena, "%s_TYPE", capitals), place);
    for (size_t i = 0; is_free && type->kind == TYPE_ENUM && i < type->count; i++) {
        is_free = claim(self, globals, arena_format(arena, "%s_%s", capitals, c_capitals(emitter, type->words[i])),
                        arena_format(arena, "%s.%zu", place, i));
    }
    return is_free && (type->kind == TYPE_ENUM || check_fields(self, type, place));
}

static bool check_file_name(const emitter_t *self, const char *path, problem_t *problem)
{
    const char *name = self->vocabulary->name;
    if (!name_is_valid(name) || isdigit((unsigned char)name[0])) {
        return problem_set(problem,
                           "%s: its name becomes a name in C; rename it to letters, digits, \"-\" and \"_\", "
                           "with a letter first",
                           path);
    }
    for (size_t i = 0; i + 1 < self->ontology->count; i++) {
        if (strcmp(self->ontology->vocabularies[i]->name, name) == 0) {
            return problem_set(problem, "%s: there is a concepts/%s.h already; rename the file", path, name);
        }
    }
    return true;
}

bool check_c_names(emitter_t *self, const char *path, problem_t *problem)
{
    checker_t checker = {.emitter = self, .problem = problem};
    const claim_t *globals = NULL;
    bool is_free = check_file_name(self, path, problem) && yaml_read_file(self->arena, path, &checker.written, problem);
    for (size_t i = 0; i < self->ontology->count; i++) {
        const vocabulary_t *vocabulary = self->ontology->vocabularies[i];
        for (size_t j = 0; is_free && j < vocabulary->count; j++) {
            is_free = check_type(&checker, &globals, vocabulary->types[j]);
        }
    }
    return is_free;
}
