/* Formats values for a person to read, and prints them. Text from a user or an agent is escaped. */
#pragma once

#include "launch/cli/command.h"

/* Whether `descriptor` is a terminal that can move its cursor. */
bool present_is_terminal(int descriptor);

/* The same, unless NO_COLOR is set. */
bool present_has_colour(int descriptor);

/* A string without quotes, nil as "-", and anything else as value_render() has it. */
void present_cell(buffer_t *out, const value_t *value);

/* `rows` is a list of maps, and `columns` their keys to show; NULL ends them. */
void present_table(buffer_t *out, const value_t *rows, const char *const *columns);

/* A map as indented lines. */
void present_tree(buffer_t *out, const value_t *map);

/* Plain numbers on one line, then each map of maps, such as `teams`, as a table. */
void present_metrics(buffer_t *out, const value_t *metrics);

/* One line with the counts of outside calls, or nothing for NULL. */
void present_calls(buffer_t *out, const value_t *calls);

enum { FAULTS_SHOWN = 10 };

/* A line for each of the first few. */
void present_faults(buffer_t *out, const value_t *faults);

/* How a run ended. */
void present_summary(buffer_t *out, const value_t *summary);

/* Appends `label` and the names, as a line, if there are any. */
void present_names(buffer_t *out, const char *label, const value_t *names);

/* Appends the lines of a log, each after `prefix`. */
void present_log(buffer_t *out, bytes_t log, const char *prefix);

/* Writes `out` to standard output, and releases it. Returns an exit status. */
int present_print(call_t *call, buffer_t *out);

/* Prints `value` as JSON if the call asks for that, and else as `readable` lays it out. */
int present_result(call_t *call, const value_t *value, void (*readable)(buffer_t *out, const value_t *value));

/* One line on standard error, after "muster: ". */
void present_note(const char *format, ...) __attribute__((format(printf, 1, 2)));
