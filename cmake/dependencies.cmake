# No versions are pinned: Debian 12 and conda-forge differ by major versions.
find_package(Threads REQUIRED)
find_package(MPI REQUIRED COMPONENTS C)
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(Boost REQUIRED CONFIG)
find_package(ZLIB REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(yaml-cpp REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)
find_library(SVM_LIBRARY svm REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
find_path(FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)

set(bmrfmi_private_libraries
    MPI::MPI_C HDF5::HDF5 Eigen3::Eigen Boost::headers ZLIB::ZLIB hwy::hwy hwy::hwy_contrib nlohmann_json::nlohmann_json
    $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp> ${XXHASH_LIBRARY} ${SVM_LIBRARY}
    ${UTF8PROC_LIBRARY})
