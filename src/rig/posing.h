// Posing: a dressed character in its poses and the frames of its clips, as scenes.
#pragma once

#include "model/scene.h"
#include "rig/motion/solve.h"
#include "rig/moves.h"

namespace voxrender {

// With neither, a clip plays at its own rate.
struct FrameOptions {
    std::optional<int> frames;  // Of each clip.
    std::optional<double> fps;
};

// A pose, or one frame of a clip.
struct PosedScene {
    std::string name;          // The pose's or the clip's.
    std::optional<int> frame;  // From 0, in a clip.
    double seconds = 0.1;      // How long a frame shows.
    Scene scene;
    std::shared_ptr<const SolvedPose> pose;          // What the scene was made from.
    std::shared_ptr<const std::vector<Path>> files;  // The models that have a share in it.
    bool once = false;                               // Its clip does not loop.
};

struct PosedCharacter {
    std::vector<PosedScene> scenes;  // The poses, then the clips.
    std::vector<Path> files;         // Every model file that was used, the given ones first.
    std::vector<Path> tables;        // Every other file that was read.
};

// `solved` may hold the poses of `moves`, worked out on an equal skeleton.
[[nodiscard]] PosedCharacter pose_character(const Character& character, const Moves& moves,
                                            const FrameOptions& options, AssetCache& cache,
                                            const Reporter& reporter,
                                            std::span<const SolvedPose> solved = {});

}  // namespace voxrender
