// Tight compression, for files whose size matters more than the time to write them.
#pragma once

#include <string>
#include <string_view>

namespace voxrender {

// A zlib stream. `level` is 1 to 12.
[[nodiscard]] std::string deflate_tightly(std::string_view bytes, int level);

}  // namespace voxrender
