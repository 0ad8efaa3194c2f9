#include "ontology/unpack.h"

#include "ontology/decode.h"
#include "ontology/structs.h"
#include "ontology/vocabulary.h"

#define INLINED __attribute__((always_inline)) static inline

typedef const unsigned char *position_t;

/* Each read_* function takes the position of a value and a zeroed struct. It gives the position after the value, or
 * NULL if it is refused. */
static position_t read_any_form(unpacker_t *self, position_t start, const type_t *type, const field_t *field,
                                char *out);
static position_t read_record(unpacker_t *self, position_t next, const type_t *type, size_t count, char *out);
static position_t read_collection(unpacker_t *self, position_t next, const type_t *type, size_t count, void *out);

static position_t refused(bool rejected)
{
    (void)rejected;
    return NULL;
}

static position_t take(unpacker_t *self, position_t next, value_t *out)
{
    cursor_t cursor = {next, self->cursor.end};
    return cursor_take(&cursor, out) ? cursor.next : refused(cursor_reject(cursor, &self->rejection));
}

static position_t skip(unpacker_t *self, position_t next)
{
    cursor_t cursor = {next, self->cursor.end};
    return cursor_skip(&cursor) ? cursor.next : refused(cursor_reject(cursor, &self->rejection));
}

/* A zero byte would pass for the end of the string, so content_check() could not find it. */
INLINED bool store_text(unpacker_t *self, bytes_t text, const char **out)
{
    *out = arena_copy(self->arena, text.data, text.size);
    return !self->is_strict || !memchr(text.data, 0, text.size) || reject_invalid_text(&self->rejection);
}

INLINED bool take_point(cursor_t *cursor, size_t axes, double *out)
{
    return cursor_take_tag(cursor, TAG_SHORT_LIST + axes) && cursor_take_double(cursor, out) &&
           cursor_take_double(cursor, out + 1) && (axes == 2 || cursor_take_double(cursor, out + 2));
}

/* Reads the form that this codec writes without a call. `field` is NULL for an item. */
INLINED position_t read_part(unpacker_t *self, position_t next, const type_t *type, const field_t *field, void *out)
{
    cursor_t cursor = {next, self->cursor.end};
    bytes_t text;
    size_t count = 0;
    bool taken = false;
    switch (type->kind) {
    case TYPE_REAL:
        taken = cursor_take_double(&cursor, out);
        break;
    case TYPE_INT:
        taken = cursor_take_natural(&cursor, out);
        break;
    case TYPE_BOOL:
        taken = cursor_take_bool(&cursor, out);
        break;
    case TYPE_VEC2:
        taken = take_point(&cursor, 2, out);
        break;
    case TYPE_VEC3:
        taken = take_point(&cursor, 3, out);
        break;
    case TYPE_ENUM:
        taken = cursor_take_short_string(&cursor, &text) && (*(int *)out = enum_index(type, text)) >= 0;
        break;
    case TYPE_STRING:
    case TYPE_NAME:
        if (cursor_take_string(&cursor, &text)) {
            return store_text(self, text, out) ? cursor.next : NULL;
        }
        break;
    case TYPE_RECORD:
        if (cursor_take_short_head(&cursor, TAG_SHORT_MAP, &count)) {
            return read_record(self, cursor.next, type, count, out);
        }
        break;
    case TYPE_LIST:
        if (cursor_take_short_head(&cursor, TAG_SHORT_LIST, &count)) {
            return read_collection(self, cursor.next, type, count, out);
        }
        break;
    default:
        break;
    }
    return taken ? cursor.next : read_any_form(self, next, type, field, out);
}

static inline bool fill_absent(unpacker_t *self, const field_t *field, char *record)
{
    if (self->is_strict && !rule_may_be_absent(&self->rejection, field, &self->fill_budget)) {
        return false;
    }
    if (field->fallback || !field->optional) {
        bind_field(self->arena, field, NULL, record);
    }
    return true;
}

/* A field that is nil is absent, and that is a mistake of its record. */
__attribute__((cold)) static position_t refuse_field(unpacker_t *self, position_t value, const field_t *field)
{
    return refused(cursor_take_tag(&(cursor_t){value, self->cursor.end}, TAG_NIL) ||
                   rejection_under_key(&self->rejection, &field->key));
}

static position_t read_hooked(unpacker_t *self, position_t next, const field_t *field, char *record)
{
    cursor_t cursor = {next, self->cursor.end};
    value_t head;
    if (!cursor_take(&cursor, &head) || head.kind != VALUE_LIST) {
        return read_any_form(self, next, field->type, field, record + field->offset);
    }
    if (!self->hook->read(self->hook->context, head.count, &cursor)) {
        self->rejection.is_malformed = true; /* so that the hook's error stays as it is */
        return NULL;
    }
    return cursor.next;
}

/* A key that is no field. A frame has one such key, for its name. */
static position_t read_unknown(unpacker_t *self, position_t next, const type_t *type, const value_t *key,
                               bool *is_named)
{
    bytes_t text = {key->text, key->count};
    if (type == self->frame && bytes_equal(text, bytes_of_string("frame"))) {
        if (*is_named) {
            return refused(reject_repeated_key(&self->rejection, text));
        }
        *is_named = true;
    } else if (self->is_strict) {
        return refused(text_is_valid(text) ? reject_unknown_key(&self->rejection, type, key)
                                           : reject_invalid_text(&self->rejection));
    }
    return skip(self, next);
}

/* The search begins at `likely`, since a sender that leaves fields out mostly keeps the order of the others. */
INLINED size_t find_field(const type_t *type, const value_t *key, size_t likely)
{
    for (size_t left = type->count, i = likely; left > 0; left--, i++) {
        i = i == type->count ? 0 : i;
        if (type->fields[i].key.count == key->count &&
            bytes_are_same(type->fields[i].key.text, key->text, key->count)) {
            return i;
        }
    }
    return type->count;
}

INLINED position_t take_key(unpacker_t *self, position_t next, value_t *out)
{
    cursor_t cursor = {next, self->cursor.end};
    bytes_t text;
    if (cursor_take_short_string(&cursor, &text)) {
        *out = (value_t){VALUE_STRING, (uint32_t)text.size, .text = text.data};
        return cursor.next;
    }
    next = take(self, next, out);
    return !next || out->kind == VALUE_STRING ? next : refused(reject_key_kind(&self->rejection));
}

/* Reads the other `count` entries of a record whose fields before `first` have been read. */
static position_t read_in_any_order(unpacker_t *self, position_t next, const type_t *type, size_t first, size_t count,
                                    char *out)
{
    uint64_t seen[VOCABULARY_MAX_FIELDS / 64 + 1] = {0};
    bool is_named = false;
    for (size_t likely = first; count > 0 && next; count--) {
        value_t key;
        position_t value = take_key(self, next, &key);
        size_t index = value ? find_field(type, &key, likely) : type->count;
        if (index == type->count) {
            next = value ? read_unknown(self, value, type, &key, &is_named) : NULL;
            continue;
        }
        if (index < first || (seen[index / 64] >> index % 64 & 1)) {
            return refused(reject_repeated_key(&self->rejection, (bytes_t){key.text, key.count}));
        }
        seen[index / 64] |= UINT64_C(1) << index % 64;
        likely = index + 1;
        const field_t *field = &type->fields[index];
        field_mark_present(field, out);
        next = type == self->frame && self->hook && field->offset == self->hook->offset
                   ? read_hooked(self, value, field, out)
                   : read_part(self, value, field->type, field, out + field->offset);
        if (!next) {
            return refuse_field(self, value, field);
        }
    }
    for (size_t i = first; next && i < type->count; i++) {
        if (!(seen[i / 64] >> i % 64 & 1) && !fill_absent(self, &type->fields[i], out)) {
            return NULL;
        }
    }
    return next;
}

/* As long as the keys come in the order of the definition, none can be missing or repeated. */
static position_t read_record(unpacker_t *self, position_t next, const type_t *type, size_t count, char *out)
{
    const field_t *field = type->fields;
    size_t in_order = count < type->count ? count : type->count;
    size_t left = in_order;
    for (; left > 0; left--, field++) {
        cursor_t cursor = {next, self->cursor.end};
        if (!cursor_take_word(&cursor, field->key.text, field->key.count)) {
            break;
        }
        field_mark_present(field, out);
        if (!(next = read_part(self, cursor.next, field->type, field, out + field->offset))) {
            return refuse_field(self, cursor.next, field);
        }
    }
    size_t read = in_order - left;
    return left == 0 && count == type->count ? next : read_in_any_order(self, next, type, read, count - read, out);
}

static position_t read_collection(unpacker_t *self, position_t next, const type_t *type, size_t count, void *out)
{
    size_t size = type_size(type->item);
    if (self->is_strict && __builtin_sub_overflow(self->room, count * size, &self->room)) {
        self->room = 0;
        return refused(rule_in_range(type, (double)count) ? reject_too_many_defaults(&self->rejection)
                                                          : reject_range(&self->rejection, type, (double)count));
    }
    collection_t all = {arena_array(self->arena, count, size), count,
                        type->kind == TYPE_MAP ? ARENA_NEW(self->arena, const char *, count) : NULL};
    collection_store(type, all, out);
    for (size_t i = 0; i < count; i++) {
        value_t key = {0};
        if (all.names && (!(next = take_key(self, next, &key)) ||
                          !store_text(self, (bytes_t){key.text, key.count}, &all.names[i]))) {
            return NULL;
        }
        if (!(next = read_part(self, next, type->item, NULL, all.items + i * size))) {
            return refused(all.names ? rejection_under_key(&self->rejection, &key)
                                     : rejection_under_index(&self->rejection, i));
        }
    }
    return next;
}

static position_t read_point(unpacker_t *self, position_t next, size_t axes, double *out)
{
    for (size_t i = 0; next && i < axes; i++) {
        value_t axis;
        if (!take(self, next, &axis)) {
            return NULL;
        }
        if (self->is_strict && axis.kind != VALUE_INT && axis.kind != VALUE_REAL) {
            return refused(reject_number(&self->rejection, &axis));
        }
        out[i] = value_real_or(&axis, 0);
        next = skip(self, next);
    }
    return next;
}

/* For `any` and `file`. */
static position_t read_value(unpacker_t *self, position_t start, const type_t *type, void *out)
{
    if (type->kind == TYPE_ANY && self->is_shallow) {
        position_t next = skip(self, start);
        *(value_t *)out = value_bytes(bytes_between(start, next ? next : start));
        return next;
    }
    cursor_t cursor = {start, self->cursor.end};
    value_t value;
    if (!decode_next(self->arena, &cursor, 0, &value, &self->rejection)) {
        return NULL;
    }
    if (type->kind == TYPE_FILE && self->is_strict && !rule_is_file(&value)) {
        return refused(reject_kind(&self->rejection, type, &value));
    }
    bind_into(self->arena, type, &value, out);
    return cursor.next;
}

/* `head` was taken from `start`, and is not of the type's kind. */
static position_t read_unfit(unpacker_t *self, position_t start, const value_t *head, const type_t *type,
                             const field_t *field, char *out)
{
    if (field && (head->kind == VALUE_NIL || !self->is_strict)) {
        field_clear(field, out - field->offset);
        return fill_absent(self, field, out - field->offset) ? skip(self, start) : NULL;
    }
    if (!self->is_strict || type->kind == TYPE_ANY) {
        bind_into(self->arena, type, NULL, out);
        return skip(self, start);
    }
    if (type->kind == TYPE_RECORD && head->kind == VALUE_NIL) {
        return read_record(self, start + 1, type, 0, out);
    }
    return refused(reject_kind(&self->rejection, type, head));
}

static position_t read_any_form(unpacker_t *self, position_t start, const type_t *type, const field_t *field, char *out)
{
    value_t head;
    position_t next = take(self, start, &head);
    if (!next) {
        return NULL;
    }
    if (self->is_strict && head.kind == VALUE_STRING && type->kind != TYPE_ANY &&
        !text_is_valid((bytes_t){head.text, head.count})) {
        return refused(reject_invalid_text(&self->rejection));
    }
    head = self->is_strict ? rule_read_as(type, head) : head;
    if (!bind_fits(type, &head)) {
        return read_unfit(self, start, &head, type, field, out);
    }
    switch (type->kind) {
    case TYPE_RECORD:
        return read_record(self, next, type, head.count, out);
    case TYPE_LIST:
    case TYPE_MAP:
        return read_collection(self, next, type, head.count, out);
    case TYPE_VEC2:
    case TYPE_VEC3:
        return read_point(self, next, head.count, (double *)out);
    case TYPE_ANY:
    case TYPE_FILE:
        return read_value(self, start, type, out);
    default:
        if (type_is_text(type) || (type->kind == TYPE_BYTES && !self->is_shallow)) {
            head.text = arena_copy(self->arena, head.text, head.count);
        }
        bind_into(self->arena, type, &head, out);
        return next;
    }
}

void unpacker_begin(unpacker_t *self, arena_t *arena, bytes_t encoded, unpack_mode_t mode, problem_t *problem)
{
    enum { MOST_PER_BYTE = 32 }; /* of struct for one of input: a nil in a list of `any` takes 24 */
    self->cursor = cursor_over(encoded);
    self->arena = arena;
    self->is_strict = mode == UNPACK_STRICT;
    self->room = MOST_PER_BYTE * encoded.size + 2 * (size_t)RULES_MAX_FILLED * RULES_BYTES_PER_FILL;
    self->fill_limit = RULES_MAX_FILLED;
    self->hook = NULL;
    self->frame = NULL;
    self->rejection.problem = problem;
}

static void *begin_read(unpacker_t *self, const type_t *type, bool is_shallow)
{
    self->is_shallow = is_shallow;
    self->fill_budget = self->fill_limit;
    rejection_begin(&self->rejection, self->rejection.problem);
    return arena_array(self->arena, 1, type_size(type));
}

static void *finish_read(unpacker_t *self, position_t next, const char *place, void *out)
{
    if (!next) {
        rejection_finish(&self->rejection, place);
        return NULL;
    }
    self->cursor.next = next;
    return out;
}

static void *read_next(unpacker_t *self, const type_t *type, const char *place, bool is_shallow)
{
    void *out = begin_read(self, type, is_shallow);
    return finish_read(self, read_part(self, self->cursor.next, type, NULL, out), place, out);
}

void *unpack_next(unpacker_t *self, const type_t *type, const char *place)
{
    return read_next(self, type, place, false);
}

void *unpack_next_shallow(unpacker_t *self, const type_t *type, const char *place)
{
    return read_next(self, type, place, true);
}

void *unpack_content(arena_t *arena, const type_t *type, bytes_t encoded, problem_t *problem)
{
    unpacker_t self;
    unpacker_begin(&self, arena, encoded, UNPACK_LENIENT, problem);
    void *out = decode_may_begin(encoded, &self.rejection) ? unpack_next(&self, type, "") : NULL;
    return out && decode_may_end(&self.cursor, &self.rejection) ? out : NULL;
}

void *unpack_frame(unpacker_t *self, const type_t *type, const char *place, const unpack_hook_t *hook)
{
    void *out = begin_read(self, type, true);
    self->frame = type;
    self->hook = hook;
    value_t head;
    position_t next = take(self, self->cursor.next, &head);
    if (next) {
        next = head.kind == VALUE_MAP ? read_in_any_order(self, next, type, 0, head.count, out)
                                      : refused(reject_kind(&self->rejection, type, &head));
    }
    self->frame = NULL;
    return finish_read(self, next, place, out) && decode_may_end(&self->cursor, &self->rejection) ? out : NULL;
}

static bool take_is_word(cursor_t *cursor, const char *word)
{
    value_t piece;
    cursor_t start = *cursor;
    return cursor_take_word(cursor, word, strlen(word)) ||
           (cursor_skip(cursor) && cursor_take(&start, &piece) && piece.kind == VALUE_STRING &&
            bytes_equal((bytes_t){piece.text, piece.count}, bytes_of_string(word)));
}

bool unpack_is_frame(const type_t *type, bytes_t encoded)
{
    cursor_t cursor = cursor_over(encoded);
    value_t head;
    if (!cursor_take(&cursor, &head) || head.kind != VALUE_MAP) {
        return false;
    }
    for (size_t i = 0; i < head.count; i++) {
        if (take_is_word(&cursor, "frame")) {
            return take_is_word(&cursor, type->name);
        }
        if (!cursor_skip(&cursor)) {
            break;
        }
    }
    return false;
}
