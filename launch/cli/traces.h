/* Trace files, as the commands open them. */
#pragma once

#include "broker/sniffer/filter.h"
#include "broker/trace/block.h"
#include "broker/trace/reader.h"
#include "launch/cli/command.h"

/* Tells the user if it was cut short. NULL, with the call's problem, on failure. */
trace_t *open_trace(call_t *call, const char *path);
