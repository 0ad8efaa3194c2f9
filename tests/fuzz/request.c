/* The bytes that a client sends to the viewer's web server, which listens on a Unix socket of this process. A second
 * file is the address of `--proxy-url`. */
#include "harness.h"

#include "viewer/site.h"

#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static const char token[] = "T0KEN";

static int echo(void *sent, const site_request_t *request, value_t *result)
{
    const bytes_t *bytes = sent;
    fuzz_require(memmem(bytes->data, bytes->size, token, strlen(token)), &(problem_t){"the API needs no token"});
    int64_t count = 1;
    bool is_valid = site_query_int(request, "count", 1, 9, &count);
    fuzz_require(!is_valid || (count >= 1 && count <= 9), &(problem_t){"a number is out of its range"});
    *result = value_with(request->arena, request->query, "body", request->body);
    return is_valid ? HTTP_OK : HTTP_BAD_REQUEST;
}

/* Returns the client's end. Binding to no name makes the kernel choose one that is free. */
static int connect_to_new_listener(int *listener)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    socklen_t size = sizeof address;
    int client = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
    *listener = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
    fuzz_require(client >= 0 && *listener >= 0 &&
                     bind(*listener, (struct sockaddr *)&address, sizeof address.sun_family) == 0 &&
                     listen(*listener, 1) == 0 && getsockname(*listener, (struct sockaddr *)&address, &size) == 0 &&
                     connect(client, (struct sockaddr *)&address, size) == 0,
                 &(problem_t){"cannot connect"});
    return client;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    arena_t arena = {0};
    problem_t problem;
    bytes_t sent = {(const char *)data, size};
    bytes_t url;
    site_plan_t plan = {.token = token, .page_folder = FUZZ_FILES, .api = echo, .context = &sent};
    if (!fuzz_split(&sent, &url) ||
        proxy_parse(&arena, arena_copy(&arena, url.data, url.size), &plan.proxy, &problem)) {
        int client = connect_to_new_listener(&plan.listener);
        site_t *site = site_new(plan, &problem);
        fuzz_require(site, &problem);
        send(client, sent.data, sent.size, MSG_NOSIGNAL);
        for (int step = 0; step < 3; step++) { /* to accept, to read and to answer */
            site_serve(site);
        }
        close(client);
        site_destroy(&site);
    }
    arena_release(&arena);
    return 0;
}
