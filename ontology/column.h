/* Measures and checks a list that is nothing but numbers one field at a time, in loops that dispatch on no type. */
#pragma once

#include <muster/type.h>

/* The same number, or record of numbers, in each item of a list. It has at least one item. */
typedef struct {
    const char *first;
    size_t stride;
    size_t count;
} column_t;

/* Adds the size of the items' encoding to `encoded_size`. False if it `checks`, and any number breaks a rule. */
bool column_scan(const type_t *type, column_t column, bool checks, size_t *encoded_size);
