/* A type, as an ontology file defines it. The same description checks a message, a scenario or a snapshot, and
 * tells where each field lies in the struct. */
#pragma once

#include <muster/export.h>
#include <muster/performative.h>
#include <muster/value.h>
#include <muster/vec2.h>
#include <muster/vec3.h>

enum {
    NAME_MAX_LENGTH = 64,
    TYPE_MAX_DEPTH = 24, /* leaves room for a frame around it within MessagePack's 32 levels */
};

/* Beside each kind is its form in C. */
typedef enum {
    TYPE_BOOL,   /* bool */
    TYPE_INT,    /* int64_t */
    TYPE_REAL,   /* double */
    TYPE_STRING, /* const char * */
    TYPE_NAME,   /* const char * */
    TYPE_BYTES,  /* bytes_t */
    TYPE_FILE,   /* file_t */
    TYPE_VEC2,   /* vec2_t */
    TYPE_VEC3,   /* vec3_t */
    TYPE_ANY,    /* value_t */
    TYPE_ENUM,   /* a C enum */
    TYPE_RECORD, /* a struct */
    TYPE_LIST,   /* struct { T *items; size_t count; } */
    TYPE_MAP,    /* struct { T *items; size_t count; const char **names; } */
} type_kind_t;

/* A file that a scenario names. It is read once, and its content is then stored with the scenario. */
typedef struct {
    const char *path;
    bytes_t content;
} file_t;

typedef struct type type_t;

typedef struct {
    value_t key;
    const char *doc;
    const type_t *type;
    const value_t *fallback; /* the default in canonical form, or NULL */
    bool optional;           /* in C, an absent string is NULL, and any other field has a `has_<name>` beside it */
    bool live;               /* `muster set` may change it, and all within it, during a run */
    size_t offset;
    size_t presence_offset;
} field_t;

struct type {
    type_kind_t kind;
    const char *name; /* of a record or an enum */
    const char *doc;
    size_t size;
    double min, max; /* a number's range, or the length of a string, list or map */
    bool lowercase;  /* a name that a file may spell in any letter case */
    const type_t *item;
    const field_t *fields;
    const char *const *words;
    size_t count;           /* of fields or words */
    uint32_t performatives; /* one bit for each that may carry this record; none if it is only a part of others */
    bool routine;           /* sent every tick, so the sniffer counts it instead of showing it */
    const value_t *example;
};

/* The records and enums of one ontology file. */
typedef struct {
    const char *name;
    const char *c_prefix;
    const type_t *const *types;
    size_t count;
} vocabulary_t;

/* A struct together with its type. */
typedef struct {
    const type_t *type;
    const void *data;
} content_t;

static inline bool type_carried_by(const type_t *self, performative_t performative)
{
    return (self->performatives >> performative) & 1U;
}

static inline bool type_is_text(const type_t *self)
{
    return self->kind == TYPE_STRING || self->kind == TYPE_NAME;
}

/* The word that an ontology file uses for `kind`. */
const char *type_kind_name(type_kind_t kind) MUSTER_PREFIXED(type_kind_name);

/* Takes any letter case. NULL when `self` is no record or has no such field. */
const field_t *type_field(const type_t *self, const char *name) MUSTER_PREFIXED(type_field);

/* NULL when there is none of that name. */
const type_t *vocabulary_find(const vocabulary_t *self, const char *name) MUSTER_PREFIXED(vocabulary_find);

/* A name is safe as a file name, in an address and in a dotted path: ASCII letters, digits, "-" and "_". */
bool name_is_valid(const char *text) MUSTER_PREFIXED(name_is_valid);
