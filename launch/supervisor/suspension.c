#include "launch/supervisor/suspension.h"

#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

static sigset_t change_mask(int how)
{
    sigset_t stop;
    sigemptyset(&stop);
    sigaddset(&stop, SIGTSTP);
    sigprocmask(how, &stop, NULL);
    return stop;
}

int suspension_watch(void)
{
    sigset_t stop = change_mask(SIG_BLOCK);
    return signalfd(-1, &stop, SFD_CLOEXEC);
}

/* The signal is never read, but stays pending until it is let through. So an `fg` that comes early cancels it. */
void suspension_hold(const pid_t *groups, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (groups[i] > 0) {
            kill(-groups[i], SIGTSTP); /* not SIGSTOP, so that a supervisor can pass it on */
        }
    }
    change_mask(SIG_UNBLOCK);
    change_mask(SIG_BLOCK);
    for (size_t i = count; i-- > 0;) {
        if (groups[i] > 0) {
            kill(-groups[i], SIGCONT);
        }
    }
}

void suspension_unwatch(int descriptor)
{
    close(descriptor);
    change_mask(SIG_UNBLOCK);
}
