/* Reads a program's dynamic symbol table. */
#pragma once

#include <stdbool.h>

/* Whether the file is an ELF program of this machine's word size with a dynamic symbol that starts with `symbol`. */
bool symbols_include(const char *path, const char *symbol);
