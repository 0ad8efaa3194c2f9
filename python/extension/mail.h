/* Turns messages into muster.Message and contents into drafts, for one agent's role or one world. The base of
 * muster.mail.Mail, which it asks once about each subject and each class. */
#pragma once

#include "form.h"

/* A subject that has come in. */
typedef struct subject {
    const char *name;
    const form_t *form;
    PyObject *handlers[PERFORMATIVE_COUNT]; /* NULL for none */
    struct subject *next;
} subject_t;

typedef struct {
    PyObject ob_base;
    PyObject *writers; /* by class: its form, its subject, and its type in a capsule, or None */
    PyObject *kept;    /* a list that owns what the subjects point at */
    form_t *message_form;
    PyObject *spare; /* a message that nobody has kept, to be filled again */
    subject_t *subjects;
    arena_t arena;
} mail_t;

extern PyTypeObject *mail_type;

const subject_t *mail_subject(mail_t *self, const char *name);

/* `known` is a str that the sender or the receiver may well be, or NULL. */
PyObject *mail_read(mail_t *self, const subject_t *subject, const message_t *message, PyObject *known, arena_t *arena);

/* Drops the reference that mail_read() gave. */
void mail_release(mail_t *self, PyObject *message);

/* Fills in the draft's content. That of a model's own concept is checked here, and becomes a struct. */
bool mail_write(mail_t *self, PyObject *content, arena_t *arena, message_t *draft);

/* Fills in the rest of a draft, which borrows from the objects. The last two may be NULL or None. */
bool mail_address(PyObject *performative, PyObject *receiver, PyObject *conversation, PyObject *in_reply_to,
                  arena_t *arena, message_t *draft);

/* Either may be NULL or None. */
bool mail_set_protocol(PyObject *protocol, PyObject *reply_by, arena_t *arena, message_t *draft);

/* Both of those, for a reply to a muster.Message. */
bool mail_address_reply(PyObject *message, PyObject *performative, arena_t *arena, message_t *draft);

/* The message as the protocol has it in an inbox. */
PyObject *mail_frame(const message_t *message, arena_t *arena);

bool mail_add(PyObject *module);
