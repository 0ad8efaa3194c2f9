/* Functions of driver.h, answered from /proc. They give false or 0 when there is no such process. */
#pragma once

#include "broker/core/plan.h"

/* Whether the program that its entry names has changed since it started. */
bool proc_is_outdated(void *unused, const plan_t *plan, const agent_entry_t *entry, int64_t pid);

/* Whether a signal has stopped it. A debugger's breakpoint does not count. */
bool proc_is_suspended(void *unused, int64_t pid);

double proc_cpu_s(void *unused, int64_t pid, bool with_descendants);
