# The libraries behind src/image, and the label font.
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libisal libdeflate spng)
find_path(STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)
target_include_directories(voxrender_library SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(voxrender_library PRIVATE PkgConfig::codecs)

file(READ assets/fonts/Inter-Medium-subset.otf font HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" font "${font}")
file(CONFIGURE OUTPUT generated/font.inc CONTENT "\"${font}\"\n")
set_source_files_properties(src/image/text.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/generated)

# GCC leaves loops over a row's bytes scalar at -O2.
set_source_files_properties(src/image/image.cpp src/image/png.cpp src/image/png_decode.cpp
  PROPERTIES COMPILE_OPTIONS -O3)
