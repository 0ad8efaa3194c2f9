#include <muster/names.h>

#include <muster/type.h>
#include <string.h>
#include <strings.h>

static size_t find(const char *const *names, size_t count, const char *name, int (*compare)(const char *, const char *))
{
    size_t place = 0;
    while (place < count && compare(names[place], name) != 0) {
        place++;
    }
    return place;
}

size_t names_find(const char *const *names, size_t count, const char *name)
{
    return find(names, count, name, strcmp);
}

size_t names_find_any_case(const char *const *names, size_t count, const char *name)
{
    return find(names, count, name, strcasecmp);
}

size_t names_find_repeat(const char *const *names, size_t count)
{
    size_t place = 0;
    while (place < count && names_find_any_case(names, place, names[place]) == place) {
        place++;
    }
    return place;
}

bool name_is_valid(const char *text)
{
    size_t length = 0;
    for (char c = text[0]; c; c = text[++length]) {
        bool alphanumeric = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
        if (!alphanumeric && c != '_' && (c != '-' || length == 0)) {
            return false;
        }
    }
    return length > 0 && length <= NAME_MAX_LENGTH;
}
