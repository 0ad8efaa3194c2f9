/* How a turn drives the protocols of protocols.h, and what their files share. */
#pragma once

#include <muster/agent.h>

/* Finds the agenda in the turn's memory, if there is one. The next three may be called either way. */
void agenda_begin(muster_turn_t *turn);

/* Shows a message to the protocols. True if one has dealt with it, so that no handler needs to. */
bool agenda_take(muster_turn_t *turn, muster_message_t *message);

/* Does what has fallen due. `deliver` takes a message to the role's handlers. */
typedef void deliver_t(muster_turn_t *turn, muster_message_t *message);
void agenda_settle(muster_turn_t *turn, deliver_t *deliver);

/* Asks for a turn when the next thing falls due. */
void agenda_end(muster_turn_t *turn);

/* Ends the process with the cause if the role's memory has no agenda. */
muster_agenda_t *agenda_of(const muster_turn_t *turn);

/* Ends the process, for a mistake in the role's own code. */
_Noreturn void agenda_misuse(const muster_turn_t *turn, const char *format, ...) __attribute__((format(printf, 2, 3)));

int64_t agenda_due(const muster_turn_t *turn, int64_t ticks);
const char *agenda_new_conversation(muster_turn_t *turn);
bool agenda_is_in(const muster_message_t *message, const char *conversation);

/* False for one that is known to be outside the group, and for an address that is no group. An agent knows only the
 * members of its own team, so it has to believe any other agent that could be a member. */
bool agenda_may_be_member(const muster_turn_t *turn, const char *name, const char *group);

/* Both keep the order of a list of the agenda. */
#define AGENDA_ADD(turn, list, item) \
    ((list).items = arena_extend((turn)->arena, (list).items, (list).count, sizeof *(list).items), \
     (list).items[(list).count++] = (item))
#define AGENDA_REMOVE(list, index) \
    memmove(&(list).items[index], &(list).items[(index) + 1], (--(list).count - (index)) * sizeof *(list).items)

void timers_ring(muster_turn_t *turn);
void requests_notice(muster_turn_t *turn, const muster_message_t *message);
void requests_count_sent(muster_turn_t *turn);
void requests_expire(muster_turn_t *turn, deliver_t *deliver);
bool contracts_take(muster_turn_t *turn, muster_message_t *message);
void contracts_close(muster_turn_t *turn);
bool topics_take(muster_turn_t *turn, const muster_message_t *message);
