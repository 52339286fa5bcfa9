# Each folder of *_test.cpp files is one GoogleTest program; each test_*.py drives the command line.
find_package(GTest REQUIRED)

# The system's Python comes first: it is the one that sees the distribution's Pillow and NumPy.
find_program(VOXRENDER_PYTHON python3 HINTS /usr/bin REQUIRED)
set(VOXRENDER_SHARED ${PROJECT_SOURCE_DIR}/../shared CACHE PATH
    "Public samples; tests that need them skip when it is absent")
set(test_environment VOXRENDER_ROOT=${PROJECT_SOURCE_DIR} VOXRENDER_SHARED=${VOXRENDER_SHARED}
    VOXRENDER=${PROJECT_BINARY_DIR}/voxrender PYTHONDONTWRITEBYTECODE=1)

file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES folders)
if(NOT VOXRENDER_LIBRARY)
  list(REMOVE_ITEM folders library)
endif()
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(test_${folder} ${sources})
  unite_by_folder(test_${folder})
  target_include_directories(test_${folder} PRIVATE .)
  # In a unit of several files, GCC takes each fixture for one that a header shares.
  target_compile_options(test_${folder} PRIVATE -O0 $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  target_link_libraries(test_${folder} PRIVATE GTest::gmock_main
    $<IF:$<STREQUAL:${folder},library>,voxrender::voxrender,voxrender_library>)
  add_test(NAME ${folder} COMMAND test_${folder} --gtest_brief=1)
  set_tests_properties(${folder} PROPERTIES ENVIRONMENT "${test_environment}")
endforeach()

# For scripts/fuzz.
if(VOXRENDER_FUZZER)
  add_executable(fuzzer fuzz/targets.cpp)
  target_include_directories(fuzzer PRIVATE .)
  target_link_libraries(fuzzer PRIVATE voxrender_library -fsanitize=fuzzer)
endif()

file(GLOB scripts CONFIGURE_DEPENDS cli/test_*.py)
foreach(script IN LISTS scripts)
  get_filename_component(module ${script} NAME_WE)
  string(REPLACE "test_" "cli_" name ${module})
  add_test(NAME ${name} COMMAND ${VOXRENDER_PYTHON} -m unittest -v ${module}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment}")
endforeach()

add_subdirectory(browser)

include(${PROJECT_SOURCE_DIR}/cmake/voxrender-config.cmake)
voxrender_add_golden_test(NAME golden_images SUITE ${PROJECT_SOURCE_DIR}/golden/suite.toml
                          OUT ${PROJECT_BINARY_DIR}/golden-report)
