find_package(benchmark REQUIRED)

file(GLOB benchmark_sources CONFIGURE_DEPENDS *.cpp)
add_executable(bmrfmi_bench ${benchmark_sources} ../support/files.cpp ../support/genes.cpp ../support/process.cpp)
target_include_directories(bmrfmi_bench PRIVATE ..)
target_compile_definitions(bmrfmi_bench PRIVATE BMRFMI_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                BMRFMI_PROGRAM="$<TARGET_FILE:bmrfmi_cli>")
target_link_libraries(bmrfmi_bench PRIVATE bmrfmi ${bmrfmi_private_libraries} benchmark::benchmark_main)
