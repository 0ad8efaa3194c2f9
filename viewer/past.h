/* What the page asks about earlier ticks: a message's causes, and an agent's memory. A trace has both. A live run has
 * them in the trace that it records, if any, and otherwise only the causes among its latest messages. */
#pragma once

#include "broker/trace/reader.h"
#include "viewer/recent.h"
#include "viewer/site.h"

/* GET /api/why and GET /api/agent, on a trace. */
int past_why(trace_t *trace, const site_request_t *request, value_t *out);
int past_agent(trace_t *trace, const site_request_t *request, value_t *out);

/* The same for a live run. `path` is of the trace that it records, or NULL. `*trace` keeps that open between calls. */
int past_live_why(trace_t **trace, const char *path, const recent_t *recent, const site_request_t *request,
                  value_t *out);
int past_live_agent(trace_t **trace, const char *path, const site_request_t *request, value_t *out);
