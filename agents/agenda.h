/* The agenda is the part of a role's memory that holds its timers and open conversations. This header has what the
 * files for timers and conversations share, and the steps of theirs that turn.c calls. */
#pragma once

#include "agents/lookup_table.h"

#include <muster/agent.h>

/* Finds an item of the agenda without a walk over its list. It lasts a turn, and each table is filled on first use. */
typedef struct agenda_index {
    lookup_table_t requests; /* by conversation */
    size_t request_count;    /* how many of the list are in the table */
    struct {
        lookup_table_t places;  /* by conversation */
        lookup_table_t awaited; /* by conversation and bidder */
        lookup_table_t offers;  /* likewise */
        lookup_table_t agreed;
        size_t count;
    } calls;
    lookup_table_t subscribers; /* by name and topic */
    size_t subscriber_count;
    lookup_table_t teammates;
} agenda_index_t;

/* Whether a slot leads to an item of the list. A role may have cleared its memory since the table was filled. */
#define AGENDA_STILL_HAS(list, slot, key) \
    ((slot)->count > 0 && (slot)->place < (list).count && strcmp((list).items[(slot)->place].key, (slot)->first) == 0)

/* The `due` of a request, or the `next` of a subscriber, that is gone. It keeps its place in the list until later in
 * the turn, when all such items are taken out in one pass. */
#define AGENDA_GONE INT64_MAX

/* The first field of the role's memory that has this record type, or NULL. */
const field_t *agenda_find_field(const muster_role_t *role, const type_t *record);

/* Finds the agenda in the turn's memory, if there is one. */
void agenda_begin(muster_turn_t *turn);

/* Asks for a turn when the next thing falls due. */
void agenda_end(muster_turn_t *turn);

/* It is a misuse if the role's memory has no agenda. */
muster_agenda_t *agenda_of(const muster_turn_t *turn);

/* Reports a mistake in the role's own code. It ends the process, or only the turn if the agent is loaded. */
_Noreturn void agenda_misuse(const muster_turn_t *turn, const char *format, ...) __attribute__((format(printf, 2, 3)));

int64_t agenda_due(const muster_turn_t *turn, int64_t ticks);
const char *agenda_new_conversation(muster_turn_t *turn);

bool agenda_is_group(const char *address);

/* False if `name` is known to be outside `group`, or if that is no group. An agent knows only its own team, so it must
 * assume that anybody else may be a member. */
bool agenda_may_be_member(const muster_turn_t *turn, const char *name, const char *group);

/* During a turn, a list of the agenda has room for the next power of two of items. This keeps it so for one more. */
void *agenda_make_room(arena_t *arena, void *items, size_t count, size_t size);

/* Both keep the order of a list of the agenda. */
#define AGENDA_ADD(turn, list, item) \
    ((list).items = agenda_make_room((turn)->arena, (list).items, (list).count, sizeof *(list).items), \
     (list).items[(list).count++] = (item))
#define AGENDA_REMOVE(list, index) \
    memmove(&(list).items[index], &(list).items[(index) + 1], (--(list).count - (index)) * sizeof *(list).items)

/* A `take` returns true if it has dealt with the message, so that no handler needs to. It works without an agenda. */
bool contracts_take(muster_turn_t *turn, muster_message_t *message);
bool topics_take(muster_turn_t *turn, const muster_message_t *message);

/* `deliver` takes the failure of a request that has timed out to the role's handlers. */
typedef void deliver_t(muster_turn_t *turn, muster_message_t *message);
void requests_expire(muster_turn_t *turn, deliver_t *deliver);
void requests_notice(muster_turn_t *turn, const muster_message_t *message);
void requests_count_sent(muster_turn_t *turn);
void timers_ring(muster_turn_t *turn);

/* Each takes an item of the agenda's `calls` that has closed. */
void requests_conclude(muster_turn_t *turn, const muster_agenda_call_t *call);
void contracts_conclude(muster_turn_t *turn, const muster_agenda_call_t *call);
