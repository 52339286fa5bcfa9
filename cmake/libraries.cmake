# Finds the libraries, and gathers them in the target voxrender_dependencies.
find_package(CLI11 REQUIRED)
find_package(embree REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET libhwy)

add_library(voxrender_dependencies INTERFACE)
target_link_libraries(voxrender_dependencies INTERFACE
  embree fmt::fmt glm::glm nlohmann_json::nlohmann_json TBB::tbb tomlplusplus::tomlplusplus
  ZLIB::ZLIB PkgConfig::highway ${CMAKE_DL_LIBS})
string(REGEX MATCH "^[0-9]+" embree_major ${embree_VERSION})
target_compile_definitions(voxrender_dependencies INTERFACE VOXRENDER_EMBREE_MAJOR=${embree_major})
target_link_options(voxrender_dependencies INTERFACE LINKER:--as-needed)
