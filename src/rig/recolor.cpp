#include "rig/recolor.h"

#include <algorithm>
#include <array>

#include "core/text.h"
#include "core/unicode.h"
#include "rig/values.h"

namespace voxrender {
namespace {

// A tier's four steps.
constexpr std::array shade_percents = {100, 82, 66, 50};
// A ramp of five, as an Ashfox role is, has its base colour in the middle.
constexpr std::array centred_percents = {130, 115, 100, 78, 56};

Rgba shade_of(Rgba color, int percent) {
    const auto shade = [&](int level) -> std::uint8_t {
        return std::min(255, level * percent / 100);
    };
    return {shade(color.r), shade(color.g), shade(color.b), 255};
}

Swatch shaded_swatch(const std::string& ramp, const std::string& name, Rgba color) {
    Swatch swatch{.ramp = ramp, .name = name, .shaded = true};
    for (const int percent : shade_percents) swatch.colors.push_back(shade_of(color, percent));
    return swatch;
}

// Spreads the colours evenly over the steps, mixing their 8-bit values in between.
Rgba step_color(const std::vector<Rgba>& colors, int step, int steps) {
    if (steps < 2) return colors.front();
    const int span = steps - 1;
    const int place = std::clamp(step, 0, span) * (static_cast<int>(colors.size()) - 1);
    const Rgba light = colors[place / span];
    const int share = place % span;
    if (share == 0) return light;
    const Rgba dark = colors[place / span + 1];
    const auto mix = [&](int from, int to) -> std::uint8_t {
        return (2 * (from * (span - share) + to * share) + span) / (2 * span);
    };
    return {mix(light.r, dark.r), mix(light.g, dark.g), mix(light.b, dark.b), 255};
}

Swatch read_swatch(const std::string& ramp, const TomlValue& value) {
    if (value.name.empty() || value.name == "all" || value.name.starts_with('#') ||
        value.name.find(',') != std::string::npos) {
        throw value.error("a swatch cannot be named " + quote(value.name) +
                          "; use any word but \"all\", with no comma or leading #");
    }
    Swatch swatch{ramp, value.name, {}};
    for (const std::string& text : value.texts()) swatch.colors.push_back(toml_color(value, text));
    if (swatch.colors.empty() || swatch.colors.size() > 256) {
        throw value.error(quote(value.name) + " takes from 1 to 256 colours, light to dark");
    }
    return swatch.colors.size() == 1 ? shaded_swatch(ramp, value.name, swatch.colors[0]) : swatch;
}

}  // namespace

Palette load_palette(const Path& path) {
    const TomlValue file = path.empty() ? built_in_toml("palettes/default.toml") : read_table(path);
    Palette palette;
    for (const TomlValue& ramp : file.entries()) {
        for (const TomlValue& value : ramp.entries()) {
            palette.push_back(read_swatch(ramp.name, value));
        }
    }
    return palette;
}

std::vector<Swatch> choose_swatches(const Palette& palette, const std::string& ramp,
                                    const std::vector<std::string>& names, const Place& where) {
    std::vector<Swatch> offered;
    std::ranges::copy_if(palette, std::back_inserter(offered),
                         [&](const Swatch& swatch) { return swatch.ramp == ramp; });
    std::vector<Swatch> chosen;
    const auto choose = [&](const Swatch& swatch) {
        if (find_named(chosen, swatch.name) == nullptr) chosen.push_back(swatch);
    };
    for (const std::string& name : names) {
        const Swatch* named = find_named(offered, composed(name));
        if (named == nullptr) named = find_named(offered, lower_case(composed(name)));
        if (named != nullptr) {
            choose(*named);
        } else if (const auto color = parse_hex_color(name)) {
            choose(shaded_swatch(ramp, hex_color(*color), *color));
        } else if (lower_case(name) == "all" && !offered.empty()) {
            std::ranges::for_each(offered, choose);
        } else {
            std::vector<std::string> accepted = names_of(offered);
            if (!offered.empty()) accepted.emplace_back("all");
            accepted.emplace_back("#rrggbb");
            throw Error(where, unknown_name(ramp + " colour", name, accepted));
        }
    }
    return chosen;
}

Rgba recolored(const Material& material, const Recolor& recolor) {
    if (material.ramp.empty()) return material.color;
    const auto swatch = std::ranges::find(recolor, material.ramp, &Swatch::ramp);
    if (swatch == recolor.end()) return material.color;
    Rgba color = swatch->shaded && material.ramp_steps == std::ssize(centred_percents)
                     ? shade_of(swatch->colors[0], centred_percents.at(material.ramp_step))
                     : step_color(swatch->colors, material.ramp_step, material.ramp_steps);
    color.a = material.color.a;
    return color;
}

}  // namespace voxrender
