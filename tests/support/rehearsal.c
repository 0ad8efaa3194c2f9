#include "support/rehearsal.h"

#include "support/full_size.h"
#include "support/unit.h"

#include <muster/alloc.h>
#include <stdlib.h>

enum { LIST_MAX = 64 };

/* Check writes a line to a file for each assertion that passes, which is too slow for every turn. */
static void require(bool condition, const problem_t *problem)
{
    if (!condition) {
        ck_abort_msg("%s", problem->text);
        abort();
    }
}

static void keep(void *context, const message_t *message, const value_t *notes)
{
    rehearsal_t *self = context;
    const type_t *type = message->content.type;
    if (type && type->routine) {
        return;
    }
    arena_t *arena = &self->arena;
    message_t copy = *message;
    const char **texts[] = {&copy.sender, &copy.receiver, &copy.conversation, &copy.subject, &copy.protocol};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        *texts[i] = *texts[i] ? arena_string(arena, *texts[i]) : NULL;
    }
    value_t fields = message_fields(arena, message);
    copy.fields = value_clone(arena, &fields);
    copy.content.data = type ? bind_value(arena, type, &copy.fields) : NULL;
    self->log = alloc_reserve(self->log, &self->log_capacity, self->log_count + 1, sizeof *self->log);
    self->log[self->log_count++] = (logged_t){copy, value_clone(arena, notes)};
}

static rehearsal_t *wrap(muster_engine_t *engine)
{
    if (!engine) {
        return NULL;
    }
    rehearsal_t *self = alloc_zeroed(1, sizeof *self);
    self->engine = engine;
    muster_engine_watch(engine, keep, self);
    return self;
}

static muster_engine_t *open_engine(const char *path, muster_engine_options_t options, problem_t *problem)
{
    muster_engine_player_t players[LIST_MAX] = {0};
    size_t count = 0;
    for (; options.players && options.players[count].agents; count++) {
        players[count] = options.players[count];
    }
    players[count].agents = "all";
    options.players = players;
    options.check_invariants = true;
    return muster_engine_open(path, &options, problem);
}

rehearsal_t *rehearsal_try(const world_t *world, const muster_engine_player_t *players, const char *scenario,
                           problem_t *problem)
{
    muster_engine_options_t options = {.players = players, .world = world, .text = scenario};
    return wrap(open_engine(BUILD_ROOT "/share/muster/scenarios/test.yaml", options, problem));
}

rehearsal_t *rehearsal_new(const world_t *world, const muster_engine_player_t *players, const char *scenario)
{
    problem_t problem;
    rehearsal_t *self = rehearsal_try(world, players, scenario, &problem);
    require(self, &problem);
    return self;
}

static rehearsal_t *open_changed(const char *name, muster_engine_options_t options, va_list arguments)
{
    const char *changes[LIST_MAX];
    for (size_t i = 0; (changes[i] = va_arg(arguments, const char *)); i++) {
    }
    options.changes = changes;
    problem_t problem;
    rehearsal_t *self = wrap(open_engine(name, options, &problem));
    require(self, &problem);
    return self;
}

rehearsal_t *rehearsal_shipped(const world_t *world, const muster_engine_player_t *players, const char *name, ...)
{
    va_list arguments;
    va_start(arguments, name);
    rehearsal_t *self = open_changed(name, (muster_engine_options_t){.players = players, .world = world}, arguments);
    va_end(arguments);
    return self;
}

rehearsal_t *rehearsal_long(const world_t *world, const muster_engine_player_t *players, const char *name, ...)
{
    size_t threads = sample_or_full(1, 0);
    va_list arguments;
    va_start(arguments, name);
    rehearsal_t *self = open_changed(
        name, (muster_engine_options_t){.players = players, .world = world, .threads = threads}, arguments);
    va_end(arguments);
    return self;
}

rehearsal_t *rehearsal_fork(const rehearsal_t *self)
{
    problem_t problem;
    rehearsal_t *fork = wrap(muster_engine_fork(self->engine, &problem));
    require(fork, &problem);
    return fork;
}

void rehearsal_run(rehearsal_t *self, int64_t ticks)
{
    problem_t problem;
    require(muster_engine_step(self->engine, ticks, &problem), &problem);
}

void rehearsal_apply(rehearsal_t *self, const char *event)
{
    problem_t problem = {""};
    ck_assert_msg(muster_engine_apply(self->engine, event, &problem), "%s: %s", event, problem.text);
}

void rehearsal_say(rehearsal_t *self, const char *agent, const char *outbox)
{
    problem_t problem;
    require(muster_engine_send_as(self->engine, agent, outbox, &problem), &problem);
}

const char *rehearsal_tell(rehearsal_t *self, const char *agent, const char *performative, const char *subject,
                           const char *content)
{
    size_t earlier = rehearsal_count(self, ENVIRONMENT_NAME, NULL, "reason");
    rehearsal_say(self, agent,
                  arena_format(&self->arena, "[{performative: %s, receiver: environment, subject: %s, content: %s}]",
                               performative, subject, content));
    bool refused = rehearsal_count(self, ENVIRONMENT_NAME, NULL, "reason") > earlier;
    return refused ? as_reason(rehearsal_last(self, ENVIRONMENT_NAME, NULL, "reason"))->text : NULL;
}

static bool matches(const message_t *message, const char *sender, const char *performative, const char *subject)
{
    return (!sender || strcmp(message->sender, sender) == 0) && (!subject || strcmp(message->subject, subject) == 0) &&
           (!performative || strcmp(performative_name(message->performative), performative) == 0);
}

const message_t *rehearsal_last(const rehearsal_t *self, const char *sender, const char *performative,
                                const char *subject)
{
    for (size_t i = self->log_count; i-- > 0;) {
        if (matches(&self->log[i].message, sender, performative, subject)) {
            return &self->log[i].message;
        }
    }
    return NULL;
}

size_t rehearsal_count(const rehearsal_t *self, const char *sender, const char *performative, const char *subject)
{
    size_t count = 0;
    for (size_t i = 0; i < self->log_count; i++) {
        count += matches(&self->log[i].message, sender, performative, subject);
    }
    return count;
}

void rehearsal_clear_log(rehearsal_t *self)
{
    self->log_count = 0;
}

const value_t *rehearsal_metric(rehearsal_t *self, const char *path)
{
    value_t *metrics = ARENA_NEW(&self->arena, value_t, 1);
    *metrics = muster_engine_metrics(self->engine, &self->arena);
    const value_t *found = metrics;
    char *rest = arena_string(&self->arena, path);
    for (const char *key = strsep(&rest, "."); key; key = strsep(&rest, ".")) {
        found = value_get(found, key);
    }
    ck_assert_msg(found, "no metric %s", path);
    return found;
}

double rehearsal_measure(rehearsal_t *self, const char *path)
{
    double number = value_real_or(rehearsal_metric(self, path), NAN);
    ck_assert_msg(!isnan(number), "the metric %s is no number", path);
    return number;
}

int64_t rehearsal_tally(rehearsal_t *self, const char *path)
{
    const value_t *metric = rehearsal_metric(self, path);
    ck_assert_msg(metric->kind == VALUE_INT, "the metric %s is no whole number", path);
    return metric->integer;
}

const value_t *rehearsal_memory(rehearsal_t *self, const char *agent)
{
    problem_t problem;
    const value_t *memory = muster_engine_memory(self->engine, agent, &self->arena, &problem);
    require(memory, &problem);
    return memory;
}

const entity_t *rehearsal_entity(rehearsal_t *self, const char *name)
{
    arena_t scene = {0};
    value_t entities = muster_engine_entities(self->engine, &scene);
    const entity_t *found = NULL;
    for (size_t i = 0; !found && i < entities.count; i++) {
        if (strcmp(value_get(&entities.items[i], "name")->text, name) == 0) {
            value_t copy = value_clone(&self->arena, &entities.items[i]);
            found = bind_value(&self->arena, ENTITY_TYPE, &copy);
        }
    }
    arena_release(&scene);
    return found;
}

void rehearsal_destroy(rehearsal_t **self)
{
    muster_engine_close(&(*self)->engine);
    arena_release(&(*self)->arena);
    free((*self)->log);
    free(*self);
    *self = NULL;
}
