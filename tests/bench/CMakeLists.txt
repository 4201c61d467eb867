find_package(benchmark REQUIRED)

file(GLOB benchmark_sources CONFIGURE_DEPENDS *.cpp)
add_executable(bmrfmi_bench ${benchmark_sources})
target_link_libraries(bmrfmi_bench PRIVATE bmrfmi ${bmrfmi_private_libraries} benchmark::benchmark_main)
