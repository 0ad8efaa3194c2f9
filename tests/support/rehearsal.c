#include "support/rehearsal.h"

#include "agents/runtime.h"
#include "broker/core/events.h"
#include "broker/core/post.h"
#include "broker/core/turns.h"
#include "common/file.h"
#include "common/yaml.h"
#include "environment/override.h"
#include "ontology/codec.h"
#include "ontology/envelope.h"
#include "ontology/frame.h"
#include "support/unit.h"

#include <muster/alloc.h>
#include <muster/bind.h>
#include <stdlib.h>

#define SCENARIOS BUILD_ROOT "/share/muster/scenarios"

/* Check writes a line to a file for each assertion that passes, which is too slow for every turn. */
static void require(bool condition, const problem_t *problem)
{
    if (!condition) {
        ck_abort_msg("%s", problem->text);
        abort();
    }
}

static void overhear(void *context, const message_t *message, bytes_t encoded)
{
    rehearsal_t *self = context;
    const type_t *type = ontology_find(&self->engine->plan.ontology, message->subject);
    if (type && type->routine) {
        return;
    }
    self->log = alloc_reserve(self->log, &self->log_capacity, self->log_count + 1, sizeof *self->log);
    overheard_t *entry = &self->log[self->log_count++];
    value_t value;
    problem_t problem;
    require(codec_decode(&self->log_arena, encoded, &value, &problem) &&
                message_read(&value, &entry->message, &problem),
            &problem);
    if (type && type->size) {
        entry->message.content = (content_t){type, bind_value(&self->log_arena, type, &entry->message.fields)};
    }
    entry->whole = value;
    entry->lost = value_get(&value, "lost") ? *value_get(&value, "lost") : value_list(NULL, 0);
}

static rehearsal_t *blank(const world_t *world, const understudy_t *understudies)
{
    rehearsal_t *self = alloc_zeroed(1, sizeof *self);
    self->world = world;
    self->understudies = understudies;
    return self;
}

/* It leaves an empty place for each of the present cast. */
static void dismiss_agents(rehearsal_t *self)
{
    for (size_t i = 0; i < self->agent_count; i++) {
        runtime_destroy(&self->agents[i]);
    }
    if (self->broker && self->agent_count < self->broker->agent_count) {
        self->agent_count = self->broker->agent_count;
        self->agents = ARENA_NEW(&self->arena, runtime_t *, self->agent_count);
    }
}

static rehearsal_t *open_with(rehearsal_t *self, muster_engine_t *engine)
{
    if (!engine) {
        rehearsal_destroy(&self);
        return NULL;
    }
    self->engine = engine;
    self->broker = engine->broker;
    self->broker->observer = (observer_t){.message = overhear, .context = self};
    dismiss_agents(self);
    return self;
}

rehearsal_t *rehearsal_try(const world_t *world, const understudy_t *understudies, const char *scenario,
                           problem_t *problem)
{
    rehearsal_t *self = blank(world, understudies);
    value_t written;
    bool read = yaml_read(&self->arena, bytes_of_string(scenario), SCENARIOS "/test.yaml", &written, problem);
    return open_with(self, read ? engine_new((const world_t *[]){world, NULL}, &written, SCENARIOS, problem) : NULL);
}

rehearsal_t *rehearsal_new(const world_t *world, const understudy_t *understudies, const char *scenario)
{
    problem_t problem;
    rehearsal_t *self = rehearsal_try(world, understudies, scenario, &problem);
    require(self, &problem);
    return self;
}

rehearsal_t *rehearsal_shipped(const world_t *world, const understudy_t *understudies, const char *name, ...)
{
    rehearsal_t *self = blank(world, understudies);
    problem_t problem;
    value_t written;
    require(yaml_read_file(&self->arena,
                           path_join(&self->arena, SCENARIOS, arena_format(&self->arena, "%s.yaml", name)), &written,
                           &problem),
            &problem);
    va_list overrides;
    va_start(overrides, name);
    for (const char *text = va_arg(overrides, const char *); text; text = va_arg(overrides, const char *)) {
        const char *path = NULL;
        value_t item;
        require(override_parse(&self->arena, text, "--set", &path, &item, &problem) &&
                    override_apply(&self->arena, &written, path, item, &problem),
                &problem);
    }
    va_end(overrides);
    self = open_with(self, engine_new((const world_t *[]){world, NULL}, &written, SCENARIOS, &problem));
    require(self, &problem);
    return self;
}

rehearsal_t *rehearsal_fork(const rehearsal_t *self)
{
    rehearsal_t *fork = blank(self->world, self->understudies);
    buffer_t saved = {0};
    snapshot_write(self->broker, NULL, &saved);
    problem_t problem;
    const saved_snapshot_t *snapshot =
        snapshot_read(&fork->arena, buffer_bytes(&saved), &(const char *){NULL}, &problem);
    buffer_release(&saved);
    require(snapshot, &problem);
    fork = open_with(fork, engine_resume((const world_t *[]){self->world, NULL}, snapshot, &problem));
    require(fork, &problem);
    return fork;
}

static frame_t reread(rehearsal_t *self, buffer_t *encoded)
{
    frame_t frame;
    problem_t problem;
    require(frame_decode(&self->broker->scratch, buffer_bytes(encoded), &frame, &problem), &problem);
    buffer_clear(encoded);
    return frame;
}

static void take_answer(rehearsal_t *self, size_t index, buffer_t *encoded)
{
    response_t response;
    if (turns_unpack_done(self->broker, index, 1, buffer_bytes(encoded), &response)) {
        broker_accept(self->broker, index, &response);
        return;
    }
    problem_t problem;
    frame_t frame = reread(self, encoded);
    const wire_done_t *done = turns_read_done(&self->broker->scratch, &frame, &problem);
    require(done && broker_answer(self->broker, index, done, &problem), &problem);
}

static void play(rehearsal_t *self, size_t index, const muster_role_t *table)
{
    buffer_t encoded = {0};
    problem_t problem;
    if (!self->agents[index]) {
        self->agents[index] = runtime_new(table);
        turns_write_welcome(self->broker, index, &encoded);
        require(runtime_configure(self->agents[index], buffer_bytes(&encoded), &problem), &problem);
        buffer_clear(&encoded);
    }
    turn_input_t input = turns_input(self->broker, index);
    turns_write_turn(&input, 1, TURN_WITH_MEMORY, &encoded);
    bytes_t turn = {arena_copy(&self->broker->scratch, encoded.data, encoded.size), encoded.size};
    buffer_clear(&encoded);
    require(runtime_take_turn(self->agents[index], 0, turn, &encoded, &problem), &problem);
    take_answer(self, index, &encoded);
    buffer_release(&encoded);
    if (self->forgetful) {
        runtime_destroy(&self->agents[index]);
    }
}

static void play_rounds(rehearsal_t *self)
{
    broker_t *broker = self->broker;
    if (self->revision != broker->revision) {
        self->revision = broker->revision;
        dismiss_agents(self);
    }
    while (broker->phase != BROKER_RESTING) {
        for (size_t i = broker->called_count; i-- > 0;) { /* backwards, since the order must not matter */
            size_t index = broker->called[i];
            const understudy_t *understudy = self->understudies;
            while (understudy && understudy->role &&
                   strcmp(understudy->role, broker->plan->roster.actors[index].entry->role) != 0) {
                understudy++;
            }
            if (understudy && understudy->role) {
                play(self, index, understudy->table);
            } else {
                broker_accept(broker, index, &(response_t){0});
            }
        }
        broker_advance(broker);
    }
}

void rehearsal_run(rehearsal_t *self, int64_t ticks)
{
    const plan_t *plan = self->broker->plan;
    for (int64_t i = 0; i < ticks && !(plan->stage->finished && plan->stage->finished(plan->world)); i++) {
        broker_begin_tick(self->broker);
        play_rounds(self);
        problem_t problem;
        require(!plan->stage->audit || plan->stage->audit(plan->world, &problem), &problem);
    }
}

static value_t parse(rehearsal_t *self, const char *text)
{
    value_t value;
    problem_t problem;
    require(yaml_read_flag(&self->arena, text, "test", &value, &problem), &problem);
    return value_clone(&self->arena, &value);
}

bool rehearsal_event(rehearsal_t *self, const char *event, problem_t *problem)
{
    value_t written = value_with(&self->arena, parse(self, event), "tick", value_int(0));
    const event_t *bound = bind_checked(&self->arena, EVENT_TYPE, &written, "", problem);
    int64_t messages = self->broker->messages;
    if (!bound || !event_apply(self->broker, bound, problem)) {
        return false;
    }
    if (event_needs_delivery(self->broker, bound, messages)) {
        broker_begin_delivery(self->broker);
        play_rounds(self);
    }
    return true;
}

void rehearsal_apply(rehearsal_t *self, const char *event)
{
    problem_t problem = {""};
    ck_assert_msg(rehearsal_event(self, event, &problem), "%s: %s", event, problem.text);
}

static size_t index_of(const rehearsal_t *self, const char *agent)
{
    size_t index = 0;
    problem_t problem;
    require(cast_find(&self->broker->plan->roster, agent, &index, &problem), &problem);
    return index;
}

void rehearsal_say(rehearsal_t *self, const char *agent, const char *outbox)
{
    value_t messages = parse(self, outbox);
    ck_assert_int_eq(messages.kind, VALUE_LIST);
    post_outbox(self->broker, index_of(self, agent), &messages);
    broker_begin_delivery(self->broker);
    play_rounds(self);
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
    arena_reset(&self->log_arena);
}

const value_t *rehearsal_metric(rehearsal_t *self, const char *path)
{
    value_t *metrics = ARENA_NEW(&self->arena, value_t, 1);
    *metrics = broker_metrics(self->broker, &self->arena);
    *metrics = value_clone(&self->arena, metrics);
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
    value_t *memory = ARENA_NEW(&self->arena, value_t, 1);
    bytes_t encoded = buffer_bytes(&self->broker->agents[index_of(self, agent)].memory);
    problem_t problem;
    require(encoded.size == 0 || codec_decode(&self->arena, encoded, memory, &problem), &problem);
    return memory;
}

const entity_t *rehearsal_entity(rehearsal_t *self, const char *name)
{
    const plan_t *plan = self->broker->plan;
    scene_t scene = plan->stage->scene(plan->world, &self->broker->scratch);
    for (size_t i = 0; i < scene.entities.count; i++) {
        if (strcmp(scene.entities.items[i].name, name) == 0) {
            value_t lifted = lift_content(&self->arena, entity_content(&scene.entities.items[i]));
            value_t copy = value_clone(&self->arena, &lifted);
            return bind_value(&self->arena, ENTITY_TYPE, &copy);
        }
    }
    return NULL;
}

void rehearsal_destroy(rehearsal_t **self)
{
    rehearsal_t *rehearsal = *self;
    dismiss_agents(rehearsal);
    muster_engine_close(&rehearsal->engine);
    arena_release(&rehearsal->arena);
    arena_release(&rehearsal->log_arena);
    free(rehearsal->log);
    free(rehearsal);
    *self = NULL;
}
