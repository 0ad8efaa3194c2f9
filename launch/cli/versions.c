#include "launch/cli/versions.h"

#include "broker/snapshot.h"
#include "broker/trace/block.h"
#include "common/alloc.h"
#include "environment/world.h"
#include "ontology/frame.h"
#include "ontology/vocabulary.h"

void versions_add(buffer_t *out)
{
    const struct {
        const char *name;
        int version;
    } parts[] = {
        {"protocol", PROTOCOL_VERSION},
        {"world contract", WORLD_CONTRACT},
        {"scenario format", (int)type_field(SCENARIO_TYPE, "version")->type->max},
        {"ontology format", VOCABULARY_VERSION},
        {"snapshot format", SNAPSHOT_VERSION},
        {"trace format", TRACE_VERSION},
        {"study format", STUDY_VERSION},
    };
    buffer_add(out, "muster " MUSTER_VERSION "\n");
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        buffer_format(out, "%s %d\n", parts[i].name, parts[i].version);
    }
}
