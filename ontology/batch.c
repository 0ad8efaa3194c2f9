#include "ontology/batch.h"

#include "ontology/codec.h"

void batch_add(batch_t *self, size_t place, bytes_t frame)
{
    codec_int(&self->places, (int64_t)place);
    codec_bytes(&self->frames, frame);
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
    codec_string_entry(out, "frame", type->name);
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
