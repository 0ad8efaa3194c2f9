/* conform() reads YAML leniently, but only while a value has its origin, which is lost when the value is stored in a
 * snapshot or sent to a world or an agent. This applies the lenient readings beforehand. */
#pragma once

#include <muster/type.h>

/* `value` in the strict form of `type`: keys and enums in their defined letter case, text for a number or a boolean
 * where text belongs (as it was typed, if known), and an integer for a whole real. It validates nothing. */
value_t normalize_value(arena_t *arena, const type_t *type, value_t value);
