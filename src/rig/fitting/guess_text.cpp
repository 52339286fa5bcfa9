// A guess as the text of a rig file.
#include <fmt/format.h>

#include "core/text.h"
#include "rig/fitting/guess.h"

namespace voxrender {
namespace {

std::string point_text(glm::dvec3 point) {
    point += 0.0;  // No "-0".
    return fmt::format("[{}, {}, {}]", point.x, point.y, point.z);
}

Names source_keys(const PartSource& source, const Path& folder) {
    Names keys;
    if (!source.file.empty()) {
        const Path file = std::filesystem::proximate(source.file, folder.empty() ? "." : folder);
        keys.push_back("file = " + toml_string(file.generic_string()));
    }
    if (source.mirror) keys.emplace_back("mirror = true");
    if (source.offset != glm::ivec3(0)) keys.push_back("offset = " + point_text(source.offset));
    Names objects = mapped(source.objects, toml_string);
    for (const int number : source.numbers) objects.push_back(fmt::to_string(number));
    if (objects.size() == 1) keys.push_back("object = " + objects[0]);
    if (objects.size() > 1) keys.push_back("object = [" + join(objects) + "]");
    Names cuts = mapped(source.cuts, [](const Extent& cut) {
        return fmt::format("[{}, {}]", point_text(cut.low), point_text(cut.high - 1.0));
    });
    if (cuts.size() == 1) keys.push_back("cut = " + cuts[0]);
    if (cuts.size() > 1) keys.push_back("cut = [" + join(cuts) + "]");
    return keys;
}

}  // namespace

std::string guess_text(const RigGuess& guess, const Path& folder,
                       const std::map<std::string, glm::dvec3>& pivots) {
    std::string text = fmt::format(
        "# Guessed {}. Points are the model's, as `voxrender info` gives them.\n"
        "# A cut is its first and its last voxel; what is in no part goes with what it touches.\n",
        guess.method);
    for (const std::string& doubt : guess.doubts) text += "# Unsure: " + doubt + ".\n";
    const auto front = std::ranges::find(front_turns, guess.front_degrees) - front_turns.begin();
    text += fmt::format("front = \"{}\"\n\n[role]\n", front_names[front]);
    std::string parts;
    for (std::size_t role = 0; role < roles.size(); ++role) {
        for (std::size_t i = 0; i < guess.sources[role].size(); ++i) {
            const std::string keys = join(source_keys(guess.sources[role][i], folder));
            const auto pivot = pivots.find(roles[role].joint);
            if (i > 0) {
                parts += fmt::format("{0}_{1} = {{ parent = \"{0}\", {2} }}\n", roles[role].name,
                                     i + 1, keys);
                continue;
            }
            text +=
                fmt::format("{} = {{ {}{} }}\n", roles[role].name, keys,
                            pivot != pivots.end() ? ", pivot = " + point_text(pivot->second) : "");
        }
    }
    return parts.empty() ? text : text + "\n[part]\n" + parts;
}

Rig guessed_rig(const RigGuess& guess, const std::string& name) {
    return parse_rig(parse_toml(guess_text(guess, {}, {}), name + " (its guessed rig)"));
}

}  // namespace voxrender
