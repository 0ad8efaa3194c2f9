/* Random identifiers for processes and commands. They never affect a run's result. */
#pragma once

enum { TOKEN_MAX_LENGTH = 128 };

/* Holds any token that a peer may choose. */
typedef struct {
    char text[TOKEN_MAX_LENGTH + 1];
} token_t;

/* 32 hexadecimal digits. */
token_t token_new(void);

/* `text` is at most TOKEN_MAX_LENGTH long. */
token_t token_of(const char *text);
