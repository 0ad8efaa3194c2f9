#include "launch/cli/traces.h"

#include "launch/cli/present.h"

trace_t *open_trace(call_t *call, const char *path)
{
    if (call_has(call, "name")) {
        problem_write(call->problem, "--name picks a running deployment, so it cannot go with a trace");
        return NULL;
    }
    trace_t *trace = trace_open(path, call->problem);
    if (trace && !trace_facts(trace)->complete) {
        problem_t cut;
        trace_describe_cut(trace, &cut);
        present_note("%s", cut.text);
    }
    return trace;
}
