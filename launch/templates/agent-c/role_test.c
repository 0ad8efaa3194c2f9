#undef NDEBUG

#include "role.h"

#include <assert.h>
#include <muster/testing.h>

static void it_numbers_its_visitors(void)
{
    muster_rehearsal_t *agent = muster_rehearsal_new(&role, NULL, 1, NULL);
    greeting_t hello = {.text = "Hello"};
    muster_rehearsal_send(agent, "ann", MUSTER_REQUEST, greeting_content(&hello));
    muster_outbox_t sent = muster_rehearsal_send(agent, "bob", MUSTER_REQUEST, greeting_content(&hello));
    const muster_message_t *answer = muster_sent(sent, MUSTER_INFORM, GREETING_TYPE, 0);
    const memory_t *memory = muster_rehearsal_memory(agent);
    assert(answer && strcmp(as_greeting(answer)->text, "Hello, bob. You are visitor 2.") == 0);
    assert(memory->visitors == 2);
    muster_rehearsal_destroy(&agent);
}

static void it_greets_as_often_as_it_is_told(void)
{
    muster_config_t config = {.own_settings = &(habits_t){.every = 4}};
    muster_rehearsal_t *agent = muster_rehearsal_new(&role, &config, 1, NULL);
    muster_outbox_t sent = muster_rehearsal_wait(agent, 10);
    assert(sent.count == 2 && sent.messages[0].tick == 4 && sent.messages[1].tick == 8);
    muster_rehearsal_destroy(&agent);
}

int main(void)
{
    it_numbers_its_visitors();
    it_greets_as_often_as_it_is_told();
    return 0;
}
