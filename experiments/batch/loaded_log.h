/* The file in which the processes of a run list what they load. Each entry is a kind, an absolute path and a
 * zero byte, appended in one write. audit.c writes it, and so does muster/loaded.py. */
#pragma once

#include <string.h>

/* Holds the file's path. */
#define LOADED_VARIABLE "MUSTER_LOADED"

enum {
    LOADED_CODE = 'c',   /* a program, a library or a module */
    LOADED_NAMED = 'n',  /* a word of a command, which may as well be where the command writes */
    LOADED_ABSENT = 'a', /* where an import looked, and found nothing */
};

/* The part of a command's word that may name a file: all of it, or what follows the "=" of an option. */
static inline const char *loaded_path_in(const char *word)
{
    const char *equals = word[0] == '-' ? strchr(word, '=') : NULL;
    return equals ? equals + 1 : word;
}
