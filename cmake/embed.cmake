# The report's style sheet and script are compiled into the library, as raw string literals to #include.
file(GLOB assets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/report/assets/*)
foreach(asset IN LISTS assets)
  file(READ ${asset} content)
  cmake_path(GET asset FILENAME name)
  file(CONFIGURE OUTPUT embedded/${name}.inc CONTENT "R\"asset(@content@)asset\"\n" @ONLY)
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${assets})
set_property(SOURCE src/report/page.cpp APPEND PROPERTY INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/embedded)
