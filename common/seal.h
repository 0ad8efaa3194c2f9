/* Tells files that this user's Muster wrote from anybody else's. A seal is a message authentication code: a keyed hash
 * under the user's secret. */
#pragma once

#include <muster/arena.h>
#include <muster/buffer.h>
#include <muster/problem.h>
#include <stdint.h>

typedef struct seal_key seal_key_t;

/* NULL if the user has no place for one. */
const char *seal_secret_path(arena_t *arena);

/* Reads the user's secret, and makes it if there is none. NULL if there is no private place for it. */
const seal_key_t *seal_key_load(arena_t *arena, problem_t *problem);

/* Empty when `key` is NULL. */
bytes_t seal_make(const seal_key_t *key, arena_t *arena, bytes_t content);

/* False when `key` is NULL. */
bool seal_fits(const seal_key_t *key, bytes_t content, bytes_t seal);

/* A number for `owner` from which `secret` can be found only by trying. */
int64_t seal_derive(int64_t secret, const char *owner);
