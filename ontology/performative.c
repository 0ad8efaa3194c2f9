#include <muster/performative.h>

#include <muster/names.h>
#include <muster/suggestion.h>

static const char *const names[PERFORMATIVE_COUNT] = {
    "request",          "inform",    "agree",      "refuse",    "failure",         "not-understood",  "query-ref",
    "subscribe",        "cancel",    "cfp",        "propose",   "accept-proposal", "reject-proposal", "confirm",
    "disconfirm",       "inform-if", "inform-ref", "propagate", "proxy",           "query-if",        "request-when",
    "request-whenever",
};

const char *performative_name(performative_t self)
{
    return names[self];
}

bool performative_parse(const char *name, performative_t *out, problem_t *problem)
{
    size_t index = names_find_any_case(names, PERFORMATIVE_COUNT, name);
    if (index < PERFORMATIVE_COUNT) {
        *out = (performative_t)index;
        return true;
    }
    suggestion_t meant = {.word = name};
    suggestion_offer_each(&meant, names, PERFORMATIVE_COUNT);
    return problem_set(problem, "unknown performative \"%s\"%s", name, suggestion_hint(&meant));
}
