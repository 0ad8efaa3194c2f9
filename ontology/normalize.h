/* What a person wrote loses its origins on the way to a snapshot, a running world or an agent, and with them the
 * kindness that conform() shows to it. */
#pragma once

#include <muster/type.h>

/* `value` as a program would have sent it for `type`: keys and enums in their own letter case, text for a number or a
 * boolean where text belongs, and an integer for a whole real. While there is an origin, text is spelt as it was
 * written. It judges nothing. */
value_t normalize_value(arena_t *arena, const type_t *type, value_t value);
