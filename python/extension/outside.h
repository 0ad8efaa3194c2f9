/* The script's part in outside calls. A call is a muster.conversations.calls.Call. */
#pragma once

#include "runtime.h"

void *outside_open(void *given, const value_t *memory, const char *key, problem_t *problem);
bool outside_run(void *call, arena_t *arena, value_t *value, const char **type, const char **text);
void outside_close(void *call);
void outside_wait(void (*block)(void *), void *context);

bool outside_add(PyObject *module);
