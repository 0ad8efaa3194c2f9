#include "environment/players.h"

#include "broker/core/call_queue.h"
#include "broker/core/turns.h"
#include "common/alloc.h"
#include "common/parallel.h"
#include "environment/player.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct played {
    player_t *player;
    int64_t restarts_seen;
    instance_t instance;
} played_t;

typedef struct worker {
    lane_t lane;
    size_t failed; /* the first agent that has, or NOBODY */
    problem_t problem;
} worker_t;

typedef struct {
    players_t *players;
    broker_t *broker;
    const agent_list_t *agents;
    bool is_parallel; /* then only those agents are played whose roles allow it */
} round_t;

static void forget_cache(players_t *self, played_t *played)
{
    if (played && played->instance.is_configured) {
        turn_mark_begin(self->marks, played->player->entry);
        configuration_forget(&played->player->configuration, &played->instance);
        turn_mark_end(self->marks);
    }
}

/* Those that have changed since the last round, or all if `broker` is NULL. */
static void forget_configurations(players_t *self, const broker_t *broker)
{
    for (size_t i = 0; i < self->agent_capacity; i++) {
        played_t *played = self->of_agent[i];
        if (played && (!broker || broker_entry_revision(broker, played->player->entry) > self->revision)) {
            forget_cache(self, played);
        }
    }
    for (size_t i = 0; i < self->entry_capacity; i++) {
        bool is_outdated = !broker || broker_entry_revision(broker, i) > self->revision;
        for (player_t *player = self->of_entry[i]; is_outdated && player; player = player->next) {
            configuration_release(&player->configuration);
        }
    }
}

/* Gives the agent its player, and that its configuration. It cannot run beside turns. */
static bool set_up(players_t *self, const broker_t *broker, size_t index, problem_t *problem)
{
    const actor_t *agent = &broker->plan->roster.actors[index];
    played_t *played = self->of_agent[index];
    player_t *player = played ? played->player : player_find(self, broker->plan, agent, problem);
    if (player && !played) {
        self->of_agent[index] = alloc_zeroed(1, sizeof *played);
        self->of_agent[index]->player = player;
    }
    if (!player || !player->configuration.role || player->configuration.welcome) {
        return player != NULL;
    }
    player->is_parallel =
        player->configuration.role->is_thread_safe && !agent->entry->team && agent->entry->deterministic;
    buffer_t welcome = {0};
    turns_write_shared_welcome(broker, index, agent->entry_name, NULL, 0, &welcome);
    bool is_read = player_teach(player, broker->plan, problem) &&
                   configuration_read(&player->configuration, buffer_bytes(&welcome), problem);
    buffer_release(&welcome);
    return is_read;
}

static bool play(const round_t *round, lane_t *lane, size_t index, problem_t *problem)
{
    broker_t *broker = round->broker;
    played_t *played = round->players->of_agent[index];
    configuration_t *configuration = &played->player->configuration;
    if (!configuration->role) {
        broker_accept(broker, index, &(response_t){0});
        return true;
    }
    if (round->players->is_forgetful || played->restarts_seen != broker->agents[index].restarts_asked) {
        played->restarts_seen = broker->agents[index].restarts_asked;
        configuration_forget(configuration, &played->instance);
    }
    return configuration_prepare(configuration, &played->instance, broker_name(broker, index), problem) &&
           lane_play(lane, broker, index, configuration->role, &played->instance, problem);
}

static bool play_marked(const round_t *round, size_t thread, size_t index)
{
    players_t *self = round->players;
    worker_t *worker = &self->workers[thread];
    const player_t *player = self->of_agent[index]->player;
    turn_mark_t *mark = self->marks ? &self->marks[thread] : NULL;
    turn_mark_begin(mark, player->entry);
    bool is_kept = self->keep_answer && !round->broker->plan->roster.actors[index].entry->deterministic;
    worker->lane.keeps_frame = is_kept;
    bool has_played = play(round, &worker->lane, index, &worker->problem);
    turn_mark_end(mark);
    if (has_played && is_kept) {
        self->keep_answer(self->keeper, index, lane_encode_answer(&worker->lane, round->broker, index));
    }
    return has_played && (!player->globals || !globals_have_changed(player->globals) ||
                          problem_set(&worker->problem, "it wrote to a global variable"));
}

static bool can_play_in_parallel(const played_t *played)
{
    return played && played->player->is_parallel && played->player->configuration.welcome;
}

static void play_some(void *context, size_t thread, size_t first, size_t end)
{
    const round_t *round = context;
    players_t *self = round->players;
    worker_t *worker = &self->workers[thread];
    for (size_t i = first; i < end && worker->failed == NOBODY; i++) {
        size_t index = round->agents->items[i];
        if (round->broker->agents[index].turn != TURN_AWAITED ||
            (round->is_parallel && !can_play_in_parallel(self->of_agent[index]))) {
            continue;
        }
        if (!(round->is_parallel || set_up(self, round->broker, index, &worker->problem)) ||
            !play_marked(round, thread, index)) {
            worker->failed = index;
        }
    }
}

static void follow_broker(players_t *self, const broker_t *broker)
{
    if (self->agent_capacity < broker->agent_count) {
        self->of_agent =
            alloc_reserve_zeroed(self->of_agent, &self->agent_capacity, broker->agent_count, sizeof(played_t *));
    }
    if (self->revision != broker->revision) {
        forget_configurations(self, broker);
        self->revision = broker->revision;
    }
}

static void begin_round(players_t *self, broker_t *broker, size_t threads)
{
    broker_reserve_pools(broker, threads);
    follow_broker(self, broker);
    for (; self->worker_count < threads; self->worker_count++) {
        self->workers = alloc_resize(self->workers, self->worker_count + 1, sizeof *self->workers);
        self->workers[self->worker_count] = (worker_t){0};
    }
    bool is_new = self->tick != broker->tick || self->round != broker->round;
    self->tick = broker->tick;
    self->round = broker->round;
    for (size_t i = 0; i < threads; i++) {
        if (is_new) { /* otherwise it holds answers that are yet to be applied */
            lane_begin_round(&self->workers[i].lane, &broker->pools[i]);
        }
        self->workers[i].lane.pool = &broker->pools[i];
        self->workers[i].failed = NOBODY;
    }
}

/* Those that cannot be played in parallel, or have yet to be set up, follow the others on this thread. */
size_t players_answer(players_t *self, broker_t *broker, const agent_list_t *agents, problem_t *problem)
{
    size_t threads = broker_threads_for(broker, agents->count);
    begin_round(self, broker, threads);
    if (threads > 1) {
        parallel_for(&broker->backoff, threads, agents->count, play_some, &(round_t){self, broker, agents, true});
    }
    play_some(&(round_t){self, broker, agents, false}, 0, 0, agents->count);
    const worker_t *failed = self->workers;
    for (worker_t *worker = self->workers; worker < self->workers + threads; worker++) {
        lane_flush_log(&worker->lane, &self->logger);
        failed = worker->failed < failed->failed ? worker : failed;
    }
    if (failed->failed != NOBODY) {
        problem_write(problem, "%s failed in tick %" PRId64 ": %s", broker_name(broker, failed->failed), broker->tick,
                      failed->problem.text);
    }
    return failed->failed;
}

static bool prepare_call(players_t *self, const broker_t *broker, size_t index, problem_t *problem)
{
    follow_broker(self, broker);
    if (!set_up(self, broker, index, problem)) {
        return false;
    }
    played_t *played = self->of_agent[index];
    configuration_t *configuration = &played->player->configuration;
    return configuration->role
               ? configuration_prepare(configuration, &played->instance, broker_name(broker, index), problem)
               : problem_set(problem, "a silent agent has nothing to run");
}

void players_start_call(players_t *self, const broker_t *broker, const open_call_t *call)
{
    ticket_t ticket = call_ticket(call);
    wire_call_t frame = {.id = call->id, .ticket = ticket.text, .key = call->key};
    problem_t problem = {""};
    if (call_pool_repeat(self->calls, &frame)) {
        return;
    }
    turn_mark_begin(self->marks, plan_entry_of(broker->plan, call->agent));
    if (prepare_call(self, broker, call->agent, &problem)) {
        const played_t *played = self->of_agent[call->agent];
        call_pool_start(&self->calls, played->player->configuration.role, &played->instance, &frame,
                        buffer_bytes(&broker->agents[call->agent].memory));
    } else {
        call_pool_refuse(&self->calls, &frame, problem.text);
    }
    turn_mark_end(self->marks);
}

void players_forget(players_t *self, size_t agent)
{
    if (agent < self->agent_capacity) {
        forget_cache(self, self->of_agent[agent]);
        free(self->of_agent[agent]);
        self->of_agent[agent] = NULL;
    }
}

void players_release(players_t *self)
{
    call_pool_destroy(&self->calls);
    for (size_t i = 0; i < self->agent_capacity; i++) {
        players_forget(self, i);
    }
    forget_configurations(self, NULL);
    for (size_t i = 0; i < self->worker_count; i++) {
        lane_release(&self->workers[i].lane);
    }
    free(self->workers);
    free(self->of_agent);
    free(self->of_entry);
    arena_release(&self->arena);
}
