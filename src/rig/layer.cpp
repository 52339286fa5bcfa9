#include "rig/layer.h"

#include <set>

#include "core/text.h"

namespace voxrender {

Scene layer_scene(Scene whole, const LayerOptions& options) {
    for (PlacedPart& placed : whole.parts) {
        const auto matches = [&](const std::string& glob) {
            return part_matches(glob, *placed.part);
        };
        placed.held_out = std::ranges::any_of(options.hide, matches) ||
                          (!options.only.empty() && std::ranges::none_of(options.only, matches));
    }
    if (!options.holdout)
        std::erase_if(whole.parts, [](const PlacedPart& placed) { return placed.held_out; });
    return whole;
}

void check_layer(const LayerOptions& options, const Character& character,
                 const PosedCharacter& posed, const Reporter& reporter) {
    if (options.only.empty() && options.hide.empty()) return;
    std::set<std::string> found;
    const auto add = [&](const Part& part) {
        for (const std::string& name : part_names(part)) found.insert(name);
    };
    for (const Piece& piece : character.pieces) {
        if (!piece.gathered) std::ranges::for_each(piece.model->parts, add);
    }
    for (const PosedScene& one : posed.scenes) {
        for (const PlacedPart& placed : one.scene.parts) add(*placed.part);
    }
    // A rig's name may match nothing: one character in a batch has no cloak.
    std::set<std::string> known = found;
    for (const RigPart& part : character.skeleton.rig->parts)
        known.insert(shown_name(*character.skeleton.rig, part.name));
    for (const Item& item : character.skeleton.rig->items) known.insert(item.name);
    const auto idle = [&](const std::string& glob) {
        return std::ranges::none_of(
            known, [&](const std::string& name) { return glob_matches(glob, name); });
    };
    found.erase("");
    for (const Names* globs : {&options.only, &options.hide}) {
        for (const std::string& glob : *globs) {
            if (!idle(glob)) continue;
            const std::string cause =
                unknown_name("part, layer or group", glob, {found.begin(), found.end()});
            if (globs == &options.only && std::ranges::all_of(*globs, idle))
                throw Error(character.name, cause);
            warn(reporter, character.name, cause);
        }
    }
}

}  // namespace voxrender
