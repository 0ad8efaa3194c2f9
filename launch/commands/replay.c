#include "commands.h"
#include "view.h"

static int replay(call_t *call)
{
    if (call_has(call, "agent")) {
        return replay_agent(call);
    }
    if (call->rest[0]) {
        return call_fail(call, EXIT_BAD_INPUT, "a COMMAND plays one agent; say which with --agent");
    }
    return run_deployment(call, call->operands[0]);
}

const command_t replay_command = {
    .name = "replay",
    .operands = "TRACE [-- COMMAND...]",
    .min_operands = 1,
    .max_operands = 1,
    .takes_rest = true,
    .summary = "Run a trace again with today's programs, and name the first tick and message that differ",
    .details =
        "If somebody else made the trace, it lists the commands and the plug-in in it, and runs none without --trust.\n"
        "It is an ordinary deployment, which can be paused, sniffed and debugged, but not changed.\n"
        "With --agent, that one alone plays its recorded turns, in this terminal and with no deadline. COMMAND takes\n"
        "the place of its program:\n"
        "  muster replay run.trace --agent scout -- gdb --args ./scout",
    .example = "muster replay run.trace",
    .flags =
        (const flag_t[]){
            {"agent", "NAME", "Replay this agent alone, and name the first turn that differs"},
            {"set", "PATH=VALUE", "Replace an agent's `command`, or a live setting. May be repeated"},
            {"trust", NULL, "Allow the commands and the plug-in of a trace that somebody else made"},
            {"ticks", "N", "Stop when N ticks are done, counted from tick 0"},
            {"speed", "X", "Pace it at X times the scenario's rate (default: unpaced)"},
            FLAG_IN_PROCESS,
            FLAG_THREADS,
            {"paused", NULL, "Wait for `muster step` or `muster resume`"},
            {"detach", NULL, "Go into the background once all agents have joined"},
            {"name", "NAME", "Name the deployment (default: after the trace)"},
            {"view", NULL, "Serve the viewer too"},
            FLAG_PORT,
            FLAG_PROXY_URL,
            FLAG_DEADLINE,
            FLAG_TURN_TIMEOUT,
            {"join-timeout", "SECONDS", "Wait this long for an agent to join or come back (default 60)"},
            {"check-invariants", NULL, "Check the world's invariants after every tick"},
            FLAG_JSON,
            {0},
        },
    .run = replay,
};
