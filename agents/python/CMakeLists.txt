# The supervisor puts this folder on its agents' PYTHONPATH.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/muster/python)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/muster ${PROJECT_BINARY_DIR}/share/muster/python/muster SYMBOLIC)
