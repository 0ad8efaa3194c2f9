#include "broker/server/observer.h"

#include "ontology/message_codec.h"

/* The envelope keeps its encoding only if a process may ask for it again. */
static bytes_t encode(server_observer_t *self, envelope_t *envelope)
{
    if (self->sessions->count > 0 && strcmp(envelope->message.receiver, ENVIRONMENT_NAME) != 0) {
        return envelope_bytes(envelope);
    }
    buffer_clear(&self->encoded);
    message_encode(&self->encoded, &envelope->message);
    return buffer_bytes(&self->encoded);
}

static void on_message(void *context, envelope_t *envelope, const value_t *notes)
{
    server_observer_t *self = context;
    if (self->tap->listener_count == 0 && !self->tracing->recorder && !replayer_compares(self->tracing->replayer) &&
        !self->receipts->collecting) {
        return;
    }
    const message_t *message = &envelope->message;
    bytes_t annotated = encode(self, envelope);
    if (notes->count > 0) {
        buffer_clear(&self->annotated);
        message_annotate(&self->annotated, annotated, notes);
        annotated = buffer_bytes(&self->annotated);
    }
    if (self->tap->listener_count > 0) {
        tap_add(self->tap, annotated);
        if (!run_is_recovering(self->run)) {
            tap_try_breakpoints(self->tap, message);
        }
    }
    recorder_add_message(self->tracing->recorder, annotated);
    if (self->tracing->replayer) {
        replayer_check_message(self->tracing->replayer, annotated);
        tracing_check_replay(self->tracing, false); /* the next round could wait for an answer that the trace lacks */
    }
    receipts_collect(self->receipts, message, annotated);
}

static void on_turn(void *context, size_t index)
{
    server_observer_t *self = context;
    server_agent_t *agent = sessions_agent(self->sessions, index);
    recorder_add_turn(self->tracing->recorder, index);
    if (agent) {
        recheck_keep_turn(&agent->recheck, self->broker, index, agent->session->configuration);
    }
}

static void on_applied(void *context, size_t index)
{
    mark_step(((server_observer_t *)context)->mark, index);
}

static void on_memory(void *context, size_t index)
{
    server_observer_t *self = context;
    recorder_add_memory(self->tracing->recorder, index);
    replayer_check_memory(self->tracing->replayer, index);
}

static void on_added(void *context)
{
    server_observer_t *self = context;
    placement_follow_roster(self->placement);
    tap_tell_added(self->tap);
}

static void on_restarted(void *context, size_t index)
{
    placement_follow_restart(((server_observer_t *)context)->placement, index);
}

static void on_born(void *context, size_t index)
{
    (void)index;
    placement_note_birth(((server_observer_t *)context)->placement);
}

static void on_removed(void *context, size_t index)
{
    placement_note_removal(((server_observer_t *)context)->placement, index);
}

static void on_settling(void *context)
{
    server_observer_t *self = context;
    recorder_add_turnover(self->tracing->recorder);
    placement_settle(self->placement);
}

static void on_event(void *context)
{
    ((server_observer_t *)context)->checkpoint->is_wanted = true;
}

/* The supervisor tells the user, and hands the fault to the next environment, which could not find it again. */
static void on_fault(void *context, const fault_t *fault)
{
    server_observer_t *self = context;
    self->driver->tell_supervisor(self->driver->context, fault_content(fault), true);
    recorder_add_fault(self->tracing->recorder, fault);
    checkpoint_keep_fault(self->checkpoint, fault);
}

static void on_warning(void *context, const char *text)
{
    server_observer_t *self = context;
    if (!run_is_recovering(self->run)) {
        notify_user(self->driver, NULL, "%s", text);
    }
}

observer_t observer_of(server_observer_t *self)
{
    return (observer_t){.message = on_message,
                        .turn = on_turn,
                        .applied = on_applied,
                        .memory = on_memory,
                        .added = on_added,
                        .restarted = on_restarted,
                        .born = on_born,
                        .removed = on_removed,
                        .settling = on_settling,
                        .event = on_event,
                        .fault = on_fault,
                        .warning = on_warning,
                        .context = self};
}
