#include "launch/cli/declarations.h"

#include "common/install.h"
#include "common/yaml.h"
#include "launch/cli/programs.h"

#include <muster/bind.h>
#include <string.h>

typedef struct {
    command_t command; /* first, so that a call's command can be cast back */
    const char *program;
} world_command_t;

bool declarations_read(arena_t *arena, declarations_t *out, problem_t *problem)
{
    *out = (declarations_t){0};
    const char *folder = programs_shared(arena, "worlds");
    const char **worlds = install_list_yaml(arena, folder, &out->count);
    out->items = ARENA_NEW(arena, declaration_t, out->count);
    for (size_t i = 0; i < out->count; i++) {
        declaration_t *each = &out->items[i];
        each->world = worlds[i];
        if (!yaml_read_file(arena, arena_format(arena, "%s/%s.yaml", folder, worlds[i]), &each->written, problem) ||
            !(each->declares = bind_checked(arena, DECLARED_WORLD_TYPE, &each->written, "", problem))) {
            return false;
        }
        const char *scenario = each->declares->default_scenario;
        if (scenario && out->default_scenario) {
            return value_reject(value_nearest(&each->written, "default_scenario"), problem,
                                "another world has already made \"%s\" the default scenario", out->default_scenario);
        }
        out->default_scenario = scenario ? scenario : out->default_scenario;
    }
    return true;
}

/* The program gets each flag in one spelling, --NAME or --NAME=VALUE, so it needs no parser. */
static int run_world_command(call_t *call)
{
    call->words = ARENA_NEW(call->arena, char *, call->flag_count + 1);
    for (size_t i = 0; i < call->flag_count; i++) {
        given_flag_t given = call->flags[i];
        call->words[i] = (char *)(given.value ? arena_format(call->arena, "--%s=%s", given.flag->name, given.value)
                                              : arena_format(call->arena, "--%s", given.flag->name));
    }
    return programs_hand_over(call, ((const world_command_t *)call->command)->program);
}

static const command_t *make_command(arena_t *arena, const char *world, const char *name,
                                     const declared_command_t *declared)
{
    flag_t *flags = ARENA_NEW(arena, flag_t, declared->flags.count + 1);
    for (size_t i = 0; i < declared->flags.count; i++) {
        const declared_flag_t *flag = &declared->flags.items[i];
        flags[i] = (flag_t){flag->name, flag->value, flag->help};
    }
    world_command_t *self = ARENA_NEW(arena, world_command_t, 1);
    self->command = (command_t){.name = name,
                                .operands = "",
                                .summary = declared->summary,
                                .details = declared->details,
                                .example = declared->example,
                                .flags = flags,
                                .run = run_world_command};
    self->program = programs_world_command(arena, world, name);
    return &self->command;
}

static bool add_commands(const declaration_t *self, arena_t *arena, commands_t *commands, problem_t *problem)
{
    for (size_t i = 0; i < self->declares->commands.count; i++) {
        const char *name = self->declares->commands.names[i];
        if (commands_find(*commands, name, &(problem_t){""})) {
            return value_reject(value_get(value_nearest(&self->written, "commands"), name), problem,
                                "there is already a command \"%s\"", name);
        }
        commands->items[commands->count++] = make_command(arena, self->world, name, &self->declares->commands.items[i]);
    }
    return true;
}

static bool replace_examples(const declaration_t *self, arena_t *arena, commands_t builtin, problem_t *problem)
{
    for (size_t i = 0; i < self->declares->examples.count; i++) {
        const char *name = self->declares->examples.names[i];
        const command_t **place = commands_find(builtin, name, problem);
        if (!place) {
            return value_blame(value_get(value_nearest(&self->written, "examples"), name), problem);
        }
        command_t *copy = ARENA_NEW(arena, command_t, 1);
        *copy = **place;
        copy->example = self->declares->examples.items[i];
        *place = copy;
    }
    return true;
}

bool declarations_extend(const declarations_t *self, arena_t *arena, commands_t *commands, problem_t *problem)
{
    size_t total = commands->count;
    for (size_t i = 0; i < self->count; i++) {
        total += self->items[i].declares->commands.count;
    }
    commands_t builtin = {ARENA_NEW(arena, const command_t *, total), commands->count};
    memcpy(builtin.items, commands->items, builtin.count * sizeof(const command_t *));
    *commands = builtin;
    bool valid = true;
    for (size_t i = 0; valid && i < self->count; i++) {
        valid = replace_examples(&self->items[i], arena, builtin, problem) &&
                add_commands(&self->items[i], arena, commands, problem);
    }
    return valid;
}
