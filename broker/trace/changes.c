#include "broker/trace/changes.h"

#include "ontology/codec.h"

#include <muster/alloc.h>
#include <muster/bind.h>

/* A list, where a snapshot's body is a map, so that the seal of one never fits the other. */
static buffer_t encode_sealed_part(int64_t tick, value_t changes)
{
    const value_t parts[] = {value_int(tick), changes};
    value_t list = value_list(parts, COUNT_OF(parts));
    buffer_t out = {0};
    codec_encode(&out, &list);
    return out;
}

void changes_seal(const seal_key_t *key, arena_t *arena, trace_record_t *record)
{
    record->has_seal = key && record->changes.count > 0;
    if (record->has_seal) {
        content_t changes = {type_field(TRACE_RECORD_TYPE, "changes")->type, &record->changes};
        buffer_t part = encode_sealed_part(record->tick, lift_content(arena, changes));
        record->seal = seal_make(key, arena, buffer_bytes(&part));
        buffer_release(&part);
    }
}

bool changes_are_sealed(const seal_key_t *key, const value_t *record)
{
    const value_t *changes = value_get(record, "changes");
    const value_t *seal = value_get(record, "seal");
    if (!changes || changes->count == 0) {
        return true;
    }
    buffer_t part = encode_sealed_part(value_int_or(value_get(record, "tick"), -1), *changes);
    bool fits =
        seal && seal->kind == VALUE_BYTES && seal_fits(key, buffer_bytes(&part), (bytes_t){seal->text, seal->count});
    buffer_release(&part);
    return fits;
}
