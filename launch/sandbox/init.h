/* What the first process inside a sandbox tells the program outside. */
#pragma once

enum { INIT_DESCRIPTOR = 3, INIT_MAX_FILES = 10000 };

/* It writes one int at a time: INIT_STARTED, and at the end the agent's wait status or INIT_TOO_MANY_FILES. */
enum { INIT_STARTED = -1, INIT_TOO_MANY_FILES = -2 };
