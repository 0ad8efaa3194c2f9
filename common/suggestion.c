#include <muster/suggestion.h>

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_SUGGESTION = 128 };

static size_t least_of(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Edit distance, blind to letter case, in which swapping two neighbours is one edit. */
static size_t edits_between(const char *a, const char *b)
{
    size_t rows[3][LONGEST_SUGGESTION + 1];
    size_t a_size = strlen(a);
    size_t b_size = strlen(b);
    for (size_t i = 0; i <= a_size; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        for (size_t j = 0; j <= b_size; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            size_t change = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            row[j] = least_of(least_of(above[j], row[j - 1]) + 1, above[j - 1] + change);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = least_of(row[j], rows[(i + 1) % 3][j - 2] + 1);
            }
        }
    }
    return rows[a_size % 3][b_size];
}

/* How many letters of `a` are not in `b`, counting repeats. It may take different characters for one, but never the two
 * cases of a letter for different ones. So it is at most the edit distance, and is much quicker to find. */
static size_t letters_missing(const char *a, const char *b)
{
    enum { CLASSES = 32 };
    unsigned char counts[CLASSES] = {0};
    size_t missing = 0;
    for (; *b; b++) {
        counts[(unsigned char)*b % CLASSES]++;
    }
    for (; *a; a++) {
        unsigned char *count = &counts[(unsigned char)*a % CLASSES];
        if (*count > 0) {
            --*count;
        } else {
            missing++;
        }
    }
    return missing;
}

/* A peer can ask for thousands of suggestions in one turn, so most candidates must be turned down quickly. */
void suggestion_offer(suggestion_t *self, const char *candidate)
{
    size_t size = strnlen(self->word, LONGEST_SUGGESTION + 1);
    size_t candidate_size = strlen(candidate);
    if (size > LONGEST_SUGGESTION || candidate_size > LONGEST_SUGGESTION) {
        return;
    }
    size_t allowed = (size + 2) / 3;
    size_t missing = letters_missing(self->word, candidate);
    size_t at_least = missing + (candidate_size > size ? candidate_size - size : 0);
    if (self->nearest && at_least >= self->distance) {
        return;
    }
    bool is_part = size >= 3 && missing == 0 && strcasestr(candidate, self->word);
    if (!is_part && at_least > allowed) {
        return;
    }
    size_t distance = edits_between(self->word, candidate);
    if ((is_part || distance <= allowed) && (!self->nearest || distance < self->distance)) {
        self->nearest = candidate;
        self->distance = distance;
    }
}

void suggestion_offer_each(suggestion_t *self, const char *const *candidates, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        suggestion_offer(self, candidates[i]);
    }
}

const char *suggestion_hint(suggestion_t *self)
{
    if (!self->nearest) {
        return "";
    }
    snprintf(self->hint, sizeof self->hint, " (did you mean \"%s\"?)", self->nearest);
    return self->hint;
}

/* Whether two words differ only in their digits, as gain1 and gain2 do. */
static bool differ_in_number(const char *a, const char *b)
{
    static const char digits[] = "0123456789";
    do {
        a += strspn(a, digits);
        b += strspn(b, digits);
    } while (*a && tolower((unsigned char)*a) == tolower((unsigned char)*b) && a++ && b++);
    return !*a && !*b;
}

bool suggestion_is_near_miss(const char *word, const char *other)
{
    suggestion_t meant = {.word = word};
    suggestion_offer(&meant, other);
    size_t edits = 4 * meant.distance;
    return meant.nearest && (edits <= strlen(word) || edits <= strlen(other)) && !differ_in_number(word, other);
}
