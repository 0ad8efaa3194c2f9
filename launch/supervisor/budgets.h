/* Measures the processes of the entries that have a budget or a sandbox, and ends those that pass a limit. The
 * environment learns why with their exits. A zeroed budgets_t is ready. */
#pragma once

#include "launch/supervisor/children.h"

typedef struct {
    struct account *first;
    double due_at; /* of the next measurement */
} budgets_t;

/* Has a child that was just started count against its entry's budget, if the order has one. */
void budgets_add(budgets_t *self, child_t *child, const link_start_t *order);

/* HUGE_VAL while there is nothing to measure. */
double budgets_due_at(const budgets_t *self);

/* A recovery cannot go on without any of its agents, so an entry that is out of CPU time is ended only afterwards. */
void budgets_check(budgets_t *self, children_t *children, bool is_recovering);

/* Adds to the report of an exit what its process did wrong, or else the last line of its log. */
void budgets_explain(const children_t *children, const child_t *child, arena_t *arena, link_child_t *report);

void budgets_release(budgets_t *self);
