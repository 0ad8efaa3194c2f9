/* Lays out a type that is read at run time, as the C compiler lays out the struct that the generator writes for it. */
#pragma once

#include <muster/type.h>

/* The size of every kind but a record. */
size_t layout_size_of_kind(type_kind_t kind);

/* Sets the size of `record` and the offsets of `fields`, which are its own. Their types must be laid out already. */
void layout_record(type_t *record, field_t *fields);
