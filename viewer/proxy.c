#include "viewer/proxy.h"

#include <microhttpd.h>
#include <muster/alloc.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

enum { SCHEME = 1, HOST, COLON_AND_PORT, PORT, PATH, PART_COUNT };

static const char url_pattern[] =
    "^(https?)://([a-z0-9._-]+|\\[[0-9a-f:]+\\])(:([0-9]{1,5}))?(/[]a-z0-9._~%!$&'()*+,;=:@/[-]*)?$";

static bool split(arena_t *arena, const char *url, char *parts[PART_COUNT])
{
    regex_t pattern;
    regmatch_t found[PART_COUNT];
    if (regcomp(&pattern, url_pattern, REG_EXTENDED | REG_ICASE) != 0) {
        return false;
    }
    bool matches = regexec(&pattern, url, PART_COUNT, found, 0) == 0;
    regfree(&pattern);
    for (size_t i = 0; matches && i < PART_COUNT; i++) {
        const char *start = found[i].rm_so < 0 ? "" : url + found[i].rm_so;
        parts[i] = arena_format(arena, "%.*s", (int)(found[i].rm_eo - found[i].rm_so), start);
    }
    return matches;
}

bool proxy_parse(arena_t *arena, const char *url, proxy_t *out, problem_t *problem)
{
    char *parts[PART_COUNT];
    if (!split(arena, url, parts) || strtol(parts[PORT], NULL, 10) > UINT16_MAX) {
        return problem_set(problem, "expected an address such as https://hub.example.org/user/ann/proxy/{port}/, "
                                    "with no query and no password");
    }
    const char *usual_port = strcasecmp(parts[SCHEME], "https") == 0 ? "443" : "80";
    const char *port = strcmp(parts[PORT], usual_port) == 0 ? "" : parts[COLON_AND_PORT];
    const char *slash = url[strlen(url) - 1] == '/' ? "" : "/";
    char *prefix = arena_format(arena, "%s%s", parts[PATH], slash);
    MHD_http_unescape(prefix);
    *out = (proxy_t){.url = arena_format(arena, "%s%s", url, slash),
                     .origin = arena_format(arena, "%s://%s%s", parts[SCHEME], parts[HOST], port),
                     .host = parts[HOST],
                     .prefix = prefix};
    return strcmp(prefix, "/api/") != 0 || problem_set(problem, "the path /api/ is the viewer's own; pick another");
}

const char *proxy_local_path(const proxy_t *self, const char *path)
{
    size_t length = self->prefix ? strlen(self->prefix) : 0;
    return length > 0 && strncmp(path, self->prefix, length) == 0 ? path + length - 1 : path;
}
