#include "launch/cli/allocation.h"

#include "common/address.h"
#include "launch/cli/programs.h"

#include <stdlib.h>
#include <string.h>

/* `key` ends with its "=". */
static const char *field_of(arena_t *arena, const char *line, const char *key)
{
    const char *found = strstr(line, key);
    const char *value = found ? found + strlen(key) : NULL;
    return value ? arena_copy(arena, value, strcspn(value, " ")) : NULL;
}

static bool is_loopback(const char *address)
{
    return strncmp(address, "127.", 4) == 0 || strcmp(address, "[::1]") == 0;
}

/* A node may know itself by a loopback address, so the route to another one decides. */
static bool read_nodes(call_t *call, char *listing, allocation_t *out)
{
    *out = (allocation_t){ARENA_NEW(call->arena, const char *, ALLOCATION_MAX_NODES)};
    problem_t problem = {"scontrol lists none of them"};
    while (listing && out->count < ALLOCATION_MAX_NODES) {
        const char *line = strsep(&listing, "\n");
        const char *name = field_of(call->arena, line, "NodeName=");
        if (!name) {
            continue;
        }
        out->names[out->count++] = name;
        if (!out->own_address || is_loopback(out->own_address)) {
            const char *address = field_of(call->arena, line, " NodeAddr=");
            const char *own = address_towards(call->arena, address ? address : name, &problem);
            out->own_address = own ? own : out->own_address;
        }
    }
    return out->own_address || problem_set(call->problem, "cannot reach the allocation's nodes: %s", problem.text);
}

bool allocation_find(call_t *call, allocation_t *out)
{
    const char *list = getenv("SLURM_JOB_NODELIST");
    if (!getenv("SLURM_JOB_ID") || !list || !list[0]) {
        return problem_set(call->problem, "--slurm works inside an allocation, as in: salloc --nodes=4 muster run "
                                          "SCENARIO --slurm");
    }
    if (!programs_locate(call->arena, "srun", ".", call->problem) ||
        !programs_locate(call->arena, "scontrol", ".", call->problem)) {
        return problem_prefix(call->problem, "--slurm needs Slurm's commands: ");
    }
    const char *words[] = {"scontrol", "--all", "--oneliner", "show", "node", list, NULL};
    buffer_t printed = {0};
    bool is_listed = programs_capture(call, (char **)words, &printed) == EXIT_DONE;
    char *listing = arena_string(call->arena, buffer_text(&printed));
    buffer_release(&printed);
    return is_listed ? read_nodes(call, listing, out)
                     : problem_set(call->problem, "scontrol does not show the allocation's nodes, %s", list);
}
