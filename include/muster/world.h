/* The world contract. A world is a shared library that fills in a world_t and passes it to WORLD_PLUGIN. It holds the
 * only copy of the truth: agents send intentions, and the world decides what happens.
 *
 * One seed gives one run only if the world draws random numbers from the call's `random` alone, reads no clock or
 * file, and keeps all that changes or was drawn in what save() returns. */
#pragma once

#include "concepts/core.h"

#include <muster/bind.h>
#include <muster/export.h>
#include <muster/maths.h>
#include <muster/stage.h>
#include <stddef.h>

/* Like WORLD_SELF in stage.h, this macro gives load() its type: `#define WORLD_STATE meadow_state_t`. */
#ifdef WORLD_STATE
typedef WORLD_STATE world_state_t;
#else
typedef void world_state_t;
#endif

typedef struct {
    const char *name;
    const type_t *settings; /* of an agent's own entry; NULL when it takes none */
    const type_t *percept;  /* optional: a topic that its agents get every tick from their first, without subscribing */
} world_role_t;

/* It stays valid, with all that it points at, until the next configure() or admit() has succeeded. */
typedef struct {
    const void *settings;
    const cast_t *cast; /* may hold roles that the world does not know; those agents bring their own command */
    double tick_rate;
    value_t source;  /* the scenario, for world_reject */
    value_t changes; /* what configure() is asked to change, for world_was_set */
    bool resumes;    /* the settings are a later tick's, so what they say of tick 0 need no longer make sense */
    const struct world_table *world; /* its own table */
} world_setup_t;

/* A new member goes just before `stage`, and must be optional. */
typedef struct world_table {
    const char *name;
    const vocabulary_t *vocabulary;
    const type_t *settings;
    const type_t *state; /* what stage.save() returns */
    double tick_rate;    /* the default */

    /* The roles whose programs lie beside the plug-in. A role without a name ends the list. */
    const world_role_t *roles;

    /* Optional. How many agents of this entry's role and team the settings call for; an entry marked `fill` gets its
     * count from this. It must depend on no live setting, and `setup` has no cast yet. */
    bool (*headcount)(const world_setup_t *setup, const agent_entry_t *entry, int64_t *out, problem_t *problem);

    /* Checks what the types of the settings cannot, and builds the world at tick 0. NULL on failure. If
     * `setup->resumes`, the next call is load(), or destroy() when only the settings of a planned change are checked.
     */
    world_self_t *(*create)(const world_setup_t *setup, random_t *random, problem_t *problem);

    /* Takes settings whose live fields have changed. If it refuses them it must have changed nothing. */
    bool (*configure)(world_self_t *self, const world_setup_t *setup, problem_t *problem);

    /* Optional. Takes in agents that are added to a run: those of `setup->cast` from `first` on, whatever their roles.
     * `setup` replaces the last one, as in configure(), and a refusal must likewise have changed nothing. To resume, a
     * world is created with the scenario's first agents, admits all the added ones at once, and is then loaded.
     *
     * A world without it never learns of added agents. They can only talk, and cannot have one of its roles. */
    bool (*admit)(world_self_t *self, const world_setup_t *setup, size_t first, random_t *random, problem_t *problem);

    /* Copies a snapshot's state into a world that was just created. The state fits its type, and may be wrong in any
     * other way. */
    bool (*load)(world_self_t *self, const world_state_t *state, problem_t *problem);

    void (*destroy)(world_self_t *self);

    /* Optional. Takes the place of create() at tick 0, for a world that decides on its first agents itself. `setup` has
     * no cast. `entries` gets a map in `arena`, as a scenario's `agents`, and admit() is then given all agents. */
    world_self_t *(*populate)(const world_setup_t *setup, random_t *random, arena_t *arena, value_t *entries,
                              problem_t *problem);

    stage_t stage;
} world_t;

/* world_t and stage_t can gain members, since a plug-in records their sizes. Any other change to the layout of a
 * struct that a world sees raises this number, and plug-ins must then be built again. */
enum { WORLD_CONTRACT = 4 };

typedef struct {
    int contract;
    const world_t *world;
    size_t stage_offset; /* the size of the members before `stage` */
    size_t stage_size;
    world_t *loaded; /* the loader's copy of the table, in its own layout */
} world_plugin_t;

/* Makes a shared library the plug-in for a world. */
#define WORLD_PLUGIN(table) \
    MUSTER_API world_plugin_t muster_world_plugin = {WORLD_CONTRACT, &(table), offsetof(world_t, stage), \
                                                     sizeof(stage_t), NULL}

/* Sets a problem that names the file and line of a dotted path of the scenario, such as "settings.goals.flag.at". */
void world_blame(const world_setup_t *setup, const char *path, problem_t *problem, const char *format, ...)
    MUSTER_PREFIXED(world_blame) __attribute__((format(printf, 4, 5)));
#define world_reject(...) (world_blame(__VA_ARGS__), problem_failure())

/* Whether the change under way sets a dotted path, a part of it or something that holds it, even to its old value. */
bool world_was_set(const world_setup_t *setup, const char *path) MUSTER_PREFIXED(world_was_set);
