# Each *.test.js opens what the program writes in headless Chromium. They report themselves as
# skipped until `npm ci` has run in this folder.
find_program(VOXRENDER_NODE node)
set(skip_unless_installed [[test -d node_modules || exit 77 && exec "$@"]])

file(GLOB scripts CONFIGURE_DEPENDS *.test.js)
foreach(script IN LISTS scripts)
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME browser_${name} COMMAND sh -c ${skip_unless_installed} sh ${VOXRENDER_NODE} ${script}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(browser_${name} PROPERTIES ENVIRONMENT "${test_environment}"
                       SKIP_RETURN_CODE 77)
endforeach()
