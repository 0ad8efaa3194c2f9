/* The address at which a proxy, such as JupyterHub's, serves the viewer. A zeroed proxy_t stands for none. */
#pragma once

#include <muster/value.h>

typedef struct {
    const char *url;    /* as the user wrote it, ending in a slash */
    const char *origin; /* as a browser writes it: https://hub.example.org */
    const char *host;   /* without a port */
    const char *prefix; /* the path with its escapes decoded, ending in a slash */
} proxy_t;

bool proxy_parse(arena_t *arena, const char *url, proxy_t *out, problem_t *problem);

/* A request's path without the prefix, which some proxies take off and others leave on. */
const char *proxy_local_path(const proxy_t *self, const char *path);
