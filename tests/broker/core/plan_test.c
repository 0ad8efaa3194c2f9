#include "support/parlour.h"

START_TEST(only_a_role_of_the_world_is_looked_for_beside_its_plugin)
{
    rehearsal_t *run = parlour_settled("plugin: /worlds/parlour.so\nagents: {ann: {role: guest}}");
    const plan_t *plan = run->engine->broker->plan;
    arena_t arena = {0};
    size_t count = 0;
    ck_assert_str_eq(plan_command(plan, &arena, &(agent_entry_t){.role = "guest"}, &count)[0], "/worlds/guest");
    plan_command(plan, &arena, &(agent_entry_t){.role = "uninstall", .external = true}, &count);
    ck_assert_uint_eq(count, 0);
    arena_release(&arena);
    rehearsal_destroy(&run);
}
END_TEST

UNIT_TESTS(only_a_role_of_the_world_is_looked_for_beside_its_plugin)
