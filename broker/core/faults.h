/* What has touched a run besides its scenario, its seed and the user's commands. No fault enters the digest. */
#pragma once

#include "concepts/fault.h"

#include <muster/arena.h>

enum { FAULTS_MAX = 1000 };

/* The first fault of each kind for each agent, up to FAULTS_MAX. A zeroed faults_t is empty and ready. */
typedef struct {
    fault_t *items;
    size_t count;
    void *index; /* a search tree of the items */
    arena_t arena;
} faults_t;

bool faults_would_keep(const faults_t *self, fault_kind_t kind, const char *agent);

/* Keeps a copy, and says whether it did. */
bool faults_add(faults_t *self, const fault_t *fault);

void faults_release(faults_t *self);
