#include "view.h"

#include "broker/link/link.h"
#include "commands.h"
#include "common/clock.h"
#include "launch/cli/interrupt.h"
#include "launch/cli/present.h"
#include "launch/cli/programs.h"
#include "launch/cli/traces.h"
#include "live.h"
#include "viewer/playback.h"

#include <muster/alloc.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const double linger_seconds = 0.7; /* for open pages to learn that the run has ended */
static const double slow_page_seconds = 5;
static const double poll_seconds = 0.05;

/* Without a port in either flag, the URL could lead to somebody else's server, and give that the token. */
static bool read_proxy(call_t *call, int port, bool is_port_known, proxy_t *out)
{
    static const char placeholder[] = "{port}";
    const char *url = call_text(call, "proxy-url");
    if (!url) {
        return true;
    }
    const char *gap = strstr(url, placeholder);
    url = gap ? arena_format(call->arena, "%.*s%d%s", (int)(gap - url), url, port, gap + strlen(placeholder)) : url;
    problem_t cause;
    if (!proxy_parse(call->arena, url, out, &cause)) {
        return problem_set(call->problem, "--proxy-url: %s", cause.text);
    }
    return gap || is_port_known ||
           problem_set(call->problem, "--proxy-url: write {port} in it, or give the --port that the proxy forwards to");
}

int view_listen(call_t *call, view_address_t *out)
{
    int64_t wanted = -1;
    if (!call_int(call, "port", 0, 65535, &wanted)) {
        return EXIT_BAD_INPUT;
    }
    int port = (int)wanted;
    out->listener = site_listen(&port, call->problem);
    if (out->listener < 0) {
        return EXIT_FAILED;
    }
    if (!read_proxy(call, port, wanted > 0, &out->proxy)) {
        close(out->listener);
        return EXIT_BAD_INPUT;
    }
    const char *page = out->proxy.url ? out->proxy.url : arena_format(call->arena, "http://127.0.0.1:%d/", port);
    out->token = token_new();
    out->url = arena_format(call->arena, "%s?token=%s", page, out->token.text);
    return EXIT_DONE;
}

static void show_url(buffer_t *out, const value_t *address)
{
    buffer_format(out, "%s\n", value_get(address, "url")->text);
}

static int open_site(call_t *call, site_api_t *api, void *context, site_t **out)
{
    const char *inherited = getenv(VIEW_TOKEN_VARIABLE);
    view_address_t address = {.listener = LINK_DESCRIPTOR, .token = token_of(inherited ? inherited : "")};
    int status = !inherited                                  ? view_listen(call, &address)
                 : read_proxy(call, 0, true, &address.proxy) ? EXIT_DONE
                                                             : EXIT_BAD_INPUT;
    if (status != EXIT_DONE) {
        return status;
    }
    *out = site_new((site_plan_t){address.listener, arena_string(call->arena, address.token.text),
                                  programs_shared(call->arena, "viewer"), api, context, address.proxy},
                    call->problem);
    if (!*out || inherited) {
        return *out ? EXIT_DONE : EXIT_FAILED;
    }
    value_t shown = value_with(call->arena, (value_t){0}, "url", value_string(address.url));
    return present_result(call, &shown, show_url);
}

/* Until `end`, or Ctrl-C. */
static void serve(site_t *site, int interrupts, double end)
{
    struct pollfd items[] = {{site_descriptor(site), POLLIN, 0}, {interrupts, POLLIN, 0}};
    while (!items[1].revents && clock_now() < end) {
        poll(items, COUNT_OF(items), clock_ms_until(fmin(end, clock_now() + 1)));
        site_serve(site);
    }
}

static int view_trace(call_t *call, int interrupts)
{
    trace_t *trace = open_trace(call, call->operands[0]);
    bool has_ticks = trace && trace_facts(trace)->last_tick >= trace_facts(trace)->opening->first_tick;
    site_t *site = NULL;
    int status = has_ticks ? open_site(call, playback_api, trace, &site) : EXIT_BAD_INPUT;
    if (status == EXIT_DONE) {
        serve(site, interrupts, HUGE_VAL);
    }
    site_destroy(&site);
    trace_destroy(&trace);
    return status;
}

/* A page that was watching until lately may be busy drawing, so it gets longer to ask again. */
static void serve_until_pages_know(site_t *site, const live_t *live, int interrupts)
{
    serve(site, interrupts, clock_now() + linger_seconds);
    while (live->asked_at > 0 && clock_now() < live->asked_at + slow_page_seconds && !interrupt_has_come(interrupts)) {
        serve(site, interrupts, clock_now() + poll_seconds);
    }
}

static int view_live(call_t *call, int interrupts)
{
    deployment_t deployment;
    int status = deployment_find(call, false, &deployment);
    if (status != EXIT_DONE) {
        return status;
    }
    live_t *live = ARENA_NEW(call->arena, live_t, 1);
    site_t *site = NULL;
    status = live_open(live, call, &deployment) ? open_site(call, live_api, live, &site) : EXIT_FAILED;
    while (status == EXIT_DONE && !live->ended && !interrupt_has_come(interrupts)) {
        status = live_listen(live, site_descriptor(site)) ? EXIT_DONE : EXIT_FAILED;
        site_serve(site);
    }
    if (status == EXIT_DONE && live->ended && live->was_visited) {
        serve_until_pages_know(site, live, interrupts);
    }
    site_destroy(&site);
    live_close(live);
    return status;
}

static int view(call_t *call)
{
    int interrupts = interrupt_watch();
    return call->operands[0] ? view_trace(call, interrupts) : view_live(call, interrupts);
}

const command_t view_command = {
    .name = "view",
    .operands = "[TRACE]",
    .max_operands = 1,
    .summary = "Serve the 3D viewer on loopback, and print its URL",
    .details = "It shows a trace until Ctrl-C, or the running deployment until that ends.",
    .example = "muster view run.trace",
    .flags = (const flag_t[]){FLAG_PORT, FLAG_PROXY_URL, FLAG_NAME, FLAG_JSON, {0}},
    .run = view,
};
