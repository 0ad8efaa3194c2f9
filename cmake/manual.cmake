# The manual, in share/doc/muster. It has the checkout's layout, with the headers and the sources of the examples and the
# worlds, so its links lead to the same files in both. The build tree links to the checkout.
set(manual share/doc/muster)
foreach(file IN ITEMS CHANGELOG.md LICENSE README.md)
  muster_install_file(${PROJECT_SOURCE_DIR}/${file} ${manual}/${file})
endforeach()
foreach(folder IN ITEMS docs examples include worlds)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${folder})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/${manual}/${folder} SYMBOLIC)
    install(DIRECTORY ${folder} DESTINATION ${manual}
            PATTERN .* EXCLUDE PATTERN __pycache__ EXCLUDE PATTERN build EXCLUDE PATTERN tests EXCLUDE)
  endif()
endforeach()
