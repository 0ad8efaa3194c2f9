/* The viewer's API over a trace; docs/viewer-api.md lists the routes. */
#pragma once

#include "viewer/site.h"

/* `context` is a trace_t. */
site_api_t playback_api;
