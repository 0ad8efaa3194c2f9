#include "environment/player.h"

#include "agents/tables.h"
#include "common/alloc.h"
#include "environment/lookup.h"
#include "ontology/describe.h"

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

static const muster_engine_player_t *find_choice(const players_t *self, const actor_t *agent)
{
    if (self->learners.includes && self->learners.includes(self->learners.context, agent)) {
        return &self->learners.choice;
    }
    const muster_engine_player_t *choice = self->choices;
    while (choice && choice->agents && !agent_matches(agent, choice->agents)) {
        choice++;
    }
    return choice && choice->agents ? choice : NULL;
}

bool players_replace(const players_t *self, const actor_t *agent)
{
    return find_choice(self, agent) != NULL;
}

static bool find_role(const players_t *self, const plan_t *plan, const actor_t *agent, role_table_t *out,
                      problem_t *problem)
{
    const muster_engine_player_t *choice = find_choice(self, agent);
    static const muster_sizes_t own_sizes = MUSTER_SIZES;
    if (choice) {
        *out = (role_table_t){choice->role, choice == &self->learners.choice ? &own_sizes : &self->sizes};
        return true;
    }
    if (entry_is_confined(agent->entry)) {
        return problem_set(problem, "the engine cannot play %s: its %s needs a process, as `muster run` gives it",
                           agent->name, agent->entry->sandbox ? "sandbox" : "budget");
    }
    problem_t cause = {""};
    const muster_role_t *script = lookup_script(self->language, plan, agent->entry, &cause);
    const muster_role_module_t *module = script || cause.text[0] ? NULL : lookup_role(plan, agent->entry, &cause);
    if (script || module) {
        *out = script ? (role_table_t){script, &own_sizes} : (role_table_t){module->role, &module->sizes};
        return true;
    }
    return problem_set(problem, "the engine cannot play %s: %s; give it a role, or none, in the option \"players\"",
                       agent->name, cause.text);
}

static player_t *add_player(players_t *self, size_t entry, role_table_t table, problem_t *problem)
{
    const muster_role_t *role = table.role ? tables_upgrade_role(&self->arena, table.role, table.sizes, problem) : NULL;
    if (table.role && !role) {
        return NULL;
    }
    self->of_entry = alloc_reserve_zeroed(self->of_entry, &self->entry_capacity, entry + 1, sizeof(player_t *));
    player_t *player = ARENA_NEW(&self->arena, player_t, 1);
    *player = (player_t){.configuration = {role}, .entry = entry, .next = self->of_entry[entry]};
    return self->of_entry[entry] = player;
}

bool players_assign(players_t *self, size_t entry, const muster_role_module_t *module, globals_t *globals,
                    problem_t *problem)
{
    player_t *player = add_player(self, entry, (role_table_t){module->role, &module->sizes}, problem);
    if (player) {
        player->globals = globals_are_small(globals) ? globals : NULL;
    }
    return player != NULL;
}

bool player_teach(player_t *player, const plan_t *plan, problem_t *problem)
{
    const muster_role_t *role = player->configuration.role;
    if (!role || !role->script || player->vocabularies == plan->ontology.count) {
        return true;
    }
    arena_t arena = {0};
    value_t concepts = describe_ontology(&arena, &plan->ontology);
    bool is_learnt = role->script->learn(role, &concepts, problem);
    player->vocabularies = is_learnt ? plan->ontology.count : 0;
    arena_release(&arena);
    return is_learnt;
}

player_t *player_find(players_t *self, const plan_t *plan, const actor_t *agent, problem_t *problem)
{
    size_t entry = (size_t)(agent->entry - plan->scenario->agents.items);
    const muster_engine_player_t *choice = find_choice(self, agent);
    const agent_program_t *own = plan_own_program(plan, (size_t)(agent - plan->roster.actors));
    size_t program = own ? (size_t)(own - plan->scenario->programs.items) + 1 : 0;
    for (player_t *player = entry < self->entry_capacity ? self->of_entry[entry] : NULL; player;
         player = player->next) {
        if (player->choice == choice && player->program == program) {
            return player;
        }
    }
    role_table_t found;
    agent_entry_t deployed = plan_with_program(agent->entry, own);
    if (!find_role(self, plan, &(actor_t){agent->name, agent->entry_name, &deployed}, &found, problem)) {
        return NULL;
    }
    player_t *player = add_player(self, entry, found, problem);
    if (!player || !player_teach(player, plan, problem)) {
        problem_write_prefix(problem, "the role of %s: ", agent->name);
        return NULL;
    }
    player->choice = choice;
    player->program = program;
    return player;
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
           roster_check_pattern(&plan->roster, agents, &cause) ||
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
    bool can_play = true;
    for (const actor_t *agent = plan->roster.actors; can_play && agent < plan->roster.actors + plan->roster.count;
         agent++) {
        can_play = agent->is_removed || plan_is_recorded(plan, (size_t)(agent - plan->roster.actors)) ||
                   player_find(self, plan, agent, problem);
    }
    for (size_t i = 0; can_play && i < plan->scenario->events.count; i++) {
        const event_t *event = &plan->scenario->events.items[i];
        can_play = event->tick < broker->tick || players_check_event(self, plan, event, problem);
    }
    return can_play;
}
