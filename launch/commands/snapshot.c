#include "commands.h"
#include "common/file.h"
#include "launch/cli/client.h"
#include "launch/cli/present.h"
#include "launch/cli/traces.h"

#include <inttypes.h>

static int save_snapshot(call_t *call)
{
    if (is_trace(call->operands[0])) {
        return call_fail(call, EXIT_BAD_INPUT, "%s is a trace, so it is left as it is", call->operands[0]);
    }
    value_t result;
    int status = client_ask(call, (control_request_t){.command = CONTROL_COMMAND_SNAPSHOT}, &result);
    if (status != EXIT_DONE) {
        return status;
    }
    const value_t *saved = value_get(&result, "snapshot");
    if (!file_replace(call->operands[0], (bytes_t){saved->text, saved->count}, FILE_DURABLE, call->problem)) {
        return EXIT_FAILED;
    }
    if (!call_has(call, "json")) {
        present_note("saved tick %" PRId64 " in %s", value_get(&result, "tick")->integer, call->operands[0]);
    }
    result = value_with(call->arena, value_without(call->arena, result, "snapshot"), "file",
                        value_string(call->operands[0]));
    return present_result(call, &result, NULL);
}

const command_t snapshot_command = {
    .name = "snapshot",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Save the run as it stands between two ticks",
    .details = "`muster run --from FILE` resumes it.",
    .example = "muster snapshot half-time.snapshot",
    .flags = (const flag_t[]){FLAG_NAME, FLAG_JSON, {0}},
    .run = save_snapshot,
};
