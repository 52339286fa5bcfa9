// The animations of a glTF file, as a character's clips.
#pragma once

#include "formats/gltf/gltf.h"
#include "rig/moves.h"

namespace voxrender {

// Each animation is a clip, and one that has a single moment is a pose too. They hold plain turns,
// fitted to the character, and replace their namesakes. A clip that none of the `wanted` globs
// matches has only its name.
void add_imported_moves(const Character& character, const Path& path, const Names& wanted,
                        AssetCache& cache, Moves& moves);

[[nodiscard]] std::shared_ptr<const GltfFile> cached_gltf(const Path& path, AssetCache& cache);

// From where a file's nodes are, to a pose.
using Retarget = std::function<Pose(const std::vector<Transform>& nodes)>;

// Each of these is empty if the file does not suit it. The arguments must outlive it.

// Each joint and socket moves as the node of its name does, if most have one. If `exact`, every
// joint must have such a node, in the same place, as in a file that was exported from this
// character.
[[nodiscard]] Retarget retarget_by_name(const Skeleton& skeleton, const GltfFile& file, bool exact);

// From one humanoid to another, whatever their names, sizes and rest poses.
[[nodiscard]] Retarget retarget_by_role(const Character& character, const GltfFile& file);

// The first bone with that name.
[[nodiscard]] std::optional<std::size_t> find_bone(const GltfFile& file, const std::string& name);

}  // namespace voxrender
