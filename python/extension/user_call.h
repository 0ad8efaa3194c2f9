/* One call from Muster into the user's code: a turn, or a function of a world. It says where that code's
 * random numbers come from. Each thread has its own. */
#pragma once

#include "native.h"

typedef struct user_call {
    random_t *random; /* NULL while a world is only being looked at, when it must not draw */
    PyObject *agent;  /* the name of the one whose turn it is, or NULL */
    uint64_t serial;
    struct user_call *outer;
} user_call_t;

/* Set the first two members. Every begin needs its end, also after a failure. */
bool user_call_begin(user_call_t *self);
void user_call_end(user_call_t *self);

/* The stream of the call under way. `what` names the function that wants it, for the error if there is none. */
random_t *user_call_random(const char *what);

/* While it is set, this thread belongs to no call into the user's code that another thread makes. */
void user_call_set_outside(bool is_so);

bool user_call_add(PyObject *module);
