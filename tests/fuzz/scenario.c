/* A scenario, perhaps with an ontology file of its own, and the first ticks of its run. */
#include "harness.h"

#include "common/yaml.h"
#include "environment/engine.h"
#include "ontology/codec.h"
#include "ontology/describe.h"

#include <muster/bind.h>

static value_t with_ontology(arena_t *arena, value_t written, bytes_t content)
{
    scenario_t holder = {.ontologies = {&(file_t){"own.yaml", content}, 1}};
    const type_t *files = type_field(SCENARIO_TYPE, "ontologies")->type;
    return value_with(arena, written, "ontologies", lift_content(arena, (content_t){files, &holder.ontologies}));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bytes_t scenario = {(const char *)data, size};
    bytes_t ontology;
    bool has_ontology = fuzz_split(&scenario, &ontology);
    arena_t arena = {0};
    problem_t problem;
    value_t written;
    muster_engine_t *engine = NULL;
    if (yaml_read(&arena, scenario, "scenario.yaml", &written, &problem)) {
        written = has_ontology ? with_ontology(&arena, written, ontology) : written;
        engine = engine_new(fuzz_world(&written), &written, ".", &problem);
    }
    if (engine) {
        value_t described = describe_ontology(&arena, &engine->plan.ontology);
        buffer_t encoded = {0};
        codec_encode(&encoded, &described);
        fuzz_require(codec_decode(&arena, buffer_bytes(&encoded), &described, &problem), &problem);
        buffer_release(&encoded);
        fuzz_play(engine, 4);
    }
    muster_engine_close(&engine);
    arena_release(&arena);
    return 0;
}
