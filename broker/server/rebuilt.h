/* Tells whether a process on this machine still runs the program that its entry names. */
#pragma once

#include "broker/plan.h"

/* True if its executable has been replaced, or a file that its command names has changed since it started. False when
 * there is no such process. */
bool rebuilt_since_start(const plan_t *plan, const agent_entry_t *entry, int64_t pid);
