#include "user.h"

#include <inttypes.h>
#include <muster/alloc.h>

/* This client alone pauses, steps and resumes, so it always knows whether the run is paused. */
enum { CLOCK_CLIENT = 0 };

static const double patience_seconds = 300;

static uint64_t draw(const user_t *self, uint64_t bound)
{
    return random_below(&self->deployment->time.random, bound);
}

user_t user_new(deployment_t *deployment, arena_t *arena, const plan_t *plan)
{
    user_t self = {deployment, arena, .has_paused = deployment->supervisor.setup.paused};
    self.rate = random_between(&deployment->time.random, 0.01, 0.08);
    self.left = draw(&self, USER_MAX_COMMANDS - 1); /* the last is kept for a `resume` */
    for (; self.name_count < plan->roster.count; self.name_count++) {
        self.names[self.name_count] = plan->roster.actors[self.name_count].name;
    }
    self.names[self.name_count++] = USER_NEWBORN;
    return self;
}

int64_t command_reply_tick(const command_t *self)
{
    return self->reply ? value_int_or(value_get(&self->reply->result, "tick"), -1) : -1;
}

static const char *draw_clock_command(user_t *self)
{
    uint64_t kind = draw(self, 6);
    if (kind == 0) {
        return arena_format(self->arena, "{command: speed, speed: %d}", (int)draw(self, 3));
    }
    self->has_paused = false;
    return kind == 1   ? "{command: pause}"
           : kind == 2 ? "{command: resume}"
                       : arena_format(self->arena, "{command: step, count: %d}", 1 + (int)draw(self, 3));
}

static const char *draw_event(user_t *self)
{
    static const char *const newcomers[] = {"settings: {chatty: true}", "count: 2, per_process: all",
                                            "deterministic: false"};
    arena_t *arena = self->arena;
    const char *name = self->names[draw(self, self->name_count)];
    int number = (int)self->command_count;
    switch (draw(self, 13)) {
    case 0:
    case 1:
        return arena_format(arena, "kill: %s", name);
    case 2:
    case 3:
        return arena_format(arena, "restart: %s", name);
    case 4:
        return arena_format(arena, "restart: %s, fresh: true", name);
    case 5:
        return arena_format(arena, "set: {settings.stride: %d}", 11 + (int)draw(self, 4)); /* 13 is refused */
    case 6:
        return arena_format(arena, "set: {agents.ann.settings.mood: %d}", number);
    case 7:
        return arena_format(arena, "add: {new%d: {role: talker, team: red, %s}}", number % 4,
                            newcomers[draw(self, COUNT_OF(newcomers))]); /* a name that is taken is refused */
    case 8:
        return arena_format(arena, "remove: %s", name);
    default:
        return arena_format(arena,
                            "send: {to: %s, performative: request, subject: remark, content: {number: %d, replies: 1}}",
                            draw(self, 4) ? name : "all", number);
    }
}

static const char *draw_command(user_t *self)
{
    uint64_t kind = draw(self, 8);
    return kind == 0   ? "{command: snapshot}"
           : kind == 1 ? "{command: status}"
                       : arena_format(self->arena, "{command: change, event: {tick: 0, %s}}", draw_event(self));
}

static void ask(user_t *self, size_t index, const char *request)
{
    client_t *client = &self->deployment->clients[index];
    if (draw(self, 2)) { /* a new process of the `muster` command; the viewer keeps its connection */
        peer_drop_connection(&client->peer);
        client->is_identified = false;
    }
    value_t fields = client_ask(client, arena_format(self->arena, "command-%zu", self->command_count), request);
    self->pending[index] = &self->commands[self->command_count++];
    *self->pending[index] = (command_t){bind_value(self->arena, CONTROL_REQUEST_TYPE, &fields), NULL,
                                        self->deployment->time.now, self->seen_tick};
}

static void take_reply(user_t *self, command_t *command)
{
    int64_t tick = command_reply_tick(command);
    self->seen_tick = tick > self->seen_tick ? tick : self->seen_tick;
    control_command_t kind = command->request->command;
    if (tick >= 0 && (kind == CONTROL_COMMAND_PAUSE || kind == CONTROL_COMMAND_STEP)) {
        self->has_paused = true;
        self->paused_at = value_int_or(value_get(&command->reply->result, "pauses_at"), tick);
    }
    const value_t *added = command->request->event.has_add ? value_get(&command->reply->result, "agents") : NULL;
    for (size_t i = 0; added && i < added->count; i++) {
        self->names[self->name_count++] = added->items[i].text;
    }
}

static void give_command(user_t *self)
{
    size_t index = draw(self, DEPLOYMENT_CLIENT_COUNT);
    if (self->pending[index]) {
        return;
    }
    if (self->left > 0) {
        self->left--;
        ask(self, index, index == CLOCK_CLIENT ? draw_clock_command(self) : draw_command(self));
    } else if (index == CLOCK_CLIENT && self->has_paused) {
        self->has_paused = false;
        ask(self, index, "{command: resume}");
    }
}

bool user_step(user_t *self, problem_t *problem)
{
    deployment_t *deployment = self->deployment;
    for (size_t i = 0; i < DEPLOYMENT_CLIENT_COUNT; i++) {
        command_t *command = self->pending[i];
        if (command && deployment->clients[i].reply) {
            command->reply = deployment->clients[i].reply;
            take_reply(self, command);
            self->pending[i] = NULL;
        } else if (command && deployment->time.now - command->asked_at > patience_seconds) {
            return problem_set(problem, "%s got no reply within %g s", command->request->id, patience_seconds);
        }
    }
    const broker_t *broker = environment_broker(&deployment->environment);
    if (broker && self->has_paused && broker->tick > self->paused_at) {
        return problem_set(problem, "the run was paused at tick %" PRId64 ", and went on", self->paused_at);
    }
    double rate = !deployment->is_waiting ? self->rate : self->has_paused ? 0.5 : self->rate / 4;
    if (!deployment->supervisor.finished && timeline_chance(&deployment->time, rate)) {
        give_command(self);
    }
    return true;
}
