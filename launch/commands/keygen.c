#include "commands.h"
#include "launch/cli/keys.h"
#include "launch/cli/present.h"

#include <string.h>

static int keygen(call_t *call)
{
    enum { LONGEST = 900 };
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-,*?[]!";
    const char *agents = call_text(call, "agents");
    if (agents && (agents[strspn(agents, allowed)] || strlen(agents) > LONGEST)) {
        return call_fail(call, EXIT_BAD_INPUT,
                         "--agents: expected names or shell patterns between commas, up to %d characters", LONGEST);
    }
    const char *name = call->operands[0];
    const char *dot = strrchr(name, '.');
    const char *path = dot && strcmp(dot, ".key") == 0 ? name : arena_format(call->arena, "%s.key", name);
    key_file_t key;
    if (!keys_make(call->arena, path, agents, &key, call->problem)) {
        return EXIT_FAILED;
    }
    value_t made = value_with(call->arena, (value_t){0}, "public_file", value_string(path));
    made = value_with(call->arena, made, "secret_file", value_string(arena_format(call->arena, "%s_secret", path)));
    made = value_with(call->arena, made, "public_key", value_string(key.public));
    return present_result(call, &made, present_tree);
}

const command_t keygen_command = {
    .name = "keygen",
    .operands = "NAME",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Make a key pair for TCP: NAME.key to hand out, and NAME.key_secret to keep",
    .details = "The environment needs a pair, and so does each host that joins it:\n"
               "  muster keygen server\n"
               "  muster keygen lab --agents 'blue-*'\n"
               "  muster run SCENARIO --listen tcp://0.0.0.0:7450 --key server.key_secret --allow lab.key\n"
               "  muster join tcp://HOST:7450 --key lab.key_secret --server-key server.key",
    .example = "muster keygen lab --agents 'blue-*'",
    .flags = (const flag_t[]){{"agents", "NAMES", "The names that the key may take: shell patterns, between commas"},
                              FLAG_JSON,
                              {0}},
    .run = keygen,
};
