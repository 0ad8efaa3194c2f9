# The generator needs the types, and the built-in concepts need the generator: hence two libraries.
muster_library(ontology_types batch.c bind.c check.c column.c conform.c content.c copy.c cursor.c decode.c describe.c encode.c
               frame.c json.c key_set.c layout.c message.c message_codec.c normalize.c ontology.c performative.c rules.c
               type.c unpack.c vocabulary.c)
target_link_libraries(ontology_types PUBLIC common PkgConfig::MSGPACK PRIVATE PkgConfig::JANSSON)
target_include_directories(ontology_types PRIVATE ${XXHASH_INCLUDE_DIRS}) # it is inlined, so there is nothing to link

muster_program(muster-concepts concepts generator/clashes.c generator/header.c generator/main.c
               generator/names.c generator/source.c)
target_link_libraries(muster-concepts PRIVATE ontology_types)

platform_concepts(core_concepts core.yaml)
platform_concepts(wire_concepts wire.yaml)

muster_library(outcome outcome.c)
target_link_libraries(outcome PUBLIC core_concepts wire_concepts)

add_library(ontology INTERFACE)
target_link_libraries(ontology INTERFACE core_concepts wire_concepts)
