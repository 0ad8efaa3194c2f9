/* Turns Ctrl-C into a descriptor to poll, for a command that must clean up or print before it exits. */
#pragma once

#include <stdbool.h>

/* A descriptor that becomes readable on SIGINT or SIGTERM, which no longer end the process. Call it before any thread
 * is made. */
int interrupt_watch(void);

bool interrupt_has_come(int descriptor);
