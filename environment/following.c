#include "environment/following.h"

#include "broker/core/done.h"
#include "broker/core/events.h"
#include "broker/core/outside.h"
#include "broker/trace/replayer.h"
#include "common/text.h"
#include "environment/fork.h"
#include "environment/override.h"
#include "environment/recording.h"

#include <muster/bind.h>
#include <string.h>

void following_keep(muster_engine_t *self, const saved_following_t *following)
{
    arena_t arena = {0};
    value_t lifted = lift_content(&arena, saved_following_content(following));
    value_t copy = value_clone(&self->arena, &lifted);
    self->plan.following = *(saved_following_t *)bind_value(&self->arena, SAVED_FOLLOWING_TYPE, &copy);
    arena_release(&arena);
}

static void note_replaced(arena_t *arena, saved_following_t *following, const value_t *map, const char *key)
{
    const value_t *found = map ? value_get_any_case(map, key) : NULL;
    size_t count = following->replaced.count;
    if (found) {
        following->replaced.items = arena_extend(arena, following->replaced.items, count, sizeof(const char *));
        following->replaced.items[following->replaced.count++] = found[-1].text;
    }
}

static bool differ(const value_t *before, const value_t *after, const char *key)
{
    const value_t *both[] = {value_get(before, key), value_get(after, key)};
    return both[0] && both[1] ? !value_equal(both[0], both[1]) : both[0] != both[1];
}

/* A command counts as another even if its words are the same, since its files may have changed. */
static bool note_override(arena_t *arena, saved_following_t *following, const value_t *scenario, char *const *pair,
                          problem_t *problem)
{
    const char *path = NULL;
    value_t item;
    if (!override_parse(arena, pair[1], pair[0], &path, &item, problem)) {
        return false;
    }
    bool is_program = text_path_is_within(path, "programs");
    const value_t *entries = value_get(scenario, is_program ? "programs" : "agents");
    const char *dot = is_program || text_path_is_within(path, "agents") ? strchr(path, '.') : NULL;
    const char *key = dot ? strchr(dot + 1, '.') : NULL;
    if (key && !following->is_fork && text_path_is_within(key + 1, "external") && item.kind == VALUE_BOOL &&
        item.boolean) {
        return problem_set(problem, "%s: a replay runs every agent that has a program itself, so it takes no %s",
                           pair[0], path);
    }
    if (dot && (!key || text_path_is_within(key + 1, "command") || text_path_is_within(key + 1, "folder") ||
                (!following->is_fork && text_path_is_within(key + 1, "settings")))) {
        note_replaced(arena, following, entries, arena_copy(arena, dot + 1, strcspn(dot + 1, ".")));
    }
    for (size_t i = 0; is_program && !dot && entries && i < entries->count; i++) {
        note_replaced(arena, following, entries, value_key_at(entries, i));
    }
    return true;
}

bool following_prepare(muster_engine_t *self, const open_request_t *request, const stored_t *stored, problem_t *problem)
{
    saved_following_t following = stored->snapshot.following;
    if (!following.trace) {
        return true;
    }
    if (!request->is_trace && !stored->is_trusted) {
        return problem_set(problem, "%s does not have your seal, and would take commands from a trace; %s allows that",
                           request->path, request->trust_flag);
    }
    self->plan.is_trusted = request->is_trusted || (!request->is_trace && stored->snapshot.trusted);
    following.is_fork = !request->is_trace;
    const value_t *scenario = &stored->snapshot.scenario;
    bool is_past = request->fork && request->is_trace;
    bool is_sound = true;
    arena_t arena = {0};
    for (char *const *pair = request->overrides; is_sound && !is_past && pair[0] && pair[1]; pair += 2) {
        is_sound = note_override(&arena, &following, scenario, pair, problem);
    }
    following.has_new_world |= following.is_fork && differ(&stored->original, scenario, "plugin");
    following.has_new_inputs |=
        following.is_fork && (stored->changes.count > 0 || differ(&stored->original, scenario, "seed"));
    if (is_sound && request->fork) {
        is_sound = fork_note(&arena, request, self->broker, &following, problem);
    }
    following_keep(self, &following);
    arena_release(&arena);
    return is_sound;
}

static void apply(muster_engine_t *self, const trace_change_t *change)
{
    broker_t *broker = self->broker;
    trace_change_t now = *change;
    now.round = broker->round;
    now.in_round = broker->phase != BROKER_RESTING;
    int64_t messages = broker->messages;
    problem_t problem;
    if (change->has_fault) {
        broker_add_fault(broker, &change->fault);
    } else if (change->has_outcome_of) {
        if (outside_answer(broker, change->outcome_of, change->answer)) {
            recording_add_change(self, &now);
        }
    } else if (change->answer_of) {
        size_t agent = cast_index(&self->plan.roster, change->answer_of);
        recording_add_change(self, &now);
        if (broker->agents[agent].turn == TURN_AWAITED) {
            broker_answer(broker, agent, change->answer, &problem);
        }
    } else if (event_apply(broker, &change->event, &problem)) {
        recording_add_change(self, &now);
        if (event_needs_delivery(broker, &change->event, messages)) {
            broker_begin_delivery(broker);
        }
    } else {
        replayer_note_refusal(self->replayer, &problem);
    }
}

bool following_apply_due(muster_engine_t *self, problem_t *problem)
{
    for (const trace_change_t *change = NULL; (change = replayer_take(self->replayer));) {
        apply(self, change);
    }
    const char *verdict = replayer_verdict(self->replayer, false);
    return verdict ? problem_set(problem, "%s", verdict) : broker_is_sound(self->broker, problem);
}

bool following_begin(muster_engine_t *self, problem_t *problem)
{
    if (!self->plan.following.trace) {
        return true;
    }
    self->plan.seal_key = self->plan.seal_key ? self->plan.seal_key : seal_key_load(&self->arena, &(problem_t){{0}});
    return (self->replayer = replayer_open(self->broker, problem)) != NULL;
}
