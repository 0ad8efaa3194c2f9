/* The folder that --out names. Its manifest, KIND.json, is the first file in it, and says whose it is. */
#pragma once

#include "launch/cli/command.h"

typedef struct {
    const char *kind;  /* "study" or "tournament" */
    const char *path;  /* absolute */
    const char *shown; /* as the user gave it */
} out_folder_t;

const char *out_folder_file(const out_folder_t *self, arena_t *arena, const char *name);

bool out_folder_holds(const out_folder_t *self, arena_t *arena, const char *name);

/* Replaces a file of the folder by `content`, which it releases. */
bool out_folder_write(const out_folder_t *self, const char *name, buffer_t *content, problem_t *problem);

/* A name for what belongs to this folder but lies outside it. */
const char *out_folder_tag(const out_folder_t *self, arena_t *arena);

/* Makes the folder if need be, and holds it for the life of the process. Without a manifest it must have none of
 * `names`, which end with NULL. Returns an exit status. */
int out_folder_claim(const out_folder_t *self, call_t *call, const char *const *names);
