#include "verdict.h"

#include "broker/core/events.h"
#include "common/digest.h"
#include "reference.h"

#include <inttypes.h>

/* What the journal and the undisturbed run say of one command. */
typedef struct {
    const journal_entry_t *entry;
    const change_t *change;
    const milestone_t *snapshot;
} outcome_t;

typedef struct {
    const user_t *user;
    tally_t *tally;
    outcome_t outcomes[USER_MAX_COMMANDS];
    reference_t reference;
    const cast_t *roster; /* of the undisturbed run */
} verdict_t;

static bool check_end(const supervisor_t *supervisor, problem_t *problem)
{
    const link_finished_t *finished = supervisor->finished;
    if (finished->error) {
        return problem_set(problem, "the run failed: %s", finished->error);
    }
    if (supervisor->setup.faults.count + finished->summary.faults.count > 0) {
        const fault_t *first =
            supervisor->setup.faults.count ? supervisor->setup.faults.items : finished->summary.faults.items;
        return problem_set(problem, "a fault at tick %" PRId64 ": %s", first->tick, first->text);
    }
    return finished->summary.ticks == supervisor->setup.ticks ||
           problem_set(problem, "the run ended at tick %" PRId64, finished->summary.ticks);
}

static bool take_entry(verdict_t *self, const journal_entry_t *entry, problem_t *problem)
{
    size_t index = 0;
    while (index < self->user->command_count && strcmp(self->user->commands[index].request->id, entry->id) != 0) {
        index++;
    }
    if (index == self->user->command_count || self->outcomes[index].entry) {
        return problem_set(problem, "%s was applied more often than it was given", entry->id);
    }
    self->outcomes[index].entry = entry;
    const control_request_t *request = self->user->commands[index].request;
    if (request->command == CONTROL_COMMAND_CHANGE) {
        change_t *change = &self->reference.changes[self->reference.change_count++];
        *change = (change_t){&request->event, entry->tick, entry->round, entry->in_round};
        self->outcomes[index].change = change;
    }
    return true;
}

static const milestone_t *add_milestone(verdict_t *self, int64_t tick, bytes_t saved)
{
    milestone_t *milestone = &self->reference.milestones[self->reference.milestone_count++];
    *milestone = (milestone_t){tick, saved};
    return milestone;
}

static bool has_digest(const verdict_t *self, int64_t tick, const char *digest)
{
    return strcmp(digest, arena_format(self->user->arena, DIGEST_FORMAT, self->reference.digests[tick])) == 0;
}

static bool check_query(verdict_t *self, const command_t *command, const outcome_t *outcome, problem_t *problem)
{
    int64_t tick = command_reply_tick(command);
    self->tally->of[outcome->snapshot ? TALLY_SNAPSHOTS : TALLY_STATUSES]++;
    bool may_be_checkpoint = outcome->snapshot && self->user->deployment->time.calls_run > 0;
    if (tick < command->seen_tick && !may_be_checkpoint) {
        return problem_set(problem, "it shows tick %" PRId64 " after tick %" PRId64, tick, command->seen_tick);
    }
    return (outcome->snapshot ? outcome->snapshot->was_met
                              : has_digest(self, tick, value_get(&command->reply->result, "digest")->text)) ||
           problem_set(problem, "it shows another state at tick %" PRId64 " than the undisturbed run has", tick);
}

static bool check_change(verdict_t *self, const command_t *command, const change_t *change, problem_t *problem)
{
    const event_t *event = change->event;
    self->tally->of[event->has_send  ? TALLY_SENDS
                    : event->has_set ? TALLY_SETS
                    : event->has_add ? TALLY_ADDS
                    : event->remove  ? TALLY_REMOVALS
                    : event->kill    ? TALLY_KILLS
                                     : TALLY_RESTARTS]++;
    self->tally->of[TALLY_CHANGES_IN_ROUND] += change->in_round;
    if (change->was_refused) {
        return problem_set(problem, "it was acknowledged, but the undisturbed run refuses it");
    }
    size_t reply_count = command->reply->result.count;
    return !event->has_send || reply_count == change->reply_count ||
           problem_set(problem, "it came back with %zu replies, and not %zu", reply_count, change->reply_count);
}

static bool check_clock(verdict_t *self, const command_t *command, const journal_entry_t *entry, problem_t *problem)
{
    control_command_t kind = command->request->command;
    int64_t tick = command_reply_tick(command);
    int64_t ticks_run = tick - entry->tick;
    self->tally->of[TALLY_CLOCK_COMMANDS]++;
    bool may_follow_pause = entry->in_round && self->user->deployment->time.calls_run > 0; /* that is still to come */
    int64_t extra = ticks_run - command->request->count;
    bool is_right = kind == CONTROL_COMMAND_STEP    ? extra == 0 || (extra == 1 && may_follow_pause)
                    : kind == CONTROL_COMMAND_PAUSE ? ticks_run <= entry->in_round
                                                    : true;
    return is_right || (tick == self->reference.ticks && ticks_run < command->request->count) ||
           problem_set(problem, "it was given at tick %" PRId64 ", and held the run at tick %" PRId64, entry->tick,
                       tick);
}

static bool is_gone(const verdict_t *self, const char *name)
{
    return roster_has_had(self->roster, name) && !roster_find(self->roster, name, &(size_t){0}, &(problem_t){{0}});
}

static bool may_name_nobody(const verdict_t *self, const event_t *event)
{
    const char *name = event->has_send ? event->send.to : event_agent(event);
    return name && (strcmp(name, USER_NEWBORN) == 0 || is_gone(self, name));
}

static bool check_processes(const verdict_t *self, const supervisor_t *supervisor, problem_t *problem)
{
    for (size_t i = 0; i < supervisor->child_count; i++) {
        if (is_gone(self, supervisor->children[i].state.process)) {
            return problem_set(problem, "%s was removed, and the supervisor still has it",
                               supervisor->children[i].state.process);
        }
    }
    return true;
}

/* A command that the end of the run or a later kill cut short may or may not have been applied. */
static bool check_refusal(verdict_t *self, const command_t *command, const change_t *change, problem_t *problem)
{
    const control_reply_t *reply = command->reply;
    bool is_right =
        reply->bad_input && (change ? change->was_refused : may_name_nobody(self, &command->request->event));
    self->tally->of[TALLY_REFUSALS] += is_right;
    return is_right || strstr(reply->error, "the run has ended") || strstr(reply->error, "went down again") ||
           problem_set(problem, "it was refused: %s", reply->error);
}

static bool check_command(verdict_t *self, const command_t *command, const outcome_t *outcome, problem_t *problem)
{
    if (!command->reply) {
        return true;
    }
    if (command->reply->error) {
        return check_refusal(self, command, outcome->change, problem);
    }
    if (outcome->snapshot || command->request->command == CONTROL_COMMAND_STATUS) {
        return check_query(self, command, outcome, problem);
    }
    const journal_entry_t *entry = outcome->entry;
    if (!entry) {
        return problem_set(problem, "it was acknowledged, but never reached the journal");
    }
    int64_t tick = command_reply_tick(command);
    if (entry->tick < command->seen_tick || (tick >= 0 && entry->tick > tick)) {
        return problem_set(problem, "it took effect at tick %" PRId64 ", which is not while it waited", entry->tick);
    }
    return outcome->change ? check_change(self, command, outcome->change, problem)
                           : check_clock(self, command, entry, problem);
}

static bool plan_reference(verdict_t *self, problem_t *problem)
{
    const user_t *user = self->user;
    const disk_t *disk = &user->deployment->disk;
    int64_t ticks = user->deployment->supervisor.setup.ticks;
    self->reference = (reference_t){.ticks = ticks,
                                    .changes = ARENA_NEW(user->arena, change_t, disk->journaled_count),
                                    .milestones = ARENA_NEW(user->arena, milestone_t, user->command_count + 1),
                                    .digests = ARENA_NEW(user->arena, uint64_t, (size_t)ticks + 1)};
    for (size_t i = 0; i < disk->journaled_count; i++) {
        const journal_entry_t *entry = disk->journaled[i];
        if (entry->has_outcome_of) {
            self->tally->of[TALLY_OUTCOMES]++;
            self->reference.changes[self->reference.change_count++] =
                (change_t){NULL, entry->tick, entry->round, entry->in_round, entry->outcome_of};
        }
        if (entry->id && !take_entry(self, entry, problem)) {
            return false;
        }
    }
    for (size_t i = 0; i < user->command_count; i++) {
        const command_t *command = &user->commands[i];
        const value_t *saved = command->reply ? value_get(&command->reply->result, "snapshot") : NULL;
        if (saved) {
            self->outcomes[i].snapshot =
                add_milestone(self, command_reply_tick(command), (bytes_t){saved->text, saved->count});
        }
    }
    return true;
}

bool verdict_pass(const user_t *user, broker_t *undisturbed, tally_t *tally, problem_t *problem)
{
    const deployment_t *deployment = user->deployment;
    const link_summary_t *summary = &deployment->supervisor.finished->summary;
    verdict_t self = {user, tally, .roster = &undisturbed->plan->roster};
    if (!check_end(&deployment->supervisor, problem) || !plan_reference(&self, problem)) {
        return false;
    }
    const milestone_t *last =
        add_milestone(&self, summary->ticks, buffer_bytes(&deployment->environment.last_snapshot));
    if (!reference_run(&self.reference, undisturbed, problem) ||
        !check_processes(&self, &deployment->supervisor, problem)) {
        return false;
    }
    for (size_t i = 0; i < undisturbed->plan->scenario->agents.count; i++) {
        tally->of[TALLY_BIRTHS] += roster_spawned_count(self.roster, i);
    }
    tally->of[TALLY_RANDOM_ACTIVATIONS] += undisturbed->plan->stage->activation == ACTIVATION_RANDOM;
    for (size_t i = 0; i < user->command_count; i++) {
        if (!check_command(&self, &user->commands[i], &self.outcomes[i], problem)) {
            return problem_prefix(problem, "%s: ", user->commands[i].request->id);
        }
    }
    if (!has_digest(&self, summary->ticks, summary->digest)) {
        return problem_set(problem, "the digest is %s, and undisturbed it is " DIGEST_FORMAT, summary->digest,
                           undisturbed->digest);
    }
    return last->was_met || problem_set(problem, "the run ended in another state than the undisturbed one");
}
