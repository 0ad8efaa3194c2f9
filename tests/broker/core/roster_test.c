#include "support/parlour.h"

#include <stdio.h>

/* Against a plain list of who is there. */
START_TEST(names_are_found_through_any_sequence_of_births_and_removals)
{
    enum { BIRTHS = 3000 };
    rehearsal_t *run = parlour_open("agents: {kid: {role: guest, count: 0}}");
    cast_t *roster = &run->engine->plan.roster;
    static size_t index_of[BIRTHS + 1];
    random_t random = {.key = 7};
    size_t wrong = 0;
    for (int born = 1; born <= BIRTHS; born++) {
        index_of[born] = roster_spawn(roster, 0, &(problem_t){""});
        size_t victim = 1 + random_below(&random, (uint64_t)born);
        if (index_of[victim] != NOBODY) {
            roster->actors[index_of[victim]].is_removed = true;
            roster_settle(roster, index_of[victim]);
            index_of[victim] = NOBODY;
        }
        for (int number = 1; born % 100 == 0 && number <= born + 1; number++) {
            char name[32];
            snprintf(name, sizeof name, "kid-%d", number);
            wrong += cast_index(roster, name) != (number <= born ? index_of[number] : NOBODY);
            wrong += roster_has_had(roster, name) != (number <= born);
        }
    }
    ck_assert_uint_eq(wrong, 0);
    ck_assert(!roster_has_had(roster, "kid-01") && !roster_has_had(roster, "kid-0") && !roster_has_had(roster, "kid"));
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(names_are_found_through_any_sequence_of_births_and_removals)
