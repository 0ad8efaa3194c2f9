#include "environment/gbots.h"

#include <muster/alloc.h>
#include <muster/maths.h>

/* As a standard gamepad numbers them. */
enum { STICK_X = 0, STICK_Y = 1, BUTTON_A = 0, BUTTON_X = 2, RIGHT_TRIGGER = 7, UNBOUND = -1 };

static const struct binding {
    const char *field, *label, *more, *less;
    int axis, button;
    bool click, turns;
} bindings[] = {
    {"drive", "Drive", "KeyD", "KeyA", STICK_X, UNBOUND},
    {"thrust_right", "Thrust sideways", "KeyD", "KeyA", STICK_X, UNBOUND},
    {"thrust_up", "Thrust up or down", "KeyW", "KeyS", STICK_Y, UNBOUND},
    {"turn", "Swing the arm", "KeyJ", "KeyL", UNBOUND, UNBOUND, .turns = true},
    {"launch", "Hold to launch", "Space", NULL, UNBOUND, BUTTON_A},
    {"pick_up", "Pick up", "KeyG", NULL, UNBOUND, BUTTON_X},
    {"throw", "Hold to throw", "KeyK", NULL, UNBOUND, RIGHT_TRIGGER, .click = true},
};

static lever_t lever_of(const struct binding *binding, arena_t *arena)
{
    const char **keys = ARENA_NEW(arena, const char *, 2);
    keys[0] = binding->more;
    keys[1] = binding->less;
    return (lever_t){.field = binding->field,
                     .label = binding->label,
                     .more = {keys, 1},
                     .less = {keys + 1, binding->less ? 1 : 0},
                     .has_axis = binding->axis != UNBOUND,
                     .axis = binding->axis,
                     .inverted = binding->axis == STICK_Y,
                     .has_button = binding->button != UNBOUND,
                     .button = binding->button,
                     .click = binding->click,
                     .turns = binding->turns};
}

static pad_t pad_of(const bot_t *bot, arena_t *arena)
{
    pad_t pad = {.entity = bot->name,
                 .to = bot->name,
                 .performative = performative_name(MUSTER_REQUEST),
                 .subject = GBOTS_STEERING_TYPE->name,
                 .levers = {ARENA_NEW(arena, lever_t, COUNT_OF(bindings)), COUNT_OF(bindings)},
                 .pointer = "aim_deg",
                 .has_direction = true,
                 .direction = to_degrees(bot->state->aim),
                 .awaited = bot->state->awaited,
                 .out = bot_is_ejected(bot) ? "You are out: the referee has ejected your bot." : NULL};
    for (size_t i = 0; i < COUNT_OF(bindings); i++) {
        pad.levers.items[i] = lever_of(&bindings[i], arena);
    }
    return pad;
}

controls_t gbots_controls(const gbots_t *self, arena_t *arena)
{
    controls_t controls = {.pads.items = ARENA_NEW(arena, pad_t, self->bot_count)};
    for (const bot_t *bot = self->bots; bot < self->bots + self->bot_count; bot++) {
        if (bot->is_human) {
            controls.pads.items[controls.pads.count++] = pad_of(bot, arena);
        }
    }
    return controls;
}
