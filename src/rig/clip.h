// Motion: poses at times, with waves and steps computed on top. docs/poses.md has the keys.
#pragma once

#include "rig/posture.h"

namespace voxrender {

enum class Ease : std::uint8_t { smooth, linear, in, out, jump };

struct ClipKey {
    double seconds = 0;
    Pose pose;
    Ease ease = Ease::smooth;  // Of the way to this key.
};

// Each amount is multiplied by the sine of the cycle, except `roll`, which grows with it.
struct Wave {
    std::string joint = root_joint;
    glm::dvec3 turn_degrees{0.0};
    glm::dvec3 roll_degrees{0.0};
    glm::dvec3 shift{0.0};
    double sway_degrees = 0;
    double cycles = 1;  // In the whole clip.
    double phase = 0;   // The share of a cycle by which it lags.
};

// A leg that moves steadily back while it stands, and swings forward through the air.
struct Step {
    std::string limb;   // Its foot moves by `stride` voxels, and rises by `lift` voxels; or else
    std::string joint;  // this turns through `stride` degrees, and rises by `lift` of its height.
    double stride = 0;
    double lift = 0;
    double stance = 0.5;  // The share of the clip that it stands for.
    double phase = 0;     // When it lands, as a share of the clip.
};

inline constexpr double default_clip_fps = 20;

struct Clip {
    std::string name;
    double seconds = 0;
    double fps = default_clip_fps;
    bool loops = false;
    std::vector<ClipKey> keys;  // At least one, in order of time.
    std::vector<Wave> waves;
    std::vector<Step> steps;
};

// What to do with a clip that names a pose which is not in the table.
enum class MissingPose : std::uint8_t { is_error, drops_clip };

// The file's [[clip]] tables, in order.
[[nodiscard]] std::vector<Clip> read_clips(const TomlValue& file, const Rig& rig,
                                           const std::vector<Pose>& poses, MissingPose missing);

// From 0 to 1, as `share` is.
[[nodiscard]] double eased(Ease ease, double share);

[[nodiscard]] Posture clip_posture(const Skeleton& skeleton, const Clip& clip, double seconds);

}  // namespace voxrender
