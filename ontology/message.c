#include <muster/message.h>

#include <muster/bind.h>

value_t message_fields(arena_t *arena, const message_t *self)
{
    return self->fields.kind == VALUE_NIL && self->content.type ? lift_content(arena, self->content) : self->fields;
}
