/* The ticks of a trace at which some metrics change, which the page marks on its timeline. */
#pragma once

#include "broker/trace/reader.h"
#include "viewer/site.h"

/* GET /api/changes */
int changes_describe(trace_t *trace, const site_request_t *request, value_t *out);
