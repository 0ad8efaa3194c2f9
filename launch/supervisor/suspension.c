#include "launch/supervisor/suspension.h"

#include <signal.h>

void suspension_hold(const pid_t *groups, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (groups[i] > 0) {
            kill(-groups[i], SIGTSTP); /* not SIGSTOP, so that a child which is a host can pass it on */
        }
    }
    sigset_t stop;
    sigset_t before;
    sigemptyset(&stop);
    sigaddset(&stop, SIGTSTP);
    raise(SIGTSTP);
    sigprocmask(SIG_UNBLOCK, &stop, &before);
    sigprocmask(SIG_SETMASK, &before, NULL);
    for (size_t i = count; i-- > 0;) {
        if (groups[i] > 0) {
            kill(-groups[i], SIGCONT);
        }
    }
}
