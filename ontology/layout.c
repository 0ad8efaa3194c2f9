#include "ontology/layout.h"

#include "ontology/content.h"
#include "ontology/structs.h"

#include <stdalign.h>

#define FORM(c_type) \
    { \
        sizeof(c_type), alignof(c_type) \
    }

static const struct {
    size_t size;
    size_t alignment;
} forms[] = {
    [TYPE_BOOL] = FORM(bool),
    [TYPE_INT] = FORM(int64_t),
    [TYPE_REAL] = FORM(double),
    [TYPE_STRING] = FORM(const char *),
    [TYPE_NAME] = FORM(const char *),
    [TYPE_BYTES] = FORM(bytes_t),
    [TYPE_FILE] = FORM(file_t),
    [TYPE_VEC2] = FORM(vec2_t),
    [TYPE_VEC3] = FORM(vec3_t),
    [TYPE_ANY] = FORM(value_t),
    [TYPE_ENUM] = FORM(type_kind_t),
    [TYPE_RECORD] = FORM(char), /* one with no fields */
    [TYPE_LIST] = {offsetof(collection_t, names), alignof(collection_t)},
    [TYPE_MAP] = FORM(collection_t),
};

size_t layout_size_of_kind(type_kind_t kind)
{
    return forms[kind].size;
}

static size_t alignment_of(const type_t *type)
{
    size_t most = forms[type->kind].alignment;
    for (size_t i = 0; type->kind == TYPE_RECORD && i < type->count && most < alignof(int64_t); i++) {
        size_t alignment = alignment_of(type->fields[i].type);
        most = alignment > most ? alignment : most;
    }
    return most;
}

static size_t aligned(size_t offset, const type_t *type)
{
    size_t alignment = alignment_of(type);
    return (offset + alignment - 1) / alignment * alignment;
}

void layout_record(type_t *record, field_t *fields)
{
    size_t end = record->count ? 0 : forms[TYPE_RECORD].size;
    for (size_t i = 0; i < record->count; i++) {
        if (field_has_flag(&fields[i])) {
            fields[i].presence_offset = end;
            end += sizeof(bool);
        }
        fields[i].offset = aligned(end, fields[i].type);
        end = fields[i].offset + fields[i].type->size;
    }
    record->size = aligned(end, record);
}

static bool is_same_field(const field_t *self, const field_t *other)
{
    return strcmp(self->key.text, other->key.text) == 0 && self->optional == other->optional &&
           self->offset == other->offset && self->presence_offset == other->presence_offset &&
           type_has_same_layout(self->type, other->type);
}

bool type_has_same_layout(const type_t *self, const type_t *other)
{
    if (self == other) {
        return true;
    }
    bool same = self->kind == other->kind && type_size(self) == type_size(other) && self->count == other->count &&
                (!self->item || type_has_same_layout(self->item, other->item));
    for (size_t i = 0; same && i < self->count; i++) {
        same = self->kind == TYPE_ENUM ? strcmp(self->words[i], other->words[i]) == 0
                                       : is_same_field(&self->fields[i], &other->fields[i]);
    }
    return same;
}
