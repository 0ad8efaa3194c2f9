#include "launch/supervisor/supervisor_parts.h"

#include "launch/cli/present.h"
#include "launch/supervisor/logs.h"

void supervisor_fail(supervisor_t *self)
{
    self->over = self->failed = true;
}

void supervisor_tell(supervisor_t *self, const char *text, const char *process)
{
    const char *logs = self->supervision->deployment.logs;
    display_clear(&self->display);
    if (text[0]) {
        present_note("%s", text);
        logs_remark(logs, ENVIRONMENT_NAME, "%s", text);
    }
    child_t *child = process ? children_find(&self->children, process) : NULL;
    if (child) {
        children_collect_output(&self->children, child);
    }
    if (child || (process && self->setup.nodes > 0)) {
        logs_show_end(logs, process, &self->last_log_shown);
    }
}

void supervisor_check_memory(supervisor_t *self, double now)
{
    if (!growth_check(&self->growth, now, self->problem)) {
        supervisor_fail(self);
    }
}

bool supervisor_can_start(supervisor_t *self, const char *process)
{
    const deployment_t *deployment = &self->supervision->deployment;
    if (deployment_is_deleted(deployment)) {
        problem_write(self->problem, "cannot start %s again: %s was deleted", process, deployment->folder);
        supervisor_fail(self);
    }
    return !self->failed;
}
