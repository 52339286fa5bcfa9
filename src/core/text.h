// Names, lists and numbers as users type them. Nothing here depends on the locale.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/lists.h"

namespace voxrender {

// For messages: in double quotes, and printable.
[[nodiscard]] std::string quote(std::string_view text);
[[nodiscard]] std::string join(const std::vector<std::string>& items, std::string_view gap = ", ");
[[nodiscard]] std::string lower_case(std::string_view text);  // ASCII letters only.

// "1 cell", "2 cells".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

// The items of "a, b,c", trimmed, without the empty ones.
[[nodiscard]] std::vector<std::string> split_list(std::string_view text, char separator = ',');

// Shell wildcards, where `*` also crosses `/`. A name always matches itself, and its accents may be
// composed or not.
[[nodiscard]] bool glob_matches(const std::string& pattern, const std::string& name);

// The pattern that matches this text, for glob_matches and glob_files.
[[nodiscard]] std::string glob_literal(const std::string& text);

// Empty unless the whole text is one finite number.
[[nodiscard]] std::optional<double> parse_number(std::string_view text);

// The choice that `name` is most likely a slip for, if any is close.
[[nodiscard]] std::optional<std::string> nearest_name(std::string_view name,
                                                      const std::vector<std::string>& choices);

// `unknown KIND "name"`, the nearest choice, and a second line with what would be accepted.
[[nodiscard]] std::string unknown_name(std::string_view kind, std::string_view name,
                                       const std::vector<std::string>& choices);

}  // namespace voxrender
