/* The functions of a world that the broker calls during a run. They are the `stage` of the table in world.h. */
#pragma once

#include "concepts/scene.h"

#include <muster/cast.h>
#include <muster/export.h>
#include <muster/random.h>

/* A world's functions take its own struct, if it names that before this header is included:
 *
 *     #define WORLD_SELF struct meadow
 *
 * A function that must change nothing then takes a pointer to const. Without the macro they all take `void *`. */
#ifdef WORLD_SELF
typedef WORLD_SELF world_self_t;
typedef const WORLD_SELF world_const_self_t;
#else
typedef void world_self_t;
typedef void world_const_self_t;
#endif

/* One call from the broker into the world. */
typedef struct {
    int64_t tick;
    random_t random;  /* the only source of randomness that a world may use */
    arena_t *scratch; /* outlives the call, so a world may return what it builds here */
    void (*post)(void *context, const message_t *message);
    void *context;
    size_t (*spawn)(void *context, const char *entry);
    void (*remove)(void *context, size_t agent);
    void (*fail)(void *context, const char *cause);
} world_call_t;

/* The order in which agents act within a tick. */
typedef enum {
    ACTIVATION_SIMULTANEOUS,   /* all sense, and then all answer, in rounds */
    ACTIVATION_RANDOM,         /* one at a time, in an order that is drawn anew each tick */
    ACTIVATION_RANDOM_BY_ROLE, /* the same, but role after role as the world lists them, and other roles last */
} activation_t;

/* `agent` and `sender` are indexes into the cast. A message's sender is NOBODY when the user sent it. The functions
 * marked "optional" can be NULL. A new member goes at the end, and must be optional. */
typedef struct {
    /* The concepts that an agent can subscribe to; NULL ends the list. */
    const type_t *const *topics;

    /* Handles a message to the environment, which has been checked against the ontology and nothing else. Messages come
     * in the order of their senders' indexes. So if two agents may compete for something, only record their requests
     * here, and decide in step(). Returns false if the world has no use for such a message. */
    bool (*handle)(world_self_t *self, world_call_t *call, size_t sender, const message_t *message);

    /* Optional. Sees each message between agents, whether or not the radio delivers it. */
    void (*overhear)(world_self_t *self, size_t sender, const message_t *message);

    /* Optional. An agent has gone down or come up. A crash that the supervisor repairs is not reported. */
    void (*presence)(world_self_t *self, world_call_t *call, size_t agent, bool up);

    /* Optional. The settings have just changed. What it sends is delivered at once, even in a paused run. */
    void (*revised)(world_self_t *self, world_call_t *call);

    /* Optional. Whether the game cannot go on until this agent acts, which `muster status` then shows. */
    bool (*awaits)(world_const_self_t *self, size_t agent);

    /* The agent's percept, or a content without a type for none. It can be NULL if there are no topics. */
    content_t (*sense)(world_const_self_t *self, world_call_t *call, size_t agent, const type_t *topic);

    /* Ends a tick by applying the world's rules. */
    void (*step)(world_self_t *self, world_call_t *call);

    /* All that changes during a run. It is hashed every tick, and is what a snapshot gives back to load(). */
    content_t (*save)(world_const_self_t *self, arena_t *scratch);

    scene_t (*scene)(world_const_self_t *self, arena_t *scratch);
    content_t (*metrics)(world_const_self_t *self, arena_t *scratch);

    /* Optional. What the viewer draws around the entities. It must be the same at every tick, so put whatever a live
     * setting can change in the scene, as a fixture. */
    scenery_t (*scenery)(world_const_self_t *self, arena_t *scratch);

    /* Optional. What a person can do now in the viewer, and which settings are worth editing. */
    controls_t (*controls)(world_const_self_t *self, arena_t *scratch);

    /* Optional. Checks the world's invariants, after every step under `--check-invariants`. */
    bool (*audit)(world_const_self_t *self, problem_t *problem);

    /* Optional. Whether the run is over. */
    bool (*finished)(world_const_self_t *self);

    /* Optional, unless the world spawns. The user has removed this agent, which presence() has just reported down. It
     * is not called for world_remove(). */
    void (*removed)(world_self_t *self, world_call_t *call, size_t agent);

    /* Under random activation each agent senses, answers and has its messages handled before the next one senses. So
     * handle() can act at once, and need not wait for step(). */
    activation_t activation;

    /* Promises that sense() writes only to the call and its scratch arena, and sends nothing. It may then run on
     * several threads at once. */
    bool senses_in_parallel;

    /* Optional. A tick, an event or what followed from it is over, so the world may now be saved or looked at. A world
     * whose save() or metrics() could fail does their work here, where it can call world_fail(). It must not send,
     * spawn or remove. */
    void (*settle)(world_self_t *self, world_call_t *call);

    /* Optional. Lets learners play the world's roles; see <muster/learning.h>. */
    const struct world_learning *learning;
} stage_t;

void world_send(world_call_t *call, performative_t performative, const char *receiver, content_t content)
    MUSTER_PREFIXED(world_send);
void world_reply(world_call_t *call, const message_t *message, performative_t performative, content_t content)
    MUSTER_PREFIXED(world_reply);
void world_refuse(world_call_t *call, const message_t *message, const char *format, ...) MUSTER_PREFIXED(world_refuse)
    __attribute__((format(printf, 3, 4)));

/* Makes one more agent of a scenario's entry, which must have a `count`, and returns its index. The agent is in the
 * cast at once, is called ENTRY-N with an N that was never used, and has its first turn in the next tick. It may get
 * the index of a spawned agent that was removed in an earlier tick. NOBODY if it cannot be made, which fails the run.
 */
size_t world_spawn(world_call_t *call, const char *entry) MUSTER_PREFIXED(world_spawn);

/* Takes an agent out of the run for good. The world hears no more from it, and mail to it earns a `failure`. */
void world_remove(world_call_t *call, size_t agent) MUSTER_PREFIXED(world_remove);

/* Ends the run with an error, once this call has returned. */
void world_fail(world_call_t *call, const char *format, ...) MUSTER_PREFIXED(world_fail)
    __attribute__((format(printf, 2, 3)));
