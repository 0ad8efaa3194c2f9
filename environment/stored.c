#include "environment/stored.h"

#include "broker/trace/block.h"
#include "broker/trace/replayer.h"
#include "common/file.h"
#include "environment/flags.h"
#include "environment/override.h"
#include "environment/programs.h"
#include "ontology/conform.h"

#include <inttypes.h>
#include <unistd.h>

typedef struct {
    arena_t *arena;
    const open_request_t *request;
    stored_t *stored;
    trace_t *trace;
    const seal_key_t *key;
    problem_t why_no_key;
    programs_t programs;
    resumption_t *resumption;
    bool is_own; /* all of it has this user's seal */
} opener_t;

static bool read_saved(opener_t *self, problem_t *problem)
{
    if (self->request->fork && !self->request->is_trace) {
        buffer_assign(&self->stored->file, self->request->fork->state);
        return true;
    }
    if (!self->request->is_trace) {
        return checkpoint_file_read(self->request->path, &self->stored->file, problem);
    }
    self->trace = trace_open(self->request->path, problem);
    if (!self->trace) {
        return false;
    }
    if (!trace_facts(self->trace)->complete) {
        trace_describe_cut(self->trace, problem);
        logger_write(&self->request->warnings, NULL, problem->text);
    }
    buffer_assign(&self->stored->file, trace_facts(self->trace)->opening->snapshot);
    return true;
}

/* The engine library has no journal, and must not pass over one. */
static bool read_journal(opener_t *self, const checkpoint_file_t *parts, problem_t *problem)
{
    const char *path = self->request->path;
    resumption_t *resumption = self->resumption;
    if (!resumption_read(resumption, self->arena, path, buffer_bytes(&self->stored->file), parts,
                         &self->stored->snapshot, self->key, problem)) {
        return problem_prefix(problem, "%s: ", path);
    }
    return self->request->resumption || resumption->journal.count == 0 ||
           problem_set(problem,
                       "%s has a journal, which only `muster run --from` can go through. With --ticks %" PRId64
                       " that leaves a file without one",
                       path, resumption->last_tick);
}

/* The scenario is conformed here already, so that the programs that are listed are exactly those that would run. */
static bool read_snapshot(opener_t *self, problem_t *problem)
{
    const char *path = self->request->path;
    stored_t *stored = self->stored;
    saved_wrapper_t wrapper;
    bytes_t file = buffer_bytes(&stored->file);
    bool is_checkpoint = !self->trace && checkpoint_file_is(file);
    checkpoint_file_t parts = {file};
    const saved_snapshot_t *read = !is_checkpoint || checkpoint_file_open(file, &parts, problem)
                                       ? snapshot_read(self->arena, parts.snapshot, &wrapper, problem)
                                       : NULL;
    if (!read) {
        return problem_prefix(problem, "%s: ", path);
    }
    stored->snapshot = *read;
    stored->snapshot.state.has_contract_headers |= self->trace != NULL; /* an old trace then has them off */
    stored->made_by = wrapper.made_by;
    stored->has_old_digest = self->trace ? trace_facts(self->trace)->version < TRACE_FIRST_WITH_TODAYS_DIGEST
                                         : wrapper.version < SNAPSHOT_FIRST_WITH_TODAYS_DIGEST;
    self->is_own = seal_fits(self->key, wrapper.body, wrapper.seal);
    portable_restore_snapshot(self->arena, path, &stored->snapshot);
    stored->original = stored->snapshot.scenario;
    if (self->trace) {
        const trace_facts_t *facts = trace_facts(self->trace);
        stored->snapshot.has_following = true;
        stored->snapshot.following = (saved_following_t){.trace = path_absolute(self->arena, path),
                                                         .end_tick = facts->end_tick,
                                                         .size = facts->complete ? facts->size : 0};
    }
    value_t *scenario = &stored->snapshot.scenario;
    int64_t seed = value_int_or(value_get(scenario, "seed"), 0);
    return flags_apply(self->arena, self->request->overrides, scenario, &stored->changes, problem) &&
           (conform(self->arena, SCENARIO_TYPE, scenario, "", scenario, problem) ||
            problem_prefix(problem, "%s: ", path)) &&
           (!is_checkpoint ||
            (read_journal(self, &parts, problem) &&
             resumption_compare(self->resumption, self->arena, path, seed, scenario, &stored->changes, problem)));
}

/* It stops at a corrupt record, which the replay reports when it gets there. */
static void list_recorded_programs(opener_t *self)
{
    const saved_snapshot_t *snapshot = &self->stored->snapshot;
    arena_t arena = {0};
    trace_check_seals(self->trace, self->key);
    trace_seek(self->trace, snapshot->state.tick);
    for (const trace_record_t *record = NULL; trace_next(self->trace, &record, &(problem_t){{0}}) == TRACE_TICK;) {
        for (size_t i = 0; i < record->changes.count; i++) {
            trace_change_t change = replayer_restore_change(self->trace, &arena, record->changes.items[i]);
            if (change.event.has_add) {
                programs_list_event(&self->programs, &change.event, snapshot->folder,
                                    (scripts_t){change.scripts.items, change.scripts.count});
            }
            arena_reset(&arena);
        }
    }
    self->is_own = self->is_own && !trace_facts(self->trace)->has_unsealed_changes;
    arena_release(&arena);
}

static void list_journaled_programs(opener_t *self)
{
    const records_t *journal = &self->resumption->journal;
    for (size_t i = 0; i < journal->count; i++) {
        const journal_entry_t *entry = journal->items[i];
        if (entry->event.has_add) {
            programs_list_event(&self->programs, &entry->event, self->stored->snapshot.folder,
                                (scripts_t){entry->scripts.items, entry->scripts.count});
        }
        self->is_own = self->is_own && checkpoint_file_vouches_for(entry);
    }
}

static bool refuse(opener_t *self, problem_t *problem)
{
    const open_request_t *request = self->request;
    programs_t *programs = &self->programs;
    if (programs->unlisted > 0) {
        buffer_format(&programs->listing, "\n  and %zu more, for which there is no room", programs->unlisted);
    }
    problem_write(problem, "%s does not have your seal, so it may be somebody else's.", request->path);
    /* A caller that takes no warnings must learn the cause from the error alone. */
    const char *cause = request->warnings.log ? "nothing was run." : arena_string(self->arena, problem->text);
    logger_write(
        &request->warnings, NULL,
        arena_format(self->arena, "%s It would load or run:%s", problem->text, buffer_text(&programs->listing)));
    if (!self->key) {
        logger_write(
            &request->warnings, NULL,
            arena_format(self->arena, "you have no secret to seal your own files with: %s", self->why_no_key.text));
    }
    return problem_set(
        problem, "%s %s %zu program%s would have all your rights; %s allows that", cause,
        programs->unlisted > 0 || programs->has_cut_word ? "The list is NOT whole, and can hide anything. Its" : "Its",
        programs->count, programs->count == 1 ? "" : "s", request->trust_flag);
}

/* A folder decides what `python3 -m agent` runs. So the user's own command runs in the working directory, and not in a
 * folder that a stranger chose or that is gone. */
static void move_commands_here(opener_t *self, const char *key, bool is_trusted)
{
    arena_t *arena = self->arena;
    saved_snapshot_t *snapshot = &self->stored->snapshot;
    const char *here = path_absolute(arena, ".");
    const value_t *agents = value_get(&snapshot->scenario, key);
    for (size_t i = 0; agents && i < agents->count; i++) {
        const value_t *entry = value_at(agents, i);
        const value_t *own = value_get(entry, "folder");
        const char *folder = path_join(arena, snapshot->folder, value_text_or(own, "."));
        bool moves = is_trusted ? programs_is_replaced(entry) && access(folder, F_OK) != 0 : own != NULL;
        if (moves && !(own && own->origin)) {
            override_apply(arena, &snapshot->scenario,
                           arena_format(arena, "%s.%s.folder", key, value_key_at(agents, i)), value_string(here),
                           &(problem_t){{0}});
        }
    }
}

static bool check_programs(opener_t *self, problem_t *problem)
{
    programs_list_snapshot(&self->programs, &self->stored->snapshot);
    if (self->trace) {
        list_recorded_programs(self);
    }
    list_journaled_programs(self);
    stored_t *stored = self->stored;
    bool was_checked = self->request->fork && !self->trace; /* before the replay that has left it */
    bool is_trusted = stored->is_trusted = self->is_own || self->request->is_trusted || was_checked;
    stored->lacks_program = self->programs.missing.text[0];
    if (!is_trusted && self->programs.count > 0) {
        return refuse(self, problem);
    }
    if (self->stored->snapshot.portable && self->programs.missing.text[0]) {
        return problem_set(problem, "%s: %s", self->request->path, self->programs.missing.text);
    }
    move_commands_here(self, "agents", is_trusted);
    move_commands_here(self, "programs", is_trusted);
    stored->snapshot.folder = is_trusted ? stored->snapshot.folder : path_absolute(self->arena, ".");
    return true;
}

bool stored_open(arena_t *arena, const open_request_t *request, stored_t *out, problem_t *problem)
{
    *out = (stored_t){.changes = value_map(NULL, 0)};
    opener_t self = {arena, request, out, .programs = {request->is_trace, request->only_agent}};
    resumption_t unwanted = {0};
    self.resumption = request->resumption ? request->resumption : &unwanted;
    self.key = seal_key_load(arena, &self.why_no_key);
    bool is_open = read_saved(&self, problem) && read_snapshot(&self, problem) && check_programs(&self, problem);
    buffer_release(&self.programs.listing);
    trace_destroy(&self.trace);
    return is_open;
}
