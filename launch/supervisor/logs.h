/* One log for each process name, in two files, so that it never holds more than twice LOG_MAX_BYTES. */
#pragma once

#include <muster/arena.h>
#include <muster/buffer.h>
#include <stdint.h>

enum { LOG_MAX_BYTES = 1 << 20 };

/* Output that cannot be written, on a full disk say, is dropped, so that the run goes on. */
void logs_append(const char *folder, const char *process, bytes_t text);

/* Adds a line of the supervisor's own. */
void logs_remark(const char *folder, const char *process, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

void logs_delete(const char *folder, const char *process);

/* Appends all that is kept of an agent's log. If it shares a process, lines that begin with another agent's "[NAME] "
 * are left out. Of an agent that was loaded, or born into a shared process, only the lines with its own name are known.
 * False when there is no such log. */
bool logs_read_agent(const char *folder, const char *agent, buffer_t *out);

/* The last `count` lines of `log`. */
bytes_t logs_tail(bytes_t log, size_t count);

/* The last line that the process itself wrote, cut short and made printable. NULL for none. */
const char *logs_last_line(const char *folder, const char *process, arena_t *arena);

/* Prints on standard error the last few lines that the process, or the agent, itself wrote, unless the call that
 * last had `last_shown` has printed just those. That is 0 at first. */
void logs_show_end(const char *folder, const char *process, uint64_t *last_shown);
