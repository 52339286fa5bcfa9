#include "formats/toml.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/built_in.h"
#include "core/text.h"

namespace voxrender {
namespace {

using Kind = TomlValue::Kind;

const std::vector<TomlValue> nothing;

const char* kind_name(Kind kind) {
    constexpr std::array names = {"a text in quotes", "a number", "true or false",
                                  "a date",           "a list",   "a table"};
    return names[static_cast<int>(kind)];
}

void require(const TomlValue& value, Kind kind) {
    if (value.kind == kind) return;
    std::string cause = fmt::format("{} takes {}, but this is {}", quote(value.name),
                                    kind_name(kind), kind_name(value.kind));
    if (kind == Kind::array && value.kind == Kind::table) {
        cause += fmt::format("; a list of tables has two brackets, as in [[{}]]", value.name);
    }
    throw value.error(cause);
}

std::string option_text(const TomlValue& value) {
    if (value.kind == Kind::number) return fmt::format("{}", value.amount);
    return value.kind == Kind::flag ? value.scalar : value.text();
}

}  // namespace

Place TomlValue::where() const {
    return file ? Place(*file, line, column) : Place(name);
}

const std::string& TomlValue::text() const {
    require(*this, Kind::text);
    return scalar;
}

bool TomlValue::flag() const {
    require(*this, Kind::flag);
    return scalar == "true";
}

double TomlValue::number(double least, double most) const {
    require(*this, Kind::number);
    if (amount >= least && amount <= most) return amount;
    throw error(
        fmt::format("{} takes a number from {} to {}, not {}", quote(name), least, most, amount));
}

int TomlValue::whole(int least, int most) const {
    if (number(least, most) == std::floor(amount)) return static_cast<int>(amount);
    throw error(fmt::format("{} takes a whole number, not {}", quote(name), amount));
}

std::size_t TomlValue::choice(const std::string& what,
                              const std::vector<std::string>& choices) const {
    const auto found = std::ranges::find(choices, text());
    if (found == choices.end()) throw error(unknown_name(what, scalar, choices));
    return found - choices.begin();
}

std::vector<std::string> TomlValue::texts() const {
    if (kind != Kind::array) return {text()};
    return mapped(children, [](const TomlValue& item) { return item.text(); });
}

std::vector<double> TomlValue::numbers(std::size_t count, double least, double most) const {
    if (kind != Kind::array || children.size() != count) {
        throw error(fmt::format(
            "{} takes a list of {} numbers, but this is {}", quote(name), count,
            kind == Kind::array ? fmt::format("a list of {}", children.size()) : kind_name(kind)));
    }
    return mapped(children, [&](const TomlValue& item) { return item.number(least, most); });
}

const std::vector<TomlValue>& TomlValue::items() const {
    require(*this, Kind::array);
    return children;
}

const std::vector<TomlValue>& TomlValue::entries() const {
    require(*this, Kind::table);
    return children;
}

const TomlValue* TomlValue::find(std::string_view key) const {
    return find_named(entries(), key);
}

const TomlValue& TomlValue::at(std::string_view key) const {
    if (const TomlValue* found = find(key)) return *found;
    throw error(
        fmt::format("{} needs the key {}", name.empty() ? "the file" : quote(name), quote(key)));
}

const std::vector<TomlValue>& TomlValue::items(std::string_view key) const {
    const TomlValue* found = find(key);
    return found != nullptr ? found->items() : nothing;
}

const std::vector<TomlValue>& TomlValue::entries(std::string_view key) const {
    const TomlValue* found = find(key);
    return found != nullptr ? found->entries() : nothing;
}

void TomlValue::allow_keys(std::initializer_list<std::string_view> keys) const {
    for (const TomlValue& entry : entries()) {
        if (!contains(keys, entry.name)) {
            throw entry.error(unknown_name("key", entry.name, {keys.begin(), keys.end()}));
        }
    }
}

TomlValue read_toml(const Path& path) {
    return parse_toml(read_file(path), path.string());
}

TomlValue built_in_toml(std::string_view name) {
    return parse_toml(built_in_file(name), fmt::format("built-in {}", name));
}

void apply_options(const TomlValue& table, const std::vector<Option>& options, const Path& folder,
                   const std::vector<std::string>& others) {
    for (const TomlValue& entry : table.entries()) {
        if (contains(others, entry.name)) continue;
        const Option* option = find_named(options, entry.name);
        if (option == nullptr) {
            std::vector<std::string> keys = others;
            for (const Option& known : options) keys.push_back(known.name);
            throw entry.error(unknown_name("key", entry.name, keys));
        }
        if (entry.kind != Kind::array) {
            option->set({option_text(entry), entry.where(), folder});
        } else if (option->repeats) {
            for (const TomlValue& item : entry.children) {
                option->set({option_text(item), item.where(), folder});
            }
        } else {
            const Names texts = mapped(entry.children, option_text);
            option->set({join(texts, ","), entry.where(), folder});
        }
    }
}

}  // namespace voxrender
