/* What the broker asks of whichever world it runs. include/muster/world.h completes the contract. */
#pragma once

#include "concepts/scene.h"

#include <muster/cast.h>
#include <muster/export.h>
#include <muster/random.h>

/* One call from the broker into the world. */
typedef struct {
    int64_t tick;
    random_t random;  /* the only source of chance that a world may use */
    arena_t *scratch; /* outlives the call, so a world may return what it builds here */
    void (*post)(void *context, const message_t *message);
    void *context;
} world_call_t;

/* `agent` and `sender` are indexes into the cast. A message's sender is NOBODY when the user injected it. The
 * functions marked "may" can be NULL. */
typedef struct {
    /* The concepts that an agent can subscribe to; NULL ends the list. */
    const type_t *const *topics;

    /* Takes a message to the environment, which has been checked against the ontology and nothing else. Messages come
     * in the order of their senders' numbers, so whatever two agents may compete for is only noted here, and settled in
     * step(). False means that the world has no use for such a message. */
    bool (*handle)(void *world, world_call_t *call, size_t sender, const message_t *message);

    /* May watch the messages between agents, whether or not the radio delivers them. */
    void (*overhear)(void *world, size_t sender, const message_t *message);

    /* May react to an agent that goes down or comes up. A crash that the supervisor repairs is not reported. */
    void (*presence)(void *world, world_call_t *call, size_t agent, bool up);

    /* May react to settings that have just changed. What it sends is delivered at once, even in a paused run. */
    void (*revised)(void *world, world_call_t *call);

    /* May say that the game cannot go on until this agent acts, which `muster status` then shows. */
    bool (*awaits)(void *world, size_t agent);

    /* The agent's percept; no type for none. It changes nothing. It may be NULL if there are no topics. */
    content_t (*sense)(void *world, world_call_t *call, size_t agent, const type_t *topic);

    void (*step)(void *world, world_call_t *call);

    /* All that changes during a run. It is hashed every tick, and is what a snapshot gives back to load(). */
    content_t (*save)(void *world, arena_t *scratch);

    scene_t (*scene)(void *world, arena_t *scratch);
    content_t (*metrics)(void *world, arena_t *scratch);

    /* May describe what the viewer draws around the entities. It is the same at every tick, so whatever a live
     * setting can change is a fixture of the scene instead. */
    scenery_t (*scenery)(void *world, arena_t *scratch);

    /* May describe what a person can do now, and which settings are worth editing. */
    controls_t (*controls)(void *world, arena_t *scratch);

    /* May check the world's invariants. It runs after every step under `--check-invariants`. */
    bool (*audit)(void *world, problem_t *problem);

    /* May end the run. */
    bool (*finished)(void *world);
} stage_t;

void world_send(world_call_t *call, performative_t performative, const char *receiver, content_t content)
    MUSTER_PREFIXED(world_send);
void world_reply(world_call_t *call, const message_t *message, performative_t performative, content_t content)
    MUSTER_PREFIXED(world_reply);
MUSTER_API void world_refuse(world_call_t *call, const message_t *message, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
