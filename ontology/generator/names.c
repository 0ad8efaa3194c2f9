#include "emit.h"

#include <ctype.h>

const char *c_word(emitter_t *self, const char *name)
{
    char *word = arena_string(self->arena, name);
    for (char *c = word; *c; c++) {
        if (*c == '-') {
            *c = '_';
        }
    }
    return word;
}

const char *c_capitals(emitter_t *self, const char *name)
{
    char *word = arena_string(self->arena, c_word(self, name));
    for (char *c = word; *c; c++) {
        *c = (char)toupper((unsigned char)*c);
    }
    return word;
}

static const vocabulary_t *owner_of(const emitter_t *self, const type_t *type)
{
    for (size_t i = 0; i < self->ontology->count; i++) {
        if (vocabulary_find(self->ontology->vocabularies[i], type->name) == type) {
            return self->ontology->vocabularies[i];
        }
    }
    return self->vocabulary;
}

const char *c_name(emitter_t *self, const type_t *type)
{
    return c_word(self, arena_format(self->arena, "%s%s", owner_of(self, type)->c_prefix, type->name));
}

const char *c_symbol(emitter_t *self, const type_t *type)
{
    return c_word(self, arena_format(self->arena, "%s_%s_type", owner_of(self, type)->name, type->name));
}

const char *c_type(emitter_t *self, const type_t *type)
{
    static const char *const plain[] = {"bool",    "int64_t", "double", "const char *", "const char *",
                                        "bytes_t", "file_t",  "vec2_t", "vec3_t",       "value_t"};
    if (type->name) {
        return arena_format(self->arena, "%s_t", c_name(self, type));
    }
    if (type->item) {
        return arena_format(self->arena, "struct { %s *items; size_t count;%s }", c_type(self, type->item),
                            type->kind == TYPE_MAP ? " const char **names;" : "");
    }
    return plain[type->kind];
}
