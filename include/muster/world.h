/* The world contract. A world is one of these tables, and one line in worlds/CMakeLists.txt or, in a plug-in,
 * WORLD_PLUGIN. It is the only copy of the truth: agents send intentions, and the world decides what happens.
 *
 * A run is the same for one seed only if the world takes chance from the call's `random` alone, reads no clock or
 * file, and keeps all that changes or was drawn in what save() returns. */
#pragma once

#include "concepts/core.h"

#include <muster/bind.h>
#include <muster/export.h>
#include <muster/maths.h>
#include <muster/stage.h>

typedef struct {
    const char *name;
    const type_t *settings; /* of an agent's own entry; NULL when it takes none */
} world_role_t;

/* It lasts, with all that it points at, until the next configure() or admit() has succeeded. */
typedef struct {
    const void *settings;
    const cast_t *cast; /* may hold roles that the world does not know; those agents bring their own command */
    double tick_rate;
    value_t source;  /* the scenario, for world_reject */
    value_t changes; /* what configure() is asked to take, for world_was_set */
    bool resumes;    /* the settings are a later tick's, so what they say of tick 0 need no longer make sense */
} world_setup_t;

typedef struct {
    const char *name;
    const vocabulary_t *vocabulary;
    const type_t *settings;
    const type_t *state; /* what stage.save() returns */
    double tick_rate;    /* the default */

    /* Those that ship as programs; a plug-in's lie beside it. A role without a name ends the list. */
    const world_role_t *roles;

    /* May say how many agents of this entry's role and team the settings call for, to give an entry marked `fill` its
     * count. It depends on no live setting, and `setup` has no cast yet. */
    bool (*headcount)(const world_setup_t *setup, const agent_entry_t *entry, int64_t *out, problem_t *problem);

    /* Checks what the types of the settings cannot, and builds the world at tick 0. NULL on failure. Under `resumes`,
     * load() follows, or else destroy(), when it only judges the settings of a planned change. */
    void *(*create)(const world_setup_t *setup, random_t *random, problem_t *problem);

    /* Takes settings whose live fields have changed. If it refuses them it must have changed nothing. */
    bool (*configure)(void *world, const world_setup_t *setup, problem_t *problem);

    /* May take in agents that are added to a run: those of `setup->cast` from `first` on, whatever their roles. `setup`
     * takes the place of the last, as in configure(), and a refusal must likewise have changed nothing. To resume, a
     * world is created with the founders, admits all the others at once, and is then loaded.
     *
     * A world without it never learns of added agents. They can only talk, and cannot have one of its roles. */
    bool (*admit)(void *world, const world_setup_t *setup, size_t first, random_t *random, problem_t *problem);

    /* Copies a snapshot's state into a world that was just created. The state fits its type, and may be wrong in any
     * other way. */
    bool (*load)(void *world, const void *state, problem_t *problem);

    void (*destroy)(void *world);

    stage_t stage;
} world_t;

/* It goes up whenever a table or a struct that a world sees changes its layout. */
enum { WORLD_CONTRACT = 1 };

typedef struct {
    int contract;
    const world_t *world;
} world_plugin_t;

/* Makes a shared library the plug-in for a world. */
#define WORLD_PLUGIN(table) \
    __attribute__((visibility("default"))) const world_plugin_t muster_world_plugin = {WORLD_CONTRACT, &(table)}

/* Sets a problem that names the file and line of a dotted path of the scenario, such as "settings.goals.flag.at". */
void world_blame(const world_setup_t *setup, const char *path, problem_t *problem, const char *format, ...)
    MUSTER_PREFIXED(world_blame) __attribute__((format(printf, 4, 5)));
#define world_reject(...) (world_blame(__VA_ARGS__), problem_failure())

/* Whether the change under way sets a dotted path, a part of it or something that holds it, even to its old value. */
bool world_was_set(const world_setup_t *setup, const char *path) MUSTER_PREFIXED(world_was_set);
