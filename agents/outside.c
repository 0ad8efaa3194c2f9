#include "agents/outside.h"

#include "agents/agenda.h"
#include "agents/answer.h"

#include <muster/alloc.h>
#include <stdlib.h>

/* Nothing in it points at the agent or its table, which may be gone before the call ends. */
typedef struct {
    muster_function_t function;
    const void *argument;
    arena_t arena;
} opened_t;

static const muster_function_t *find_function(const muster_role_t *role, const char *name)
{
    for (const muster_function_t *function = role->functions; function && function->name; function++) {
        if (strcmp(function->name, name) == 0) {
            return function;
        }
    }
    return NULL;
}

static muster_outside_calls_t *calls_in(const muster_turn_t *turn, const field_t *field)
{
    return (muster_outside_calls_t *)((char *)turn->memory + field->offset);
}

static void note_presence(const muster_turn_t *turn, const field_t *field)
{
    if (field->optional) {
        *(bool *)((char *)turn->memory + field->presence_offset) = calls_in(turn, field)->open.count > 0;
    }
}

static void add_call(muster_turn_t *turn, const field_t *field, muster_outside_entry_t call)
{
    muster_outside_calls_t *calls = calls_in(turn, field);
    size_t count = calls->open.count;
    if (count > 0 && calls->open.items != turn->answer->roomy_calls) {
        calls->open.items =
            memcpy(ARENA_NEW(turn->arena, muster_outside_entry_t, 2 * count), calls->open.items, count * sizeof call);
    }
    AGENDA_ADD(turn, calls->open, call);
    turn->answer->roomy_calls = calls->open.items;
    note_presence(turn, field);
}

static size_t find_call(const muster_outside_calls_t *calls, const char *key)
{
    size_t place = 0;
    while (place < calls->open.count && strcmp(calls->open.items[place].conversation, key) != 0) {
        place++;
    }
    return place;
}

const char *muster_call_outside(muster_turn_t *turn, const char *function, content_t argument, muster_waiting_t waiting)
{
    const muster_function_t *found = find_function(turn->role, function);
    if (!found || !found->run) {
        agenda_misuse(turn, "the role's table of functions has none called \"%s\" to run", function);
    }
    if (argument.type != found->argument) {
        agenda_misuse(turn, "the argument of \"%s\" is %s", function,
                      found->argument ? found->argument->name : "empty");
    }
    const field_t *field = agenda_find_field(turn->role, MUSTER_OUTSIDE_CALLS_TYPE);
    if (!field) {
        agenda_misuse(turn, "outside calls need this field in the role's memory: "
                            "calls: {type: outside-calls, optional: true}");
    }
    value_t lifted = argument.type ? lift_content(turn->arena, argument) : value_map(NULL, 0);
    muster_outside_entry_t call = {agenda_new_conversation(turn), found->name, value_clone(turn->arena, &lifted)};
    add_call(turn, field, call);
    outside_call_t request = {call.conversation, found->name, waiting == MUSTER_WORLD_WAITS};
    muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, call.conversation, outside_call_content(&request));
    return call.conversation;
}

static void *bind_or_null(arena_t *arena, const type_t *type, const value_t *value)
{
    return type ? bind_value(arena, type, value) : NULL;
}

bool outside_take(muster_turn_t *turn, const muster_message_t *message)
{
    bool has_failed = strcmp(message->subject, CALL_FAILURE_TYPE->name) == 0;
    bool is_outcome = has_failed || strcmp(message->subject, CALL_RESULT_TYPE->name) == 0;
    const field_t *field = is_outcome && message_is_from_environment(message)
                               ? agenda_find_field(turn->role, MUSTER_OUTSIDE_CALLS_TYPE)
                               : NULL;
    if (!field) {
        return false;
    }
    arena_t *arena = turn->arena;
    value_t fields = message_fields(arena, message);
    muster_outside_calls_t *calls = calls_in(turn, field);
    size_t place = find_call(calls, value_text_or(value_get(&fields, "key"), ""));
    if (place == calls->open.count) {
        return false;
    }
    muster_outside_entry_t call = calls->open.items[place];
    AGENDA_REMOVE(calls->open, place);
    note_presence(turn, field);
    const muster_function_t *function = find_function(turn->role, call.function); /* a rebuilt role may have lost it */
    if (!function || !function->finish) {
        return !has_failed;
    }
    muster_outcome_t outcome = {
        .conversation = call.conversation,
        .argument = bind_or_null(arena, function->argument, &call.argument),
        .result = has_failed ? NULL : bind_or_null(arena, function->result, value_get(&fields, "value")),
        .failure = has_failed ? value_text_or(value_get(&fields, "text"), "") : NULL};
    function->finish(turn, &outcome);
    return true;
}

static void *open_call(void *agent, const value_t *memory, const char *key, problem_t *problem)
{
    const muster_role_t *role = agent;
    const field_t *field = agenda_find_field(role, MUSTER_OUTSIDE_CALLS_TYPE);
    const value_t *calls = field ? value_get(value_get(memory, field->key.text), "open") : NULL;
    for (size_t i = 0; calls && calls->kind == VALUE_LIST && i < calls->count; i++) {
        const value_t *call = &calls->items[i];
        if (strcmp(value_text_or(value_get(call, "conversation"), ""), key) != 0) {
            continue;
        }
        const char *name = value_text_or(value_get(call, "function"), "");
        const muster_function_t *function = find_function(role, name);
        if (!function || !function->run) {
            problem_write(problem, "the role no longer has the function \"%s\"", name);
            return NULL;
        }
        opened_t *self = alloc_zeroed(1, sizeof *self);
        const value_t *given = value_get(call, "argument");
        value_t argument = given ? value_clone(&self->arena, given) : value_map(NULL, 0);
        self->function = *function;
        self->argument = bind_or_null(&self->arena, function->argument, &argument);
        return self;
    }
    problem_write(problem, "the agent's memory has no call \"%s\"", key);
    return NULL;
}

static bool run_call(void *call, arena_t *arena, value_t *value, const char **type, const char **text)
{
    const opened_t *self = call;
    const type_t *result_type = self->function.result;
    void *result = bind_or_null(arena, result_type, NULL);
    problem_t problem = {""};
    if (!self->function.run(self->argument, result, arena, &problem)) {
        *type = "error";
        *text = arena_string(arena, problem.text);
        return false;
    }
    value_t lifted = result ? lift_content(arena, (content_t){result_type, result}) : (value_t){0};
    *value = value_clone(arena, &lifted);
    return true;
}

static void close_call(void *call)
{
    arena_release(&((opened_t *)call)->arena);
    free(call);
}

const muster_script_t outside_script = {.open_call = open_call, .run_call = run_call, .close_call = close_call};
