// Positions in the text formats, as editors count them.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace voxrender {

[[nodiscard]] inline std::string_view without_byte_order_mark(std::string_view text) {
    return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

// "name:line:column" of a byte of UTF-8 text.
[[nodiscard]] inline std::string text_place(const std::string& name, std::string_view text,
                                            std::size_t offset) {
    const std::string_view before = without_byte_order_mark(text.substr(0, offset));
    const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
    const auto column =
        std::ranges::count_if(before.substr(before.rfind('\n') + 1), starts_character);
    return name + ":" + std::to_string(std::ranges::count(before, '\n') + 1) + ":" +
           std::to_string(column + 1);
}

}  // namespace voxrender
