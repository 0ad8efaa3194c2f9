#include "ontology/batch.h"

#include "ontology/codec.h"

void batch_add(batch_t *self, size_t place, bytes_t frame)
{
    value_t number = value_int((int64_t)place);
    value_t bytes = value_bytes(frame);
    codec_encode(&self->places, &number);
    codec_encode(&self->frames, &bytes);
    self->count++;
}

static void move_list(buffer_t *out, const char *key, size_t count, buffer_t *items)
{
    codec_string(out, key);
    codec_begin_list(out, count);
    buffer_append(out, items->data, items->size);
    buffer_clear(items);
}

void batch_finish(batch_t *self, const type_t *type, buffer_t *out)
{
    buffer_clear(out);
    codec_begin_map(out, 3);
    codec_entry(out, "frame", value_string(type->name));
    move_list(out, "agents", self->count, &self->places);
    move_list(out, "frames", self->count, &self->frames);
    self->count = 0;
}

void batch_release(batch_t *self)
{
    buffer_release(&self->places);
    buffer_release(&self->frames);
    self->count = 0;
}
