// Which parts a character wears and carries with one weapon set, and the scene that they make.
#pragma once

#include "model/scene.h"
#include "rig/dressing/character.h"
#include "rig/motion/solve.h"

namespace voxrender {

// What the scenes of one character share, and what they turn out to use.
struct UsedFiles {
    std::shared_ptr<std::vector<Material>> materials = std::make_shared<std::vector<Material>>();
    std::map<std::string, int> first_material;  // By file.
    std::vector<Path> files;                    // Those that are drawn.
    std::vector<Path> imports;
};

// A part whose `joint` counts the skeleton's joints.
struct FittedPart {
    std::shared_ptr<const Part> part;
    Transform to_rest{1.0};
};

// Something in a socket.
struct HeldItem {
    std::size_t socket = 0;
    std::vector<FittedPart> parts;  // `to_rest` leads to the socket.
    Extent box;                     // In the socket.
};

// A cloak, or whatever else hangs.
struct Cloak {
    std::size_t joint = 0;
    Extent box;
    std::vector<FittedPart> parts;
};

struct WornParts {
    std::vector<FittedPart> on_joints;
    std::vector<HeldItem> held;
    std::vector<Cloak> cloaks;
    std::shared_ptr<std::vector<Path>> files = std::make_shared<std::vector<Path>>();
};

[[nodiscard]] WornParts choose_parts(const Loader& loader, const Character& character,
                                     const Gear& gear, UsedFiles& used,
                                     std::optional<int> pulled = {});

// How many voxels a blade has come out, if a hand has just begun to draw it. It may be longer than
// its scabbard, so the rest of it is still left out.
[[nodiscard]] std::optional<int> pulled_from_sheath(const Skeleton& skeleton,
                                                    const SolvedPose& solved);

// Lets the cloak hang in `solved`, and places every part.
[[nodiscard]] std::vector<PlacedPart> place_parts(const Skeleton& skeleton, const WornParts& worn,
                                                  SolvedPose& solved);

}  // namespace voxrender
