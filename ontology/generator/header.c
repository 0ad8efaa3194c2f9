#include "emit.h"

static void emit_enum(emitter_t *self, const type_t *type)
{
    buffer_add(&self->out, "typedef enum {\n");
    for (size_t i = 0; i < type->count; i++) {
        buffer_format(&self->out, "    %s_%s,\n", c_capitals(self, c_name(self, type)),
                      c_capitals(self, type->words[i]));
    }
    buffer_format(&self->out, "} %s_t;\n", c_name(self, type));
}

static void emit_struct(emitter_t *self, const type_t *type)
{
    buffer_format(&self->out, "typedef struct {\n%s", type->count ? "" : "    char unused;\n");
    for (size_t i = 0; i < type->count; i++) {
        const field_t *field = &type->fields[i];
        const char *name = c_word(self, field->key.text);
        if (field->optional && !type_is_text(field->type)) {
            buffer_format(&self->out, "    bool has_%s;\n", name);
        }
        buffer_format(&self->out, "    %s %s;\n", c_type(self, field->type), name);
    }
    buffer_format(&self->out, "} %s_t;\n", c_name(self, type));
}

static void emit_accessors(emitter_t *self, const type_t *type)
{
    const char *name = c_name(self, type);
    const char *symbol = c_symbol(self, type);
    buffer_format(&self->out, "extern const type_t %s;\n#define %s_TYPE (&%s)\n", symbol, c_capitals(self, name),
                  symbol);
    if (type->kind == TYPE_RECORD) {
        buffer_format(
            &self->out,
            "static inline content_t %s_content(const %s_t *data)\n{\n    return (content_t){&%s, data};\n}\n", name,
            name, symbol);
    }
    if (type->performatives) {
        buffer_format(&self->out,
                      "static inline const %s_t *as_%s(const message_t *message)\n{\n"
                      "    return message->content.type == &%s ? message->content.data : NULL;\n}\n",
                      name, name, symbol);
    }
}

void emit_header(emitter_t *self)
{
    const vocabulary_t *vocabulary = self->vocabulary;
    buffer_format(&self->out, "/* Generated from %s.yaml. Edit that file. */\n#pragma once\n\n", vocabulary->name);
    buffer_add(&self->out, "#include <muster/message.h>\n");
    for (size_t i = 0; i + 1 < self->ontology->count; i++) {
        buffer_format(&self->out, "#include \"concepts/%s.h\"\n", self->ontology->vocabularies[i]->name);
    }
    for (size_t i = 0; i < vocabulary->count; i++) {
        buffer_add(&self->out, "\n");
        (vocabulary->types[i]->kind == TYPE_ENUM ? emit_enum : emit_struct)(self, vocabulary->types[i]);
        emit_accessors(self, vocabulary->types[i]);
    }
    buffer_format(&self->out, "\nextern const vocabulary_t %s_vocabulary;\n", c_word(self, vocabulary->name));
}
