#include "experiments/slurm/options.h"

#include <muster/text.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    const char *shortest; /* abbreviation that sbatch takes */
    char letter;
    const char *variable;
} option_t;

static const option_t array = {"--array", "--ar", 'a', "SBATCH_ARRAY_INX"};
static const option_t clusters = {"--clusters", "--cluster", 'M', "SBATCH_CLUSTERS"};
static const option_t output = {"--output", "--ou", 'o'};
static const option_t test_only = {"--test-only", "--te"};

/* The last value given, which is empty if none follows; or NULL. */
static const char *value_of(const call_t *call, option_t option)
{
    const char *value = option.variable ? getenv(option.variable) : NULL;
    for (char **word = call->rest; *word; word++) {
        const char *text = *word;
        const char *next = word[1] ? word[1] : "";
        size_t length = strcspn(text, "=");
        if (length >= strlen(option.shortest) && strncmp(text, option.name, length) == 0) {
            value = text[length] ? text + length + 1 : next;
        } else if (option.letter && text[0] == '-' && text[1] == option.letter) {
            value = text[2] ? text + 2 : next;
        }
    }
    return value;
}

/* Muster numbers the tasks itself, so of the indexes only the size of a plain range counts. */
static bool read_array(const call_t *call, const char *value, sbatch_options_t *out)
{
    char *limit = arena_string(call->arena, value);
    char *last = strsep(&limit, "%");
    const char *first = strsep(&last, "-");
    int64_t from = 0;
    int64_t to = 0;
    if (text_to_int(first, &from) && text_to_int(last ? last : first, &to) && from >= 0 && to >= from) {
        out->most_tasks = (size_t)(to - from) + 1;
    }
    int64_t at_once = 0;
    if (limit && (!text_to_int(limit, &at_once) || at_once < 0)) {
        return problem_set(call->problem, "--array: expected a number of tasks after the %%, not \"%s\"", limit);
    }
    out->at_once = (size_t)at_once;
    return true;
}

bool sbatch_options_read(const call_t *call, sbatch_options_t *out)
{
    const char *named = value_of(call, clusters);
    named = named ? named : getenv("SLURM_CLUSTERS");
    *out = (sbatch_options_t){.clusters = named && named[0] ? named : NULL,
                              .only_tests = value_of(call, test_only) != NULL,
                              .has_output = value_of(call, output) != NULL};
    const char *indexes = value_of(call, array);
    return !indexes || read_array(call, indexes, out);
}
