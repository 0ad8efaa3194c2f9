#include "common/value_checks.h"
#include "emit.h"

#include <inttypes.h>
#include <string.h>

/* Each function here returns a C expression, after writing the variables that the expression needs. */

static const char *literal(emitter_t *self, bytes_t text)
{
    buffer_t out = {0};
    for (size_t i = 0; i < text.size; i++) {
        unsigned char c = (unsigned char)text.data[i];
        if (c < ' ' || c > '~' || strchr("\"\\?", c)) {
            buffer_format(&out, "\\%03o", c);
        } else {
            buffer_append(&out, &c, 1);
        }
    }
    const char *quoted = arena_format(self->arena, "\"%s\"", buffer_text(&out));
    buffer_release(&out);
    return quoted;
}

static const char *real(emitter_t *self, double number)
{
    return isinf(number) ? (number < 0 ? "-HUGE_VAL" : "HUGE_VAL") : arena_format(self->arena, "%a", number);
}

/* Writes an array whose items are `parts`, and returns its name. */
static const char *array(emitter_t *self, const char *type, const char **parts, size_t count)
{
    if (count == 0) {
        return "NULL";
    }
    const char *name = arena_format(self->arena, "part_%d", ++self->serial);
    buffer_format(&self->out, "static %s %s[] = {\n", type, name);
    for (size_t i = 0; i < count; i++) {
        buffer_format(&self->out, "    %s,\n", parts[i]);
    }
    buffer_add(&self->out, "};\n");
    return name;
}

static const char *constant(emitter_t *self, const value_t *value)
{
    const char *body = ".integer = 0";
    if (value->kind == VALUE_BOOL) {
        body = value->boolean ? ".boolean = true" : ".boolean = false";
    } else if (value->kind == VALUE_INT) {
        body = arena_format(self->arena, ".integer = %" PRId64, value->integer);
    } else if (value->kind == VALUE_REAL) {
        body = arena_format(self->arena, ".real = %s", real(self, value->real));
    } else if (value->kind == VALUE_STRING || value->kind == VALUE_BYTES) {
        body = arena_format(self->arena, ".text = %s", literal(self, (bytes_t){value->text, value->count}));
    } else if (value->kind != VALUE_NIL) {
        size_t count = value_child_count(value);
        const char **parts = ARENA_NEW(self->arena, const char *, count);
        for (size_t i = 0; i < count; i++) {
            parts[i] = constant(self, &value->items[i]);
        }
        body = arena_format(self->arena, ".items = %s", array(self, "const value_t", parts, count));
    }
    return arena_format(self->arena, "{.kind = %d, .count = %" PRIu32 ", %s}", value->kind, value->count, body);
}

static const char *constant_pointer(emitter_t *self, const value_t *value)
{
    return value ? array(self, "const value_t", (const char *[]){constant(self, value)}, 1) : "NULL";
}

static const char *type_pointer(emitter_t *self, const type_t *type)
{
    if (type->name) {
        return arena_format(self->arena, "&%s", c_symbol(self, type));
    }
    const char *body =
        arena_format(self->arena, "{.kind = %d, .size = sizeof(%s), .min = %s, .max = %s, .lowercase = %d, .item = %s}",
                     type->kind, c_type(self, type), real(self, type->min), real(self, type->max), type->lowercase,
                     type->item ? type_pointer(self, type->item) : "NULL");
    return array(self, "const type_t", &body, 1);
}

static const char *field_entry(emitter_t *self, const type_t *record, const field_t *field)
{
    const char *owner = c_type(self, record);
    const char *name = c_word(self, field->key.text);
    const char *type = type_pointer(self, field->type);
    const char *fallback = constant_pointer(self, field->fallback);
    bool flagged = field->optional && !type_is_text(field->type);
    return arena_format(self->arena, "{%s, %s, %s, %s, %d, %d, offsetof(%s, %s), %s}", constant(self, &field->key),
                        literal(self, bytes_of_string(field->doc)), type, fallback, field->optional, field->live, owner,
                        name, flagged ? arena_format(self->arena, "offsetof(%s, has_%s)", owner, name) : "0");
}

static void emit_named(emitter_t *self, const type_t *type)
{
    bool is_enum = type->kind == TYPE_ENUM;
    const char **parts = ARENA_NEW(self->arena, const char *, type->count);
    for (size_t i = 0; i < type->count; i++) {
        parts[i] = is_enum ? literal(self, bytes_of_string(type->words[i])) : field_entry(self, type, &type->fields[i]);
    }
    const char *members = array(self, is_enum ? "const char *const" : "const field_t", parts, type->count);
    const char *example = constant_pointer(self, type->example);
    buffer_format(&self->out,
                  "const type_t %s = {.kind = %d, .name = \"%s\", .doc = %s, .size = sizeof(%s), .%s = %s, "
                  ".count = %zu, .performatives = %" PRIu32 ", .routine = %d, .example = %s};\n\n",
                  c_symbol(self, type), type->kind, type->name, literal(self, bytes_of_string(type->doc)),
                  c_type(self, type), is_enum ? "words" : "fields", members, type->count, type->performatives,
                  type->routine, example);
}

void emit_source(emitter_t *self)
{
    const vocabulary_t *vocabulary = self->vocabulary;
    buffer_format(&self->out, "/* Generated from %s.yaml. Edit that file. */\n#include \"concepts/%s.h\"\n\n",
                  vocabulary->name, vocabulary->name);
    const char **all = ARENA_NEW(self->arena, const char *, vocabulary->count);
    for (size_t i = 0; i < vocabulary->count; i++) {
        emit_named(self, vocabulary->types[i]);
        all[i] = type_pointer(self, vocabulary->types[i]);
    }
    const char *types = array(self, "const type_t *const", all, vocabulary->count);
    buffer_format(&self->out, "const vocabulary_t %s_vocabulary = {\"%s\", \"%s\", %s, %zu};\n",
                  c_word(self, vocabulary->name), vocabulary->name, vocabulary->c_prefix, types, vocabulary->count);
}
