#include "broker/sniffer/condition.h"

#include "common/text.h"

#include <fnmatch.h>
#include <math.h>
#include <muster/alloc.h>
#include <stdlib.h>
#include <string.h>

static char *trimmed(arena_t *arena, const char *text, size_t length)
{
    for (; length > 0 && *text == ' '; length--) {
        text++;
    }
    while (length > 0 && text[length - 1] == ' ') {
        length--;
    }
    bool quoted = length >= 2 && strchr("\"'", text[0]) && text[length - 1] == text[0];
    return quoted ? arena_copy(arena, text + 1, length - 2) : arena_copy(arena, text, length);
}

bool condition_parse(arena_t *arena, const char *text, condition_t *out, problem_t *problem)
{
    static const struct {
        const char *sign;
        condition_kind_t kind;
    } signs[] = {{"==", CONDITION_EQUAL},    {"!=", CONDITION_UNEQUAL}, {"<=", CONDITION_AT_MOST},
                 {">=", CONDITION_AT_LEAST}, {"=", CONDITION_EQUAL},    {"<", CONDITION_BELOW},
                 {">", CONDITION_ABOVE}};
    size_t length = strcspn(text, "=!<>");
    *out = (condition_t){.path = trimmed(arena, text, length), .operand = "", .number = NAN};
    const char *rest = "";
    for (size_t i = 0; i < COUNT_OF(signs) && out->kind == CONDITION_PRESENT; i++) {
        if (strncmp(text + length, signs[i].sign, strlen(signs[i].sign)) == 0) {
            rest = text + length + strlen(signs[i].sign);
            out->kind = signs[i].kind;
            out->operand = trimmed(arena, rest, strlen(rest));
        }
    }
    if (!out->path[0] || strchr(out->path, ' ') || (text[length] && out->kind == CONDITION_PRESENT) ||
        strspn(rest + strspn(rest, " "), "=<>") > 0) {
        return problem_set(problem, "expected FIELD, or FIELD and a value around one of = != < <= > >=, not \"%s\"",
                           text);
    }
    if (!text_to_real(out->operand, &out->number)) {
        out->number = NAN;
    }
    return out->kind < CONDITION_BELOW || !isnan(out->number) ||
           problem_set(problem, "\"%s\" compares with something that is not a number", text);
}

static bool equals(const condition_t *self, const value_t *value)
{
    switch (value->kind) {
    case VALUE_STRING:
        return strcmp(self->operand, value->text) == 0 || fnmatch(self->operand, value->text, 0) == 0;
    case VALUE_BOOL:
        return strcasecmp(self->operand, value->boolean ? "true" : "false") == 0;
    case VALUE_NIL:
        return strcmp(self->operand, "null") == 0;
    default:
        return value_real_or(value, NAN) == self->number;
    }
}

static bool compare(const condition_t *self, const value_t *value)
{
    double number = value_real_or(value, NAN);
    switch (self->kind) {
    case CONDITION_PRESENT:
        return true;
    case CONDITION_EQUAL:
        return equals(self, value);
    case CONDITION_UNEQUAL:
        return !equals(self, value);
    case CONDITION_BELOW:
        return number < self->number;
    case CONDITION_AT_MOST:
        return number <= self->number;
    case CONDITION_ABOVE:
        return number > self->number;
    default:
        return number >= self->number;
    }
}

static bool holds_at(const condition_t *self, const value_t *value, const char *path)
{
    size_t length = strcspn(path, ".");
    const char *rest = path + length + (path[length] == '.');
    bool is_index = length > 0 && strspn(path, "0123456789") == length;
    if (value->kind == VALUE_LIST && is_index) {
        unsigned long long index = strtoull(path, NULL, 10);
        return index < value->count && holds_at(self, &value->items[index], rest);
    }
    if (!path[0] && (value->kind != VALUE_LIST || self->kind == CONDITION_PRESENT)) {
        return compare(self, value);
    }
    for (size_t i = 0; value->kind == VALUE_LIST && i < value->count; i++) {
        if (holds_at(self, &value->items[i], path)) {
            return true;
        }
    }
    for (size_t i = 0; value->kind == VALUE_MAP && i < value->count; i++) {
        if (value->items[2 * i].count == length && memcmp(value_key_at(value, i), path, length) == 0) {
            return holds_at(self, value_at(value, i), rest);
        }
    }
    return false;
}

bool condition_holds(const condition_t *self, const value_t *content)
{
    static const char prefix[] = "content."; /* as in the JSON form */
    return holds_at(self, content, self->path) ||
           (strncmp(self->path, prefix, strlen(prefix)) == 0 && holds_at(self, content, self->path + strlen(prefix)));
}
