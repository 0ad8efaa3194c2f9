/* The one walk that validates, measures and hashes a struct. content_copy() is in copy.c. */
#include "ontology/content.h"

#include "ontology/codec.h"
#include "ontology/column.h"
#include "ontology/flat_hash.h"
#include "ontology/key_set.h"
#include "ontology/rules.h"
#include "ontology/structs.h"

#define INLINED __attribute__((always_inline)) static inline

typedef struct {
    bool checks;
    bool hashes;
    size_t encoded_size;
    size_t value_count;
    size_t copy_size;
    long fill_budget;
    rejection_t rejection;
    flat_hash_t hash;
} walk_t;

static bool walk_record(walk_t *self, const type_t *type, const char *record, int depth);
static bool walk_other(walk_t *self, const type_t *type, const void *data, int depth);

INLINED bool check_range(walk_t *self, const type_t *type, double number)
{
    return rule_in_range(type, number) || !self->checks || reject_range(&self->rejection, type, number);
}

__attribute__((cold, noinline)) static bool reject_real(walk_t *self, double real)
{
    value_t found = value_real(real);
    return !self->checks || reject_number(&self->rejection, &found);
}

INLINED bool walk_real(walk_t *self, double real)
{
    flat_add_real(&self->hash, real);
    self->encoded_size += CODEC_REAL_SIZE;
    return isfinite(real) || reject_real(self, real);
}

INLINED void add_int(walk_t *self, int64_t integer)
{
    flat_add(&self->hash, (uint64_t)integer);
    self->encoded_size += codec_int_size(integer);
}

INLINED void add_bytes(walk_t *self, bytes_t bytes, size_t head_size)
{
    if (self->hashes) {
        flat_add_bytes(&self->hash, bytes);
    }
    self->encoded_size += head_size + bytes.size;
    self->value_count += bytes.size / RULES_BYTES_PER_FILL;
    self->copy_size += copy_room(bytes.size + 1);
}

INLINED bool walk_text(walk_t *self, bytes_t text)
{
    add_bytes(self, text, codec_text_head_size(text.size));
    return !self->checks || rule_is_text(text) || reject_invalid_text(&self->rejection);
}

INLINED bytes_t text_or_empty(const char *text)
{
    return text ? (bytes_t){text, strlen(text)} : (bytes_t){"", 0};
}

INLINED bool walk_name(walk_t *self, bytes_t name)
{
    add_bytes(self, name, codec_text_head_size(name.size));
    if (!self->checks || name_is_valid(name.data)) {
        return true;
    }
    value_t found = value_string(name.data);
    return text_is_valid(name) ? reject_name(&self->rejection, &found) : reject_invalid_text(&self->rejection);
}

static bool walk_enum(walk_t *self, const type_t *type, int number)
{
    bool is_known = (size_t)number < type->count;
    size_t length = is_known ? strlen(type->words[number]) : 0;
    flat_add(&self->hash, is_known ? (uint64_t)number : type->count);
    self->encoded_size += codec_text_head_size(length) + length;
    return is_known || !self->checks || reject_kind(&self->rejection, type, &(value_t){VALUE_STRING, .text = ""});
}

/* The commonest kinds are handled without a call. */
INLINED bool walk_part(walk_t *self, const type_t *type, const void *data, int depth)
{
    switch (type->kind) {
    case TYPE_REAL:
        return walk_real(self, *(const double *)data) && check_range(self, type, *(const double *)data);
    case TYPE_INT:
        add_int(self, *(const int64_t *)data);
        return check_range(self, type, (double)*(const int64_t *)data);
    case TYPE_BOOL:
        flat_add(&self->hash, *(const bool *)data);
        self->encoded_size++;
        return true;
    case TYPE_VEC2:
        self->encoded_size++;
        return walk_real(self, ((const vec2_t *)data)->x) && walk_real(self, ((const vec2_t *)data)->y);
    case TYPE_VEC3:
        self->encoded_size++;
        return walk_real(self, ((const vec3_t *)data)->x) && walk_real(self, ((const vec3_t *)data)->y) &&
               walk_real(self, ((const vec3_t *)data)->z);
    case TYPE_NAME:
        return walk_name(self, text_or_empty(*(const char *const *)data));
    case TYPE_ENUM:
        return walk_enum(self, type, *(const int *)data);
    case TYPE_STRING: {
        bytes_t text = text_or_empty(*(const char *const *)data);
        return walk_text(self, text) && check_range(self, type, (double)text.size);
    }
    case TYPE_RECORD:
        return walk_record(self, type, data, depth);
    default:
        return walk_other(self, type, data, depth);
    }
}

/* For a field that may be absent, or nil. */
INLINED bool walk_presence(walk_t *self, const field_t *field, const void *data)
{
    if (field->optional) {
        flat_add(&self->hash, data != NULL);
    }
    bool is_given = data && (field->type->kind != TYPE_ANY || ((const value_t *)data)->kind != VALUE_NIL);
    return is_given || !self->checks || rule_may_be_absent(&self->rejection, field, &self->fill_budget);
}

/* The fields of a record, and of the records within it. They take their room in a struct even if it is absent. */
static size_t count_fields(const type_t *type)
{
    size_t count = 0;
    for (size_t i = 0; type->kind == TYPE_RECORD && i < type->count; i++) {
        count += 1 + count_fields(type->fields[i].type);
    }
    return count;
}

static bool walk_record(walk_t *self, const type_t *type, const char *record, int depth)
{
    size_t count = type->count;
    self->value_count += count;
    const field_t *field = type->fields;
    for (size_t left = count; left > 0; left--, field++) {
        const void *data = record + field->offset;
        if (field->optional || field->type->kind == TYPE_ANY) {
            data = field_data(field, record);
            if (!walk_presence(self, field, data)) {
                return false;
            }
            if (!data) {
                self->value_count += field->type->kind == TYPE_RECORD ? count_fields(field->type) : 0;
                count--;
                continue;
            }
        }
        self->encoded_size += codec_text_head_size(field->key.count) + field->key.count;
        if (!walk_part(self, field->type, data, depth + 1)) {
            return rejection_under_key(&self->rejection, &field->key);
        }
    }
    self->encoded_size += codec_list_head_size(count);
    return true;
}

static bool walk_list(walk_t *self, const type_t *item, collection_t all, int depth)
{
    enum { FEW = 3 }; /* items, for which hashing them apart from the rest would cost more than it saves */
    size_t size = type_size(item);
    if (all.count > FEW && type_is_all_numbers(item) &&
        column_scan(item, (column_t){all.items, size, all.count}, self->checks, &self->encoded_size)) {
        self->value_count += all.count * count_fields(item);
        flat_add_numbers(&self->hash, all.items, all.count * size / sizeof(double));
        return true;
    }
    for (size_t i = 0; i < all.count; i++) {
        if (!walk_part(self, item, all.items + i * size, depth + 1)) {
            return rejection_under_index(&self->rejection, i);
        }
    }
    return true;
}

__attribute__((noinline)) static bool walk_map(walk_t *self, const type_t *item, collection_t all, int depth)
{
    self->copy_size += copy_room(all.count * sizeof *all.names);
    key_set_t keys;
    key_set_begin(&keys, self->checks ? all.count : 0);
    bool sound = true;
    for (size_t i = 0; sound && i < all.count; i++) {
        bytes_t name = text_or_empty(all.names[i]);
        if (self->checks) {
            key_set_add(&keys, name);
        }
        value_t key = value_bytes(name);
        sound = walk_name(self, name) && (walk_part(self, item, all.items + i * type_size(item), depth + 1) ||
                                          rejection_under_key(&self->rejection, &key));
    }
    return key_set_finish(&keys, sound, &self->rejection);
}

__attribute__((noinline)) static bool walk_collection(walk_t *self, const type_t *type, const void *data, int depth)
{
    collection_t all = collection_load(type, data);
    flat_add(&self->hash, all.count);
    self->value_count += all.count;
    self->encoded_size += codec_list_head_size(all.count);
    self->copy_size += copy_room(all.count * type_size(type->item));
    return check_range(self, type, (double)all.count) &&
           (type->kind == TYPE_MAP ? walk_map : walk_list)(self, type->item, all, depth);
}

static bool walk_value(walk_t *self, const value_t *value, int depth);

static bool walk_entries(walk_t *self, const value_t *map, int depth)
{
    key_set_t keys;
    key_set_begin(&keys, self->checks ? map->count : 0);
    bool sound = true;
    for (size_t i = 0; sound && i < map->count; i++) {
        const value_t *key = &map->items[2 * i];
        sound = (key->kind == VALUE_STRING || !self->checks || reject_key_kind(&self->rejection)) &&
                walk_value(self, key, depth + 1) &&
                (walk_value(self, key + 1, depth + 1) || rejection_under_key(&self->rejection, key));
        if (sound && self->checks) {
            key_set_add(&keys, (bytes_t){key->text, key->count});
        }
    }
    return key_set_finish(&keys, sound, &self->rejection);
}

static bool walk_children(walk_t *self, const value_t *value, int depth)
{
    if (self->checks && !rule_may_nest(depth)) {
        return reject_depth(&self->rejection);
    }
    flat_add(&self->hash, value->count);
    self->value_count += value->count;
    self->encoded_size += codec_list_head_size(value->count);
    self->copy_size += copy_room(value_child_count(value) * sizeof *value);
    for (size_t i = 0; value->kind == VALUE_LIST && i < value->count; i++) {
        if (!walk_value(self, &value->items[i], depth + 1)) {
            return rejection_under_index(&self->rejection, i);
        }
    }
    return value->kind == VALUE_LIST || walk_entries(self, value, depth);
}

static bool walk_value(walk_t *self, const value_t *value, int depth)
{
    flat_add(&self->hash, value->kind);
    switch (value->kind) {
    case VALUE_NIL:
    case VALUE_BOOL:
        flat_add(&self->hash, value->kind == VALUE_BOOL && value->boolean);
        self->encoded_size++;
        return true;
    case VALUE_INT:
        add_int(self, value->integer);
        return true;
    case VALUE_REAL:
        return walk_real(self, value->real);
    case VALUE_STRING:
        return walk_text(self, (bytes_t){value->text, value->count});
    case VALUE_BYTES:
        add_bytes(self, (bytes_t){value->text, value->count}, codec_bytes_head_size(value->count));
        return true;
    default:
        return walk_children(self, value, depth);
    }
}

static bool walk_other(walk_t *self, const type_t *type, const void *data, int depth)
{
    const bytes_t *bytes = data;
    const file_t *file = data;
    switch (type->kind) {
    case TYPE_BYTES:
        add_bytes(self, *bytes, codec_bytes_head_size(bytes->size));
        return check_range(self, type, (double)bytes->size);
    case TYPE_FILE:
        self->encoded_size += 1 + sizeof "path" + sizeof "content";
        add_bytes(self, file->content, codec_bytes_head_size(file->content.size));
        return walk_text(self, text_or_empty(file->path));
    case TYPE_ANY:
        return walk_value(self, data, depth);
    default:
        return walk_collection(self, type, data, depth);
    }
}

/* It checks only if there is a `problem` to fill in. */
static bool walk(content_t content, const char *place, long fill_budget, content_facts_t *out, problem_t *problem)
{
    walk_t self; /* most of it is buffers, which are not cleared */
    self.checks = problem != NULL;
    self.hashes = out != NULL;
    self.encoded_size = self.value_count = 0;
    self.copy_size = copy_room(type_size(content.type));
    self.fill_budget = fill_budget;
    rejection_begin(&self.rejection, problem);
    flat_begin(&self.hash);
    if (!walk_part(&self, content.type, content.data, 1)) {
        return rejection_finish(&self.rejection, place);
    }
    if (out) {
        *out = (content_facts_t){flat_finish(&self.hash), self.encoded_size, self.value_count, self.copy_size};
    }
    return true;
}

content_facts_t content_measure(content_t content)
{
    content_facts_t facts = {0};
    walk(content, "", 0, &facts, NULL);
    return facts;
}

bool content_check(content_t content, const char *place, content_facts_t *out, problem_t *problem)
{
    return walk(content, place, RULES_MAX_FILLED, out, problem);
}

bool content_check_stored(content_t content, const char *place, problem_t *problem)
{
    return walk(content, place, INT32_MAX, NULL, problem);
}
