#include "launch/cli/command.h"

#include "common/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <muster/suggestion.h>
#include <muster/type.h>
#include <string.h>

const command_t **commands_find(commands_t self, const char *name, problem_t *problem)
{
    if (name[0] == '-') {
        problem_write(problem, "expected a command before %s; see `muster --help`", name);
        return NULL;
    }
    suggestion_t meant = {.word = name};
    for (size_t i = 0; i < self.count; i++) {
        if (strcmp(self.items[i]->name, name) == 0) {
            return &self.items[i];
        }
        suggestion_offer(&meant, self.items[i]->name);
    }
    problem_write(problem, "unknown command \"%s\"%s; see `muster --help`", name, suggestion_hint(&meant));
    return NULL;
}

static const flag_t *find_flag(const call_t *self, const char *word)
{
    suggestion_t meant = {.word = word};
    for (const flag_t *flag = self->command->flags; flag->name; flag++) {
        const char *spelt = arena_format(self->arena, "--%s", flag->name);
        if (strcmp(spelt, word) == 0) {
            return flag;
        }
        suggestion_offer(&meant, spelt);
    }
    problem_write(self->problem, "unknown flag %s%s; see `muster %s --help`", word, suggestion_hint(&meant),
                  self->command->name);
    return NULL;
}

/* Takes a flag and its value off `*words`. */
static bool parse_flag(call_t *self, char ***words)
{
    const char *word = *(*words)++;
    size_t length = strcspn(word, "=");
    given_flag_t given = {find_flag(self, arena_copy(self->arena, word, length)),
                          word[length] ? word + length + 1 : NULL};
    if (!given.flag) {
        return false;
    }
    if (given.flag->value && !given.value && **words && strncmp(**words, "--", 2) != 0) {
        given.value = *(*words)++;
    }
    if (!given.flag->value != !given.value) {
        return given.value ? problem_set(self->problem, "--%s takes no value", given.flag->name)
                           : problem_set(self->problem, "--%s needs a value: %s", given.flag->name, given.flag->value);
    }
    self->flags[self->flag_count++] = given;
    return true;
}

size_t command_count_words(const char *const *words)
{
    size_t count = 0;
    while (words[count]) {
        count++;
    }
    return count;
}

/* Suggests what an unexpected operand was meant to be. */
static const char *hint_for_surplus(const call_t *self, const char *word)
{
    if (self->command->takes_rest) {
        return " (words to pass on go after --)";
    }
    for (const flag_t *flag = self->command->flags; self->command->max_operands == 0 && flag->name; flag++) {
        if (strcmp(flag->name, "name") == 0 && name_is_valid(word)) {
            return arena_format(self->arena, " (did you mean --name %s?)", word);
        }
    }
    return "";
}

bool call_parse(call_t *self, char **words)
{
    const command_t *command = self->command;
    size_t count = command_count_words((const char *const *)words);
    *self = (call_t){.command = command, .words = words, .arena = self->arena, .problem = self->problem};
    self->flags = ARENA_NEW(self->arena, given_flag_t, count);
    self->operands = ARENA_NEW(self->arena, const char *, count + 1);
    self->rest = command->takes_rest ? words + count : NULL;
    for (bool takes_flags = true; *words && words != self->rest;) {
        const char *word = *words;
        if (takes_flags && strcmp(word, "--") == 0) {
            takes_flags = false;
            words++;
            self->rest = command->takes_rest ? words : NULL;
        } else if (!takes_flags || word[0] != '-' || !word[1] || isdigit((unsigned char)word[1])) {
            self->operands[self->operand_count++] = *words++;
        } else if (!parse_flag(self, &words)) {
            return false;
        }
    }
    self->rest_count = self->rest ? command_count_words((const char *const *)self->rest) : 0;
    if (self->operand_count > command->max_operands) {
        const char *surplus = self->operands[command->max_operands];
        return problem_set(self->problem, "unexpected \"%s\"%s; see `muster %s --help`", surplus,
                           hint_for_surplus(self, surplus), command->name);
    }
    return self->operand_count >= command->min_operands ||
           problem_set(self->problem, "%s needs %s, as in: %s", command->name, command->operands, command->example);
}

static const given_flag_t *last_given(const call_t *self, const char *flag)
{
    for (size_t i = self->flag_count; i-- > 0;) {
        if (strcmp(self->flags[i].flag->name, flag) == 0) {
            return &self->flags[i];
        }
    }
    return NULL;
}

bool call_has(const call_t *self, const char *flag)
{
    return last_given(self, flag) != NULL;
}

const char *call_text(const call_t *self, const char *flag)
{
    const given_flag_t *given = last_given(self, flag);
    return given ? given->value : NULL;
}

const char **call_all(const call_t *self, const char *flag, size_t *count)
{
    const char **items = ARENA_NEW(self->arena, const char *, self->flag_count);
    *count = 0;
    for (size_t i = 0; i < self->flag_count; i++) {
        if (strcmp(self->flags[i].flag->name, flag) == 0) {
            items[(*count)++] = self->flags[i].value;
        }
    }
    return items;
}

const char **call_list(const call_t *self, const char *flag, size_t *count)
{
    size_t given_count = 0;
    const char **given = call_all(self, flag, &given_count);
    const char **items = NULL;
    *count = 0;
    for (size_t i = 0; i < given_count; i++) {
        for (char *rest = arena_string(self->arena, given[i]); rest;) {
            items = arena_extend(self->arena, items, *count, sizeof *items);
            items[(*count)++] = strsep(&rest, ",");
        }
    }
    return items;
}

bool call_int(const call_t *self, const char *flag, int64_t min, int64_t max, int64_t *out)
{
    const char *text = call_text(self, flag);
    return !text || (text_to_int(text, out) && *out >= min && *out <= max) ||
           problem_set(self->problem, "--%s: expected a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"", flag,
                       min, max, text);
}

bool call_real(const call_t *self, const char *flag, double min, double max, double *out)
{
    const char *text = call_text(self, flag);
    return !text || (text_to_real(text, out) && *out >= min && *out <= max) ||
           problem_set(self->problem, "--%s: expected a number from %.15g to %.15g, not \"%s\"", flag, min, max, text);
}

void command_add_help(const command_t *self, buffer_t *out)
{
    enum { FLAG_COLUMN = 30 };
    buffer_format(out, "Usage: muster %s [FLAGS]%s%s\n\n%s.\n", self->name, self->operands[0] ? " " : "",
                  self->operands, self->summary);
    if (self->details) {
        buffer_format(out, "%s\n", self->details);
    }
    buffer_add(out, "\nFlags:\n");
    for (const flag_t *flag = self->flags; flag->name; flag++) {
        size_t start = out->size;
        buffer_format(out, "  --%s %s", flag->name, flag->value ? flag->value : "");
        int used = (int)(out->size - start);
        buffer_format(out, "%*s %s\n", used < FLAG_COLUMN ? FLAG_COLUMN - used : 0, "", flag->help);
    }
    buffer_format(out, "\nExample:\n  %s\n", self->example);
}
