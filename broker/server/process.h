/* What the kernel knows of a process on this machine. Both give false when there is no such process. */
#pragma once

#include "broker/core/plan.h"

/* Whether the program that its entry names has changed since it started. */
bool process_is_outdated(const plan_t *plan, const agent_entry_t *entry, int64_t pid);

/* Whether a signal has stopped it. A debugger's breakpoint does not count. */
bool process_is_stopped(int64_t pid);
