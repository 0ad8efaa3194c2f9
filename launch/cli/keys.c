#include "launch/cli/keys.h"

#include "common/encoding.h"
#include "common/text.h"

#include <czmq.h>
#include <muster/file.h>

enum { KEY_BYTES = 32, KEY_LENGTH = 40 };

static const char *copy_of(arena_t *arena, zconfig_t *config, const char *path)
{
    const char *text = config ? zconfig_get(config, path, NULL) : NULL;
    return text && text[0] ? arena_string(arena, text) : NULL;
}

static bool is_key(const char *text)
{
    uint8_t key[KEY_BYTES];
    return text && strlen(text) == KEY_LENGTH && zmq_z85_decode(key, text);
}

/* czmq's reader takes four spaces for a level, stops at an empty line, and has a line buffer of a fixed size. */
static bool tidy_lines(bytes_t text, const char *path, buffer_t *out, problem_t *problem)
{
    enum { LONGEST = 1000 };
    int number = 1;
    for (size_t start = 0, end = 0; start < text.size; start = ++end, number++) {
        while (end < text.size && text.data[end] != '\n') {
            end++;
        }
        size_t first = start;
        while (first < end && (text.data[first] == ' ' || text.data[first] == '\t')) {
            first++;
        }
        if (end - start > LONGEST) {
            return problem_set(problem, "%s:%d: not a key file: the line is too long", path, number);
        }
        if (first < end) {
            buffer_format(out, "%s%.*s\n", first > start ? "    " : "", (int)(end - first), text.data + first);
        }
    }
    return true;
}

/* A certificate from another ZeroMQ tool has none. */
static bool check_version(const char *text, const char *path, problem_t *problem)
{
    int64_t version = 0;
    return !text || (text_to_int(text, &version) && version == KEYS_VERSION) ||
           problem_set(problem, "%s: the key file has version %s, and this Muster reads version %d", path, text,
                       KEYS_VERSION);
}

bool keys_read(arena_t *arena, const char *path, key_file_t *out, problem_t *problem)
{
    buffer_t saved = {0};
    buffer_t text = {0};
    buffer_t tidy = {0};
    bool read = file_read(path, KEYS_MAX_BYTES, &saved, problem) &&
                text_decode(buffer_bytes(&saved), path, &text, problem) &&
                tidy_lines(buffer_bytes(&text), path, &tidy, problem);
    zsys_handler_set(NULL);
    zsys_init();
    zsys_set_logstream(NULL);
    zconfig_t *config = read ? zconfig_str_load(buffer_text(&tidy)) : NULL;
    *out = (key_file_t){copy_of(arena, config, "/curve/public-key"), copy_of(arena, config, "/curve/secret-key"),
                        copy_of(arena, config, "/metadata/agents")};
    const char *version = copy_of(arena, config, "/metadata/version");
    zconfig_destroy(&config);
    zsys_shutdown();
    buffer_release(&saved);
    buffer_release(&text);
    buffer_release(&tidy);
    return read && check_version(version, path, problem) &&
           ((is_key(out->public) && (!out->secret || is_key(out->secret))) ||
            problem_set(problem, "%s: not a key file; `muster keygen` makes one", path));
}

bool keys_read_secret(arena_t *arena, const char *path, key_file_t *out, problem_t *problem)
{
    const char *twin = arena_format(arena, "%s_secret", path);
    if (!keys_read(arena, access(twin, F_OK) == 0 ? twin : path, out, problem)) {
        return false;
    }
    return out->secret || problem_set(problem, "%s holds no secret key, and there is no %s", path, twin);
}

bool keys_read_grant(arena_t *arena, const char *word, link_grant_t *out, problem_t *problem)
{
    const char *equals = access(word, F_OK) == 0 ? NULL : strrchr(word, '=');
    const char *path = equals ? arena_copy(arena, word, (size_t)(equals - word)) : word;
    key_file_t key;
    if (!keys_read(arena, path, &key, problem)) {
        return false;
    }
    *out = (link_grant_t){.key = key.public};
    const char *agents = equals ? equals + 1 : key.agents;
    for (char *rest = agents && agents[0] ? arena_string(arena, agents) : NULL; rest;) {
        out->agents.items = arena_extend(arena, out->agents.items, out->agents.count, sizeof *out->agents.items);
        out->agents.items[out->agents.count++] = strsep(&rest, ", ");
    }
    return out->agents.count > 0 ||
           problem_set(problem, "%s names no agents; say which it may take, as in --allow '%s=blue-*'", path, path);
}

bool keys_generate(arena_t *arena, key_file_t *out, problem_t *problem)
{
    char *public = ARENA_NEW(arena, char, KEY_LENGTH + 1);
    char *secret = ARENA_NEW(arena, char, KEY_LENGTH + 1);
    *out = (key_file_t){public, secret};
    return zmq_curve_keypair(public, secret) == 0 || problem_set(problem, "this ZeroMQ was built without CURVE");
}

const char *keys_for_handing(arena_t *arena, const key_file_t *server, const key_file_t *own)
{
    return arena_format(arena, "%s\n%s\n%s\n", server->public, own->public, own->secret);
}

static const char *read_key_line(arena_t *arena, int descriptor)
{
    char *line = ARENA_NEW(arena, char, KEY_LENGTH + 1);
    for (size_t size = 0; size <= KEY_LENGTH && read(descriptor, line + size, 1) == 1;) {
        size++;
    }
    bool is_whole = line[KEY_LENGTH] == '\n';
    line[KEY_LENGTH] = '\0';
    return is_whole && is_key(line) ? line : NULL;
}

bool keys_read_handed(arena_t *arena, int descriptor, key_file_t *server, key_file_t *own, problem_t *problem)
{
    *server = (key_file_t){read_key_line(arena, descriptor)};
    *own = (key_file_t){server->public ? read_key_line(arena, descriptor) : NULL};
    own->secret = own->public ? read_key_line(arena, descriptor) : NULL;
    return own->secret || problem_set(problem, "expected three keys on the standard input");
}

static bool write_new(const char *path, mode_t mode, const char *text, problem_t *problem)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    bool written = descriptor >= 0 && file_write_all(descriptor, bytes_of_string(text)) && fsync(descriptor) == 0;
    if (!written) {
        problem_write(problem, "cannot write %s: %s", path, strerror(errno));
    }
    if (descriptor >= 0) {
        close(descriptor);
    }
    if (descriptor >= 0 && !written) {
        unlink(path);
    }
    return written;
}

/* zcert_save() overwrites, and does not notice a full disk, so the few lines are written here. */
bool keys_make(arena_t *arena, const char *path, const char *agents, key_file_t *out, problem_t *problem)
{
    if (!keys_generate(arena, out, problem)) {
        return false;
    }
    out->agents = agents;
    const char *public =
        arena_format(arena, "metadata\n    version = \"%d\"\n    agents = \"%s\"\ncurve\n    public-key = \"%s\"\n",
                     KEYS_VERSION, agents ? agents : "", out->public);
    const char *secret_path = arena_format(arena, "%s_secret", path);
    if (!write_new(secret_path, 0600,
                   arena_format(arena, "# A secret Muster key. Give it to nobody.\n%s    secret-key = \"%s\"\n", public,
                                out->secret),
                   problem)) {
        return false;
    }
    bool written = write_new(path, 0644, arena_format(arena, "# A public Muster key.\n%s", public), problem);
    if (!written) {
        unlink(secret_path);
    }
    return written;
}
