#include "agents/configuration.h"
#include "ontology/frame.h"
#include "support/unit.h"

enum { TEAM = 8192 };

/* Prepares every agent twice, in steps of `stride` through the team. Returns how far the gaps moved the second time. */
static size_t prepare_all(configuration_t *configuration, size_t stride)
{
    static const muster_role_t role = {0};
    arena_t arena = {0};
    wire_teammate_t *team = ARENA_NEW(&arena, wire_teammate_t, TEAM);
    for (size_t i = 0; i < TEAM; i++) {
        team[i] = (wire_teammate_t){arena_format(&arena, "a%04zu", i), "r"};
    }
    buffer_t welcome = {0};
    frame_encode(&welcome, wire_welcome_content(&(wire_welcome_t){.team = "red", .teammates = {team, TEAM}}));
    *configuration = (configuration_t){&role};
    problem_t problem;
    ck_assert(configuration_read(configuration, buffer_bytes(&welcome), &problem));
    instance_t *instances = ARENA_NEW(&arena, instance_t, TEAM);
    size_t moved = 0;
    for (size_t i = 0; i < 2 * (size_t)TEAM; i++) {
        size_t rank = i * stride % TEAM;
        size_t gap = configuration->lists[instances[rank].list].absent_rank;
        moved += i < TEAM ? 0 : gap > rank ? gap - rank : rank - gap;
        bool is_right = configuration_prepare(configuration, &instances[rank], team[rank].name, &problem);
        for (size_t j = i % 61; j < TEAM - 1; j += 61) {
            is_right &= strcmp(instances[rank].config.teammates[j].name, team[j + (j >= rank)].name) == 0;
        }
        if (!is_right || instances[rank].config.teammate_count != TEAM - 1) {
            ck_abort_msg("%s has the wrong teammates", team[rank].name);
        }
    }
    buffer_release(&welcome);
    arena_release(&arena);
    return moved;
}

START_TEST(a_team_that_acts_in_order_has_one_list)
{
    configuration_t configuration;
    ck_assert_uint_eq(prepare_all(&configuration, 1), 2 * (size_t)(TEAM - 1));
    ck_assert_ptr_null(configuration.lists[1].items);
    configuration_release(&configuration);
}
END_TEST

START_TEST(a_team_that_acts_out_of_order_moves_few_names_for_a_turn)
{
    configuration_t configuration;
    ck_assert_uint_lt(prepare_all(&configuration, 5063) / TEAM, TEAM / TEAM_MAX_LISTS);
    configuration_release(&configuration);
}
END_TEST

UNIT_TESTS(a_team_that_acts_in_order_has_one_list, a_team_that_acts_out_of_order_moves_few_names_for_a_turn)
