#include "launch/cli/listener.h"

#include "common/address.h"
#include "launch/cli/keys.h"

#include <string.h>

static bool check_flags(const call_t *call)
{
    const char *listen = call_text(call, "listen");
    int key_flags = call_has(call, "key") + call_has(call, "allow");
    if (!listen) {
        return key_flags == 0 || problem_set(call->problem, "--key and --allow go with --listen");
    }
    if (strncmp(listen, "tcp://", 6) != 0) {
        return problem_set(call->problem, "--listen: expected tcp://ADDRESS:PORT, not \"%s\"", listen);
    }
    return key_flags == 2 || (key_flags == 0 && call_has(call, "slurm")) ||
           problem_set(call->problem,
                       "--listen needs --key and --allow, since TCP is always encrypted; see `muster keygen --help`");
}

/* It leaves room for the nodes' grant. */
static bool read_grants(call_t *call, link_setup_t *setup)
{
    const char **allowed = call_all(call, "allow", &setup->grants.count);
    setup->grants.items = ARENA_NEW(call->arena, link_grant_t, setup->grants.count + 1);
    for (size_t i = 0; i < setup->grants.count; i++) {
        if (!keys_read_grant(call->arena, allowed[i], &setup->grants.items[i], call->problem)) {
            return false;
        }
    }
    return true;
}

static bool admit_nodes(call_t *call, const key_file_t *server, link_setup_t *setup, node_access_t *nodes)
{
    static const char *everybody[] = {"*"};
    key_file_t key;
    if (!allocation_find(call, &nodes->allocation) || !keys_generate(call->arena, &key, call->problem)) {
        return false;
    }
    nodes->keys = keys_for_handing(call->arena, server, &key);
    setup->grants.items[setup->grants.count++] = (link_grant_t){key.public, {everybody, 1}, .is_for_nodes = true};
    setup->nodes = (int64_t)nodes->allocation.count;
    if (!setup->listen) {
        setup->listen = arena_format(call->arena, "tcp://%s:*", nodes->allocation.own_address);
    }
    return true;
}

bool listener_read(call_t *call, link_setup_t *setup, node_access_t *nodes)
{
    const char *listen = call_text(call, "listen");
    const char *key_path = call_text(call, "key");
    if (!check_flags(call)) {
        return false;
    }
    if (!listen && !call_has(call, "slurm")) {
        return true;
    }
    key_file_t key;
    bool has_key = key_path ? keys_read_secret(call->arena, key_path, &key, call->problem)
                            : keys_generate(call->arena, &key, call->problem);
    if (!has_key || !read_grants(call, setup)) {
        return false;
    }
    setup->secret_key = key.secret;
    setup->listen = listen ? address_for_listening(call->arena, listen, call->problem) : NULL;
    if (listen && !setup->listen) {
        return problem_prefix(call->problem, "--listen: ");
    }
    return !call_has(call, "slurm") || admit_nodes(call, &key, setup, nodes);
}
