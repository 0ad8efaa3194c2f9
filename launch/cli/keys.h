/* CURVE keys, in ZeroMQ's certificate files: NAME.key is public, and NAME.key_secret holds both halves. */
#pragma once

#include "concepts/link.h"

enum { KEYS_VERSION = 1, KEYS_MAX_BYTES = 64 << 10 };

typedef struct {
    const char *public;
    const char *secret; /* NULL in a public file */
    const char *agents; /* comma-separated patterns for the names that it may take, or NULL */
} key_file_t;

bool keys_read(arena_t *arena, const char *path, key_file_t *out, problem_t *problem);

/* Takes either file of a pair, and needs the secret one to be there. */
bool keys_read_secret(arena_t *arena, const char *path, key_file_t *out, problem_t *problem);

/* `word` is a public file, with `=PATTERN,...` after it to replace the names that the file gives. */
bool keys_read_grant(arena_t *arena, const char *word, link_grant_t *out, problem_t *problem);

/* A new pair, in memory. */
bool keys_generate(arena_t *arena, key_file_t *out, problem_t *problem);

/* The server's public key and a client's pair as one text, and that text read from a descriptor. */
const char *keys_for_handing(arena_t *arena, const key_file_t *server, const key_file_t *own);
bool keys_read_handed(arena_t *arena, int descriptor, key_file_t *server, key_file_t *own, problem_t *problem);

/* Makes both files, and overwrites neither. `agents` may be NULL. */
bool keys_make(arena_t *arena, const char *path, const char *agents, key_file_t *out, problem_t *problem);
