#include <muster/names.h>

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
