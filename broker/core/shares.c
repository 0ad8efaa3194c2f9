#include "broker/core/shares.h"

#include <muster/alloc.h>

typedef struct {
    size_t entry;
    size_t count, bytes;
} share_t;

/* What the mailbox's oldest messages add up to. It is one allocation, which the mailbox frees when it drops any. */
typedef struct tally {
    size_t counted;
    share_t unshared;
    size_t share_count;
    share_t shares[];
} tally_t;

static size_t entry_of(const plan_t *plan, const char *sender)
{
    return roster_entry_of(&plan->roster, sender, &(int64_t){0});
}

/* An entry's messages mostly come together, so the search begins with the latest. */
static share_t *find_share(tally_t *tally, size_t entry)
{
    for (size_t i = tally->share_count; i-- > 0;) {
        if (tally->shares[i].entry == entry) {
            return &tally->shares[i];
        }
    }
    return NULL;
}

static tally_t *count_mail(const plan_t *plan, mailbox_t *mailbox)
{
    tally_t *tally = mailbox->tally ? mailbox->tally : alloc_zeroed(1, sizeof *tally);
    for (; tally->counted < mailbox->count; tally->counted++) {
        const envelope_t *envelope = mailbox->items[tally->counted];
        const char *sender = envelope->message.sender;
        share_t *share = plan_is_sandboxed(plan, sender) ? find_share(tally, entry_of(plan, sender)) : &tally->unshared;
        if (!share) {
            tally = alloc_resize(tally, 1, sizeof *tally + (tally->share_count + 1) * sizeof *share);
            share = &tally->shares[tally->share_count++];
            *share = (share_t){entry_of(plan, sender)};
        }
        share->count++;
        share->bytes += envelope->size;
    }
    return mailbox->tally = tally;
}

bool shares_have_room(const plan_t *plan, mailbox_t *mailbox, const envelope_t *envelope)
{
    size_t max_count = (size_t)plan->scenario->limits.mailbox;
    if (!plan_is_sandboxed(plan, envelope->message.sender)) {
        if (mailbox_has_room(mailbox, envelope, max_count)) {
            return true;
        }
        share_t rest = count_mail(plan, mailbox)->unshared;
        return mailbox_has_room(&(mailbox_t){.count = (uint32_t)rest.count, .bytes = rest.bytes}, envelope, max_count);
    }
    /* Requests may fill only half, or the echoes of an agent's pings could overflow their sender's share. */
    size_t max_bytes = envelope->message.performative == MUSTER_REQUEST ? SHARE_MAX_BYTES / 2 : SHARE_MAX_BYTES;
    const share_t *share = find_share(count_mail(plan, mailbox), entry_of(plan, envelope->message.sender));
    return !share || (share->count < SHARE_MAX_MESSAGES && share->count < max_count && share->bytes < max_bytes);
}
