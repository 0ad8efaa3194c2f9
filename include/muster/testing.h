/* Runs one role on turns that a test writes, with no deployment. A rehearsal plays the broker: settings, messages and
 * memory are encoded and decoded as in a run. It has no world, and does not check a content's ranges.
 *
 * What these functions return lasts as long as the rehearsal. */
#pragma once

#include <muster/agent.h>
#include <muster/export.h>

typedef struct muster_rehearsal muster_rehearsal_t;

/* What the agent has sent, in order. A message has its `fields`; muster_sent() also gives it a `content`. */
typedef struct {
    const muster_message_t *messages;
    size_t count;
    arena_t *arena;
} muster_outbox_t;

/* `config`, or any member of it, may be left out: the name is then "agent", the tick rate 30, and the settings are
 * their defaults. NULL if the role's configure() fails; `problem` may be NULL. */
MUSTER_API muster_rehearsal_t *muster_rehearsal_new(const muster_role_t *role, const muster_config_t *config,
                                                    int64_t seed, problem_t *problem);
MUSTER_API muster_rehearsal_t *muster_rehearsal_new_sized(const muster_role_t *role, const muster_config_t *config,
                                                          int64_t seed, problem_t *problem,
                                                          const muster_sizes_t *sizes);
#define muster_rehearsal_new(...) muster_rehearsal_new_sized(__VA_ARGS__, &(const muster_sizes_t)MUSTER_SIZES)

/* One turn in the present tick. A message needs a `performative` and a `content`, and is from the user by default. */
MUSTER_API muster_outbox_t muster_rehearsal_turn(muster_rehearsal_t *self, const muster_message_t *inbox, size_t count);

/* A turn with one message. */
MUSTER_API muster_outbox_t muster_rehearsal_send(muster_rehearsal_t *self, const char *sender,
                                                 performative_t performative, content_t content);

/* A turn with an answer to one of the agent's messages. */
MUSTER_API muster_outbox_t muster_rehearsal_reply(muster_rehearsal_t *self, const muster_message_t *message,
                                                  const char *sender, performative_t performative, content_t content);

/* Lets time pass, with the agent's first turn if it has had none, and a turn at each tick that it asks for. */
MUSTER_API muster_outbox_t muster_rehearsal_wait(muster_rehearsal_t *self, int64_t ticks);

/* Runs the agent's open outside calls, all at once, and gives it a turn with their outcomes. Nothing else runs them, so
 * a test can instead reply to the `outside-call` as the environment, with a `call-result` or a `call-failure`. */
MUSTER_API muster_outbox_t muster_rehearsal_run_calls(muster_rehearsal_t *self);

MUSTER_API int64_t muster_rehearsal_tick(const muster_rehearsal_t *self);

/* A copy, as the role's `memory` type; NULL if it has none. To change the memory, edit the copy and set it. */
MUSTER_API void *muster_rehearsal_memory(muster_rehearsal_t *self);
MUSTER_API void muster_rehearsal_set_memory(muster_rehearsal_t *self, const void *memory);

MUSTER_API void muster_rehearsal_destroy(muster_rehearsal_t **self);

/* The message of this kind that has `skip` such messages before it, ready for as_CONCEPT(). NULL if there is none. */
MUSTER_API const muster_message_t *muster_sent(muster_outbox_t outbox, performative_t performative,
                                               const type_t *subject, size_t skip);
MUSTER_API const muster_message_t *muster_sent_sized(muster_outbox_t outbox, performative_t performative,
                                                     const type_t *subject, size_t skip, size_t message_size);
#define muster_sent(...) muster_sent_sized(__VA_ARGS__, sizeof(muster_message_t))
