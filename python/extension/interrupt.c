#include "interrupt.h"

#include <signal.h>
#include <unistd.h>

/* A signal's handler can reach nothing else. */
static struct sigaction pythons;
static volatile sig_atomic_t presses;
static bool is_held;

static void on_interrupt(int number)
{
    presses = presses ? 2 : 1;
    if (presses > 1) {
        pythons.sa_handler(number);
    }
}

interrupt_t interrupt_hold(void)
{
    if (is_held || gettid() != getpid() || sigaction(SIGINT, NULL, &pythons) != 0 || (pythons.sa_flags & SA_SIGINFO) ||
        pythons.sa_handler == SIG_DFL || pythons.sa_handler == SIG_IGN) {
        return (interrupt_t){false};
    }
    presses = 0;
    is_held = sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = SA_ONSTACK}, NULL) == 0;
    return (interrupt_t){is_held};
}

bool interrupt_is_waiting(interrupt_t self)
{
    return self.is_held && presses > 0;
}

bool interrupt_is_repeated(interrupt_t self)
{
    return self.is_held && presses > 1;
}

void interrupt_release(interrupt_t self)
{
    if (!self.is_held) {
        return;
    }
    struct sigaction found;
    if (sigaction(SIGINT, &pythons, &found) == 0 && found.sa_handler != on_interrupt) {
        sigaction(SIGINT, &found, NULL); /* the user's code has set its own meanwhile */
    }
    is_held = false;
    if (presses == 1) {
        PyErr_SetInterrupt();
    }
}
