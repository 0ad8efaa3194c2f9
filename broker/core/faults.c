#include "broker/core/faults.h"

#include <string.h>

bool faults_would_keep(const faults_t *self, fault_kind_t kind, const char *agent)
{
    if (self->count == FAULTS_MAX) {
        return false;
    }
    for (size_t i = 0; i < self->count; i++) {
        if (self->items[i].kind == kind && strcmp(self->items[i].agent, agent) == 0) {
            return false;
        }
    }
    return true;
}

bool faults_add(faults_t *self, const fault_t *fault)
{
    if (!faults_would_keep(self, fault->kind, fault->agent)) {
        return false;
    }
    self->items = self->items ? self->items : ARENA_NEW(&self->arena, fault_t, FAULTS_MAX);
    self->items[self->count++] = (fault_t){fault->kind, arena_string(&self->arena, fault->agent), fault->tick,
                                           arena_string(&self->arena, fault->text)};
    return true;
}

void faults_release(faults_t *self)
{
    arena_release(&self->arena);
    *self = (faults_t){0};
}
