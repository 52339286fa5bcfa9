// Searching and joining short lists.
#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace voxrender {

using Names = std::vector<std::string>;

// Whether an item, or its `member`, is `value`.
template <class Items, class Value, class Member = std::identity>
[[nodiscard]] bool contains(const Items& items, const Value& value, Member member = {}) {
    return std::ranges::find(items, value, member) != std::end(items);
}

template <class Item, class Items>
void append(std::vector<Item>& list, const Items& more) {
    list.insert(list.end(), std::begin(more), std::end(more));
}

// What `change`, a function or a member, makes of each item.
[[nodiscard]] auto mapped(auto&& items, const auto& change) {
    std::vector<std::decay_t<decltype(std::invoke(change, *std::begin(items)))>> results;
    results.reserve(std::size(items));
    for (auto&& item : items) results.push_back(std::invoke(change, item));
    return results;
}

[[nodiscard]] Names names_of(const auto& items) {
    return mapped(items, [](const auto& item) { return std::string(item.name); });
}

// Of the first item whose `name` member matches; past the end if there is none.
[[nodiscard]] std::size_t index_named(const auto& items, std::string_view name) {
    const auto matches = [&](const auto& item) { return item.name == name; };
    return std::ranges::find_if(items, matches) - std::begin(items);
}

// That item, or null.
[[nodiscard]] auto* find_named(auto&& items, std::string_view name) {
    const std::size_t index = index_named(items, name);
    return index < std::size(items) ? &items[index] : nullptr;
}

}  // namespace voxrender
