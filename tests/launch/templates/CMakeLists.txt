# The templates under this project's warnings, which also gives the linters their compile commands.
set(templates ${PROJECT_SOURCE_DIR}/launch/templates)

platform_concepts(template_greetings ${templates}/agent-c/greetings.yaml)
platform_concepts(template_mind ${templates}/agent-c/mind.yaml USES agenda_concepts)
platform_concepts(template_meadow ${templates}/world/meadow.yaml)

add_library(templates OBJECT ${templates}/agent-c/main.c ${templates}/agent-c/role.c ${templates}/agent-c/role_test.c
            ${templates}/world/forager.c ${templates}/world/world.c)
target_link_libraries(templates PRIVATE agent_testing world_contract template_greetings template_mind
                      template_meadow)
