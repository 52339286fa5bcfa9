// The values that rigs, tables and palettes are written in.
#pragma once

#include "core/color.h"
#include "core/lists.h"
#include "core/maths.h"
#include "formats/toml.h"

namespace voxrender {

inline constexpr double max_coordinate = 100'000;
inline constexpr double max_degrees = 36'000;

enum class AngleUnit { degrees, radians };

// A rig, a pose table or a palette. Its names are composed (NFC), so they compare as bytes.
[[nodiscard]] TomlValue read_table(const Path& path);

[[nodiscard]] glm::dvec3 toml_point(const TomlValue& value);
[[nodiscard]] glm::dvec3 toml_direction(const TomlValue& value);  // Of length 1.
[[nodiscard]] Rgba toml_color(const TomlValue& value, const std::string& text);

// In degrees.
[[nodiscard]] double toml_angle(const TomlValue& value, AngleUnit unit);
[[nodiscard]] glm::dvec3 toml_angles(const TomlValue& value, AngleUnit unit);

// Three angles, or a quaternion (x, y, z, w).
[[nodiscard]] glm::dmat3 toml_turn(const TomlValue& value, AngleUnit unit);

// The value's key, its text or its texts, each of which must be among the `known` names of `what`.
[[nodiscard]] const std::string& known_key(const TomlValue& value, const std::string& what,
                                           const Names& known);
[[nodiscard]] std::string known_name(const TomlValue& value, const std::string& what,
                                     const Names& known);
[[nodiscard]] Names known_names(const TomlValue& value, const std::string& what,
                                const Names& known);

// In place of its namesake, if there is one.
template <class Item>
void put_named(std::vector<Item>& items, Item item) {
    Item* namesake = find_named(items, item.name);
    (namesake != nullptr ? *namesake : items.emplace_back()) = std::move(item);
}

void limit_count(const std::vector<TomlValue>& values, std::size_t most, const std::string& what);

}  // namespace voxrender
