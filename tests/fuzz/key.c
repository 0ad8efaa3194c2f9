/* A key file, as `--key` and `--allow` read it. */
#include "harness.h"

#include "launch/cli/keys.h"

#include <string.h>

static bytes_t saved;

static bool give_key(const char *name, buffer_t *out)
{
    (void)name;
    buffer_append(out, saved.data, saved.size);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    saved = (bytes_t){(const char *)data, size};
    fuzz_give_file = give_key;
    arena_t arena = {0};
    problem_t problem;
    link_grant_t grant;
    if (keys_read_grant(&arena, "fuzz.key", &grant, &problem)) {
        fuzz_require(strlen(grant.key) == 40 && grant.agents.count > 0, &(problem_t){"the grant is incomplete"});
    }
    arena_release(&arena);
    return 0;
}
