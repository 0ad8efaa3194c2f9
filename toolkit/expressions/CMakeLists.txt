muster_library(toolkit_expressions formula.c sheet.c)
target_link_libraries(toolkit_expressions PUBLIC common PRIVATE PkgConfig::MUPARSER)
