#include "broker/core/faults.h"

#include "common/tree.h"

#include <muster/alloc.h>
#include <search.h>
#include <string.h>

static int compare_faults(const void *a, const void *b)
{
    const fault_t *first = a;
    const fault_t *second = b;
    return first->kind != second->kind ? (int)first->kind - (int)second->kind : strcmp(first->agent, second->agent);
}

bool faults_would_keep(const faults_t *self, fault_kind_t kind, const char *agent)
{
    return self->count < FAULTS_MAX && !tfind(&(fault_t){kind, agent}, &self->index, compare_faults);
}

bool faults_add(faults_t *self, const fault_t *fault)
{
    if (!faults_would_keep(self, fault->kind, fault->agent)) {
        return false;
    }
    self->items = self->items ? self->items : ARENA_NEW(&self->arena, fault_t, FAULTS_MAX);
    self->items[self->count++] = (fault_t){fault->kind, arena_string(&self->arena, fault->agent), fault->tick,
                                           arena_string(&self->arena, fault->text)};
    tree_add(&self->index, &self->items[self->count - 1], compare_faults);
    return true;
}

void faults_release(faults_t *self)
{
    for (size_t i = 0; i < self->count; i++) {
        tdelete(&self->items[i], &self->index, compare_faults);
    }
    arena_release(&self->arena);
    *self = (faults_t){0};
}
