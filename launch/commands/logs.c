#include "launch/supervisor/logs.h"

#include "commands.h"
#include "launch/cli/client.h"
#include "launch/cli/present.h"

/* An agent without a log is unknown, runs somewhere else, or has written nothing. The environment can tell which. */
static int explain_absence(call_t *call, const deployment_t *deployment, const char *agent)
{
    if (!deployment_is_running(deployment)) {
        return call_fail(call, EXIT_BAD_INPUT, "\"%s\" left no log of \"%s\"", deployment->name, agent);
    }
    value_t result;
    int status = client_ask_of(call, deployment,
                               (control_request_t){.command = CONTROL_COMMAND_INSPECT, .agent = agent}, &result);
    return status == EXIT_DONE && value_get(&result, "external")
               ? call_fail(call, EXIT_FAILED, "%s has no log here; an external agent's is where it was started", agent)
               : status;
}

static int logs(call_t *call)
{
    int64_t lines = INT64_MAX;
    deployment_t deployment;
    int status =
        call_int(call, "lines", 0, INT64_MAX, &lines) ? deployment_find(call, true, &deployment) : EXIT_BAD_INPUT;
    if (status != EXIT_DONE) {
        return status;
    }
    const char *agent = call->operands[0];
    buffer_t log = {0};
    if (!name_is_valid(agent) || !logs_read_agent(deployment.logs, agent, &log)) {
        return explain_absence(call, &deployment, agent);
    }
    buffer_t out = {0};
    present_log(&out, logs_tail(buffer_bytes(&log), (size_t)lines), "");
    buffer_release(&log);
    return present_print(call, &out);
}

const command_t logs_command = {
    .name = "logs",
    .operands = "AGENT",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Print what an agent, or the environment, has written",
    .details = "Logs outlast the run, until its name is next used.",
    .example = "muster logs environment --lines 20",
    .flags = (const flag_t[]){{"lines", "N", "Only the last N"}, FLAG_NAME, {0}},
    .run = logs,
};
