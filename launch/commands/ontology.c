#include "broker/core/plan.h"
#include "commands.h"
#include "launch/cli/client.h"
#include "launch/cli/prepared.h"
#include "launch/cli/present.h"
#include "launch/cli/programs.h"

#include <muster/json.h>
#include <muster/suggestion.h>
#include <string.h>

static void add_type(buffer_t *out, const value_t *type)
{
    const value_t *min = value_get(type, "min");
    const value_t *max = value_get(type, "max");
    const value_t *values = value_get(type, "values");
    for (size_t i = 0; values && i < values->count; i++) {
        buffer_format(out, "%s%s", i ? " | " : "", values->items[i].text);
    }
    buffer_add(out, values ? "" : value_get(type, "type")->text);
    if (min || max) {
        buffer_add(out, min ? " (from " : " (");
        if (min) {
            value_render(out, min);
        }
        buffer_add(out, !max ? "" : min ? " to " : "up to ");
        if (max) {
            value_render(out, max);
        }
        buffer_add(out, ")");
    }
    if (value_get(type, "of")) {
        buffer_add(out, " of ");
        add_type(out, value_get(type, "of"));
    }
}

static void add_field(buffer_t *out, const value_t *field)
{
    buffer_format(out, "    %s: ", value_get(field, "name")->text);
    add_type(out, field);
    if (value_get(field, "default")) {
        buffer_add(out, ", default ");
        value_render(out, value_get(field, "default"));
    }
    buffer_add(out, value_get(field, "optional")->boolean ? ", optional" : "");
    buffer_add(out, value_get(field, "live")->boolean ? ", live" : "");
    buffer_add(out, value_get(field, "doc")->count ? ". " : "");
    present_cell(out, value_get(field, "doc"));
    buffer_add(out, "\n");
}

static void show_concept(buffer_t *out, const value_t *concept)
{
    const value_t *fields = value_get(concept, "fields");
    buffer_format(out, "%s (", value_get(concept, "name")->text);
    present_cell(out, value_get(concept, "vocabulary"));
    buffer_add(out, value_get(concept, "doc")->count ? "): " : ")");
    present_cell(out, value_get(concept, "doc"));
    buffer_add(out, "\n");
    present_names(out, "  carried by ", value_get(concept, "performatives"));
    for (size_t i = 0; i < fields->count; i++) {
        add_field(out, &fields->items[i]);
    }
    buffer_add(out, "  example: ");
    json_write(out, value_get(concept, "example"));
    buffer_add(out, "\n");
}

static void show_concepts(buffer_t *out, const value_t *concepts)
{
    for (size_t i = 0; i < concepts->count; i++) {
        buffer_add(out, i ? "\n" : "");
        show_concept(out, &concepts->items[i]);
    }
}

static int fetch(call_t *call, value_t *concepts)
{
    const char *scenario = call_text(call, "scenario");
    deployment_t deployment;
    int status = scenario ? EXIT_FAILED : deployment_find(call, false, &deployment);
    if (status == EXIT_DONE) {
        return client_ask_of(call, &deployment, (control_request_t){.command = CONTROL_COMMAND_ONTOLOGY}, concepts);
    }
    if (call_has(call, "name") || status == EXIT_BAD_INPUT) { /* or several are running */
        return scenario ? call_fail(call, EXIT_BAD_INPUT, "give --name or --scenario, not both") : status;
    }
    call->problem->text[0] = '\0';
    const link_prepared_t *prepared = NULL;
    status = scenario ? prepared_from_file(call, "scenario", scenario, &prepared)
                      : prepared_ask(call, (const char *[]){"ontology", NULL}, &prepared);
    if (status == EXIT_DONE) {
        *concepts = prepared->ontology;
    }
    return status;
}

static int print_model_file(call_t *call)
{
    const char *model = call_text(call, "scenario");
    if (!model || !plan_is_model_file(model)) {
        return call_fail(call, EXIT_BAD_INPUT, "--yaml needs a model in Python, as in --scenario model.py");
    }
    if (call->operands[0] || call_has(call, "json") || call_has(call, "name")) {
        return call_fail(call, EXIT_BAD_INPUT, "--yaml prints a whole file, so it takes no CONCEPT, --json or --name");
    }
    const char *words[] = {programs_environment(call->arena), "model-ontology", model, NULL};
    buffer_t out = {0};
    int status = programs_capture(call, (char **)words, &out);
    if (status == EXIT_DONE) {
        return present_print(call, &out);
    }
    buffer_release(&out);
    return status;
}

static int ontology(call_t *call)
{
    if (call_has(call, "yaml")) {
        return print_model_file(call);
    }
    value_t concepts;
    int status = fetch(call, &concepts);
    if (status != EXIT_DONE || !call->operands[0]) {
        return status == EXIT_DONE ? present_result(call, &concepts, show_concepts) : status;
    }
    suggestion_t meant = {.word = call->operands[0]};
    value_t *matches = ARENA_NEW(call->arena, value_t, concepts.count);
    size_t count = 0;
    for (size_t i = 0; i < concepts.count; i++) {
        const char *name = value_get(&concepts.items[i], "name")->text;
        suggestion_offer(&meant, name);
        if (strcasecmp(name, meant.word) == 0) {
            matches[count++] = concepts.items[i];
        }
    }
    value_t found = value_list(matches, count);
    return count ? present_result(call, &found, show_concepts)
                 : call_fail(call, EXIT_BAD_INPUT, "unknown concept \"%s\"%s", meant.word, suggestion_hint(&meant));
}

const command_t ontology_command = {
    .name = "ontology",
    .operands = "[CONCEPT]",
    .max_operands = 1,
    .summary = "Describe the concepts that messages can carry, with examples",
    .details = "It shows those of the running deployment if there is one, and else those of every shipped world.",
    .example = "muster ontology ping",
    .flags =
        (const flag_t[]){
            {"scenario", "SCENARIO", "Those of a scenario, with its own files"},
            {"yaml", NULL, "Print a model's own concepts as an ontology file"},
            FLAG_NAME,
            FLAG_JSON,
            {0},
        },
    .run = ontology,
};
