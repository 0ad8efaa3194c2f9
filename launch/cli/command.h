/* A subcommand of `muster` is one table: its help, its flags and its function. */
#pragma once

#include <muster/value.h>

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_BAD_INPUT = 2 };

/* Returned in place of an exit status by a step of a command that has not finished. */
enum { GOING_ON = -1 };

typedef struct {
    const char *name;  /* without dashes; NULL ends a list */
    const char *value; /* what the help calls its value; NULL for a switch */
    const char *help;
} flag_t;

#define FLAG_NAME \
    { \
        "name", "NAME", "The deployment; needed only when several run" \
    }
#define FLAG_JSON \
    { \
        "json", NULL, "Print JSON" \
    }

typedef struct {
    const flag_t *flag;
    const char *value;
} given_flag_t;

/* One invocation of a command, parsed. */
typedef struct {
    const struct command *command;
    char **words; /* all that follow the command's name, ending with NULL */
    given_flag_t *flags;
    size_t flag_count;
    const char **operands;
    size_t operand_count;
    char **rest; /* the words after `--`, ending with NULL; NULL if the command takes none */
    size_t rest_count;
    arena_t *arena;
    problem_t *problem; /* printed if the command returns anything but EXIT_DONE, unless it is empty */
} call_t;

typedef struct command {
    const char *name;
    const char *operands; /* as the help shows them */
    size_t min_operands;
    size_t max_operands;
    bool takes_rest;
    const char *summary;
    const char *details; /* may be NULL */
    const char *example;
    const flag_t *flags;
    int (*run)(call_t *call);
} command_t;

typedef struct {
    const command_t **items;
    size_t count;
} commands_t;

/* Its place in the list, or NULL. */
const command_t **commands_find(commands_t self, const char *name, problem_t *problem);

/* How many come before the NULL. */
size_t command_count_words(const char *const *words);

/* `words` follow the command's name, and end with NULL. Flags and operands may come in any order. */
bool call_parse(call_t *self, char **words);

bool call_has(const call_t *self, const char *flag);

/* The last value given, or NULL. */
const char *call_text(const call_t *self, const char *flag);

/* Every value given. */
const char **call_all(const call_t *self, const char *flag, size_t *count);

/* Every value given, each split at its commas. */
const char **call_list(const call_t *self, const char *flag, size_t *count);

/* These leave `out` as it is when the flag was not given. */
bool call_int(const call_t *self, const char *flag, int64_t min, int64_t max, int64_t *out);
bool call_real(const call_t *self, const char *flag, double min, double max, double *out);

/* Sets the problem, and yields `status`. */
#define call_fail(self, status, ...) (problem_write((self)->problem, __VA_ARGS__), (status))

void command_add_help(const command_t *self, buffer_t *out);
