#include <muster/performative.h>

#include <muster/suggestion.h>
#include <strings.h>

static const char *const names[PERFORMATIVE_COUNT] = {
    "request",   "inform", "agree", "refuse",  "failure",         "not-understood",  "query-ref",
    "subscribe", "cancel", "cfp",   "propose", "accept-proposal", "reject-proposal",
};

const char *performative_name(performative_t self)
{
    return names[self];
}

bool performative_parse(const char *name, performative_t *out, problem_t *problem)
{
    for (int i = 0; i < PERFORMATIVE_COUNT; i++) {
        if (strcasecmp(name, names[i]) == 0) {
            *out = (performative_t)i;
            return true;
        }
    }
    suggestion_t meant = {.word = name};
    for (int i = 0; i < PERFORMATIVE_COUNT; i++) {
        suggestion_offer(&meant, names[i]);
    }
    return problem_set(problem, "unknown performative \"%s\"%s", name, suggestion_hint(&meant));
}
