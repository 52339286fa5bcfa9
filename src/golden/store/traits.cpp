#include "golden/store/traits.h"

#include <algorithm>

namespace voxrender {
namespace {

std::vector<PartChange> changed_parts(const Traits& before, const Traits& after) {
    std::vector<PartChange> parts;
    for (const auto& entry : *after[shape_aspect]) {
        const std::string& name = entry.first;
        const auto differs = [&](Aspect aspect) {
            return value_of(*before[aspect], name) != value_of(*after[aspect], name);
        };
        PartChange part{name};
        if (!before[shape_aspect]->contains(name)) {
            part.aspects = {"added"};
        } else {
            // A colour hash covers each voxel, so it tells nothing once the shape has changed.
            if (differs(shape_aspect)) {
                part.aspects.emplace_back("shape");
            } else if (differs(color_aspect)) {
                part.aspects.emplace_back("color");
            }
            if (differs(pose_aspect)) part.aspects.emplace_back("pose");
        }
        if (!part.aspects.empty()) parts.push_back(std::move(part));
    }
    for (const auto& [name, hash] : *before[shape_aspect]) {
        if (!after[shape_aspect]->contains(name)) parts.push_back({name, {"removed"}});
    }
    return parts;
}

}  // namespace

std::string_view value_of(const Hashes& hashes, const std::string& key) {
    const auto found = hashes.find(key);
    return found == hashes.end() ? std::string_view() : found->second;
}

std::vector<std::string> differing_keys(const Hashes& first, const Hashes& second) {
    Hashes differing;
    std::ranges::set_symmetric_difference(first, second, std::inserter(differing, differing.end()));
    std::vector<std::string> keys;
    keys.reserve(differing.size());
    for (const auto& [key, value] : differing) keys.push_back(key);
    return keys;
}

bool setting_changed(const Traits& before, const Traits& after, const std::string& key) {
    const std::string_view old_value = value_of(*before[setup_aspect], key);
    const std::string_view new_value = value_of(*after[setup_aspect], key);
    return !old_value.empty() && !new_value.empty() && old_value != new_value;
}

bool same_traits(const Traits& first, const Traits& second) {
    return std::ranges::equal(first, second, [](const auto& left, const auto& right) {
        return left && right && *left == *right;
    });
}

Explanation explain(const Traits& before, const Traits& after) {
    Explanation explanation{.parts = changed_parts(before, after)};
    const auto some_part = [&](const char* aspect) {
        return std::ranges::any_of(explanation.parts, [&](const PartChange& part) {
            return contains(part.aspects, aspect);
        });
    };
    const auto changed = [&](const std::string& key) {
        return setting_changed(before, after, key);
    };
    const bool moved = some_part("pose");
    const bool swapped = some_part("added") || some_part("removed");
    const bool by_palette = some_part("color") && changed(setting::built_in_palette);
    const bool by_poses = (moved || swapped) && changed(setting::built_in_poses);
    const bool by_rig = (moved || swapped) && changed(setting::built_in_rig);
    // A release that stands models elsewhere moves every part, and does nothing else to any.
    const bool by_placement =
        value_of(*before[setup_aspect], setting::placement_version) !=
            value_of(*after[setup_aspect], setting::placement_version) &&
        std::ranges::count(explanation.parts, std::vector<std::string>{"pose"},
                           &PartChange::aspects) == std::ssize(*after[shape_aspect]);
    const bool by_user = !by_poses && !by_rig && !by_placement;

    std::vector<std::string>& causes = explanation.causes;
    // A model moves its own parts, as when it grows or loses a marker. Only a table poses them.
    const bool by_table = moved && changed(setting::own_tables);
    const bool by_model = moved && by_user && !by_table && !changed(setting::options);
    if (some_part("shape") || (some_part("color") && !by_palette) || (swapped && by_user) ||
        by_model) {
        causes.emplace_back("art");
    }
    if (by_table) causes.emplace_back("pose");
    if (by_palette) causes.push_back(setting::built_in_palette);
    if (by_poses) causes.push_back(setting::built_in_poses);
    if (by_rig) causes.push_back(setting::built_in_rig);
    if (changed(setting::frame_time)) causes.emplace_back("timing");
    // A camera may follow the model.
    const bool reframed = changed(setting::camera) || changed(setting::window);
    if (changed(setting::look) || changed(setting::options) ||
        (reframed && explanation.parts.empty())) {
        causes.emplace_back("settings");
    }
    if (causes.empty() || (changed(setting::look_version) && !changed(setting::look))) {
        causes.emplace_back("renderer");
    }
    return explanation;
}

}  // namespace voxrender
