// How two models differ, as data and in words. docs/diff.md says what counts as a difference.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/maths.h"

namespace voxrender {

inline constexpr std::size_t max_object_markers = 4;  // More of that slot are ordinary paint.

struct Model;

enum class Presence : std::uint8_t { kept, added, removed };

struct ObjectDiff {
    std::string name;   // The new model's, unless it was removed.
    std::string label;  // The same, with its place if the name is empty or repeats.
    Presence presence = Presence::kept;
    std::int64_t added = 0;  // In voxels.
    std::int64_t removed = 0;
    std::int64_t recolored = 0;
    std::vector<std::string> changes;  // Such as "hidden" and "moved by (0, 1, 0)".
};

enum class MarkKind : std::uint8_t { added, removed, recolored, altered };

// Voxels of one part that the picture points out.
struct Mark {
    std::size_t part = 0;
    MarkKind kind = MarkKind::altered;
    std::shared_ptr<const std::vector<glm::ivec3>> cells;  // Null for all of it.
};

struct ModelDiff {
    std::vector<ObjectDiff> objects;  // Those that differ, by name.
    // Each of these holds a phrase for each change.
    std::vector<std::string> palette;
    std::vector<std::string> materials;
    std::vector<std::string> markers;
    std::vector<std::string> animation;
    std::vector<std::string> other;
    int unused_slots = 0;  // They changed, but no voxel has them, so they are no difference.

    int frame = 0;                           // The first in which an object differs.
    std::array<std::vector<Mark>, 2> marks;  // In that frame, on the old model and on the new.
    glm::dvec3 unmarked_move{0.0};           // Of all objects together, if there is more to show.

    [[nodiscard]] bool same() const {
        return objects.empty() && palette.empty() && materials.empty() && markers.empty() &&
               animation.empty() && other.empty();
    }
};

// A default Model stands for a file that is not there. Throws if they are too large to compare.
[[nodiscard]] ModelDiff diff_models(const Model& before, const Model& after);

// One line: "3 voxels added, 1 recolored; the marker changed", or "same".
[[nodiscard]] std::string diff_summary(const ModelDiff& diff);

// A line for each object that differs, then one for each other change.
[[nodiscard]] std::vector<std::string> diff_lines(const ModelDiff& diff);

// The model as sorted lines, one a voxel, for tools that compare text.
[[nodiscard]] std::vector<std::string> model_lines(const Model& model);

}  // namespace voxrender
