#include "launch/supervisor/budgets.h"

#include "broker/link/usage.h"
#include "common/alloc.h"
#include "common/clock.h"
#include "launch/cli/sandbox.h"
#include "launch/supervisor/logs.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const double least_interval_s = 0.05;
static const double longest_interval_s = 0.5;
static const double measuring_share = 0.05; /* of a processor */

/* Of one entry. */
typedef struct account {
    token_t entry;
    link_limits_t limits;
    bool has_sandbox;
    double cpu_s; /* also of processes that have ended */
    double memory_mb;
    struct account *next;
} account_t;

void budgets_add(budgets_t *self, child_t *child, const link_start_t *order)
{
    if (!order->has_limits) {
        return;
    }
    account_t *account = self->first;
    while (account && strcmp(account->entry.text, order->limits.entry) != 0) {
        account = account->next;
    }
    if (!account) {
        account = alloc_zeroed(1, sizeof *account);
        *account = (account_t){token_of(order->limits.entry), order->limits, order->has_sandbox, .next = self->first};
        account->limits.entry = account->entry.text;
        self->first = account;
    }
    child->meter.account = account;
}

double budgets_due_at(const budgets_t *self)
{
    return self->first ? self->due_at : HUGE_VAL;
}

static void end(children_t *children, child_t *child, const char *breach)
{
    if (child->running && !child->stopped && !child->meter.breach) {
        child->meter.breach = alloc_string(breach);
        logs_remark(children->logs, child->process, "it %s", breach);
        children_kill(child);
    }
}

/* The time of a descendant that nobody waited for drops out of the total. A single low reading may only have missed
 * one that was being reaped. */
static void note_cpu(meter_t *meter, double reading)
{
    double recent = fmax(reading, meter->last_reading);
    meter->dropped_cpu_s += fmax(meter->high_reading - recent, 0);
    meter->high_reading = recent;
    meter->last_reading = reading;
    meter->process_cpu_s = fmax(meter->process_cpu_s, meter->dropped_cpu_s + recent);
}

static void measure(children_t *children, child_t *child)
{
    meter_t *meter = &child->meter;
    account_t *account = meter->account;
    usage_t usage = child->running ? usage_measure(child->pid) : (usage_t){0};
    if (child->running) {
        note_cpu(meter, usage.cpu_s);
    }
    double cpu_s = meter->ended_cpu_s + meter->process_cpu_s;
    double memory_mb = (double)usage.memory / (1 << 20);
    account->cpu_s += cpu_s - meter->charged_cpu_s;
    account->memory_mb += memory_mb;
    meter->charged_cpu_s = cpu_s;
    problem_t breach = {""};
    if (account->has_sandbox && usage.threads >= SANDBOX_MAX_THREADS) {
        problem_write(&breach, "reached its sandbox's limit of %d processes and threads", SANDBOX_MAX_THREADS);
    } else if (account->has_sandbox && !account->limits.has_memory_mb && memory_mb > SANDBOX_USUAL_MEMORY_MB) {
        problem_write(&breach, "used more than its sandbox's %d MB of memory (budget.memory_mb)",
                      SANDBOX_USUAL_MEMORY_MB);
    }
    if (breach.text[0]) {
        end(children, child, breach.text);
    }
}

static void judge(children_t *children, child_t *child, bool is_recovering)
{
    const account_t *account = child->meter.account;
    const link_limits_t *limits = &account->limits;
    problem_t breach = {""};
    if (limits->has_memory_mb && account->memory_mb > limits->memory_mb) {
        problem_write(&breach, "passed its budget of %g MB of memory (budget.memory_mb)", limits->memory_mb);
    } else if (limits->has_cpu_s && account->cpu_s > limits->cpu_s && !is_recovering) {
        problem_write(&breach, "passed its budget of %g s of CPU time (budget.cpu_s)", limits->cpu_s);
    }
    if (breach.text[0]) {
        end(children, child, breach.text);
    }
}

void budgets_check(budgets_t *self, children_t *children, bool is_recovering)
{
    if (clock_now() < budgets_due_at(self)) {
        return;
    }
    double before = usage_own_cpu_s(getpid());
    for (account_t *account = self->first; account; account = account->next) {
        account->memory_mb = 0;
    }
    for (size_t i = 0; i < children->count; i++) {
        if (children->all[i]->meter.account) {
            measure(children, children->all[i]);
        }
    }
    for (size_t i = 0; i < children->count; i++) {
        if (children->all[i]->meter.account) {
            judge(children, children->all[i], is_recovering);
        }
    }
    double interval_s = (usage_own_cpu_s(getpid()) - before) / measuring_share;
    self->due_at = clock_now() + fmin(fmax(interval_s, least_interval_s), longest_interval_s);
}

void budgets_explain(const children_t *children, const child_t *child, arena_t *arena, link_child_t *report)
{
    const account_t *account = child->meter.account;
    if (!account || child->running || child->stopped) {
        return;
    }
    const char *line = child->meter.breach ? NULL : logs_last_line(children->logs, child->process, arena);
    bool gave_up = account->has_sandbox && child->status == SANDBOX_GAVE_UP;
    report->breach = gave_up && line ? line : child->meter.breach;
    report->last_line = line;
}

void budgets_release(budgets_t *self)
{
    for (account_t *account = self->first, *next = NULL; account; account = next) {
        next = account->next;
        free(account);
    }
    *self = (budgets_t){0};
}
