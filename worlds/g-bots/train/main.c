/* The program behind `muster train`. ../world.yaml declares its flags, and `muster` refuses any other. */
#include "train/report.h"
#include "train/training.h"

#include <errno.h>
#include <inttypes.h>
#include <muster/clock.h>
#include <muster/file.h>
#include <muster/json.h>
#include <muster/progress.h>
#include <muster/text.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { EXIT_DONE, EXIT_FAILED, EXIT_BAD_INPUT };
enum { BAR_WIDTH = 30 };

typedef struct {
    bool json, trains;
    int64_t cases_per_layout;
    const char *file;
    training_t training;
} options_t;

static void draw_bar(double progress)
{
    if (progress_is_in_background()) {
        return;
    }
    buffer_t bar = {0};
    progress_add_bar(&bar, progress, 1, BAR_WIDTH);
    fprintf(stderr, "\rtraining  %s %3.0f%%%s", buffer_text(&bar), 100 * progress, progress >= 1 ? "\r\033[K" : "");
    buffer_release(&bar);
}

/* The last value of a flag, "" for a switch, or NULL. Each word is --NAME or --NAME=VALUE. */
static const char *find_flag(char **words, const char *flag)
{
    const char *value = NULL;
    for (; *words; words++) {
        size_t length = strcspn(*words, "=");
        if (length == strlen(flag) && strncmp(*words, flag, length) == 0) {
            value = *words + length + ((*words)[length] == '=');
        }
    }
    return value;
}

static bool read_number(char **words, const char *flag, int64_t min, int64_t max, int64_t *out, problem_t *problem)
{
    const char *text = find_flag(words, flag);
    return !text || (text_to_int(text, out) && *out >= min && *out <= max) ||
           problem_set(problem, "%s: expected a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"", flag, min,
                       max, text);
}

static bool can_draw_bar(void)
{
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
}

static bool read_options(char **words, options_t *out, problem_t *problem)
{
    const char *judged = find_flag(words, "--judge"), *written = find_flag(words, "--out");
    if (judged && (written || find_flag(words, "--seed") || find_flag(words, "--examples"))) {
        return problem_set(problem, "--judge trains nothing, so it takes no --seed, --examples or --out");
    }
    *out = (options_t){.json = find_flag(words, "--json") != NULL,
                       .trains = !judged,
                       .cases_per_layout = 500,
                       .file = judged    ? judged
                               : written ? written
                                         : "g-bots.weights",
                       .training = {.seed = 1, .examples = 8000000, .report = can_draw_bar() ? draw_bar : NULL}};
    return read_number(words, "--seed", INT64_MIN, INT64_MAX, &out->training.seed, problem) &&
           read_number(words, "--examples", 1, 10000000000, &out->training.examples, problem) &&
           read_number(words, "--cases", 1, 50000, &out->cases_per_layout, problem);
}

/* Checked before the training, which takes minutes. */
static bool check_writable(const char *path, arena_t *arena, problem_t *problem)
{
    struct stat status;
    if (!path[0] || (stat(path, &status) == 0 && !S_ISREG(status.st_mode))) {
        return problem_set(problem, "cannot write \"%s\": it is not a regular file", path);
    }
    const char *slash = strrchr(path, '/');
    const char *folder = arena_format(arena, "%.*s.", slash ? (int)(slash + 1 - path) : 0, path);
    return access(folder, W_OK | X_OK) == 0 || problem_set(problem, "cannot write %s: %s", path, strerror(errno));
}

static const char *find_target(const options_t *options, arena_t *arena, problem_t *problem)
{
    return file_replaceable(arena, options->file, 0, NETWORKS_MAGIC, "a file of weights", problem);
}

static bool train(const options_t *options, arena_t *arena, value_t *result, problem_t *problem)
{
    double start = clock_now();
    networks_t networks = training_run(&options->training);
    buffer_t saved = {0};
    networks_write(&networks, &saved);
    const char *target = find_target(options, arena, problem); /* again, since minutes have passed */
    bool written = target && file_replace(target, buffer_bytes(&saved), FILE_DURABLE, problem);
    buffer_release(&saved);
    networks_release(&networks);
    *result = value_with(arena, *result, "seed", value_int(options->training.seed));
    *result = value_with(arena, *result, "examples", value_int(options->training.examples));
    *result = value_with(arena, *result, "wall_s", value_real(clock_now() - start));
    return written;
}

static bool judge(const options_t *options, evaluation_t *evaluation, problem_t *problem)
{
    buffer_t saved = {0};
    networks_t networks = {0};
    bool read =
        file_read(options->file, NETWORKS_MAX_BYTES, &saved, problem) &&
        (networks_read(&networks, buffer_bytes(&saved), problem) || problem_prefix(problem, "%s: ", options->file));
    if (read) {
        *evaluation = evaluate_networks(&networks, (size_t)options->cases_per_layout);
    }
    networks_release(&networks);
    buffer_release(&saved);
    return read;
}

static bool print(const options_t *options, const value_t *result, const evaluation_t *evaluation, problem_t *problem)
{
    buffer_t out = {0};
    if (options->json) {
        json_write(&out, result);
        buffer_add(&out, "\n");
    } else {
        if (options->trains) {
            buffer_add(&out, "wrote ");
            text_add_printable(&out, bytes_of_string(options->file));
            buffer_format(&out, " after %.1f s of training\n", value_real_or(value_get(result, "wall_s"), 0));
        }
        report_table(&out, evaluation);
    }
    bool printed = file_write_all(STDOUT_FILENO, buffer_bytes(&out)) ||
                   problem_set(problem, "cannot write the result: %s", strerror(errno));
    buffer_release(&out);
    return printed;
}

static int train_and_judge(const options_t *options, arena_t *arena, problem_t *problem)
{
    value_t result = value_with(arena, (value_t){0}, "file", value_string(options->file));
    evaluation_t evaluation;
    if (options->trains && (!check_writable(options->file, arena, problem) || !find_target(options, arena, problem))) {
        return EXIT_BAD_INPUT;
    }
    if (options->trains && !train(options, arena, &result, problem)) {
        return EXIT_FAILED;
    }
    if (!judge(options, &evaluation, problem)) {
        return EXIT_BAD_INPUT;
    }
    result = report_value(arena, result, &evaluation);
    return print(options, &result, &evaluation, problem) ? EXIT_DONE : EXIT_FAILED;
}

int main(int argc, char **argv)
{
    options_t options;
    arena_t arena = {0};
    problem_t problem = {""};
    int status = read_options(argv + (argc > 0), &options, &problem) ? train_and_judge(&options, &arena, &problem)
                                                                     : EXIT_BAD_INPUT;
    if (status != EXIT_DONE) {
        fprintf(stderr, "muster: %s\n", problem.text);
    }
    arena_release(&arena);
    return status;
}
