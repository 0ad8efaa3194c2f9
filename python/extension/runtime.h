/* The base of muster.runtime.Runtime: a scripted role that the library, or an engine, can play. */
#pragma once

#include "mail.h"

typedef struct {
    PyObject ob_base;
    muster_role_t table;
    PyObject *parts; /* owns the next seven */
    mail_t *mail;
    PyTypeObject *turn_class;
    form_t *memory; /* how a memory is read and written */
    PyObject *memory_class;
    PyObject *starts, *acts; /* lists of functions */
    PyObject *topics;        /* a list */
    char is_playing;
} runtime_t;

/* The agents of one welcome. */
typedef struct {
    runtime_t *runtime;
    PyObject *welcome; /* a muster.config.Welcome */
    PyObject *config;  /* the last that a turn was given, or NULL */
    PyObject *config_dict;
    PyObject *originals; /* the welcome's */
    bool has_configure;
} group_t;

typedef struct {
    group_t *group;
    PyObject *name;
    PyObject *cache;      /* NULL until configure has run */
    PyObject *generators; /* those in the cache, or NULL */
    int64_t cache_seed;
    PyObject *live;    /* a dict of its suspended functions, or NULL */
    PyObject *runtime; /* is set with `live` */
} agent_t;

#define AGENDA_KEY "_muster"

/* Borrowed. */
static inline PyObject *runtime_live_of(agent_t *agent)
{
    if (!agent->live && (agent->live = PyDict_New())) {
        agent->runtime = Py_NewRef((PyObject *)agent->group->runtime);
    }
    return agent->live;
}

extern PyTypeObject *runtime_type;
extern const muster_script_t runtime_script;

/* Takes `welcome`, which may be NULL after an exception. */
group_t *runtime_new_group(runtime_t *runtime, PyObject *welcome);

bool runtime_add(PyObject *module);
