#include "common/token.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

token_t token_new(void)
{
    unsigned char bits[16];
    if (getentropy(bits, sizeof bits) != 0) {
        perror("muster: no random numbers from the system");
        exit(1);
    }
    token_t token = {{0}};
    for (size_t i = 0; i < sizeof bits; i++) {
        snprintf(&token.text[2 * i], 3, "%02x", bits[i]);
    }
    return token;
}

token_t token_of(const char *text)
{
    token_t token = {{0}};
    memcpy(token.text, text, strnlen(text, TOKEN_MAX_LENGTH));
    return token;
}
