#include "environment/players.h"

#include "agents/tables.h"
#include "broker/core/turns.h"
#include "environment/lookup.h"

#include <inttypes.h>
#include <muster/alloc.h>
#include <stdlib.h>

enum { EPOCH = 1 }; /* no answer can be stale here */

/* One runtime for all the agents of an entry that have the same role table, as under `per_process: all`. */
typedef struct player {
    size_t entry;
    const muster_role_t *role;
    runtime_t *runtime;
    int64_t revision; /* of the configuration that it has */
    struct player *next;
} player_t;

void players_choose(players_t *self, const muster_engine_player_t *choices, const muster_sizes_t *sizes)
{
    size_t count = 0;
    while (choices && choices[count].agents) {
        count++;
    }
    muster_engine_player_t *copy = ARENA_NEW(&self->arena, muster_engine_player_t, count + 1);
    for (size_t i = 0; i < count; i++) {
        copy[i] = choices[i];
        copy[i].agents = arena_string(&self->arena, choices[i].agents);
    }
    self->choices = copy;
    self->sizes = *sizes;
}

typedef struct {
    const muster_role_t *role; /* NULL for a silent agent */
    const muster_sizes_t *sizes;
} role_table_t;

static bool find_role(const players_t *self, const plan_t *plan, const actor_t *agent, role_table_t *out,
                      problem_t *problem)
{
    for (const muster_engine_player_t *choice = self->choices; choice && choice->agents; choice++) {
        if (agent_answers_to(agent, choice->agents)) {
            *out = (role_table_t){choice->role, &self->sizes};
            return true;
        }
    }
    const agent_entry_t *entry = agent->entry;
    const muster_role_module_t *module = NULL;
    problem_t cause;
    if (entry->external || entry->command.count > 0) {
        problem_write(&cause, "%s", entry->external ? "it is external" : "it has a command of its own");
    } else if (!role_find(plan->roles, entry->role)) {
        problem_write(&cause, "the world has no role \"%s\"", entry->role);
    } else if ((module = lookup_role(plan, entry->role, &cause))) {
        *out = (role_table_t){module->role, &module->sizes};
        return true;
    }
    return problem_set(problem, "the engine cannot play %s: %s; give it a role, or none, in the option \"players\"",
                       agent->name, cause.text);
}

static bool assign(players_t *self, const plan_t *plan, size_t index, problem_t *problem)
{
    const actor_t *agent = &plan->roster.actors[index];
    role_table_t found;
    if (!find_role(self, plan, agent, &found, problem)) {
        return false;
    }
    size_t entry = (size_t)(agent->entry - plan->scenario->agents.items);
    player_t *player = self->newest;
    while (player && (player->entry != entry || player->role != found.role)) {
        player = player->next;
    }
    if (!player && found.role) {
        const muster_role_t *role = tables_upgrade_role(&self->arena, found.role, found.sizes, problem);
        if (!role) {
            return problem_prefix(problem, "the role of %s: ", agent->name);
        }
        player = ARENA_NEW(&self->arena, player_t, 1);
        *player = (player_t){entry, found.role, runtime_new(role, &self->logger), -1, self->newest};
        self->newest = player;
    }
    self->of_agent[index] = player;
    return true;
}

static bool follow_roster(players_t *self, const plan_t *plan, problem_t *problem)
{
    if (self->agent_count < plan->roster.count) {
        self->of_agent = alloc_resize(self->of_agent, plan->roster.count, sizeof(player_t *));
    }
    for (; self->agent_count < plan->roster.count; self->agent_count++) {
        if (!assign(self, plan, self->agent_count, problem)) {
            return false;
        }
    }
    return true;
}

bool players_check_event(const players_t *self, const plan_t *plan, const event_t *event, problem_t *problem)
{
    arena_t arena = {0};
    bool can_play = true;
    for (size_t i = 0; i < event->add.count; i++) {
        const agent_entry_t *entry = &event->add.items[i];
        for (size_t place = 0; can_play && place < entry_agent_count(entry); place++) {
            actor_t agent = {.name = entry_agent_name(&arena, event->add.names[i], entry, place), .entry = entry};
            can_play = find_role(self, plan, &agent, &(role_table_t){0}, problem);
        }
    }
    arena_release(&arena);
    return can_play;
}

/* A misspelt entry would leave its agents to the world's roles, unnoticed. */
static bool check_choice(const muster_engine_player_t *choice, const plan_t *plan, problem_t *problem)
{
    const char *agents = choice->agents;
    bool is_worlds_role = strncmp(agents, "role:", 5) == 0 && role_find(plan->roles, agents + 5);
    problem_t cause;
    return choice->is_added_later || is_worlds_role || strcmp(agents, "all") == 0 ||
           roster_check_address(&plan->roster, agents, &cause) ||
           problem_set(problem, "players: %s; correct it, or set is_added_later", cause.text);
}

bool players_check(players_t *self, const broker_t *broker, problem_t *problem)
{
    const plan_t *plan = broker->plan;
    for (const muster_engine_player_t *choice = self->choices; choice && choice->agents; choice++) {
        if (!check_choice(choice, plan, problem)) {
            return false;
        }
    }
    bool can_play = follow_roster(self, plan, problem);
    for (size_t i = 0; can_play && i < plan->scenario->events.count; i++) {
        const event_t *event = &plan->scenario->events.items[i];
        can_play = event->tick < broker->tick || players_check_event(self, plan, event, problem);
    }
    return can_play;
}

static bool configure(players_t *self, player_t *player, const broker_t *broker, size_t index, problem_t *problem)
{
    const actor_t *agent = &broker->plan->roster.actors[index];
    arena_t arena = {0};
    size_t count = entry_agent_count(agent->entry);
    const char **names = ARENA_NEW(&arena, const char *, count);
    for (size_t place = 0; place < count; place++) {
        names[place] = entry_agent_name(&arena, agent->entry_name, agent->entry, place);
    }
    buffer_clear(&self->turn);
    turns_write_shared_welcome(broker, index, agent->entry_name, names, count, &self->turn);
    arena_release(&arena);
    player->revision = broker->revision;
    return runtime_configure(player->runtime, buffer_bytes(&self->turn), problem);
}

static bool take_answer(broker_t *broker, size_t index, bytes_t encoded, problem_t *problem)
{
    response_t response;
    if (turns_unpack_done(broker, index, EPOCH, encoded, &response)) {
        broker_accept(broker, index, &response);
        return true;
    }
    const wire_done_t *done = NULL;
    if (encoded.size > FRAME_MAX_BYTES) {
        problem_write(problem, "it has %zu bytes, and a frame has at most %d", encoded.size, FRAME_MAX_BYTES);
    } else {
        done = turns_decode_done(&broker->scratch, encoded, problem);
    }
    return (done && broker_answer(broker, index, done, problem)) || problem_prefix(problem, "its answer is invalid: ");
}

static bool play(players_t *self, broker_t *broker, size_t index, problem_t *problem)
{
    player_t *player = self->of_agent[index];
    if (!player) {
        broker_accept(broker, index, &(response_t){0});
        return true;
    }
    if (player->revision != broker->revision && !configure(self, player, broker, index, problem)) {
        return false;
    }
    const actor_t *agent = &broker->plan->roster.actors[index];
    size_t place = agent->entry->has_count ? (size_t)agent->number - 1 : 0;
    turn_input_t input = turns_input(broker, index);
    buffer_clear(&self->turn);
    buffer_clear(&self->done);
    turns_write_turn(&input, EPOCH, self->is_forgetful ? TURN_RESTARTED : TURN_WITH_MEMORY, &self->turn);
    return runtime_take_turn(player->runtime, place, buffer_bytes(&self->turn), &self->done, problem) &&
           take_answer(broker, index, buffer_bytes(&self->done), problem);
}

bool players_finish_rounds(players_t *self, broker_t *broker, problem_t *problem)
{
    if (!follow_roster(self, broker->plan, problem)) {
        return false;
    }
    while (broker->phase != BROKER_RESTING) {
        for (size_t i = 0; i < broker->called_count; i++) {
            size_t index = broker->called[i];
            if (!play(self, broker, index, problem)) {
                return problem_prefix(problem, "%s failed in tick %" PRId64 ": ", broker_name(broker, index),
                                      broker->tick);
            }
        }
        broker_advance(broker);
    }
    return true;
}

void players_release(players_t *self)
{
    for (player_t *player = self->newest; player; player = player->next) {
        runtime_destroy(&player->runtime);
    }
    free(self->of_agent);
    buffer_release(&self->turn);
    buffer_release(&self->done);
    arena_release(&self->arena);
}
