// The pieces that PNG and APNG files are made of (https://www.w3.org/TR/png-3/).
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace voxrender {

inline constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";

[[nodiscard]] std::string big_endian(std::uint32_t value, int bytes = 4);

void append_chunk(std::string& file, std::string_view type, std::string_view data);

// A zlib stream, for files whose size matters more than the time to write them. `level` is 1 to 12.
[[nodiscard]] std::string deflate_tightly(std::string_view bytes, int level);

// The signature and header of an 8-bit RGBA file.
[[nodiscard]] std::string start_png(int width, int height);

}  // namespace voxrender
