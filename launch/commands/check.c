#include "commands.h"
#include "launch/cli/prepared.h"
#include "launch/cli/present.h"

static int check(call_t *call)
{
    const link_prepared_t *prepared = NULL;
    int status = prepared_from_file(call, "scenario", call->operands[0], &prepared);
    if (status != EXIT_DONE || !prepared_check_programs(call->arena, prepared, call->problem)) {
        return status == EXIT_DONE ? EXIT_BAD_INPUT : status;
    }
    if (call_has(call, "json")) {
        return present_result(call, &prepared->scenario, NULL);
    }
    buffer_t out = {0};
    buffer_format(&out, "ok: %s with %zu agent%s\n", prepared->world, (size_t)prepared->agents,
                  prepared->agents == 1 ? "" : "s");
    return present_print(call, &out);
}

const command_t check_command = {
    .name = "check",
    .operands = "SCENARIO",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Validate a scenario without running it",
    .example = "muster check empty --set radio.loss=0.3",
    .flags =
        (const flag_t[]){
            {"seed", "N", "Replace the scenario's seed"},
            {"set", "PATH=VALUE", "Replace any key of the scenario. May be repeated"},
            {"json", NULL, "Print the scenario with its defaults filled in"},
            {0},
        },
    .run = check,
};
