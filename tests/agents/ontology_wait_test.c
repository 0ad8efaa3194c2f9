#include "agents/ontology_wait.h"

#include "support/unit.h"

#include <muster/alloc.h>

static int questions, lessons;

/* The linker puts this in the place of dealer_say(). */
void count_question(dealer_t *dealer, content_t content) __asm__("__wrap_dealer_say");
void count_question(dealer_t *dealer, content_t content)
{
    (void)dealer;
    ck_assert_ptr_eq(content.type, WIRE_DESCRIBE_TYPE);
    questions++;
}

static bool learn(const muster_role_t *role, const value_t *concepts, problem_t *problem)
{
    (void)role;
    lessons++;
    return concepts->integer > 0 || problem_set(problem, "too few concepts");
}

static const muster_role_t scripted = {.script = &(const muster_script_t){.learn = learn}};

static ontology_wait_t open_wait(const muster_role_t *role)
{
    questions = lessons = 0;
    return (ontology_wait_t){role};
}

static bool answer(ontology_wait_t *wait, int64_t concepts)
{
    buffer_t frame = {0};
    frame_encode(&frame, wire_ontology_content(&(wire_ontology_t){value_int(concepts)}));
    bool is_learnt = ontology_wait_learn(wait, buffer_bytes(&frame), &(problem_t){{0}});
    buffer_release(&frame);
    return is_learnt;
}

START_TEST(a_compiled_role_waits_for_nothing)
{
    ontology_wait_t wait = open_wait(&(muster_role_t){0});
    ck_assert(ontology_wait_may_greet(&wait, NULL));
    for (int i = 0; i < 2; i++) {
        ck_assert(!ontology_wait_hold(&wait, NULL, bytes_of_string("welcome"), true));
    }
    ck_assert(answer(&wait, 0));
    ck_assert_int_eq(questions + lessons, 0);
    ontology_wait_release(&wait);
}
END_TEST

START_TEST(a_script_asks_each_new_environment_until_one_has_answered)
{
    ontology_wait_t wait = open_wait(&scripted);
    ck_assert(!ontology_wait_may_greet(&wait, NULL) && !ontology_wait_may_greet(&wait, NULL));
    ck_assert(answer(&wait, 1) && wait.owes_hello);
    ck_assert(ontology_wait_may_greet(&wait, NULL));
    ck_assert(!ontology_wait_hold(&wait, NULL, bytes_of_string("welcome"), true));
    ck_assert_int_eq(questions, 2);
    ck_assert(!answer(&wait, 0));
    ontology_wait_release(&wait);
}
END_TEST

START_TEST(frames_after_a_later_welcome_wait_in_order_and_the_same_concepts_are_learnt_once)
{
    static const char *const frames[] = {"second welcome", "turn", "third welcome"};
    ontology_wait_t wait = open_wait(&scripted);
    answer(&wait, 1);
    ontology_wait_hold(&wait, NULL, bytes_of_string("welcome"), true);
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        ck_assert(ontology_wait_hold(&wait, NULL, bytes_of_string(frames[i]), i != 1));
    }
    ck_assert(answer(&wait, 1));
    size_t offset = 0;
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        ck_assert(bytes_equal(ontology_wait_next_held(&wait, &offset), bytes_of_string(frames[i])));
    }
    ck_assert_uint_eq(ontology_wait_next_held(&wait, &offset).size + wait.held.size, 0);
    ck_assert_int_eq(questions, 1);
    ck_assert_int_eq(lessons, 1);
    ck_assert(answer(&wait, 2));
    ck_assert_int_eq(lessons, 2);
    ontology_wait_release(&wait);
}
END_TEST

UNIT_TESTS(a_compiled_role_waits_for_nothing, a_script_asks_each_new_environment_until_one_has_answered,
           frames_after_a_later_welcome_wait_in_order_and_the_same_concepts_are_learnt_once)
