#include "broker/sniffer/diagram.h"
#include "support/unit.h"

START_TEST(only_names_beyond_the_limit_share_a_participant)
{
    arena_t arena = {0};
    diagram_t diagram = {0};
    buffer_t out = {0};
    value_t nothing = value_map(NULL, 0);
    message_t message = {.performative = MUSTER_INFORM, .sender = "ann", .subject = "note", .fields = nothing};
    for (int i = 0; i < 1100; i++) {
        buffer_clear(&out);
        message.receiver = arena_format(&arena, "stranger-%d", i);
        diagram_add(&diagram, &message, &nothing, &out);
    }
    ck_assert_str_eq(buffer_text(&out), "    p1->>p1001: inform note {}\n");
    ck_assert_str_eq(diagram.participants[1000], "(others)");
    buffer_release(&out);
    diagram_release(&diagram);
    arena_release(&arena);
}
END_TEST

UNIT_TESTS(only_names_beyond_the_limit_share_a_participant)
