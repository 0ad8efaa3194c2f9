/* A learner sees what `neighbourhood`, `goals` and `directions` would tell it, and the map. README.md has the tables.
 */
#include "environment/goal_game.h"

enum { OWN_NUMBERS = 5 + COMPASS_HEADINGS, GOAL_NUMBERS = 9, NEIGHBOUR_NUMBERS = 6 };
enum { STATE_SOLDIER_NUMBERS = 7, STATE_GOAL_NUMBERS = 7 };

/* A choice is an order, plus the number of orders times an attack. */
enum { ORDER_STAND, ORDER_GIVE_UP, ORDER_WALK, ORDER_PURSUE = ORDER_WALK + COMPASS_HEADINGS };
typedef enum { ATTACK_NOBODY, ATTACK_WEAKEST, ATTACK_NEAREST, ATTACK_COUNT } attack_choice_t;

static float share(double part, double whole)
{
    return (float)(whole > 0 ? part / whole : 0);
}

/* Each goal that can ever be a soldier's has a slot, by rank and then by name, which it keeps for the whole game. */
typedef enum { RANK_OWN_MAIN, RANK_OTHERS_CARRY, RANK_OWN_LESSER, RANK_NEVER } rank_t;

static bool is_main(goal_type_t type)
{
    return type == GOAL_TYPE_CARRY || type == GOAL_TYPE_REVIVE;
}

/* It goes by the team that has the goal first, so on a symmetrical map all teams see the same. */
static rank_t rank_of(const goal_game_t *self, size_t team, bool medic, size_t goal)
{
    goal_type_t type = self->sites[goal].type;
    if (type == GOAL_TYPE_SPAWN || goal_game_is_for_medics(self, goal) != medic) {
        return RANK_NEVER;
    }
    if (strcmp(self->settings->goals.items[goal].team, self->teams[team].name) != 0) {
        return type == GOAL_TYPE_CARRY ? RANK_OTHERS_CARRY : RANK_NEVER;
    }
    return is_main(type) ? RANK_OWN_MAIN : RANK_OWN_LESSER;
}

/* The same for every team and both roles, so that one policy can play them all. */
static size_t count_slots(const goal_game_t *self)
{
    size_t most = 0;
    for (size_t i = 0; i < 2 * self->state.tallies.count; i++) {
        size_t count = 0;
        for (size_t goal = 0; goal < self->state.goals.count; goal++) {
            count += rank_of(self, i / 2, i % 2, goal) != RANK_NEVER;
        }
        most = count > most ? count : most;
    }
    return most;
}

static size_t count_attacks(const goal_game_t *self)
{
    return self->settings->combat.enabled ? ATTACK_COUNT : 1;
}

static bool spaces(const goal_game_t *self, const char *role, learner_spaces_t *out)
{
    size_t slots = count_slots(self);
    *out = (learner_spaces_t){OWN_NUMBERS + GOAL_NUMBERS * slots +
                                  NEIGHBOUR_NUMBERS * (size_t)self->settings->max_neighbours,
                              .bound = 1, .choices = (ORDER_PURSUE + slots) * count_attacks(self)};
    return strcmp(role, SOLDIER_ROLE) == 0 || strcmp(role, MEDIC_ROLE) == 0;
}

/* The goal in a soldier's slot, if its team has that on offer now; otherwise NOBODY. */
static size_t goal_in_slot(const goal_game_t *self, size_t soldier, size_t slot)
{
    const unit_t *unit = &self->soldiers[soldier];
    size_t passed = 0;
    for (rank_t rank = 0; rank < RANK_NEVER; rank++) {
        for (size_t goal = 0; goal < self->state.goals.count; goal++) {
            if (rank_of(self, unit->team, unit->medic, goal) == rank && passed++ == slot) {
                problem_t ignored;
                return goal_game_check_claim(self, soldier, goal, &ignored) ? goal : NOBODY;
            }
        }
    }
    return NOBODY;
}

static bool can_pursue(const goal_game_t *self, size_t soldier, size_t goal)
{
    return goal != NOBODY &&
           (!self->state.goals.items[goal].has_owner || self->state.goals.items[goal].owner == (int64_t)soldier);
}

static float *write_offset(vec3_t offset, double scale, float *out)
{
    *out++ = share(offset.x, scale);
    *out++ = share(offset.y, scale);
    *out++ = share(offset.z, scale);
    return out;
}

static float share_of_way(const goal_game_t *self, place_t place, waypoint_t to)
{
    waypoint_t route[GOAL_GAME_MAX_ROUTE];
    return share(goal_game_directions(self, place, to, route).distance, 2 * self->span);
}

static void write_goal(const goal_game_t *self, size_t soldier, const neighbourhood_t *percept, size_t number,
                       float *out)
{
    goal_t goal = goal_game_describe_goal(self, number);
    out[!goal.owner ? 0 : can_pursue(self, soldier, number) ? 1 : 2] = 1;
    out += 3;
    *out++ = is_main(goal.type);
    vec3_t target = graph_position(self->graph, goal.target);
    out = write_offset(goal_game_turn_for(self, self->soldiers[soldier].team, percept->position, target), self->span,
                       out);
    *out++ = share_of_way(self, percept->place, goal.target);
    *out = goal.has_destination ? share_of_way(self, (place_t){goal.target, goal.target, 0}, goal.destination) : 0;
}

static void observe(const goal_game_t *self, world_call_t *call, size_t agent, float *out)
{
    size_t soldier = self->indexes[agent].soldier;
    size_t team = self->soldiers[soldier].team;
    const neighbourhood_t *percept = goal_game_sense(self, call->scratch, soldier);
    *out++ = share(percept->health, self->settings->health);
    *out++ = self->soldiers[soldier].medic;
    out = write_offset(goal_game_turn_for(self, team, self->centre, percept->position), self->span / 2, out);
    for (size_t heading = 0; heading < COMPASS_HEADINGS; heading++) {
        *out++ = goal_game_find_edge(self, team, goal_game_nearer_end(self, percept->place), heading, &(waypoint_t){0});
    }
    for (size_t slot = 0, slots = count_slots(self); slot < slots; slot++, out += GOAL_NUMBERS) {
        size_t goal = goal_in_slot(self, soldier, slot);
        if (goal != NOBODY) {
            write_goal(self, soldier, percept, goal, out);
        }
    }
    for (size_t i = 0; i < percept->neighbours.count; i++) {
        const neighbour_t *other = &percept->neighbours.items[i];
        *out++ = strcmp(other->team, self->teams[team].name) == 0 ? 1 : -1;
        out = write_offset(goal_game_turn_for(self, team, percept->position, other->position),
                           self->settings->sensing_radius, out);
        *out++ = share(other->health, self->settings->health);
        *out++ = other->has_exposed;
    }
}

static bool allows(const goal_game_t *self, size_t soldier, size_t order)
{
    const goal_game_soldier_t *body = &self->state.soldiers.items[soldier];
    if (order >= ORDER_PURSUE) {
        return can_pursue(self, soldier, goal_in_slot(self, soldier, order - ORDER_PURSUE));
    }
    if (order >= ORDER_WALK) {
        return body->place.from != body->place.to ||
               goal_game_find_edge(self, self->soldiers[soldier].team, body->place.to, order - ORDER_WALK,
                                   &(waypoint_t){0});
    }
    return order == ORDER_STAND || body->has_goal;
}

/* An armed soldier may always choose an attack, since an enemy can come into range within the step. */
static void mask(const goal_game_t *self, world_call_t *call, size_t agent, bool *allowed)
{
    (void)call;
    size_t soldier = self->indexes[agent].soldier;
    size_t orders = ORDER_PURSUE + count_slots(self);
    for (size_t order = 0; order < orders; order++) {
        allowed[order] = allows(self, soldier, order);
        for (size_t attack = 1; attack < count_attacks(self); attack++) {
            allowed[order + attack * orders] = allowed[order] && !self->soldiers[soldier].medic;
        }
    }
}

static void pursue(goal_game_t *self, world_call_t *call, size_t soldier, size_t goal)
{
    if (!self->state.goals.items[goal].has_owner) {
        goal_game_claim(self, call, soldier, (goal_game_claim_note_t){.goal = (int64_t)goal});
    }
    waypoint_t route[GOAL_GAME_MAX_ROUTE];
    waypoint_t target = goal_game_describe_goal(self, goal).target;
    directions_t way = goal_game_directions(self, self->state.soldiers.items[soldier].place, target, route);
    goal_game_queue_move(self, soldier, &(move_t){.route = {route, way.route.count}});
}

static void obey(goal_game_t *self, world_call_t *call, size_t soldier, size_t order)
{
    if (order >= ORDER_PURSUE) {
        pursue(self, call, soldier, goal_in_slot(self, soldier, order - ORDER_PURSUE));
    } else if (order >= ORDER_WALK) {
        waypoint_t route[GOAL_GAME_MAX_ROUTE];
        move_t move = goal_game_follow_heading(self, soldier, order - ORDER_WALK, route);
        goal_game_queue_move(self, soldier, &move);
    } else if (order == ORDER_GIVE_UP) {
        goal_game_release_goal(self, soldier);
    }
}

static void attack(goal_game_t *self, world_call_t *call, size_t soldier, attack_choice_t choice)
{
    const neighbourhood_t *percept = goal_game_sense(self, call->scratch, soldier);
    const neighbour_t *target = NULL;
    for (size_t i = 0; i < percept->neighbours.count; i++) {
        const neighbour_t *other = &percept->neighbours.items[i];
        if (other->has_exposed && (!target || (choice == ATTACK_WEAKEST && other->health < target->health))) {
            target = other;
        }
    }
    if (target) {
        goal_game_queue_attack(self, soldier, goal_game_find_soldier(self, target->name));
    }
}

static void act(goal_game_t *self, world_call_t *call, size_t agent, learner_move_t move)
{
    size_t soldier = self->indexes[agent].soldier;
    size_t orders = ORDER_PURSUE + count_slots(self);
    if (allows(self, soldier, move.choice % orders)) {
        obey(self, call, soldier, move.choice % orders);
    }
    if (move.choice / orders != ATTACK_NOBODY) {
        attack(self, call, soldier, (attack_choice_t)(move.choice / orders));
    }
}

static double score(const goal_game_t *self, world_call_t *call, size_t agent)
{
    (void)call;
    return (double)self->state.tallies.items[self->indexes[agent].team].deliveries;
}

static bool can_be_revived(const goal_game_t *self, const unit_t *unit)
{
    for (size_t i = 0; i < self->state.goals.count; i++) {
        goal_type_t type = self->sites[i].type;
        if ((size_t)self->state.goals.items[i].team == unit->team &&
            (type == GOAL_TYPE_SPAWN || (type == GOAL_TYPE_REVIVE && !unit->medic))) {
            return true;
        }
    }
    return false;
}

static learner_status_t status(const goal_game_t *self, world_call_t *call, size_t agent)
{
    (void)call;
    size_t soldier = self->indexes[agent].soldier;
    if (self->state.soldiers.items[soldier].health > 0) {
        return LEARNER_ACTS;
    }
    return can_be_revived(self, &self->soldiers[soldier]) ? LEARNER_WAITS : LEARNER_IS_OUT;
}

static size_t state_size(const goal_game_t *self)
{
    return STATE_SOLDIER_NUMBERS * self->state.soldiers.count + STATE_GOAL_NUMBERS * self->state.goals.count;
}

static float *write_team_and_place(const goal_game_t *self, size_t team, vec3_t at, float *out)
{
    *out++ = share((double)team, (double)self->state.tallies.count - 1);
    return write_offset(goal_game_turn_for(self, 0, self->centre, at), self->span / 2, out);
}

static void state(const goal_game_t *self, world_call_t *call, float *out)
{
    (void)call;
    for (size_t i = 0; i < self->state.soldiers.count; i++) {
        const goal_game_soldier_t *body = &self->state.soldiers.items[i];
        out = write_team_and_place(self, self->soldiers[i].team, goal_game_position(self, body->place), out);
        *out++ = share(body->health, self->settings->health);
        *out++ = body->has_goal;
        *out++ = body->carrying;
    }
    for (size_t i = 0; i < self->state.goals.count; i++) {
        goal_t goal = goal_game_describe_goal(self, i);
        out = write_team_and_place(self, (size_t)self->state.goals.items[i].team,
                                   graph_position(self->graph, goal.target), out);
        *out++ = (float)(!goal_game_is_dormant(self, i));
        *out++ = (float)(goal.owner != NULL);
        *out++ = goal.has_destination;
    }
}

const world_learning_t goal_game_learning = {.spaces = spaces,
                                             .observe = observe,
                                             .mask = mask,
                                             .act = act,
                                             .score = score,
                                             .status = status,
                                             .state_size = state_size,
                                             .state = state,
                                             .ticks_per_step = 6};
