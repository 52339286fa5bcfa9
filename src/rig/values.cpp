#include "rig/values.h"

#include <fmt/core.h>

#include <glm/gtc/quaternion.hpp>
#include <numbers>
#include <set>

#include "core/text.h"
#include "core/unicode.h"

namespace voxrender {
namespace {

double degrees_per(AngleUnit unit) {
    return unit == AngleUnit::radians ? 180 / std::numbers::pi : 1;
}

glm::dvec3 three_numbers(const TomlValue& value, double most) {
    const std::vector<double> numbers = value.numbers(3, -most, most);
    return {numbers[0], numbers[1], numbers[2]};
}

// Names are copied into every pose and frame that has them, so they must be short.
void compose_names(TomlValue& value, int depth) {
    constexpr std::size_t longest_name = 200;
    value.name = composed(value.name);
    // A path is taken as typed.
    const bool is_path =
        value.name == (depth == 1 ? "poses" : "file") && (depth == 1 || depth == 3);
    if (is_path && value.kind == TomlValue::Kind::text) return;
    value.scalar = composed(value.scalar);
    if (value.scalar.size() > longest_name)
        throw value.error(fmt::format("the name is too long: the limit is {} bytes", longest_name));
    std::set<std::string_view> keys;
    for (TomlValue& child : value.children) {
        compose_names(child, depth + 1);
        if (value.kind == TomlValue::Kind::table && !keys.insert(child.name).second)
            throw child.error(quote(child.name) +
                              " is defined twice, with its accents in two forms");
    }
}

}  // namespace

TomlValue read_table(const Path& path) {
    TomlValue table = read_toml(path);
    compose_names(table, 0);
    return table;
}

glm::dvec3 toml_point(const TomlValue& value) {
    return three_numbers(value, max_coordinate);
}

glm::dvec3 toml_direction(const TomlValue& value) {
    const glm::dvec3 direction = toml_point(value);
    if (glm::length(direction) < 1e-6) {
        throw value.error(quote(value.name) + " is a direction, so it cannot be [0, 0, 0]");
    }
    return glm::normalize(direction);
}

Rgba toml_color(const TomlValue& value, const std::string& text) {
    if (const auto color = parse_hex_color(text)) return *color;
    throw value.error(quote(text) + " is not a colour; write it as \"#rrggbb\"");
}

double toml_angle(const TomlValue& value, AngleUnit unit) {
    return value.number(-max_degrees, max_degrees) * degrees_per(unit);
}

glm::dvec3 toml_angles(const TomlValue& value, AngleUnit unit) {
    return three_numbers(value, max_degrees) * degrees_per(unit);
}

glm::dmat3 toml_turn(const TomlValue& value, AngleUnit unit) {
    const std::size_t count = value.kind == TomlValue::Kind::array ? value.children.size() : 0;
    if (count == 3) return euler_rotation(toml_angles(value, unit));
    if (count != 4) {
        throw value.error(quote(value.name) +
                          " takes three angles [x, y, z] or a quaternion [x, y, z, w]" +
                          (count > 4 ? "; decimals are written with a point" : ""));
    }
    const std::vector<double> n = value.numbers(4, -max_degrees, max_degrees);
    const glm::dquat turn(n[3], n[0], n[1], n[2]);
    // Far from 1, it is likelier to be three angles with a decimal comma.
    if (glm::length(turn) < 0.5 || glm::length(turn) > 2) {
        throw value.error(
            fmt::format("four numbers are a quaternion, of length 1, but that of {} is {:.3g}\n"
                        "  for angles, give three numbers and write decimals with a point",
                        quote(value.name), glm::length(turn)));
    }
    return glm::mat3_cast(glm::normalize(turn));
}

const std::string& known_key(const TomlValue& value, const std::string& what, const Names& known) {
    if (!contains(known, value.name)) throw value.error(unknown_name(what, value.name, known));
    return value.name;
}

std::string known_name(const TomlValue& value, const std::string& what, const Names& known) {
    return known[value.choice(what, known)];
}

Names known_names(const TomlValue& value, const std::string& what, const Names& known) {
    if (value.kind != TomlValue::Kind::array) return {known_name(value, what, known)};
    Names names;
    for (const TomlValue& item : value.children) {
        std::string name = known_name(item, what, known);
        if (contains(names, name)) throw item.error(quote(name) + " is listed twice");
        names.push_back(std::move(name));
    }
    return names;
}

void limit_count(const std::vector<TomlValue>& values, std::size_t most, const std::string& what) {
    if (values.size() <= most) return;
    throw values[most].error(fmt::format("too many {}: the limit is {}", what, most));
}

}  // namespace voxrender
