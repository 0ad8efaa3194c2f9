#include "broker/core/snapshot.h"
#include "broker/core/portable.h"
#include "commands.h"
#include "launch/cli/client.h"
#include "launch/cli/present.h"
#include "launch/cli/traces.h"

#include <inttypes.h>
#include <muster/file.h>

static const char *find_target(call_t *call)
{
    const char *path = call->operands[0];
    if (trace_is_at(path)) {
        problem_write(call->problem, "%s is a trace, so it is left as it is", path);
        return NULL;
    }
    return file_replaceable(call->arena, path, 1, SNAPSHOT_MAGIC, "a snapshot", call->problem);
}

/* The run sends it with absolute paths, since only this command knows where the file will lie. */
static bool write_snapshot(call_t *call, bytes_t sent, const char *target)
{
    const saved_snapshot_t *read = snapshot_read(call->arena, sent, NULL, call->problem);
    return read && portable_write_snapshot(call->arena, target, *read, NULL, call->problem);
}

static int save_snapshot(call_t *call)
{
    if (!find_target(call)) {
        return EXIT_BAD_INPUT;
    }
    value_t result;
    int status = client_ask(call, (control_request_t){.command = CONTROL_COMMAND_SNAPSHOT}, &result);
    if (status != EXIT_DONE) {
        return status;
    }
    const char *target = find_target(call); /* checked again, since a slow turn may have taken long */
    const value_t *sent = value_get(&result, "snapshot");
    if (!target || !write_snapshot(call, (bytes_t){sent->text, sent->count}, target)) {
        return target ? EXIT_FAILED : EXIT_BAD_INPUT;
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
    .details = "`muster run --from FILE` resumes it. FILE may replace an earlier snapshot, but no other file.",
    .example = "muster snapshot half-time.snapshot",
    .flags = (const flag_t[]){FLAG_NAME, FLAG_JSON, {0}},
    .run = save_snapshot,
};
