/* The viewer's web server: the page's files, and an API that answers in JSON. It listens on loopback alone.
 *
 * Any web page that the user has open can send requests to loopback. So the API needs a token, which only the printed
 * URL holds; the Host must be a loopback name, against DNS rebinding; and an Origin must be this very site.
 * A proxy's host and origin pass too, if the user has named it. */
#pragma once

#include "viewer/proxy.h"

#include <muster/value.h>

enum { SITE_USUAL_PORT = 7460, SITE_MAX_BODY_BYTES = 4096, SITE_MAX_CONNECTIONS = 64 };

enum { HTTP_OK = 200, HTTP_BAD_REQUEST = 400, HTTP_NOT_FOUND = 404, HTTP_CONFLICT = 409, HTTP_FAILED = 500 };

typedef struct {
    const char *route; /* such as "GET /api/run" */
    value_t query;     /* a map of strings */
    value_t body;
    arena_t *arena;
    problem_t *problem;
} site_request_t;

/* Returns an HTTP status, with a result for HTTP_OK and a problem for any other. */
typedef int site_api_t(void *context, const site_request_t *request, value_t *result);

typedef struct {
    int listener;
    const char *token;
    const char *page_folder;
    site_api_t *api;
    void *context;
    proxy_t proxy;
} site_plan_t;

typedef struct site site_t;

/* A listening socket, or -1. A negative `*port` takes the first that is free from the usual one on, and 0 any. */
int site_listen(int *port, problem_t *problem);

/* It takes over the listener. */
site_t *site_new(site_plan_t plan, problem_t *problem);

/* Call site_serve() when this is readable, and once a second. */
int site_descriptor(const site_t *self);
void site_serve(site_t *self);

void site_destroy(site_t **self);

/* Reads a whole number from the query. It leaves `out` as it is when there is none. */
bool site_query_int(const site_request_t *request, const char *key, int64_t min, int64_t max, int64_t *out);
