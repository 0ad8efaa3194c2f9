/* Starts one process, which dies when its parent does. */
#pragma once

#include <muster/arena.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    char **words;
    const char *const *variables; /* NAME=VALUE, ending with NULL, on top of its parent's */
    const char *folder;           /* NULL to stay */
    bool in_foreground;           /* it shares the terminal; otherwise it has its own process group and no input */
    int output;                   /* for its stdout and stderr, when it is not in the foreground */
    int input;                    /* for its stdin, likewise; 0 for none */
    int link;                     /* becomes LINK_DESCRIPTOR; 0 for none */
    bool loads_itself;            /* no fork server may start it */
} spawn_t;

/* -1, with errno, when there can be no new process. If the program cannot be run, the process says so and exits. */
pid_t spawn_process(spawn_t spawn);
