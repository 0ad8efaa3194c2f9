#include "disturber.h"

#include <muster/alloc.h>
#include <signal.h>

enum {
    MAX_DISTURBANCES = 30, /* an agent is marked down after 100 kills or lost connections, */
    MAX_STRIKES = 2,       /* and after three crashes, invalid answers or missed deadlines */
    BURST_STEPS = 12,
};

static random_t *dice(const disturber_t *self)
{
    return &self->deployment->time.random;
}

/* Up to `longest` from now, and often far sooner. */
static double moment_within(const disturber_t *self, double longest)
{
    static const double shares[] = {1, 0.03, 0.001};
    double share = shares[random_below(dice(self), COUNT_OF(shares))];
    return self->deployment->time.now + random_between(dice(self), 0, share * longest);
}

static bool count(disturber_t *self, tally_kind_t kind, bool happened)
{
    self->tally->of[kind] += happened;
    return happened;
}

static bool may_strike(disturber_t *self)
{
    return self->strikes_left-- > 0;
}

/* Under a deadline, any delay may cost a strike. */
static bool may_delay(disturber_t *self)
{
    return !self->deployment->supervisor.setup.has_deadline_s || may_strike(self);
}

static bool has_begun(const disturber_t *self)
{
    return self->deployment->supervisor.ready_epoch > 0;
}

static bool kill_agent(disturber_t *self, process_t *process)
{
    process_end(process, SIGKILL, 0);
    return count(self, TALLY_AGENT_KILLS, true);
}

/* Before the run has begun, one crash fails it. */
static bool crash_agent(disturber_t *self, process_t *process)
{
    if (!has_begun(self) || !may_strike(self)) {
        return false;
    }
    process_end(process, SIGSEGV, 0);
    return count(self, TALLY_AGENT_CRASHES, true);
}

/* Before the run has begun, nothing replaces a stopped process. */
static bool stop_agent(disturber_t *self, process_t *process)
{
    if (!may_delay(self)) {
        return false;
    }
    process->stopped_until = has_begun(self) && random_below(dice(self), 2) ? HUGE_VAL : moment_within(self, 2);
    return count(self, TALLY_AGENT_STOPS, true);
}

static bool slow_agent(disturber_t *self, process_t *process)
{
    if (!may_delay(self)) {
        return false;
    }
    process->busy_until = moment_within(self, has_begun(self) ? 12 : 2);
    return count(self, TALLY_AGENT_DELAYS, true);
}

static bool cut_agent(disturber_t *self, process_t *process)
{
    bool was_connected = process->peer.connection != 0;
    peer_drop_connection(&process->peer);
    return count(self, TALLY_AGENT_RECONNECTIONS, was_connected);
}

/* A new connection's queue is empty, so `identify` always fits. */
static bool fill_queue(disturber_t *self, process_t *process)
{
    bool is_in_use = process->peer.connection && process->welcomed_on == process->peer.connection;
    process->peer.full_until = is_in_use ? moment_within(self, 0.2) : 0;
    return is_in_use;
}

static bool garble_frame(disturber_t *self, process_t *process)
{
    return may_strike(self) && count(self, TALLY_GARBLED_FRAMES, peer_send_garbage(&process->peer));
}

static client_t *any_client(const disturber_t *self)
{
    return &self->deployment->clients[random_below(dice(self), DEPLOYMENT_CLIENT_COUNT)];
}

static bool repeat_frame(disturber_t *self, process_t *process)
{
    bool *repeats[] = {&process->peer.repeats_next, &process->peer.repeats_next, &any_client(self)->peer.repeats_next,
                       &self->deployment->supervisor.repeats_next};
    return *repeats[random_below(dice(self), COUNT_OF(repeats))] = true;
}

static bool send_stale_frame(disturber_t *self, process_t *process)
{
    uint64_t sender = random_below(dice(self), 5);
    return count(self, TALLY_STALE_FRAMES,
                 sender == 0 ? supervisor_send_stale(&self->deployment->supervisor)
                             : peer_send_stale(sender == 1 ? &any_client(self)->peer : &process->peer));
}

static bool cut_client(disturber_t *self)
{
    client_t *client = any_client(self);
    bool was_waiting = client->id && client->peer.connection;
    peer_drop_connection(&client->peer);
    return count(self, TALLY_CLIENT_RECONNECTIONS, was_waiting);
}

static bool lose_reply(disturber_t *self)
{
    return any_client(self)->loses_next_reply = true;
}

static bool kill_environment(disturber_t *self)
{
    return count(self, TALLY_CRASHES_BETWEEN_CALLS, environment_kill(&self->deployment->environment));
}

static bool plan_crash(disturber_t *self, crash_site_t site, uint64_t within)
{
    disk_t *disk = &self->deployment->disk;
    if (disk->crash_countdown > 0) {
        return false;
    }
    disk->crash_site = site;
    disk->crash_countdown = 1 + (int64_t)random_below(dice(self), within);
    return true;
}

static bool crash_in_send(disturber_t *self)
{
    return plan_crash(self, CRASH_IN_SEND, 12);
}

static bool crash_in_file(disturber_t *self)
{
    return plan_crash(self, CRASH_IN_FILE, 10);
}

static bool crash_in_world(disturber_t *self)
{
    return plan_crash(self, CRASH_IN_WORLD, 3);
}

/* After 5 s the supervisor would kill it. */
static bool stop_environment(disturber_t *self)
{
    environment_t *environment = &self->deployment->environment;
    environment->stopped_until = environment->server ? moment_within(self, 5) : 0;
    return count(self, TALLY_ENVIRONMENT_STOPS, environment->server != NULL);
}

static bool toggle_checkpoints(disturber_t *self)
{
    self->blocks_checkpoints = !self->blocks_checkpoints;
    disk_block_checkpoints(&self->deployment->disk, self->blocks_checkpoints);
    return count(self, TALLY_BLOCKED_CHECKPOINTS, self->blocks_checkpoints);
}

/* Each has one of the functions, which returns whether it did anything. */
static const struct {
    const char *name;
    bool (*of_process)(disturber_t *self, process_t *process);
    bool (*of_others)(disturber_t *self);
} kinds[] = {
    {"kill", kill_agent},
    {"crash", crash_agent},
    {"stop", stop_agent},
    {"slow down", slow_agent},
    {"drop the connection of", cut_agent},
    {"fill the queue to", fill_queue},
    {"garble a frame of", garble_frame},
    {"repeat a frame, perhaps of", repeat_frame},
    {"send a stale frame, perhaps of", send_stale_frame},
    {"drop a command's connection", NULL, cut_client},
    {"lose a reply", NULL, lose_reply},
    {"kill the environment", NULL, kill_environment},
    {"plan a crash in a send", NULL, crash_in_send},
    {"plan a crash in a file", NULL, crash_in_file},
    {"plan a crash in the world", NULL, crash_in_world},
    {"stop the environment", NULL, stop_environment},
    {"block or unblock checkpoints", NULL, toggle_checkpoints},
};

/* A schedule has about half of the kinds. Some faults show only when other disturbances do not cover them up. */
disturber_t disturber_new(deployment_t *deployment, tally_t *tally)
{
    disturber_t self = {deployment, tally, .left = MAX_DISTURBANCES, .strikes_left = MAX_STRIKES};
    self.kinds = random_bits(dice(&self));
    self.rate = random_between(dice(&self), 0.01, 0.2);
    return self;
}

static void disturb(disturber_t *self, size_t kind)
{
    const supervisor_t *supervisor = &self->deployment->supervisor;
    process_t *process = supervisor->child_count
                             ? supervisor->children[random_below(dice(self), supervisor->child_count)].process
                             : NULL;
    bool is_alive = process && !process->has_ended;
    if (kinds[kind].of_process ? is_alive && kinds[kind].of_process(self, process) : kinds[kind].of_others(self)) {
        timeline_log(&self->deployment->time, "*** %s %s", kinds[kind].name,
                     is_alive && kinds[kind].of_process ? process->peer.name : "");
        self->left--;
        self->burst_steps = BURST_STEPS;
    }
}

/* One disturbance makes the next more likely, so that they meet the repair of earlier ones. A run that only waits is
 * seldom disturbed, or a few long hangs would use up the schedule. */
void disturber_step(disturber_t *self)
{
    double rate = self->burst_steps-- > 0 ? 2 * self->rate : self->rate;
    rate = self->deployment->is_waiting ? rate / 10 : rate;
    if (self->left == 0 || !timeline_chance(&self->deployment->time, rate)) {
        return;
    }
    size_t kind = random_below(dice(self), COUNT_OF(kinds));
    if (self->kinds >> kind & 1) {
        disturb(self, kind);
    }
}

void disturber_finish(const disturber_t *self)
{
    deployment_t *deployment = self->deployment;
    const environment_t *environment = &deployment->environment;
    int64_t *of = self->tally->of;
    of[TALLY_REPLACED_AS_SUSPENDED] += supervisor_count_notices(&deployment->supervisor, "is suspended");
    of[TALLY_SLOW_NOTICES] += supervisor_count_notices(&deployment->supervisor, "is slow");
    of[TALLY_MISSED_DEADLINES] += supervisor_count_notices(&deployment->supervisor, "did not");
    of[TALLY_FULL_SENDS] += deployment->network.full_sends;
    of[TALLY_REPEATED_FRAMES] += deployment->network.repeated_frames;
    of[TALLY_CRASHES_IN_SEND] += environment->crashes_at[CRASH_IN_SEND];
    of[TALLY_CRASHES_IN_WORLD] += environment->crashes_at[CRASH_IN_WORLD];
    of[TALLY_CRASHES_IN_FILE] += environment->crashes_at[CRASH_IN_FILE];
    of[TALLY_CRASHES_IN_RECOVERY] += environment->crashes_in_recovery;
    of[TALLY_DISMISSALS] += deployment->supervisor.dismissed_count;
    of[TALLY_LOADED_ROUNDS] += environment->loader.rounds_played;
    of[TALLY_UNLOADED_ENTRIES] += __builtin_popcountll(environment->loader.unloaded);
    of[TALLY_TORN_ENTRIES] += deployment->disk.torn_entries;
    for (size_t i = 0; i < DEPLOYMENT_CLIENT_COUNT; i++) {
        of[TALLY_LOST_REPLIES] += deployment->clients[i].lost_replies;
    }
}
