#include "launch/supervisor/symbols.h"

#include <fcntl.h>
#include <link.h>
#include <muster/arena.h>
#include <string.h>
#include <unistd.h>

enum { NAMES_MAX_BYTES = 16 << 20 };

typedef ElfW(Ehdr) header_t;
typedef ElfW(Shdr) section_t;

static bool read_at(int file, size_t offset, void *out, size_t size)
{
    return pread(file, out, size, (off_t)offset) == (ssize_t)size;
}

static bool find_names(int file, section_t *out)
{
    header_t header;
    if (!read_at(file, 0, &header, sizeof header) || memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
        header.e_shentsize != sizeof *out) {
        return false;
    }
    for (size_t i = 0; i < header.e_shnum && read_at(file, header.e_shoff + i * sizeof *out, out, sizeof *out); i++) {
        if (out->sh_type == SHT_DYNSYM) {
            return read_at(file, header.e_shoff + out->sh_link * sizeof *out, out, sizeof *out);
        }
    }
    return false;
}

bool symbols_include(const char *path, const char *symbol)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) {
        return false;
    }
    arena_t arena = {0};
    section_t section;
    char *names = find_names(file, &section) && section.sh_size <= NAMES_MAX_BYTES
                      ? ARENA_NEW(&arena, char, section.sh_size + 1)
                      : NULL;
    bool found = false;
    if (names && read_at(file, section.sh_offset, names, section.sh_size)) {
        for (const char *name = names; !found && name < names + section.sh_size; name += strlen(name) + 1) {
            found = strncmp(name, symbol, strlen(symbol)) == 0;
        }
    }
    arena_release(&arena);
    close(file);
    return found;
}
