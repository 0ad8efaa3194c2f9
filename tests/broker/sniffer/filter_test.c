#include "broker/sniffer/filter.h"
#include "support/unit.h"

typedef struct {
    filter_kind_t kind;
    const char *pattern;
    bool holds;
} case_t;

static const message_t call = {
    .performative = MUSTER_CFP, .sender = "red-1", .receiver = "team:red", .subject = "goal", .conversation = "a[1]"};

START_TEST(each_flag_looks_at_its_own_part)
{
    case_t cases[] = {
        {FILTER_FROM, "red-*", true},           {FILTER_FROM, "red", false},        {FILTER_FROM, "team:red", false},
        {FILTER_TO, "team:red", true},          {FILTER_TO, "red-1", false},        {FILTER_AGENT, "red-1", true},
        {FILTER_AGENT, "team:*", true},         {FILTER_AGENT, "goal", false},      {FILTER_PERFORMATIVE, "CFP", true},
        {FILTER_PERFORMATIVE, "inform", false}, {FILTER_SUBJECT, "goal", true},     {FILTER_SUBJECT, "goals", false},
        {FILTER_CONVERSATION, "a[1]", true},    {FILTER_CONVERSATION, "b*", false}, {FILTER_EXCLUDE, "cfp", false},
        {FILTER_EXCLUDE, "goal", false},        {FILTER_EXCLUDE, "red-?", false},   {FILTER_EXCLUDE, "bid", true},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        filter_t filter = {0};
        filter.patterns[cases[i].kind] = (words_t){&cases[i].pattern, 1};
        ck_assert_msg(filter_passes(&filter, &call) == cases[i].holds, "--%s %s", filter_flag(cases[i].kind),
                      cases[i].pattern);
    }
}
END_TEST

START_TEST(one_pattern_of_every_flag_must_match)
{
    filter_t filter = {0};
    ck_assert(filter_passes(&filter, &call));
    filter.patterns[FILTER_SUBJECT] = (words_t){(const char *[]){"bid", "goal"}, 2};
    ck_assert(filter_passes(&filter, &call));
    filter.patterns[FILTER_FROM] = (words_t){(const char *[]){"blue-1"}, 1};
    ck_assert(!filter_passes(&filter, &call));
}
END_TEST

START_TEST(a_pattern_that_could_never_match_is_refused)
{
    case_t cases[] = {
        {FILTER_FROM, "environment", true},  {FILTER_FROM, "blue-*", false},
        {FILTER_TO, "team:red", true},       {FILTER_TO, "team:rde", false},
        {FILTER_SUBJECT, "red-1", false},    {FILTER_PERFORMATIVE, "*-proposal", true},
        {FILTER_EXCLUDE, "goal", true},      {FILTER_CONVERSATION, "any", true},
        {FILTER_FROM, "red-2", false},       {FILTER_FROM, "red-2*", false},
        {FILTER_FROM, "ant-765432", true},   {FILTER_FROM, "ant-1000001", false},
        {FILTER_FROM, "ant-7654?", true},    {FILTER_FROM, "ant-x*", false},
        {FILTER_FROM, "lamb-9000000", true}, {FILTER_FROM, "lamb-0", false},
        {FILTER_FROM, "role:sheep", true},   {FILTER_SUBJECT, "goall", false},
    };
    const listed_entry_t entries[] = {{.name = "ant", .role = "ant", .has_count = true, .count = 1000000},
                                      {.name = "lamb", .role = "sheep", .has_count = true, .spawns = true},
                                      {.name = "red", .role = "runner", .team = "red", .has_count = true, .count = 1}};
    problem_t problem;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        filter_t filter = {.agents = {entries, 3}};
        filter.patterns[cases[i].kind] = (words_t){&cases[i].pattern, 1};
        bool sound = filter_check(&filter, (words_t){(const char *[]){"goal"}, 1}, &problem);
        ck_assert_msg(sound == cases[i].holds, "--%s %s", filter_flag(cases[i].kind), cases[i].pattern);
    }
    assert_contains(problem.text, "--subject: nothing in this run is called \"goall\" (did you mean \"goal\"?)");
}
END_TEST

UNIT_TESTS(each_flag_looks_at_its_own_part, one_pattern_of_every_flag_must_match,
           a_pattern_that_could_never_match_is_refused)
