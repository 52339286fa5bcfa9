#include "job/plan/light_file.h"

#include <fmt/core.h>

#include "core/built_in.h"
#include "core/text.h"
#include "formats/toml.h"

namespace voxrender {
namespace {

constexpr std::string_view lights_folder = "lights/";
constexpr const char* first_light = "day";

template <class Number>
Option light_number(std::string name, Number& target, double least, double most) {
    return {std::move(name), "N", "", [&target, least, most](const OptionValue& value) {
                target = Number(number_value(value, least, most));
            }};
}

template <class Color>
Option light_color(std::string name, Color& target) {
    return {std::move(name), "COLOR", "", [&target](const OptionValue& value) {
                const auto color = parse_hex_color(value.text);
                if (!color) {
                    throw Error(value.where,
                                quote(value.text) + " is not a colour such as #ffe0c0");
                }
                target = linear_color(*color);
            }};
}

std::map<std::string, std::vector<Option>> light_tables(Lighting& light) {
    return {
        {"sun",
         {light_color("color", light.sunlight.color),
          light_number("strength", light.sunlight.strength, 0, 100),
          light_number("azimuth", light.sun.azimuth_degrees, -360, 360),
          light_number("elevation", light.sun.elevation_degrees, 1, 90),
          light_number("softness", light.sun.softness_degrees, 0, 30),
          flag_option("fixed", "", light.sun.fixed)}},
        {"sky",
         {light_color("color", light.sky.color), light_color("below", light.below),
          light_number("strength", light.sky.strength, 0, 100)}},
        {"fill",
         {light_color("color", light.fill.color),
          light_number("strength", light.fill.strength, 0, 100),
          light_number("azimuth", light.fill_azimuth_degrees, -360, 360)}},
        {"lamps",
         {light_number("strength", light.lamps, 0, 100), light_number("bloom", light.bloom, 0, 10),
          light_number("bloom-radius", light.bloom_voxels, 0.5, 100)}},
        {"floor", {light_color("color", light.floor)}},
        {"film",
         {light_number("exposure", light.exposure, 0, 100),
          light_number("contrast", light.contrast, 0, 1),
          light_number("saturation", light.saturation, 0, 2),
          light_number("bounce", light.bounce, 0, 2),
          light_number("vignette", light.vignette, 0, 1)}},
        {"lens",
         {light_number("blur", light.blur, 0, 0.25), light_number("focus", light.focus, 0, 1)}},
        {"edges",
         {light_number("strength", light.edges, 0, 1),
          light_number("width", light.edge_voxels, 0, 1)}}};
}

Material read_light_material(const TomlValue& table) {
    Material material{.roughness = 0.1F};
    float cloud = 0;
    apply_options(
        table,
        {light_number("emit", material.emission, 0, 1000),
         light_number("metal", material.metalness, 0, 1),
         light_number("glass", material.transparency, 0, 1),
         light_number("roughness", material.roughness, 0, 1),
         light_number("index", material.refractive_index, 1, 3),
         light_number("dye", material.density, 0, 10), light_number("cloud", cloud, 0, 10)},
        {});
    if (material.density > 0 && material.transparency == 0) {
        throw table.error("a dye colours glass, so it needs glass above 0");
    }
    if (cloud == 0) return material;
    if (table.entries().size() > 1) throw table.error("a cloud takes no other keys");
    return {.type = "media", .density = cloud, .scatters = true};
}

// Each key is a slot, or a range such as 17-24. Where they overlap, the narrower wins.
void read_light_materials(const TomlValue& table, std::map<int, Material>& materials) {
    std::map<int, int> widths;
    for (const TomlValue& entry : table.entries()) {
        const std::size_t dash = entry.name.find('-');
        const int first = whole_value({entry.name.substr(0, dash), entry.where()}, 1, 255);
        const int last = whole_value({entry.name.substr(dash + 1), entry.where()}, 1, 255);
        if (last < first) {
            throw entry.error(fmt::format("the range runs backwards; write {}-{}", last, first));
        }
        const Material material = read_light_material(entry);
        for (int slot = first; slot <= last; ++slot) {
            if (widths.contains(slot) && widths[slot] < last - first) continue;
            widths[slot] = last - first;
            materials[slot] = material;
        }
    }
}

void read_light(const TomlValue& file, LightFile& light) {
    file.allow_keys(
        {"base", "sun", "sky", "fill", "lamps", "floor", "film", "lens", "edges", "materials"});
    const auto tables = light_tables(light.lighting);
    for (const TomlValue& entry : file.entries()) {
        if (entry.name == "materials") {
            read_light_materials(entry, light.materials);
        } else if (entry.name == "floor" && entry.kind == TomlValue::Kind::flag) {
            if (entry.flag()) throw entry.error("give the floor a color, or write floor = false");
            light.lighting.floor.reset();
        } else if (entry.name != "base") {
            apply_options(entry, tables.at(entry.name), {});
        }
    }
}

LightFile named_light(const OptionValue& name, const SavedLighting& saved) {
    std::vector<std::string> names;
    for (const BuiltInFile& file : built_in_files()) {
        if (file.name.starts_with(lights_folder)) names.push_back(Path(file.name).stem().string());
    }
    names.emplace_back("saved");
    const std::string chosen = names[choice_value(name, "light", names)];
    LightFile light;
    const auto add = [&](const std::string& stem) {
        read_light(built_in_toml(std::string(lights_folder) + stem + ".toml"), light);
    };
    add(first_light);
    if (chosen == names.back()) {
        light.lighting = saved(light.lighting, name.where);
    } else if (chosen != first_light) {
        add(chosen);
    }
    return light;
}

}  // namespace

glm::vec3 linear_color(Rgba color) {
    return {srgb_to_linear(color.r), srgb_to_linear(color.g), srgb_to_linear(color.b)};
}

LightFile load_light(const OptionValue& choice, const SavedLighting& saved) {
    if (choice.text.empty()) return named_light({first_light}, saved);
    if (!Path(choice.text).has_extension() && !Path(choice.text).has_parent_path()) {
        return named_light(choice, saved);
    }
    const Path path = path_value(choice);
    const TomlValue file = read_toml(path);
    const TomlValue* base = file.find("base");
    LightFile light = named_light(
        base != nullptr ? OptionValue{base->text(), base->where()} : OptionValue{first_light},
        saved);
    read_light(file, light);
    light.path = path;
    return light;
}

}  // namespace voxrender
