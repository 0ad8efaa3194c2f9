/* The program behind `muster train`, which checks the flags and passes them on in a fixed order:
 *   train json|table CASES FILE [SEED EXAMPLES bar|quiet]
 * With the last three it first trains, into FILE. It always judges what FILE holds. */
#include "train/report.h"
#include "train/training.h"

#include <errno.h>
#include <muster/clock.h>
#include <muster/file.h>
#include <muster/json.h>
#include <muster/progress.h>
#include <muster/text.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_DONE, EXIT_FAILED, EXIT_BAD_INPUT };
enum { BAR_WIDTH = 30 };

typedef struct {
    bool json, trains;
    int64_t cases_per_layout;
    const char *file;
    training_t training;
} order_t;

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

static bool read_order(int count, char **words, order_t *out)
{
    if (count != 4 && count != 7) {
        return false;
    }
    *out = (order_t){.json = strcmp(words[1], "json") == 0, .trains = count == 7, .file = words[3]};
    out->training.report = out->trains && strcmp(words[6], "bar") == 0 ? draw_bar : NULL;
    return text_to_int(words[2], &out->cases_per_layout) && out->cases_per_layout > 0 &&
           (!out->trains ||
            (text_to_int(words[4], &out->training.seed) && text_to_int(words[5], &out->training.examples)));
}

static const char *find_target(const order_t *order, arena_t *arena, problem_t *problem)
{
    return file_replaceable(arena, order->file, 0, NETWORKS_MAGIC, "a file of weights", problem);
}

static bool train(const order_t *order, arena_t *arena, value_t *result, problem_t *problem)
{
    double start = clock_now();
    networks_t networks = training_run(&order->training);
    buffer_t saved = {0};
    networks_write(&networks, &saved);
    const char *target = find_target(order, arena, problem); /* again, since minutes have passed */
    bool written = target && file_replace(target, buffer_bytes(&saved), FILE_DURABLE, problem);
    buffer_release(&saved);
    networks_release(&networks);
    *result = value_with(arena, *result, "seed", value_int(order->training.seed));
    *result = value_with(arena, *result, "examples", value_int(order->training.examples));
    *result = value_with(arena, *result, "wall_s", value_real(clock_now() - start));
    return written;
}

static bool judge(const order_t *order, evaluation_t *evaluation, problem_t *problem)
{
    buffer_t saved = {0};
    networks_t networks = {0};
    bool read =
        file_read(order->file, NETWORKS_MAX_BYTES, &saved, problem) &&
        (networks_read(&networks, buffer_bytes(&saved), problem) || problem_prefix(problem, "%s: ", order->file));
    if (read) {
        *evaluation = evaluate_networks(&networks, (size_t)order->cases_per_layout);
    }
    networks_release(&networks);
    buffer_release(&saved);
    return read;
}

static bool print(const order_t *order, const value_t *result, const evaluation_t *evaluation, problem_t *problem)
{
    buffer_t out = {0};
    if (order->json) {
        json_write(&out, result);
        buffer_add(&out, "\n");
    } else {
        if (order->trains) {
            buffer_add(&out, "wrote ");
            text_add_printable(&out, bytes_of_string(order->file));
            buffer_format(&out, " after %.1f s of training\n", value_real_or(value_get(result, "wall_s"), 0));
        }
        report_table(&out, evaluation);
    }
    bool printed = file_write_all(STDOUT_FILENO, buffer_bytes(&out)) ||
                   problem_set(problem, "cannot write the result: %s", strerror(errno));
    buffer_release(&out);
    return printed;
}

static int carry_out(const order_t *order, arena_t *arena, problem_t *problem)
{
    value_t result = value_with(arena, (value_t){0}, "file", value_string(order->file));
    evaluation_t evaluation;
    if (order->trains && !find_target(order, arena, problem)) {
        return EXIT_BAD_INPUT;
    }
    if (order->trains && !train(order, arena, &result, problem)) {
        return EXIT_FAILED;
    }
    if (!judge(order, &evaluation, problem)) {
        return EXIT_BAD_INPUT;
    }
    result = report_value(arena, result, &evaluation);
    return print(order, &result, &evaluation, problem) ? EXIT_DONE : EXIT_FAILED;
}

int main(int argc, char **argv)
{
    order_t order;
    arena_t arena = {0};
    problem_t problem = {"this program is started by `muster train`"};
    int status = read_order(argc, argv, &order) ? carry_out(&order, &arena, &problem) : EXIT_BAD_INPUT;
    if (status != EXIT_DONE) {
        fprintf(stderr, "muster: %s\n", problem.text);
    }
    arena_release(&arena);
    return status;
}
