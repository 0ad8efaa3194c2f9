#include "launch/cli/traces.h"

#include "broker/trace/block.h"
#include "launch/cli/present.h"

#include <fcntl.h>
#include <unistd.h>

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

bool is_trace(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return false;
    }
    bool is = block_read_head(descriptor, &(int64_t){0}, &(problem_t){{0}});
    close(descriptor);
    return is;
}
