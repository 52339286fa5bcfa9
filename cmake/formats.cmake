# The libraries behind src/formats: SHA-256 for Ashfox's seeds, and base64 for share codes.
# Their archives come first, because every shared library adds to every start.
find_library(MD_LIBRARY NAMES libmd.a md REQUIRED)
find_library(RESOLV_LIBRARY NAMES libresolv.a resolv REQUIRED)
target_link_libraries(voxrender_library PRIVATE ${MD_LIBRARY} ${RESOLV_LIBRARY})
