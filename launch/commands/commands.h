/* The built-in commands of `muster`, and what their files share. */
#pragma once

#include "launch/cli/command.h"

extern const command_t run_command, check_command, new_command;
extern const command_t ps_command, status_command, inspect_command, logs_command;
extern const command_t kill_command, restart_command, remove_command, add_command, set_command, send_command;
extern const command_t pause_command, resume_command, step_command, speed_command, stop_command, snapshot_command;
extern const command_t sniff_command, why_command, export_command, view_command, replay_command, diff_command,
    ontology_command, map_command;
extern const command_t join_command, debug_command, keygen_command;

/* Does `muster run`, or, with the path of a trace, `muster replay`. Returns an exit status. */
int run_deployment(call_t *call, const char *trace);

/* `muster replay TRACE --agent NAME`. Returns an exit status. */
int replay_agent(call_t *call);

#define FLAG_DEADLINE \
    { \
        "deadline", "SECONDS", "Replace an agent that takes longer over a turn (default: wait for it)" \
    }
#define FLAG_TURN_TIMEOUT \
    { \
        "turn-timeout", "SECONDS", "Without a deadline, fail when a turn takes this long (default 600)" \
    }
#define FLAG_IN_PROCESS \
    { \
        "in-process", NULL, "Run the agents that can be loaded inside the environment: the same run, faster" \
    }
#define FLAG_THREADS \
    { \
        "threads", "N", "Sense, and play loaded agents, on up to N threads (default: one for each processor)" \
    }
