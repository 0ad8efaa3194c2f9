/* A square field with tasks on it. A task is done when its owner reaches it, and then appears somewhere else. */
#include "concepts/testbed.h"

#include <muster/drawing.h>
#include <muster/world.h>
#include <stdlib.h>
#include <string.h>

enum { UNOWNED = -1 };

static const double REACH = 2;

typedef struct {
    const world_setup_t *setup;
    const testbed_settings_t *settings;
    testbed_state_t state;
    arena_t arena;
} testbed_t;

static vec2_t random_place(const testbed_t *self, random_t *random)
{
    double angle = random_between(random, 0, 2 * M_PI);
    return vec2_polar(angle, random_between(random, 0, self->settings->radius));
}

static bool configure(void *world, const world_setup_t *setup, problem_t *problem)
{
    (void)problem;
    testbed_t *self = world;
    self->setup = setup;
    self->settings = setup->settings;
    return true;
}

static bool admit(void *world, const world_setup_t *setup, size_t first, random_t *random, problem_t *problem)
{
    testbed_t *self = world;
    for (size_t i = first; i < setup->cast->count; i++) {
        const agent_entry_t *entry = setup->cast->actors[i].entry;
        if (strcmp(entry->role, "steward") == 0 && !entry->team) {
            return problem_set(problem, "a steward needs a team");
        }
    }
    configure(self, setup, problem);
    body_t *bodies = ARENA_NEW(&self->arena, body_t, setup->cast->count);
    for (size_t i = 0; i < setup->cast->count; i++) {
        bodies[i] = i < first ? self->state.bodies.items[i] : (body_t){.at = random_place(self, random)};
    }
    self->state.bodies.items = bodies;
    self->state.bodies.count = setup->cast->count;
    return true;
}

static bool place_tasks(testbed_t *self, problem_t *problem)
{
    self->state.jobs.count = self->settings->tasks.count;
    self->state.jobs.items = ARENA_NEW(&self->arena, job_t, self->state.jobs.count);
    for (size_t i = 0; i < self->state.jobs.count; i++) {
        vec2_t at = self->settings->tasks.items[i].at;
        if (fabs(at.x) > self->settings->radius || fabs(at.y) > self->settings->radius) {
            const char *path = arena_format(&self->arena, "settings.tasks.%s.at", self->settings->tasks.names[i]);
            return world_reject(self->setup, path, problem, "it lies outside the field");
        }
        self->state.jobs.items[i] = (job_t){.at = at, .owner = UNOWNED};
    }
    return true;
}

static void destroy(void *world)
{
    testbed_t *self = world;
    arena_release(&self->arena);
    free(self);
}

static void *create(const world_setup_t *setup, random_t *random, problem_t *problem)
{
    testbed_t *self = calloc(1, sizeof *self);
    if (self && !(admit(self, setup, 0, random, problem) && place_tasks(self, problem))) {
        destroy(self);
        return NULL;
    }
    return self;
}

static content_t save(void *world, arena_t *scratch)
{
    (void)scratch;
    return testbed_state_content(&((testbed_t *)world)->state);
}

static bool load(void *world, const void *state, problem_t *problem)
{
    testbed_t *self = world;
    const testbed_state_t *saved = state;
    if (saved->bodies.count != self->state.bodies.count || saved->jobs.count != self->state.jobs.count) {
        return problem_set(problem, "the state is of another scenario");
    }
    for (size_t i = 0; i < saved->jobs.count; i++) {
        if (saved->jobs.items[i].owner >= (int64_t)saved->bodies.count) {
            return problem_set(problem, "a task's owner is no agent");
        }
        self->state.jobs.items[i] = saved->jobs.items[i];
    }
    for (size_t i = 0; i < saved->bodies.count; i++) {
        self->state.bodies.items[i] = saved->bodies.items[i];
    }
    return true;
}

static job_t *job_of(const testbed_t *self, size_t agent)
{
    for (size_t i = 0; i < self->state.jobs.count; i++) {
        if (self->state.jobs.items[i].owner == (int64_t)agent) {
            return &self->state.jobs.items[i];
        }
    }
    return NULL;
}

static content_t sense(void *world, world_call_t *call, size_t agent, const type_t *topic)
{
    (void)topic;
    const testbed_t *self = world;
    const job_t *job = job_of(self, agent);
    sight_t *sight = ARENA_NEW(call->scratch, sight_t, 1);
    *sight =
        (sight_t){.at = self->state.bodies.items[agent].at, .has_target = job, .target = job ? job->at : (vec2_t){0}};
    return sight_content(sight);
}

static void list_tasks(const testbed_t *self, world_call_t *call, size_t sender, const message_t *request)
{
    const actor_t *agents = self->setup->cast->actors;
    const char *team = agents[sender].entry->team;
    tasks_t list = {.tasks.items = ARENA_NEW(call->scratch, task_t, self->state.jobs.count)};
    for (size_t i = 0; team && i < self->state.jobs.count; i++) {
        const job_t *job = &self->state.jobs.items[i];
        if (strcmp(self->settings->tasks.items[i].team, team) == 0) {
            list.tasks.items[list.tasks.count++] =
                (task_t){.name = self->settings->tasks.names[i],
                         .team = team,
                         .at = job->at,
                         .owner = job->owner == UNOWNED ? NULL : agents[job->owner].name};
        }
    }
    world_reply(call, request, MUSTER_INFORM, tasks_content(&list));
}

static void grant(testbed_t *self, world_call_t *call, size_t sender, const message_t *request)
{
    const claim_t *claim = as_claim(request);
    for (size_t i = 0; i < self->state.jobs.count && !job_of(self, sender); i++) {
        job_t *job = &self->state.jobs.items[i];
        if (job->owner == UNOWNED && strcmp(self->settings->tasks.names[i], claim->task) == 0) {
            job->owner = (int64_t)sender;
            job->claims++;
            world_reply(call, request, MUSTER_AGREE, claim_content(claim));
            return;
        }
    }
    world_refuse(call, request, "%s cannot be yours", claim->task);
}

static bool handle(void *world, world_call_t *call, size_t sender, const message_t *message)
{
    testbed_t *self = world;
    if (sender == NOBODY || message->performative != MUSTER_REQUEST) {
        return false;
    }
    if (as_move(message)) {
        self->state.bodies.items[sender].stride = vec2_limit(as_move(message)->by, 1);
    } else if (as_tasks(message)) {
        list_tasks(self, call, sender, message);
    } else if (as_claim(message)) {
        grant(self, call, sender, message);
    } else {
        return false;
    }
    return true;
}

static void presence(void *world, world_call_t *call, size_t agent, bool up)
{
    (void)call;
    testbed_t *self = world;
    self->state.bodies.items[agent].is_down = !up;
    job_t *job = job_of(self, agent);
    if (job && !up) {
        job->owner = UNOWNED;
    }
}

static void step(void *world, world_call_t *call)
{
    testbed_t *self = world;
    double pace = self->settings->speed / self->setup->tick_rate;
    for (size_t i = 0; i < self->state.bodies.count; i++) {
        body_t *body = &self->state.bodies.items[i];
        vec2_t stride = vec2_scale(body->stride, pace);
        body->at = vec2_add(body->at, stride);
        body->walked = vec2_add(body->walked, stride);
        body->stride = (vec2_t){0};
        job_t *job = job_of(self, i);
        if (job && vec2_distance(body->at, job->at) < REACH + pace) {
            *job = (job_t){random_place(self, &call->random), UNOWNED, job->claims, job->done + 1};
        }
    }
}

static bool audit(void *world, problem_t *problem)
{
    const testbed_t *self = world;
    for (size_t i = 0; i < self->state.jobs.count; i++) {
        const job_t *job = &self->state.jobs.items[i];
        if (job->owner != UNOWNED && job_of(self, (size_t)job->owner) != job) {
            return problem_set(problem, "an agent owns two tasks");
        }
    }
    return true;
}

static tally_t *tally_of(testbed_metrics_t *totals, const char *team)
{
    size_t i = 0;
    while (i < totals->teams.count && strcmp(totals->teams.names[i], team) != 0) {
        i++;
    }
    if (i == totals->teams.count) {
        totals->teams.names[totals->teams.count++] = team;
    }
    return &totals->teams.items[i];
}

static content_t metrics(void *world, arena_t *scratch)
{
    const testbed_t *self = world;
    testbed_metrics_t *totals = ARENA_NEW(scratch, testbed_metrics_t, 1);
    totals->teams.items = ARENA_NEW(scratch, tally_t, self->state.jobs.count);
    totals->teams.names = ARENA_NEW(scratch, const char *, self->state.jobs.count);
    int64_t most = 0;
    for (size_t i = 0; i < self->state.jobs.count; i++) {
        const job_t *job = &self->state.jobs.items[i];
        const char *team = self->settings->tasks.items[i].team;
        tally_t *tally = tally_of(totals, team);
        *tally = (tally_t){tally->claims + job->claims, tally->done + job->done};
        totals->claims += job->claims;
        totals->done += job->done;
        if (tally->done > most) {
            most = tally->done;
            totals->leader = team;
        }
    }
    for (size_t i = 0; i < self->state.bodies.count; i++) {
        totals->progress += vec2_length(self->state.bodies.items[i].walked);
    }
    totals->has_map_bytes = self->settings->has_map;
    totals->map_bytes = (int64_t)self->settings->map.content.size;
    return testbed_metrics_content(totals);
}

static vec3_t in_space(vec2_t at)
{
    return (vec3_t){at.x, 0, at.y};
}

static scene_t scene(void *world, arena_t *scratch)
{
    const testbed_t *self = world;
    const actor_t *agents = self->setup->cast->actors;
    size_t count = self->state.bodies.count + self->state.jobs.count;
    entity_t *entities = ARENA_NEW(scratch, entity_t, count);
    entity_t *next = entities;
    for (size_t i = 0; i < self->state.bodies.count; i++) {
        *next++ = (entity_t){.name = agents[i].name,
                             .kind = agents[i].entry->role,
                             .has_faded = true,
                             .faded = self->state.bodies.items[i].is_down,
                             .team = agents[i].entry->team,
                             .position = in_space(self->state.bodies.items[i].at)};
    }
    for (size_t i = 0; i < self->state.jobs.count; i++) {
        const job_t *job = &self->state.jobs.items[i];
        *next++ = (entity_t){.name = self->settings->tasks.names[i],
                             .kind = "task",
                             .team = self->settings->tasks.items[i].team,
                             .position = in_space(job->at),
                             .link = job->owner == UNOWNED ? NULL : agents[job->owner].name};
    }
    return (scene_t){.entities = {entities, count}};
}

static scenery_t scenery(void *world, arena_t *scratch)
{
    static const char *kinds[] = {"runner", "steward", "task"};
    static look_t looks[] = {{.shape = SHAPE_FIGURE, .size = {2, 2, 5}, .labelled = true},
                             {.shape = SHAPE_CONE, .size = {3, 3, 5}, .labelled = true},
                             {.shape = SHAPE_FLAG, .size = {2, 2, 4}}};
    double radius = ((testbed_t *)world)->settings->radius;
    mesh_t *field = ARENA_NEW(scratch, mesh_t, 1);
    *field = drawing_rectangle(scratch, (vec2_t){-radius, -radius}, (vec2_t){radius, radius}, 0x3F6B3A);
    for (size_t i = 0; i < field->points.count; i++) {
        field->points.items[i] = in_space((vec2_t){field->points.items[i].x, field->points.items[i].y});
    }
    return (scenery_t){.up = UP_AXIS_Y, .meshes = {field, 1}, .looks = {looks, 3, kinds}, .score = "teams.*.done"};
}

static const world_t testbed = {
    .name = "testbed",
    .vocabulary = &testbed_vocabulary,
    .settings = TESTBED_SETTINGS_TYPE,
    .state = TESTBED_STATE_TYPE,
    .tick_rate = 30,
    .roles = (const world_role_t[]){{.name = "runner"}, {.name = "steward"}, {0}},
    .create = create,
    .configure = configure,
    .admit = admit,
    .load = load,
    .destroy = destroy,
    .stage = {.topics = (const type_t *const[]){SIGHT_TYPE, NULL},
              .sense = sense,
              .handle = handle,
              .presence = presence,
              .step = step,
              .audit = audit,
              .save = save,
              .metrics = metrics,
              .scene = scene,
              .scenery = scenery},
};

WORLD_PLUGIN(testbed);
