#pragma once

/* Where log lines go. `agent` is NULL for a warning of the engine's. */
typedef struct {
    void (*log)(void *context, const char *agent, const char *text); /* may be NULL */
    void *context;
} logger_t;

static inline void logger_write(const logger_t *self, const char *agent, const char *text)
{
    if (self->log) {
        self->log(self->context, agent, text);
    }
}
