#include "broker/core/receipt.h"

#include "broker/core/post.h"
#include "concepts/core.h"

#include <muster/alloc.h>
#include <stdlib.h>

void receipt_send(broker_t *self, size_t sender, const message_t *query, const message_t *sent)
{
    mail_receipt_t receipt = {.tag = as_mail_receipt(query)->tag};
    if (sent) {
        receipt.id = sent->id;
        receipt.agents.items = post_list_addressees(self, sent, sender, &receipt.agents.count);
    }
    reason_t reason = {"a receipt names at most 65536 agents"};
    message_t reply = receipt.agents.count <= RECEIPT_MAX_AGENTS
                          ? message_reply(query, MUSTER_INFORM, mail_receipt_content(&receipt))
                          : message_reply(query, MUSTER_REFUSE, reason_content(&reason));
    post_from_environment(self, &reply);
    free(receipt.agents.items);
}
