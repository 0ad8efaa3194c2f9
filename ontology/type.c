#include <muster/type.h>

#include <string.h>

const char *type_kind_name(type_kind_t kind)
{
    static const char *const names[] = {"bool", "int",  "real", "string", "name",   "bytes", "file",
                                        "vec2", "vec3", "any",  "enum",   "record", "list",  "map"};
    return names[kind];
}

const field_t *type_field(const type_t *self, const char *name)
{
    for (size_t i = 0; self->kind == TYPE_RECORD && i < self->count; i++) {
        if (strcasecmp(self->fields[i].key.text, name) == 0) {
            return &self->fields[i];
        }
    }
    return NULL;
}

const type_t *vocabulary_find(const vocabulary_t *self, const char *name)
{
    for (size_t i = 0; i < self->count; i++) {
        if (strcmp(self->types[i]->name, name) == 0) {
            return self->types[i];
        }
    }
    return NULL;
}
