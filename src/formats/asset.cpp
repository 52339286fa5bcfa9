#include "formats/asset.h"

#include <fmt/core.h>
#include <mbedtls/base64.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "core/text.h"
#include "core/unicode.h"
#include "formats/text_place.h"
#include "model/joints.h"
#include "model/voxels.h"

namespace voxrender {
namespace {

using Json = nlohmann::json;

constexpr std::size_t max_brackets = 500'000;
constexpr std::size_t max_string_bytes = 512;
constexpr double max_pivot = 10'000;
constexpr std::string_view blanks = " \t\r\n";

// A value of the document, and the way to it: parts[1].pivot.
struct Field {
    const Json& json;
    const std::string& file;
    std::string path;

    [[noreturn]] void fail(const std::string& cause) const {
        throw Error(file, path.empty() ? cause : path + ": " + cause);
    }
    void require(bool holds, const std::string& expected) const {
        if (holds) return;
        const std::string found = json.is_structured()
                                      ? fmt::format("an {} of {}", json.type_name(), json.size())
                                      : json.dump(-1, ' ', true).substr(0, 60);
        fail(fmt::format("expected {}, found {}", expected, found));
    }
    [[nodiscard]] bool has(const char* key) const {
        return json.contains(key) && !json[key].is_null();
    }
    [[nodiscard]] Field at(const char* key) const {
        if (!has(key)) fail(fmt::format("{} is missing; a voxel asset needs it", quote(key)));
        return {json[key], file, path.empty() ? key : path + "." + key};
    }
    [[nodiscard]] std::vector<Field> items(std::size_t least, std::size_t most,
                                           const char* what) const {
        require(json.is_array() && json.size() >= least && json.size() <= most,
                least == most ? fmt::format("an array of {} {}", most, what)
                              : fmt::format("an array of at most {} {}", most, what));
        std::vector<Field> fields;
        for (const Json& item : json)
            fields.push_back({item, file, fmt::format("{}[{}]", path, fields.size())});
        return fields;
    }
    [[nodiscard]] std::string text() const {
        require(json.is_string() && json.get_ref<const std::string&>().size() <= max_string_bytes,
                fmt::format("a string of at most {} bytes", max_string_bytes));
        return composed(json.get_ref<const std::string&>());
    }
    [[nodiscard]] double number(double least, double most) const {
        require(json.is_number() && json >= least && json <= most,
                fmt::format("a number from {} to {}", least, most));
        return json.get<double>();
    }
};

std::optional<int> whole_below(std::optional<double> number, std::size_t end) {
    if (!number || *number < 0 || *number >= double(end) || *number != std::floor(*number))
        return std::nullopt;
    return int(*number);
}

std::optional<int> whole_below(const Json& json, std::size_t end) {
    return json.is_number() ? whole_below(std::optional(json.get<double>()), end) : std::nullopt;
}

// The format is known from one example only, so a key beyond it is no proof of a mistake.
void warn_of_other_keys(const Field& object, const std::vector<std::string>& known,
                        const Reporter& reporter) {
    constexpr int most_warnings = 8;
    int warnings = 0;
    for (const auto& item : object.json.items()) {
        if (contains(known, item.key()) || ++warnings > most_warnings) continue;
        warn(reporter, object.file,
             "ignored the " + unknown_name("key", item.key().substr(0, 60), known));
    }
}

bool starts_an_object(std::string_view text) {
    text = without_byte_order_mark(text);
    const std::size_t first = text.find_first_not_of(blanks);
    return first != std::string_view::npos && text[first] == '{';
}

// A code that was cut short decodes as far as it goes, so that the JSON parser can say so.
std::optional<std::string> asset_json(std::string_view text) {
    if (starts_an_object(text)) return std::string(text);
    // The decoder takes only the standard alphabet in whole groups. "A" is six zero bits.
    std::string code(without_byte_order_mark(text));
    std::erase_if(code, [](char letter) {
        return letter == '=' || blanks.find(letter) != std::string_view::npos;
    });
    std::ranges::replace(code, '-', '+');
    std::ranges::replace(code, '_', '/');
    const std::size_t length = code.size() * 3 / 4;
    code.resize((code.size() + 3) / 4 * 4, 'A');
    std::string json(code.size(), '\0');
    std::size_t filled = 0;
    if (mbedtls_base64_decode(reinterpret_cast<unsigned char*>(json.data()), json.size(), &filled,
                              reinterpret_cast<const unsigned char*>(code.data()),
                              code.size()) != 0)
        return std::nullopt;
    json.resize(length);
    return starts_an_object(json) ? std::optional(json) : std::nullopt;
}

Json parse_json(std::string_view text, const std::string& name) {
    if (text.size() > max_asset_bytes) {
        throw Error(name, fmt::format("too large: the limit for a voxel asset is {} MiB",
                                      max_asset_bytes >> 20));
    }
    const std::optional<std::string> json = asset_json(text);
    if (!json) {
        throw Error(name,
                    "not a voxel asset: expected a JSON object in UTF-8, or a share code, "
                    "which is that object in base64");
    }
    const auto opens = [](char letter) { return letter == '[' || letter == '{'; };
    if (std::size_t(std::ranges::count_if(*json, opens)) > max_brackets) {
        throw Error(name,
                    fmt::format("too many arrays and objects: the limit is {}", max_brackets));
    }
    const auto detail = [](std::string_view message, std::string_view after) {
        return std::string(message.substr(message.find(after) + after.size(), 200));
    };
    try {
        return Json::parse(*json);
    } catch (const Json::parse_error& error) {
        const std::string cause = detail(error.what(), ": ");
        if (*json != text) throw Error(name, "the share code is cut short or damaged: " + cause);
        throw Error(text_place(name, text, error.byte - 1), "not valid JSON: " + cause);
    } catch (const Json::exception& error) {
        throw Error(name, detail(error.what(), "] "));
    }
}

std::vector<Material> read_palette(const Field& palette) {
    std::vector<Material> materials(1);
    const std::vector<Field> entries = palette.items(0, 256, "colours");
    for (int slot = 1; slot < int(entries.size()); ++slot) {
        const Json& entry = entries[slot].json;
        const std::optional<Rgba> color =
            parse_hex_color(entry.is_string() ? entry.get<std::string>() : "");
        entries[slot].require(color.has_value(), "a colour such as \"#ff5c1a\"");
        materials.push_back({.color = color.value_or(Rgba()), .slot = slot});
    }
    return materials;
}

// In the grid that MagicaVoxel would hold the same model in.
std::shared_ptr<const Grid> read_grid(const Field& cells, int size, std::size_t palette_size) {
    cells.require(cells.json.is_object(), "an object such as {\"1,0,2\": 3}");
    std::map<std::array<int, 3>, int> slots;
    for (const auto& item : cells.json.items()) {
        const std::vector<std::string> numbers =
            split_list(std::string_view(item.key()).substr(0, 60));
        glm::ivec3 at(-1);
        for (int axis = 0; numbers.size() == 3 && axis < 3; ++axis) {
            at[axis] = whole_below(parse_number(numbers[axis]), size).value_or(-1);
        }
        if (std::min({at.x, at.y, at.z}) < 0) {
            cells.fail(
                fmt::format("the key {} is not \"x,y,z\" with each a whole number from 0 to {}",
                            quote(item.key().substr(0, 60)), size - 1));
        }
        const int slot = whole_below(item.value(), palette_size).value_or(-1);
        if (slot < 0) {
            Field{item.value(), cells.file,
                  fmt::format("{}[{}]", cells.path, quote(item.key().substr(0, 60)))}
                .require(false,
                         fmt::format("an index into the palette, from 0 to {}", palette_size - 1));
        }
        slots[{at.x, size - 1 - at.z, at.y}] = slot;
    }
    std::vector<Voxel> voxels;
    for (const auto& [at, slot] : slots) {
        if (slot == 0) continue;
        voxels.push_back(
            {std::uint8_t(at[0]), std::uint8_t(at[1]), std::uint8_t(at[2]), std::uint8_t(slot)});
    }
    return make_grid(glm::ivec3(size), std::move(voxels));
}

JointOrder order_parts(const std::vector<Field>& parts) {
    std::map<std::string, std::size_t> numbers;
    std::vector<std::string> ids;
    for (const Field& part : parts) {
        part.require(part.json.is_object(), "an object with id, name, pivot and voxels");
        ids.push_back(part.at("id").text());
        if (!numbers.emplace(ids.back(), ids.size() - 1).second) {
            part.at("id").fail("an earlier part already has the id " + quote(ids.back()));
        }
    }
    Parents parents(parts.size());
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const std::string id = parts[i].has("parent") ? parts[i].at("parent").text() : "";
        if (id.empty()) continue;
        if (!numbers.contains(id)) parts[i].at("parent").fail(unknown_name("part id", id, ids));
        parents[i] = numbers[id];
    }
    JointOrder order = parents_first(parents);
    if (order.in_cycle)
        parts[*order.in_cycle].at("parent").fail(
            "the part is its own ancestor; parents cannot form a cycle");
    return order;
}

// Pose tables address parts by name, so the second "leg" becomes "leg 2".
std::vector<std::string> distinct_names(const std::vector<Field>& parts) {
    std::vector<std::string> names;
    for (const Field& part : parts) {
        const std::string name = part.has("name") ? part.at("name").text() : "";
        names.push_back(name.empty() ? part.at("id").text() : name);
    }
    std::set<std::string> taken(names.begin(), names.end());
    std::map<std::string, int> last_number;
    for (std::string& name : names) {
        int& number = last_number[name];
        if (++number == 1) continue;
        while (!taken.insert(fmt::format("{} {}", name, number)).second) ++number;
        name += fmt::format(" {}", number);
    }
    return names;
}

void add_parts(const std::vector<Field>& parts, int size, const Reporter& reporter, Model& model) {
    const JointOrder order = order_parts(parts);
    const std::vector<std::string> names = distinct_names(parts);
    const Lattice centred{.offset = {-(size / 2), -(size / 2), 0}};
    model.floor_origin = glm::dvec3(size % 2, size % 2, 0) / 2.0;
    model.parts.resize(parts.size());
    for (std::size_t joint = 0; joint < parts.size(); ++joint) {
        const std::size_t number = order.originals[joint];
        const Field& part = parts[number];
        warn_of_other_keys(part, {"id", "name", "pivot", "parent", "voxels"}, reporter);
        const std::vector<Field> numbers = part.at("pivot").items(3, 3, "numbers");
        glm::dvec3 pivot;
        for (int axis = 0; axis < 3; ++axis)
            pivot[axis] = numbers[axis].number(-max_pivot, max_pivot);
        model.joints.push_back(
            {names[number], order.parents[joint],
             from_y_up() * pivot + glm::dvec3(0, size, 0) + glm::dvec3(centred.offset)});
        const auto grid = read_grid(part.at("voxels"), size, model.materials.size());
        model.parts[number] = {
            .name = names[number],
            .shape = grid_shape(*grid, model.materials),
            .lattice = centred,
            .joint = joint,
            .rank = int(number * part_ranks / std::max<std::size_t>(parts.size(), part_ranks)),
            .grid = grid};
    }
}

}  // namespace

std::string asset_beginning(std::string_view text) {
    return asset_json(text.substr(0, max_asset_bytes)).value_or("");
}

Model parse_voxel_asset(std::string_view text, const std::string& name, const Reporter& reporter) {
    const Json json = parse_json(text, name);
    const Field document{json, name};
    if (document.has("kind")) {
        const Field kind = document.at("kind");
        kind.require(kind.json == "voxel", "\"voxel\", the only kind of asset that is read");
    }
    const std::vector<Field> parts = document.at("parts").items(0, max_asset_parts, "parts");
    const int size = whole_below(document.at("size").json, 65).value_or(0);
    document.at("size").require(size >= 8, "a whole number from 8 to 64");
    warn_of_other_keys(
        document, {"id", "name", "kind", "size", "scale", "palette", "parts", "clips"}, reporter);

    Model model{.name = name,
                .materials = read_palette(document.at("palette")),
                .front_degrees = 180,
                .has_front = true,
                .format = "voxel-asset"};
    if (document.has("scale")) model.voxel_scale = document.at("scale").number(1e-6, 1e6);
    add_parts(parts, size, reporter, model);
    model.clips = preset_clips(model);
    std::erase_if(model.parts, [](const Part& part) { return part.shape->boxes.empty(); });
    if (document.has("clips") && !json["clips"].empty()) {
        warn(reporter, name,
             "its clips were skipped: their format is not published, and is not supported");
    }
    model.stored_parts = model.parts.size();
    return model;
}

}  // namespace voxrender
