muster_library(billiards_rulebook draft.c layout.c observe.c protocol.c rulebook.c)
target_link_libraries(billiards_rulebook PUBLIC billiards_concepts common_definitions common_rolling)
