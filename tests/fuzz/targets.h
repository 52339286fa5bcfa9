// What the fuzzer and the seeded mutation test do with an input. An Error is a fine outcome;
// any other exception, and any crash, is a fault.
#pragma once

#include <string_view>

namespace voxrender {

// `extension` picks the reader: ".vox", ".json" or ".ashfox". Returns whether it took the input.
bool try_reader(std::string_view extension, std::string_view bytes);

}  // namespace voxrender
