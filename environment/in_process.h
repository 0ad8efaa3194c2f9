/* `--in-process`: the server's loader. It decides which entries can be played inside the environment, and gives up any
 * that would then not behave as it does in processes. */
#pragma once

#include "broker/server/loader.h"
#include "concepts/link.h"
#include "environment/engine.h"

typedef struct in_process in_process_t;

/* Both arguments must outlive it. NULL on failure. */
in_process_t *in_process_new(muster_engine_t *engine, const link_setup_t *setup, problem_t *problem);
void in_process_destroy(in_process_t **self);

const loader_t *in_process_loader(const in_process_t *self);
