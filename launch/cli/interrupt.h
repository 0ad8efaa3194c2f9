/* Ctrl-C as something to wait for, in a command that has more to do before it ends. */
#pragma once

#include <stdbool.h>

/* A descriptor that becomes readable on SIGINT or SIGTERM, which no longer end the process. Call it before any thread
 * is made. */
int interrupt_watch(void);

bool interrupt_has_come(int descriptor);
