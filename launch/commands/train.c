#include "commands.h"
#include "launch/cli/programs.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static int train(call_t *call)
{
    const char *program = programs_role(call->arena, "g-bots", "train");
    execl(program, program, (char *)NULL);
    return call_fail(call, EXIT_FAILED, "cannot run %s: %s", program, strerror(errno));
}

const command_t train_command = {
    .name = "train",
    .operands = "",
    .summary = "Train the networks of G-Bots",
    .example = "muster train",
    .flags = (const flag_t[]){{0}},
    .run = train,
};
