#include "common/seal.h"

#include "common/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sodium.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SEAL_BYTES = 16, KEY_BYTES = 32 };

struct seal_key {
    unsigned char bytes[KEY_BYTES];
};

const char *seal_secret_path(arena_t *arena)
{
    const char *state = getenv("XDG_STATE_HOME");
    const char *home = getenv("HOME");
    if (state && state[0] == '/') {
        return path_join(arena, state, "muster/secret");
    }
    return home && home[0] == '/' ? path_join(arena, home, ".local/state/muster/secret") : NULL;
}

/* The file gets its name only when it is complete, and link() lets just one of several racing processes win. */
static bool make_secret(arena_t *arena, const char *path)
{
    folder_make(path_folder(arena, path), 0700);
    char *draft = arena_format(arena, "%s.XXXXXX", path);
    int descriptor = mkostemp(draft, O_CLOEXEC);
    if (descriptor < 0) {
        return false;
    }
    char secret[KEY_BYTES];
    randombytes_buf(secret, sizeof secret);
    bool made = file_write_all(descriptor, (bytes_t){secret, sizeof secret}) && fsync(descriptor) == 0 &&
                (link(draft, path) == 0 || errno == EEXIST);
    int cause = errno;
    close(descriptor);
    unlink(draft);
    errno = cause;
    return made;
}

static bool read_secret(int descriptor, const char *path, seal_key_t *out, problem_t *problem)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0 || status.st_uid != geteuid() || (status.st_mode & 0077) != 0) {
        return problem_set(problem, "%s is not yours alone; delete it, and a new one is made", path);
    }
    return (status.st_size == KEY_BYTES && read(descriptor, out->bytes, KEY_BYTES) == KEY_BYTES) ||
           problem_set(problem, "%s is damaged; delete it, and a new one is made", path);
}

const seal_key_t *seal_key_load(arena_t *arena, problem_t *problem)
{
    const char *path = seal_secret_path(arena);
    if (!path || sodium_init() < 0) {
        problem_write(problem, "%s", path ? "libsodium cannot start" : "neither XDG_STATE_HOME nor HOME is set");
        return NULL;
    }
    bool is_there = access(path, F_OK) == 0 || make_secret(arena, path);
    int descriptor = is_there ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (descriptor < 0) {
        problem_write(problem, "%s: %s", path, strerror(errno));
        return NULL;
    }
    seal_key_t *key = ARENA_NEW(arena, seal_key_t, 1);
    bool is_read = read_secret(descriptor, path, key, problem);
    close(descriptor);
    return is_read ? key : NULL;
}

static void hash(const seal_key_t *key, bytes_t content, unsigned char *out)
{
    crypto_generichash(out, SEAL_BYTES, (const unsigned char *)content.data, content.size, key->bytes, KEY_BYTES);
}

bytes_t seal_make(const seal_key_t *key, arena_t *arena, bytes_t content)
{
    if (!key) {
        return (bytes_t){0};
    }
    unsigned char *seal = ARENA_NEW(arena, unsigned char, SEAL_BYTES);
    hash(key, content, seal);
    return (bytes_t){(const char *)seal, SEAL_BYTES};
}

bool seal_fits(const seal_key_t *key, bytes_t content, bytes_t seal)
{
    if (!key || seal.size != SEAL_BYTES) {
        return false;
    }
    unsigned char expected[SEAL_BYTES];
    hash(key, content, expected);
    return sodium_memcmp(expected, seal.data, SEAL_BYTES) == 0;
}

int64_t seal_derive(int64_t secret, const char *owner)
{
    unsigned char key[crypto_generichash_KEYBYTES_MIN] = {0};
    unsigned char hash[crypto_generichash_BYTES_MIN];
    for (size_t i = 0; i < sizeof secret; i++) {
        key[i] = (unsigned char)((uint64_t)secret >> 8 * i);
    }
    crypto_generichash(hash, sizeof hash, (const unsigned char *)owner, strlen(owner), key, sizeof key);
    uint64_t derived = 0;
    for (size_t i = 0; i < sizeof derived; i++) {
        derived |= (uint64_t)hash[i] << 8 * i;
    }
    return (int64_t)derived;
}
