/* The commands of the clock. None returns before the run is in the state that it asks for, but for a pause that outside
 * calls hold up. */
#include "commands.h"
#include "common/text.h"
#include "launch/cli/client.h"
#include "launch/cli/ending.h"

#include <inttypes.h>
#include <poll.h>
#include <string.h>

static const flag_t flags[] = {FLAG_NAME, FLAG_JSON, {0}};

static void show_clock(buffer_t *out, const value_t *clock)
{
    const value_t *later = value_get(clock, "pauses_at");
    if (later) {
        buffer_format(out, "waiting for outside calls; it will pause at tick %" PRId64 "\n", later->integer);
        return;
    }
    buffer_format(out, "%s at tick %" PRId64 "\n", value_get(clock, "paused")->boolean ? "paused" : "running",
                  value_get(clock, "tick")->integer);
}

static int pause_run(call_t *call)
{
    return client_present(call, (control_request_t){.command = CONTROL_COMMAND_PAUSE}, show_clock);
}

const command_t pause_command = {
    .name = "pause",
    .operands = "",
    .summary = "Hold the clock at the end of the tick",
    .example = "muster pause",
    .flags = flags,
    .run = pause_run,
};

static int resume_run(call_t *call)
{
    return client_present(call, (control_request_t){.command = CONTROL_COMMAND_RESUME}, show_clock);
}

const command_t resume_command = {
    .name = "resume",
    .operands = "",
    .summary = "Let the clock go on",
    .example = "muster resume",
    .flags = flags,
    .run = resume_run,
};

static int step_run(call_t *call)
{
    int64_t count = 1;
    if (call->operands[0] && (!text_to_int(call->operands[0], &count) || count < 1 || count > 1000000000000)) {
        return call_fail(call, EXIT_BAD_INPUT, "expected a number of ticks from 1 to 10^12, not \"%s\"",
                         call->operands[0]);
    }
    return client_present(call, (control_request_t){.command = CONTROL_COMMAND_STEP, .count = count}, show_clock);
}

const command_t step_command = {
    .name = "step",
    .operands = "[N]",
    .max_operands = 1,
    .summary = "Run N ticks, or one, unpaced, and pause",
    .example = "muster step 30",
    .flags = flags,
    .run = step_run,
};

static int set_speed(call_t *call)
{
    control_request_t request = {.command = CONTROL_COMMAND_SPEED};
    const char *word = call->operands[0];
    if (strcmp(word, "fast") != 0 &&
        (!text_to_real(word, &request.speed) || request.speed < 0.001 || request.speed > 1e6)) {
        return call_fail(call, EXIT_BAD_INPUT, "expected \"fast\" or a number from 0.001 to 1000000, not \"%s\"", word);
    }
    return client_present(call, request, show_clock);
}

const command_t speed_command = {
    .name = "speed",
    .operands = "X|fast",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Pace the clock at X times the scenario's rate, or not at all",
    .example = "muster speed 0.25",
    .flags = flags,
    .run = set_speed,
};

static int stop_run(call_t *call)
{
    enum { POLL_MS = 5 };
    deployment_t deployment;
    value_t summary;
    int status = deployment_find(call, false, &deployment);
    if (status == EXIT_DONE) {
        status = client_ask_of(call, &deployment, (control_request_t){.command = CONTROL_COMMAND_STOP}, &summary);
    }
    if (status != EXIT_DONE) {
        return status;
    }
    while (deployment_is_running(&deployment)) {
        poll(NULL, 0, POLL_MS);
    }
    if (ending_read_summary(&deployment, call->arena, &summary)) {
        return ending_present(call, &summary);
    }
    const char *failure = ending_read_failure(&deployment, call->arena);
    return call_fail(call, EXIT_FAILED, "the run %s", failure ? failure : "has ended, and left no summary");
}

const command_t stop_command = {
    .name = "stop",
    .operands = "",
    .summary = "End the run, and print its summary once every process has gone",
    .example = "muster stop --json",
    .flags = flags,
    .run = stop_run,
};
