#include "ontology/column.h"

#include "ontology/codec.h"
#include "ontology/rules.h"

/* Zero times a finite number is zero, and times any other NaN. That needs no branch, and takes two numbers at once. */
static bool pairs_are_finite(column_t column)
{
    typedef double pair_t __attribute__((vector_size(2 * sizeof(double))));
    pair_t sum = {0, 0};
    for (size_t i = 0; i < column.count; i++) {
        pair_t pair;
        memcpy(&pair, column.first + i * column.stride, sizeof pair);
        sum += pair * 0;
    }
    return sum[0] + sum[1] == 0;
}

bool column_scan(const type_t *type, column_t column, bool checks, size_t *encoded_size)
{
    bool sound = true;
    size_t size = 0;
    if (type->kind == TYPE_RECORD) {
        size = codec_list_head_size(type->count);
        for (size_t place = 0; place < type->count; place++) {
            const field_t *field = &type->fields[place];
            size += codec_text_head_size(field->key.count) + field->key.count;
            column_t inner = {column.first + field->offset, column.stride, column.count};
            sound &= column_scan(field->type, inner, checks, encoded_size);
        }
        size *= column.count;
    } else if (type->kind == TYPE_INT) {
        int64_t least = INT64_MAX;
        int64_t most = INT64_MIN;
        for (size_t i = 0; i < column.count; i++) {
            int64_t integer = *(const int64_t *)(column.first + i * column.stride);
            size += codec_int_size(integer);
            least = integer < least ? integer : least;
            most = integer > most ? integer : most;
        }
        sound = !checks || (rule_in_range(type, (double)least) && rule_in_range(type, (double)most));
    } else if (type->kind == TYPE_REAL) {
        size = column.count * CODEC_REAL_SIZE;
        for (size_t i = 0; checks && sound && i < column.count; i++) {
            double real = *(const double *)(column.first + i * column.stride);
            sound = isfinite(real) && rule_in_range(type, real);
        }
    } else {
        column_t last_two = {column.first + sizeof(double), column.stride, column.count};
        size = column.count * (1 + CODEC_REAL_SIZE * (type->kind == TYPE_VEC2 ? 2U : 3U));
        sound = !checks || (pairs_are_finite(column) && (type->kind == TYPE_VEC2 || pairs_are_finite(last_two)));
    }
    *encoded_size += size;
    return sound;
}
