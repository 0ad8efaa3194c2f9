#include "engine_calls.h"

#include "language.h"

bool engine_is_open(const engine_t *self)
{
    return self->engine || native_fail("the simulation is closed");
}

bool engine_enter(engine_t *self)
{
    if (self->user) {
        return native_fail(self->user == PyThread_get_thread_ident()
                               ? "a world or a role cannot use its own simulation"
                               : "another thread is using the simulation; give each thread a fork of its own");
    }
    self->user = engine_is_open(self) ? PyThread_get_thread_ident() : 0;
    return self->user != 0;
}

PyObject *engine_leave(engine_t *self, PyObject *result)
{
    arena_reset(&self->arena);
    self->user = 0;
    return result;
}

PyObject *engine_verdict(engine_t *self, bool has_succeeded)
{
    return has_succeeded ? Py_NewRef(Py_None) : language_raise(self->language, &self->problem);
}
