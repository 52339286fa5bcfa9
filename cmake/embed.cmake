# Compiles the named files, relative to `folder`, into `target`, for built_in_files() to list.
function(embed_files target folder)
  set(entries "")
  foreach(name IN LISTS ARGN)
    file(READ ${folder}/${name} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND entries "        {\"${name}\", \"${bytes}\"sv},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${name})
  endforeach()
  set(source ${PROJECT_BINARY_DIR}/generated/built_in_files.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "core/built_in.h"
const std::vector<voxrender::BuiltInFile>& voxrender::built_in_files() {
    using namespace std::literals;
    static const std::vector<BuiltInFile> files = {
@entries@    };
    return files;
}
]])
  target_sources(${target} PRIVATE ${source})
endfunction()
