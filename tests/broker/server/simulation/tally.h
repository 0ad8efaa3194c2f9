/* Counts what really happened in the schedules, so that a disturbance which stops occurring is noticed. */
#pragma once

#include <stdint.h>

#define TALLIES(X) \
    X(AGENT_KILLS, "agents' processes killed") \
    X(AGENT_CRASHES, "agents' processes crashed") \
    X(AGENT_STOPS, "agents' processes stopped") \
    X(REPLACED_AS_SUSPENDED, "  and replaced for it") \
    X(AGENT_DELAYS, "agents' processes slowed") \
    X(SLOW_NOTICES, "  and named as slow") \
    X(MISSED_DEADLINES, "deadlines missed") \
    X(AGENT_RECONNECTIONS, "agents' connections dropped") \
    X(CLIENT_RECONNECTIONS, "commands' connections dropped") \
    X(FULL_SENDS, "sends to a full queue") \
    X(REPEATED_FRAMES, "frames repeated") \
    X(STALE_FRAMES, "stale frames") \
    X(GARBLED_FRAMES, "garbled frames") \
    X(LOST_REPLIES, "acknowledgements lost") \
    X(ENVIRONMENT_STOPS, "environments stopped for a while") \
    X(CRASHES_BETWEEN_CALLS, "environments killed between two events") \
    X(CRASHES_IN_SEND, "environments killed between two sends") \
    X(CRASHES_IN_WORLD, "environments killed within the world") \
    X(CRASHES_IN_FILE, "environments killed while writing a file") \
    X(TORN_ENTRIES, "  and in the middle of a journal entry") \
    X(CRASHES_IN_RECOVERY, "of all those, during a recovery") \
    X(BLOCKED_CHECKPOINTS, "times that checkpoints were blocked") \
    X(BIRTHS, "agents born") \
    X(DISMISSALS, "processes ended for good") \
    X(RANDOM_ACTIVATIONS, "schedules with random activation") \
    X(OUTCOMES, "outcomes of outside calls journaled") \
    X(LOADED_ROUNDS, "rounds with loaded agents") \
    X(UNLOADED_ENTRIES, "entries moved to processes") \
    X(SENDS, "acknowledged: send") \
    X(SETS, "acknowledged: set") \
    X(ADDS, "acknowledged: add") \
    X(REMOVALS, "acknowledged: remove") \
    X(KILLS, "acknowledged: kill") \
    X(RESTARTS, "acknowledged: restart") \
    X(CHANGES_IN_ROUND, "  kills and restarts in mid-round") \
    X(CLOCK_COMMANDS, "acknowledged: pause, step, resume, speed") \
    X(SNAPSHOTS, "acknowledged: snapshot") \
    X(STATUSES, "acknowledged: status") \
    X(REFUSALS, "commands rightly refused")

#define TALLY_NAME(name, text) TALLY_##name,
typedef enum { TALLIES(TALLY_NAME) TALLY_COUNT } tally_kind_t;

typedef struct {
    int64_t of[TALLY_COUNT];
} tally_t;
