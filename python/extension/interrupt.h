/* Keeps Ctrl-C from Python while a tick is under way, since an exception in the user's code would leave the run
 * half-way. A second Ctrl-C goes through at once. Only the main thread holds it back, as only that one gets it. */
#pragma once

#include "native.h"

typedef struct {
    bool is_held;
} interrupt_t;

interrupt_t interrupt_hold(void);

/* It needs no GIL. */
bool interrupt_is_waiting(interrupt_t self);

/* Whether a second Ctrl-C has gone through. It needs no GIL. */
bool interrupt_is_repeated(interrupt_t self);

/* Hands a Ctrl-C that is waiting to Python, which raises it at its next chance. */
void interrupt_release(interrupt_t self);
