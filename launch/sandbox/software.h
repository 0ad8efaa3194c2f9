/* Adds to a sandbox what an agent needs to run: the system's programs and libraries, Muster's, and its interpreter.
 *
 * The agent's author may have written the links, the `pyvenv.cfg` and the `#!` lines in its folder. So these can bring
 * in an installed interpreter, and nothing else. */
#pragma once

#include "launch/sandbox/layout.h"

typedef struct {
    layout_t *layout;   /* with all that is hidden */
    const char *folder; /* the agent's real one, or NULL */
    const char *home;   /* the user's real one, or NULL */
    const char *python; /* the one that was found for the command, or NULL */
} software_t;

void software_show_system(const software_t *self);

/* `program` is where the command's first word was found. Returns the path by which to run it in the sandbox. */
const char *software_show_command(software_t *self, const char *program, char *const *arguments);

/* The folder of its Python, and those of this process's PATH that the sandbox has. */
const char *software_search_path(const software_t *self);
