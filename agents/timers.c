#include "agents/agenda.h"

#include <string.h>

static const muster_timer_t *find_timer(const muster_role_t *role, const char *name)
{
    for (const muster_timer_t *timer = role->timers; timer && timer->name; timer++) {
        if (strcmp(timer->name, name) == 0) {
            return timer;
        }
    }
    return NULL;
}

void muster_cancel_timer(muster_turn_t *turn, const char *timer)
{
    muster_agenda_t *agenda = agenda_of(turn);
    for (size_t i = 0; i < agenda->alarms.count; i++) {
        if (strcmp(agenda->alarms.items[i].timer, timer) == 0) {
            AGENDA_REMOVE(agenda->alarms, i);
            return;
        }
    }
}

static void set_alarm(muster_turn_t *turn, const char *name, int64_t ticks, bool repeats)
{
    const muster_timer_t *timer = find_timer(turn->role, name);
    if (!timer) {
        agenda_misuse(turn, "the role's table of timers has none called \"%s\"", name);
    }
    int64_t due = agenda_due(turn, ticks);
    muster_agenda_alarm_t alarm = {.timer = timer->name, .due = due, .has_every = repeats, .every = due - turn->tick};
    muster_cancel_timer(turn, name);
    muster_agenda_t *agenda = agenda_of(turn);
    AGENDA_ADD(turn, agenda->alarms, alarm);
}

void muster_after(muster_turn_t *turn, const char *timer, int64_t ticks)
{
    set_alarm(turn, timer, ticks, false);
}

void muster_every(muster_turn_t *turn, const char *timer, int64_t ticks)
{
    set_alarm(turn, timer, ticks, true);
}

/* A ring may set and cancel any timer, so the search starts over. A rebuilt role may have lost a timer. */
void timers_ring(muster_turn_t *turn)
{
    muster_agenda_t *agenda = agenda_of(turn);
    for (size_t i = 0; i < agenda->alarms.count;) {
        muster_agenda_alarm_t *alarm = &agenda->alarms.items[i];
        if (alarm->due > turn->tick) {
            i++;
            continue;
        }
        const muster_timer_t *timer = find_timer(turn->role, alarm->timer);
        if (timer && alarm->has_every) {
            alarm->due = agenda_due(turn, alarm->every);
        } else {
            AGENDA_REMOVE(agenda->alarms, i);
        }
        if (timer) {
            timer->ring(turn);
        }
        i = 0;
    }
}
