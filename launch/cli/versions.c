#include "launch/cli/versions.h"

#include "broker/server/checkpoint_file.h"
#include "broker/trace/block.h"
#include "concepts/formats.h"
#include "concepts/league.h"
#include "launch/cli/keys.h"
#include "ontology/frame.h"
#include "ontology/vocabulary.h"

#include <inttypes.h>
#include <muster/alloc.h>
#include <muster/world.h>

static int newest_version(const type_t *format)
{
    return (int)type_field(format, "version")->type->max;
}

void versions_add(const declarations_t *declarations, buffer_t *out)
{
    const struct {
        const char *name;
        int version;
    } parts[] = {
        {"protocol", PROTOCOL_VERSION},
        {"world contract", WORLD_CONTRACT},
        {"scenario format", newest_version(SCENARIO_TYPE)},
        {"ontology format", VOCABULARY_VERSION},
        {"snapshot format", SNAPSHOT_VERSION},
        {"checkpoint format", CHECKPOINT_FILE_VERSION},
        {"trace format", TRACE_VERSION},
        {"study format", newest_version(WRITTEN_STUDY_TYPE)},
        {"study results format", STUDY_RESULTS_VERSION},
        {"league format", newest_version(LEAGUE_SPEC_TYPE)},
        {"tournament results format", TOURNAMENT_RESULTS_VERSION},
        {"key format", KEYS_VERSION},
    };
    buffer_add(out, "muster " MUSTER_VERSION "\n");
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        buffer_format(out, "%s %d\n", parts[i].name, parts[i].version);
    }
    for (size_t i = 0; i < declarations->count; i++) {
        const declared_world_t *world = declarations->items[i].declares;
        for (size_t j = 0; j < world->formats.count; j++) {
            buffer_format(out, "%s format %" PRId64 "\n", world->formats.names[j], world->formats.items[j]);
        }
    }
}
