#include "support/parlour.h"

#include "agents/runtime.h"
#include "broker/core/done.h"
#include "broker/core/turns.h"
#include "support/unit.h"

#include <muster/alloc.h>
#include <muster/bind.h>
#include <stdlib.h>

typedef struct {
    const parlour_settings_t *settings;
    count_t count;
} parlour_t;

static bool configure(void *world, const world_setup_t *setup, problem_t *problem)
{
    const parlour_settings_t *settings = setup->settings;
    if (settings->stride == 13) {
        return world_reject(setup, "settings.stride", problem, "13 is unlucky");
    }
    ((parlour_t *)world)->settings = settings;
    return true;
}

static void *create(const world_setup_t *setup, random_t *random, problem_t *problem)
{
    (void)random;
    parlour_t *self = alloc_zeroed(1, sizeof *self);
    if (!configure(self, setup, problem)) {
        free(self);
        return NULL;
    }
    return self;
}

static bool load(void *world, const void *state, problem_t *problem)
{
    (void)problem;
    ((parlour_t *)world)->count = *(const count_t *)state;
    return true;
}

static bool handle(void *world, world_call_t *call, size_t sender, const message_t *message)
{
    (void)call, (void)sender;
    const note_t *note = message->performative == MUSTER_REQUEST ? as_note(message) : NULL;
    ((parlour_t *)world)->count.total += note ? note->number : 0;
    return note != NULL;
}

static void presence(void *world, world_call_t *call, size_t agent, bool up)
{
    (void)call, (void)agent;
    ((parlour_t *)world)->count.absent += up ? -1 : 1;
}

static content_t save(void *world, arena_t *scratch)
{
    (void)scratch;
    return count_content(&((parlour_t *)world)->count);
}

static content_t sense(void *world, world_call_t *call, size_t agent, const type_t *topic)
{
    (void)agent, (void)topic;
    return save(world, call->scratch);
}

static void step(void *world, world_call_t *call)
{
    parlour_t *self = world;
    uint64_t draw = self->settings->dice ? random_below(&call->random, 1000000) : 0;
    self->count.total += self->settings->stride + (int64_t)draw;
}

static scene_t scene(void *world, arena_t *scratch)
{
    (void)world, (void)scratch;
    return (scene_t){0};
}

const world_t parlour_world = {
    .name = "parlour",
    .vocabulary = &parlour_vocabulary,
    .settings = PARLOUR_SETTINGS_TYPE,
    .state = COUNT_TYPE,
    .tick_rate = 10,
    .roles = (const world_role_t[]){{"guest", GUEST_SETTINGS_TYPE}, {"mute", NULL}, {0}},
    .create = create,
    .configure = configure,
    .load = load,
    .destroy = free,
    .stage = {.topics = (const type_t *const[]){COUNT_TYPE, NULL},
              .handle = handle,
              .presence = presence,
              .sense = sense,
              .step = step,
              .save = save,
              .scene = scene,
              .metrics = save},
};

static void start(muster_turn_t *turn)
{
    ((guest_memory_t *)turn->memory)->starts++;
}

static void hear(muster_turn_t *turn, const muster_message_t *message)
{
    guest_memory_t *memory = turn->memory;
    const guest_settings_t *settings = turn->config->own_settings;
    bool first_of_turn = memory->heard[0] != '+';
    memory->heard = arena_format(turn->arena, "%s%s%s", first_of_turn ? "+" : memory->heard, first_of_turn ? "" : " ",
                                 message->sender);
    memory->heard_at = turn->tick;
    memory->notes++;
    if (settings->chatty) {
        muster_reply(turn, message, MUSTER_INFORM, note_content(&(note_t){as_note(message)->number + 1}));
    }
}

static void act(muster_turn_t *turn)
{
    guest_memory_t *memory = turn->memory;
    const guest_settings_t *settings = turn->config->own_settings;
    memory->heard += memory->heard[0] == '+'; /* the mark of a list that this turn began */
    memory->turns++;
    bool wakes = turn->round == 0 && (settings->nap ? turn->tick % settings->nap == 0 : turn->tick == 0);
    if (wakes && settings->greets) {
        muster_send(turn, MUSTER_INFORM, settings->greets, NULL, note_content(&(note_t){0}));
    }
    if (wakes && settings->nap) {
        muster_wake_at(turn, turn->tick + settings->nap);
    }
}

const muster_role_t guest_role = {
    .own_settings = GUEST_SETTINGS_TYPE,
    .memory = GUEST_MEMORY_TYPE,
    .start = start,
    .handlers = (const muster_handler_t[]){{MUSTER_INFORM, NOTE_TYPE, hear}, {0}},
    .act = act,
};

rehearsal_t *parlour_open(const char *scenario)
{
    static const muster_engine_player_t guests[] = {{"role:guest", &guest_role}, {0}};
    arena_t arena = {0};
    rehearsal_t *self = rehearsal_new(&parlour_world, guests, arena_format(&arena, PARLOUR_HEAD "%s", scenario));
    arena_release(&arena);
    return self;
}

rehearsal_t *parlour_settled(const char *scenario)
{
    rehearsal_t *self = parlour_open(scenario);
    rehearsal_run(self, 1);
    rehearsal_clear_log(self);
    return self;
}

const guest_memory_t *parlour_guest(rehearsal_t *self, const char *agent)
{
    return bind_value(&self->arena, GUEST_MEMORY_TYPE, rehearsal_memory(self, agent));
}

const char *parlour_reason(const rehearsal_t *self, const char *performative)
{
    const message_t *message = rehearsal_last(self, ENVIRONMENT_NAME, performative, "reason");
    return message ? as_reason(message)->text : NULL;
}

void parlour_answer_in_frames(broker_t *broker, size_t index, const muster_role_t *role)
{
    runtime_t *runtime = runtime_new(role);
    buffer_t frames[3] = {0};
    problem_t problem;
    turn_input_t input = turns_input(broker, index);
    turns_write_welcome(broker, index, &frames[0]);
    turns_write_turn(&input, 1, TURN_WITH_MEMORY, &frames[1]);
    if (!runtime_configure(runtime, buffer_bytes(&frames[0]), &problem) ||
        !runtime_take_turn(runtime, 0, buffer_bytes(&frames[1]), &frames[2], &problem) ||
        !broker_answer(broker, index, buffer_bytes(&frames[2]), &problem)) {
        ck_abort_msg("%s", problem.text);
    }
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        buffer_release(&frames[i]);
    }
    runtime_destroy(&runtime);
}
