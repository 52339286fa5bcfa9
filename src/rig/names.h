// Looking things up by name in short lists.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace voxrender {

using Names = std::vector<std::string>;

// The first item whose `name` member matches, or null.
template <class Item>
[[nodiscard]] const Item* find_named(const std::vector<Item>& items, std::string_view name) {
    const auto found = std::ranges::find(items, name, &Item::name);
    return found == items.end() ? nullptr : &*found;
}

// Requires such an item.
template <class Item>
[[nodiscard]] std::size_t index_named(const std::vector<Item>& items, std::string_view name) {
    return std::ranges::find(items, name, &Item::name) - items.begin();
}

[[nodiscard]] inline bool has_name(const Names& names, std::string_view name) {
    return std::ranges::find(names, name) != names.end();
}

}  // namespace voxrender
