#include "play.h"

#include "turn.h"
#include "user_call.h"
#include "values.h"

static const int64_t configure_salt = 0x14057B7EF767814F; /* keeps the draws of `configure` apart from the turn's */

/* What the memory says under AGENDA_KEY, besides the wake time and what turn->agenda has. */
typedef struct {
    bool has_seed;
    int64_t seed; /* for the draws of `configure`, which every process must make alike */
    bool was_waiting;
    bool was_stored;
    bool has_conversations;
} ledger_t;

static const char *const agenda_parts[] = {"timers", "exchanges", "subscribers"};

static PyObject *runtime_of(const turn_t *turn)
{
    return (PyObject *)turn->agent->group->runtime;
}

static bool drop(PyObject *result)
{
    Py_XDECREF(result);
    return result != NULL;
}

/* When the next timer or request is due, or TURN_NO_WAKE. */
static bool find_due(const turn_t *turn, int64_t *out)
{
    PyObject *due = turn->agenda ? PyObject_CallMethod(turn->agenda, "next_due", NULL) : Py_NewRef(Py_None);
    *out = due && due != Py_None ? PyLong_AsLongLong(due) : TURN_NO_WAKE;
    if (*out == TURN_NO_WAKE || (turn->wake != TURN_NO_WAKE && turn->wake < *out)) {
        *out = turn->wake;
    }
    return drop(due) && !PyErr_Occurred();
}

static bool open_agenda(turn_t *turn, ledger_t *out)
{
    const value_t *memory = &turn->given->memory;
    const value_t *agenda = memory->count > 0 ? value_get(memory, AGENDA_KEY) : NULL;
    turn->stored = agenda ? value_without(turn->given->arena, *memory, AGENDA_KEY) : *memory;
    *out = (ledger_t){.was_stored = agenda != NULL};
    out->has_conversations = agenda && value_get(agenda, "conversations");
    bool has_parts = false;
    for (size_t i = 0; agenda && agenda->kind == VALUE_MAP && i < agenda->count; i++) {
        const value_t *item = value_at(agenda, i);
        if (item->kind != VALUE_INT) {
            has_parts = has_parts || item->count > 0;
        } else if (strcmp(value_key_at(agenda, i), "wake") == 0) {
            turn->wake = item->integer;
        } else {
            out->has_seed = true;
            out->seed = item->integer;
        }
    }
    if (has_parts &&
        !(turn->agenda = PyObject_CallMethod(runtime_of(turn), "read_agenda", "(N)", values_to_python(agenda)))) {
        return false;
    }
    int64_t due = TURN_NO_WAKE;
    if (agenda && !find_due(turn, &due)) {
        return false;
    }
    out->was_waiting = due != TURN_NO_WAKE;
    turn->wake = turn->wake <= turn->given->tick ? TURN_NO_WAKE : turn->wake;
    return true;
}

/* Processes begin at different turns, so the memory keeps the first turn's key to seed `configure`. */
static bool refresh_cache(turn_t *turn, ledger_t *ledger)
{
    agent_t *agent = turn->agent;
    if (!ledger->has_seed) {
        ledger->has_seed = true;
        ledger->seed = (int64_t)turn->given->key ^ configure_salt;
    }
    if (!agent->cache || agent->cache_seed != ledger->seed) {
        PyObject *made = PyObject_CallMethod(runtime_of(turn), "configure", "OOL", agent->group->welcome, agent->name,
                                             (long long)ledger->seed);
        if (!made) {
            return false;
        }
        PyObject *generators = PyTuple_GetItem(made, 1);
        native_replace(&agent->cache, Py_NewRef(PyTuple_GetItem(made, 0)));
        native_replace(&agent->generators, Py_SIZE(generators) > 0 ? Py_NewRef(generators) : NULL);
        agent->cache_seed = ledger->seed;
        Py_DECREF(made);
    }
    return !agent->generators || drop(PyObject_CallMethod(runtime_of(turn), "reseed", "O", agent->generators));
}

/* `message` is NULL for a function that takes only the turn. */
static bool call(turn_t *turn, PyObject *function, PyObject *message)
{
    PyObject *result = PyObject_CallFunctionObjArgs(function, turn, message, NULL);
    bool is_done = result == Py_None ||
                   (result && drop(PyObject_CallMethod(runtime_of(turn), "check_result", "OO", function, result)));
    Py_XDECREF(result);
    return is_done;
}

static bool call_each(turn_t *turn, PyObject *functions)
{
    bool is_done = true;
    for (Py_ssize_t i = 0; is_done && i < Py_SIZE(functions); i++) {
        is_done = call(turn, PyList_GetItem(functions, i), NULL);
    }
    return is_done;
}

/* `method` of the runtime takes it, unless it is plainly a handler's. */
static bool deliver(turn_t *turn, const message_t *given, const char *method)
{
    runtime_t *runtime = turn->agent->group->runtime;
    arena_t *arena = turn->given->arena;
    const subject_t *subject = mail_subject(runtime->mail, given->subject);
    PyObject *message = subject ? mail_read(runtime->mail, subject, given, turn->agent->name, arena) : NULL;
    if (!message) {
        return false;
    }
    PyObject *handler = subject->handlers[given->performative];
    bool may_be_awaited = turn->host || (turn->agenda && given->conversation);
    bool is_done = handler && !may_be_awaited && Py_SIZE(runtime->topics) == 0
                       ? call(turn, handler, message)
                       : drop(PyObject_CallMethod((PyObject *)runtime, method, "OO", turn, message));
    mail_release(runtime->mail, message);
    return is_done;
}

static bool is_receipt(const message_t *message)
{
    return message->performative == MUSTER_INFORM && message->conversation &&
           strcmp(message->subject, "mail-receipt") == 0 && message_is_from_environment(message);
}

/* For a method of the runtime that has work only if the agent has an agenda. */
static bool attend(turn_t *turn, const char *method)
{
    return !turn->agenda || drop(PyObject_CallMethod(runtime_of(turn), method, "O", turn));
}

static bool run_functions(turn_t *turn)
{
    const muster_script_turn_t *given = turn->given;
    const runtime_t *runtime = turn->agent->group->runtime;
    bool is_done = !given->is_first || call_each(turn, runtime->starts);
    for (size_t i = 0; is_done && turn->agenda && i < given->inbox_count; i++) {
        is_done = !is_receipt(&given->inbox[i]) || deliver(turn, &given->inbox[i], "take_receipt");
    }
    for (size_t i = 0; is_done && i < given->inbox_count; i++) {
        is_done = deliver(turn, &given->inbox[i], "deliver");
    }
    return is_done && attend(turn, "call_due") && call_each(turn, runtime->acts) &&
           (Py_SIZE(runtime->acts) == 0 || attend(turn, "conclude_finished"));
}

/* It is nil if there is nothing to keep. */
static bool write_agenda(turn_t *turn, const ledger_t *ledger, value_t *out)
{
    arena_t *arena = turn->given->arena;
    value_t parts = {0};
    if (turn->agenda) {
        PyObject *plain = PyObject_CallMethod(turn->agenda, "write", NULL);
        bool is_written = plain && values_from_python(arena, plain, AGENDA_KEY, &parts);
        if (!drop(plain) || !is_written) {
            return false;
        }
    }
    if (parts.kind == VALUE_NIL && turn->wake == TURN_NO_WAKE && !ledger->has_seed) {
        return true;
    }
    value_t *items = ARENA_NEW(arena, value_t, 2 * (COUNT_OF(agenda_parts) + parts.count + 2));
    value_t *next = items;
    if (turn->wake != TURN_NO_WAKE) {
        *next++ = value_string("wake");
        *next++ = value_int(turn->wake);
    }
    for (size_t i = 0; i < (parts.kind == VALUE_NIL ? COUNT_OF(agenda_parts) : parts.count); i++) {
        *next++ = parts.kind == VALUE_NIL ? value_string(agenda_parts[i]) : parts.items[2 * i];
        *next++ = parts.kind == VALUE_NIL ? value_map(NULL, 0) : *value_at(&parts, i);
    }
    if (ledger->has_seed) {
        *next++ = value_string("seed");
        *next++ = value_int(ledger->seed);
    }
    *out = value_map(items, (size_t)(next - items) / 2);
    return true;
}

static bool write_memory(turn_t *turn, value_t *out)
{
    const runtime_t *runtime = turn->agent->group->runtime;
    if ((PyObject *)Py_TYPE(turn->memory) == runtime->memory_class) {
        if (!form_write(runtime->memory, turn->given->arena, turn->memory, out)) {
            return false;
        }
        if (!value_get(out, AGENDA_KEY)) {
            return true;
        }
    }
    Py_XDECREF(PyObject_CallMethod(runtime_of(turn), "write_memory", "(O)", turn->memory)); /* which words the error */
    return false;
}

static bool store(turn_t *turn, const ledger_t *ledger)
{
    muster_script_turn_t *given = turn->given;
    value_t memory = turn->stored;
    value_t agenda = {0};
    if ((turn->memory && !write_memory(turn, &memory)) || !write_agenda(turn, ledger, &agenda)) {
        return false;
    }
    bool has_agenda = agenda.kind != VALUE_NIL;
    given->wake = TURN_NO_WAKE;
    if (has_agenda && !find_due(turn, &given->wake)) {
        return false;
    }
    given->has_wake = given->wake != TURN_NO_WAKE || ledger->was_waiting;
    given->has_new_memory = turn->memory || has_agenda || ledger->was_stored;
    given->memory = has_agenda ? value_with(given->arena, memory, AGENDA_KEY, agenda) : memory;
    return true;
}

bool play_turn(agent_t *agent, muster_script_turn_t *given)
{
    runtime_t *runtime = agent->group->runtime;
    turn_t *turn = (turn_t *)native_allocate(runtime->turn_class);
    if (!turn) {
        return false;
    }
    turn->given = given;
    turn->agent = agent;
    turn->stream.key = given->key;
    turn->wake = TURN_NO_WAKE;
    runtime->is_playing = true;
    ledger_t ledger;
    user_call_t user_call = {&turn->stream, agent->name};
    /* A dict is read only if it is used. A dataclass has defaults to store, and may have been edited. */
    bool is_played = user_call_begin(&user_call) && open_agenda(turn, &ledger) &&
                     (!agent->group->has_configure || refresh_cache(turn, &ledger)) &&
                     (runtime->memory_class == (PyObject *)&PyDict_Type || turn_memory(turn)) &&
                     (!ledger.has_conversations || attend(turn, "host_of")) && run_functions(turn) &&
                     store(turn, &ledger);
    user_call_end(&user_call);
    runtime->is_playing = false;
    turn_end(turn);
    Py_DECREF(turn);
    return is_played;
}
