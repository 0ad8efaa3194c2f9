#include "viewer/site.h"

#include "common/file.h"
#include "ontology/json.h"

#include <errno.h>
#include <inttypes.h>
#include <microhttpd.h>
#include <muster/alloc.h>
#include <muster/text.h>
#include <netinet/in.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PORTS_TRIED = 200, IDLE_SECONDS = 30, FILE_MAX_BYTES = 16 << 20, MAX_QUERY_KEYS = 16 };

struct site {
    site_plan_t plan;
    struct MHD_Daemon *daemon;
    arena_t arena; /* for the request in hand */
};

int site_listen(int *port, problem_t *problem)
{
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    int first = *port < 0 ? SITE_USUAL_PORT : *port;
    int last = *port < 0 ? first + PORTS_TRIED - 1 : first;
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    bool bound = false;
    for (int tried = first; listener >= 0 && !bound && tried <= last; tried++) {
        address.sin_port = htons((uint16_t)tried);
        bound = bind(listener, (struct sockaddr *)&address, sizeof address) == 0;
    }
    if (bound && listen(listener, SITE_MAX_CONNECTIONS) == 0 &&
        getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}) == 0) {
        *port = ntohs(address.sin_port);
        return listener;
    }
    int error = errno;
    if (listener >= 0) {
        close(listener);
    }
    if (bound && *port < 0 && error == EADDRINUSE) { /* another viewer bound the same port at the same moment */
        return site_listen(port, problem);
    }
    problem_write(problem, "the viewer cannot listen on port %d: %s; pick another with --port", last, strerror(error));
    return -1;
}

static enum MHD_Result respond(struct MHD_Connection *connection, int status, const char *type, bytes_t content)
{
    static const char *const headers[][2] = {
        {"Content-Security-Policy", "default-src 'self'; img-src 'self' data: blob:; frame-ancestors 'none'"},
        {"X-Content-Type-Options", "nosniff"},
        {"Referrer-Policy", "no-referrer"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"Cache-Control", "no-store"},
    };
    struct MHD_Response *response =
        MHD_create_response_from_buffer(content.size, (void *)content.data, MHD_RESPMEM_MUST_COPY);
    if (!response) {
        return MHD_NO;
    }
    MHD_add_response_header(response, "Content-Type", type);
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        MHD_add_response_header(response, headers[i][0], headers[i][1]);
    }
    enum MHD_Result result = MHD_queue_response(connection, (unsigned)status, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result respond_json(struct MHD_Connection *connection, int status, value_t value)
{
    buffer_t json = {0};
    json_write(&json, &value);
    enum MHD_Result result = respond(connection, status, "application/json", buffer_bytes(&json));
    buffer_release(&json);
    return result;
}

static enum MHD_Result refuse(site_t *self, struct MHD_Connection *connection, int status, const char *cause)
{
    return respond_json(connection, status, value_with(&self->arena, (value_t){0}, "error", value_string(cause)));
}

static const char *header(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

/* Any port will do, so that the page works through an SSH tunnel. */
static bool is_host(const char *host, const char *name)
{
    if (!host || !name || strncasecmp(host, name, strlen(name)) != 0) {
        return false;
    }
    const char *port = host + strlen(name);
    return !port[0] || (port[0] == ':' && !port[1 + strspn(port + 1, "0123456789")]);
}

static bool is_loopback(const char *host)
{
    return is_host(host, "127.0.0.1") || is_host(host, "localhost") || is_host(host, "[::1]");
}

static bool is_own_origin(site_t *self, const char *origin, const char *host)
{
    const char *proxy = self->plan.proxy.origin;
    return (proxy && strcasecmp(origin, proxy) == 0) ||
           (is_loopback(host) && strcasecmp(origin, arena_format(&self->arena, "http://%s", host)) == 0);
}

/* Compares in constant time. */
static bool is_token(const char *given, const char *token)
{
    return given && strlen(given) == strlen(token) && sodium_memcmp(given, token, strlen(token)) == 0;
}

/* Why the request is forbidden, or NULL. */
static const char *why_forbidden(site_t *self, struct MHD_Connection *connection, bool is_api)
{
    const char *host = header(connection, "Host");
    const char *origin = header(connection, "Origin");
    if (!is_loopback(host) && !is_host(host, self->plan.proxy.host)) {
        return "the Host is not this machine's loopback; behind a proxy, name its address with --proxy-url";
    }
    if (origin && !is_own_origin(self, origin, host)) {
        return "the request comes from another site; behind a proxy, name its address with --proxy-url";
    }
    bool allowed = !is_api || is_token(header(connection, "X-Muster-Token"), self->plan.token);
    return allowed ? NULL : "the token is missing or wrong; open the URL that `muster view` printed";
}

/* A wheel has three.js among the page's files. Other installs use the system's. */
static const char *file_of_page(arena_t *arena, const char *folder, const char *name)
{
    const char *path = path_join(arena, folder, name);
    return strcmp(name, "three.js") == 0 && access(path, F_OK) != 0 ? THREE_JS_PATH : path;
}

static enum MHD_Result serve_file(site_t *self, struct MHD_Connection *connection, const char *url)
{
    static const char *const types[][2] = {{".html", "text/html; charset=utf-8"},
                                           {".js", "text/javascript; charset=utf-8"},
                                           {".css", "text/css; charset=utf-8"},
                                           {".svg", "image/svg+xml"}};
    const char *name = strcmp(url, "/") == 0 ? "index.html" : url + (url[0] == '/');
    const char *extension = name + strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-_");
    const char *path = file_of_page(&self->arena, self->plan.page_folder, name);
    const char *type = NULL;
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        type = strcmp(extension, types[i][0]) == 0 ? types[i][1] : type;
    }
    buffer_t content = {0};
    enum MHD_Result result = type && file_read(path, FILE_MAX_BYTES, &content, &(problem_t){{0}})
                                 ? respond(connection, HTTP_OK, type, buffer_bytes(&content))
                                 : refuse(self, connection, HTTP_NOT_FOUND, "no such page");
    buffer_release(&content);
    return result;
}

static enum MHD_Result add_to_query(void *context, enum MHD_ValueKind kind, const char *key, const char *text)
{
    (void)kind;
    site_request_t *request = context;
    request->query = value_with(request->arena, request->query, key, value_string(text ? text : ""));
    return request->query.count < MAX_QUERY_KEYS ? MHD_YES : MHD_NO;
}

static enum MHD_Result serve_api(site_t *self, struct MHD_Connection *connection, const char *route, buffer_t *body)
{
    problem_t problem = {"no such route"};
    site_request_t request = {.route = route, .arena = &self->arena, .problem = &problem};
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, add_to_query, &request);
    value_t result = {0};
    int status = body->size > 0 && !json_read(&self->arena, buffer_text(body), &request.body, &problem)
                     ? HTTP_BAD_REQUEST
                     : self->plan.api(self->plan.context, &request, &result);
    return status == HTTP_OK ? respond_json(connection, status, result)
                             : refuse(self, connection, status, problem.text);
}

/* It is called once for the headers, once for each piece of the body, and once more to answer. */
static enum MHD_Result take_request(void *context, struct MHD_Connection *connection, const char *url,
                                    const char *method, const char *version, const char *piece, size_t *piece_size,
                                    void **state)
{
    (void)version;
    site_t *self = context;
    buffer_t *body = *state;
    url = proxy_local_path(&self->plan.proxy, url);
    bool is_api = strncmp(url, "/api/", 5) == 0;
    arena_reset(&self->arena);
    if (!body) {
        const char *cause = why_forbidden(self, connection, is_api);
        const char *length = header(connection, "Content-Length");
        if (cause || (length && strtoull(length, NULL, 10) > SITE_MAX_BODY_BYTES)) {
            return refuse(self, connection, cause ? MHD_HTTP_FORBIDDEN : MHD_HTTP_CONTENT_TOO_LARGE,
                          cause ? cause : "the request is too large");
        }
        *state = alloc_zeroed(1, sizeof *body);
        return MHD_YES;
    }
    if (*piece_size > 0) {
        buffer_append(body, piece, *piece_size);
        *piece_size = 0;
        return body->size <= SITE_MAX_BODY_BYTES ? MHD_YES : MHD_NO;
    }
    if (is_api) {
        return serve_api(self, connection, arena_format(&self->arena, "%s %s", method, url), body);
    }
    return strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0
               ? serve_file(self, connection, url)
               : refuse(self, connection, MHD_HTTP_METHOD_NOT_ALLOWED, "only GET");
}

static void end_request(void *context, struct MHD_Connection *connection, void **state,
                        enum MHD_RequestTerminationCode code)
{
    (void)context, (void)connection, (void)code;
    if (*state) {
        buffer_release(*state);
        free(*state);
        *state = NULL;
    }
}

site_t *site_new(site_plan_t plan, problem_t *problem)
{
    arena_t arena = {0};
    bool has_three_js = access(file_of_page(&arena, plan.page_folder, "three.js"), R_OK) == 0;
    arena_release(&arena);
    if (!has_three_js) {
        problem_write(problem, "the viewer needs three.js (Debian's libjs-three) at %s", THREE_JS_PATH);
        return NULL;
    }
    site_t *self = alloc_zeroed(1, sizeof *self);
    self->plan = plan;
    self->daemon =
        MHD_start_daemon(MHD_USE_EPOLL, 0, NULL, NULL, take_request, self, MHD_OPTION_LISTEN_SOCKET, plan.listener,
                         MHD_OPTION_NOTIFY_COMPLETED, end_request, NULL, MHD_OPTION_CONNECTION_LIMIT,
                         SITE_MAX_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS, MHD_OPTION_END);
    if (!self->daemon) {
        problem_write(problem, "cannot start the viewer's web server");
        site_destroy(&self);
    }
    return self;
}

int site_descriptor(const site_t *self)
{
    return MHD_get_daemon_info(self->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
}

/* A timeout of 0 is how libmicrohttpd says that it has work left which the descriptor will not announce. */
void site_serve(site_t *self)
{
    MHD_UNSIGNED_LONG_LONG timeout_ms = 0;
    do {
        MHD_run(self->daemon);
    } while (MHD_get_timeout(self->daemon, &timeout_ms) == MHD_YES && timeout_ms == 0);
}

void site_destroy(site_t **self)
{
    if (!*self) {
        return;
    }
    if ((*self)->daemon) {
        MHD_stop_daemon((*self)->daemon);
    }
    arena_release(&(*self)->arena);
    free(*self);
    *self = NULL;
}

bool site_query_int(const site_request_t *request, const char *key, int64_t min, int64_t max, int64_t *out)
{
    const char *text = value_text_or(value_get(&request->query, key), NULL);
    return !text || (text_to_int(text, out) && *out >= min && *out <= max) ||
           problem_set(request->problem, "%s: expected a whole number from %" PRId64 " to %" PRId64, key, min, max);
}
