#include "common/yaml.h"

#include "common/encoding.h"
#include "common/file.h"
#include "common/text.h"
#include "common/yaml_text.h"
#include "common/yaml_value.h"

#include <limits.h>
#include <muster/alloc.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

/* An anchored value or an included file, with what each use of it counts against the limits. */
typedef struct {
    const char *name;
    value_t value;
    size_t values;
    size_t text_bytes;
    int depth;
} anchor_t;

/* The included files. Each is read once, however often it is named. Its value is nil while it is being read. */
typedef struct {
    anchor_t files[YAML_MAX_INCLUDES];
    size_t count;
    bool failed;
} includes_t;

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    arena_t *arena;
    bytes_t text;
    const char *file;
    bool has_lines;
    bool is_json;         /* the latest key was in double quotes */
    includes_t *includes; /* shared by all the files of one reading; NULL where no file may be read */
    int first_depth;      /* of the value that this file stands for */
    problem_t *problem;
    size_t values;
    size_t text_bytes;
    int deepest;
    void *anchors;    /* a tree for tsearch() */
    value_t *pending; /* the children of every open container, innermost last */
    size_t pending_count;
    size_t pending_capacity;
} reader_t;

static value_t here(reader_t *self, size_t line_index)
{
    origin_t *origin = ARENA_NEW(self->arena, origin_t, 1);
    *origin = (origin_t){.file = self->file, .line = self->has_lines ? (int)line_index + 1 : 0};
    return (value_t){.origin = origin};
}

static bool report_syntax(reader_t *self)
{
    const yaml_parser_t *parser = &self->parser;
    size_t line_index = parser->problem_mark.line;
    if (parser->error == YAML_READER_ERROR) {
        line_index = 0;
        for (size_t at = 0; at < parser->problem_offset && at < self->text.size; at++) {
            line_index += self->text.data[at] == '\n';
        }
    }
    value_t place = here(self, line_index);
    const char *paste_error = yaml_paste_error(self->text, line_index);
    if (paste_error) {
        return value_reject(&place, self->problem, "bad YAML: %s", paste_error);
    }
    if (parser->context && strstr(parser->context, "scanning a tag")) {
        return value_reject(&place, self->problem, "bad YAML: a value that starts with \"!\" needs quotes");
    }
    const char *cause = parser->problem ? parser->problem : "unreadable";
    if (parser->context && self->has_lines && parser->context_mark.line != line_index) {
        return value_reject(&place, self->problem, "bad YAML: %s (%s that starts on line %zu)", cause, parser->context,
                            parser->context_mark.line + 1);
    }
    return value_reject(&place, self->problem, "bad YAML: %s", cause);
}

static bool advance(reader_t *self)
{
    yaml_event_delete(&self->event);
    return yaml_parser_parse(&self->parser, &self->event) || report_syntax(self);
}

static bool read_scalar(reader_t *self, value_t *out)
{
    origin_t *origin = (origin_t *)out->origin;
    char *scalar = (char *)self->event.data.scalar.value;
    bool has_escapes = self->event.data.scalar.style == YAML_DOUBLE_QUOTED_SCALAR_STYLE;
    bytes_t text = {scalar, yaml_restore_surrogates(scalar, self->event.data.scalar.length, has_escapes)};
    if (!text_is_valid(text)) {
        return value_reject(out, self->problem, "text cannot hold a zero character, or half of a surrogate pair");
    }
    self->text_bytes += text.size;
    origin->written = arena_copy(self->arena, text.data, text.size);
    *out = value_string(origin->written);
    if (self->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE) {
        yaml_type_plain_scalar(origin->written, out);
        if (self->is_json) {
            yaml_type_json_word(origin->written, out);
        }
    }
    out->origin = origin;
    return true;
}

static value_t use_anchor(reader_t *self, const anchor_t *anchor, int depth)
{
    self->values += anchor->values;
    self->text_bytes += anchor->text_bytes;
    self->deepest = depth + anchor->depth;
    return anchor->value;
}

static int compare_anchors(const void *a, const void *b)
{
    return strcmp(((const anchor_t *)a)->name, ((const anchor_t *)b)->name);
}

static bool read_alias(reader_t *self, int depth, value_t *out)
{
    const char *name = (const char *)self->event.data.alias.anchor;
    const anchor_t *const *found = tfind(&(anchor_t){.name = name}, &self->anchors, compare_anchors);
    if (!found) {
        return value_reject(out, self->problem, "no anchor &%s stands before this alias", name);
    }
    *out = use_anchor(self, *found, depth);
    return true;
}

static bool read_node(reader_t *self, int depth, value_t *out);

static bool read_container(reader_t *self, int depth, value_t *out)
{
    bool is_map = self->event.type == YAML_MAPPING_START_EVENT;
    size_t first = self->pending_count;
    int deepest = depth;
    while (advance(self)) {
        if (self->event.type == YAML_MAPPING_END_EVENT || self->event.type == YAML_SEQUENCE_END_EVENT) {
            size_t count = self->pending_count - first;
            value_t *items =
                (value_t *)arena_copy(self->arena, count ? &self->pending[first] : NULL, count * sizeof *items);
            self->pending_count = first;
            self->deepest = deepest;
            out->kind = is_map ? VALUE_MAP : VALUE_LIST;
            out->items = items;
            out->count = (uint32_t)(is_map ? count / 2 : count);
            return !is_map || yaml_finish_map(self->arena, items, out, self->problem);
        }
        if (is_map && (self->pending_count - first) % 2 == 0) {
            self->is_json = self->event.type == YAML_SCALAR_EVENT &&
                            self->event.data.scalar.style == YAML_DOUBLE_QUOTED_SCALAR_STYLE;
        }
        value_t child;
        if (!read_node(self, depth + 1, &child)) {
            return false;
        }
        deepest = self->deepest > deepest ? self->deepest : deepest;
        self->pending = alloc_reserve(self->pending, &self->pending_capacity, self->pending_count + 1, sizeof child);
        self->pending[self->pending_count++] = child;
    }
    return false;
}

static bool check_limits(reader_t *self, const value_t *place)
{
    if (self->deepest > YAML_MAX_DEPTH) {
        return value_reject(place, self->problem, "nested deeper than the limit of %d levels", YAML_MAX_DEPTH);
    }
    if (self->text_bytes > YAML_MAX_TEXT_BYTES) {
        return value_reject(place, self->problem, "its aliases spell out more than the limit of %d MiB",
                            YAML_MAX_TEXT_BYTES >> 20);
    }
    return self->values <= YAML_MAX_VALUES ||
           value_reject(place, self->problem, "more than the limit of %d values", YAML_MAX_VALUES);
}

/* It replaces an earlier anchor of the same name. */
static void define_anchor(reader_t *self, anchor_t anchor)
{
    anchor_t *fresh = alloc_zeroed(1, sizeof *fresh);
    *fresh = anchor;
    anchor_t **kept = tsearch(fresh, &self->anchors, compare_anchors);
    if (!kept) {
        alloc_failed();
    }
    if (*kept != fresh) {
        **kept = anchor;
        free(fresh);
    }
}

static bool read_saved(reader_t *self, bytes_t saved, value_t *out);

static bool load_file(reader_t *self, const char *path, int depth, const value_t *place, anchor_t *file)
{
    reader_t inner = {.arena = self->arena, .file = path, .includes = self->includes, .problem = self->problem};
    inner.first_depth = depth;
    inner.values = self->values;
    inner.text_bytes = self->text_bytes;
    buffer_t saved = {0};
    value_t value = {0};
    bool ok = (file_read(path, YAML_MAX_BYTES, &saved, self->problem) || value_blame(place, self->problem)) &&
              read_saved(&inner, buffer_bytes(&saved), &value) &&
              (value.kind != VALUE_NIL || value_reject(&value, self->problem, "the file is empty"));
    buffer_release(&saved);
    *file = (anchor_t){file->name, value, inner.values - self->values, inner.text_bytes - self->text_bytes,
                       inner.deepest - depth};
    self->includes->failed |= !ok;
    return ok;
}

/* The file counts against the limits as if it were written here. */
static bool read_include(reader_t *self, int depth, value_t *out)
{
    const value_t place = *out;
    if (self->event.type != YAML_SCALAR_EVENT || !read_scalar(self, out) || !out->origin->written[0]) {
        return value_reject(&place, self->problem, "!include takes a file's path");
    }
    const char *folder = self->has_lines ? path_folder(self->arena, self->file) : ".";
    const char *path = path_join(self->arena, folder, out->origin->written);
    char resolved[PATH_MAX];
    const char *identity = realpath(path, resolved) ? resolved : path;
    includes_t *includes = self->includes;
    size_t i = 0;
    while (i < includes->count && strcmp(includes->files[i].name, identity) != 0) {
        i++;
    }
    if (i == YAML_MAX_INCLUDES) {
        return value_reject(&place, self->problem, "more than the limit of %d included files", YAML_MAX_INCLUDES);
    }
    if (i == includes->count) {
        includes->files[includes->count++].name = arena_string(self->arena, identity);
        if (!load_file(self, path, depth, &place, &includes->files[i])) {
            return false;
        }
    }
    *out = use_anchor(self, &includes->files[i], depth);
    return out->kind == VALUE_NIL ? value_reject(&place, self->problem, "%s includes itself", path)
                                  : check_limits(self, &place);
}

static bool read_node(reader_t *self, int depth, value_t *out)
{
    const value_t place = here(self, self->event.start_mark.line);
    *out = place;
    self->deepest = depth;
    size_t values_before = self->values++;
    size_t text_before = self->text_bytes;
    if (self->event.type == YAML_ALIAS_EVENT) {
        return read_alias(self, depth, out) && check_limits(self, &place);
    }
    /* Scalars, sequences and mappings all begin with these two members. */
    const char *anchor = (const char *)self->event.data.scalar.anchor;
    const char *tag = (const char *)self->event.data.scalar.tag;
    bool is_include = tag && self->includes && strcasecmp(tag, "!include") == 0;
    tag = tag && !is_include ? arena_string(self->arena, tag) : NULL;
    anchor = anchor ? arena_string(self->arena, anchor) : NULL;
    bool is_scalar = self->event.type == YAML_SCALAR_EVENT;
    if (!check_limits(self, &place) || !(is_include  ? read_include(self, depth, out)
                                         : is_scalar ? read_scalar(self, out)
                                                     : read_container(self, depth, out))) {
        return false;
    }
    if (tag && !yaml_apply_tag(tag, out, self->problem)) {
        return false;
    }
    if (anchor) {
        define_anchor(self, (anchor_t){anchor, *out, self->values - values_before, self->text_bytes - text_before,
                                       self->deepest - depth});
    }
    return true;
}

static bool read_stream(reader_t *self, value_t *out)
{
    *out = here(self, 0);
    while (advance(self)) {
        if (self->event.type == YAML_STREAM_END_EVENT) {
            return true;
        }
        if (self->event.type != YAML_DOCUMENT_START_EVENT) {
            continue;
        }
        value_t document;
        if (!advance(self) || !read_node(self, self->first_depth, &document)) {
            return false;
        }
        if (document.kind != VALUE_NIL && out->kind != VALUE_NIL) {
            return value_reject(&document, self->problem, "a second YAML document starts here; a file holds one");
        }
        *out = document.kind == VALUE_NIL ? *out : document;
    }
    return false;
}

/* Parses a copy of `self`, so that a failed attempt changes nothing. On success it updates the counts. */
static bool parse(reader_t *self, value_t *out)
{
    reader_t reader = *self;
    if (!yaml_parser_initialize(&reader.parser)) {
        alloc_failed();
    }
    buffer_t hidden = {0};
    yaml_hide_surrogates(self->text, &hidden);
    reader.text = (bytes_t){buffer_text(&hidden), hidden.size};
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)reader.text.data, reader.text.size);
    bool ok = read_stream(&reader, out);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    tdestroy(reader.anchors, free);
    buffer_release(&hidden);
    free(reader.pending);
    if (ok) {
        self->values = reader.values;
        self->text_bytes = reader.text_bytes;
        self->deepest = reader.deepest;
    }
    return ok;
}

static bool an_include_failed(const reader_t *self)
{
    return self->includes && self->includes->failed;
}

/* YAML forbids tabs as indentation, and so do its parsers, but editors write them. Where tabs and spaces are mixed, no
 * one width will do: only the editor's gives the author's meaning. So each usual width is tried, and the file is
 * accepted if all those that give valid YAML give the same value. */
static bool parse_with_tabs(reader_t *self, value_t *out)
{
    const reader_t unread = *self;
    buffer_t spaced = {0};
    size_t readings = 0;
    size_t line = 1;
    bool agree = true;
    for (size_t width = 8; width >= 2 && line > 0 && !an_include_failed(self); width /= 2) {
        line = yaml_expand_indents(unread.text, width, &spaced);
        reader_t reader = unread;
        reader.text = buffer_bytes(&spaced);
        value_t reading;
        if (line > 0 && parse(&reader, &reading)) {
            *self = reader;
            agree = agree && (readings++ == 0 || value_equal(out, &reading));
            *out = reading;
        }
    }
    buffer_release(&spaced);
    if (!agree) {
        return problem_set(self->problem, "%s:%zu: the meaning depends on how wide a tab is; indent with spaces",
                           self->file, line);
    }
    return readings > 0 && !an_include_failed(self);
}

static bool read_saved(reader_t *self, bytes_t saved, value_t *out)
{
    buffer_t text = {0};
    bool ok = text_decode(saved, self->file, &text, self->problem);
    self->text = buffer_bytes(&text);
    self->has_lines = true;
    ok = ok && (parse(self, out) || parse_with_tabs(self, out));
    buffer_release(&text);
    return ok;
}

bool yaml_read(arena_t *arena, bytes_t saved, const char *file, value_t *out, problem_t *problem)
{
    return read_saved(&(reader_t){.arena = arena, .file = arena_string(arena, file), .problem = problem}, saved, out);
}

bool yaml_read_file(arena_t *arena, const char *path, value_t *out, problem_t *problem)
{
    reader_t reader = {
        .arena = arena, .file = arena_string(arena, path), .includes = &(includes_t){.count = 0}, .problem = problem};
    buffer_t saved = {0};
    bool ok = file_read(path, YAML_MAX_BYTES, &saved, problem) && read_saved(&reader, buffer_bytes(&saved), out);
    buffer_release(&saved);
    return ok;
}

bool yaml_read_flag(arena_t *arena, const char *text, const char *flag, value_t *out, problem_t *problem)
{
    reader_t reader = {.arena = arena,
                       .text = bytes_of_string(text),
                       .file = arena_string(arena, flag),
                       .includes = &(includes_t){.count = 0},
                       .problem = problem};
    return parse(&reader, out);
}
