// A scene laid out for tracing: one flat list of boxes, each in the space of a rigid body.
#pragma once

#include <any>
#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "model/scene.h"
#include "trace/isa.h"

namespace voxrender {

// Parts that share a transform and a rank. Their boxes lie on one lattice, so they tie exactly.
struct Body {
    Transform to_scene{1.0};
    glm::mat4 from_scene{1.0F};
    std::array<glm::vec3, 6> normals{};  // Of each side, in scene space.
    // Added to hit distances. Bodies share planes all the time, and rounding must not pick the
    // winner. It is never negative, so that a box's bounds still hold its hits.
    float bias = 0;
    Bounds<glm::vec3> bounds;  // Of its boxes, in its own space.
};

inline constexpr float max_bias = 1.0F / 32;

struct StageBox {
    glm::vec3 low{0.0F};  // Whole numbers, in its body's space.
    glm::vec3 high{0.0F};
    const Box* box = nullptr;
    std::uint32_t body = 0;
    std::uint32_t part = 0;
    bool glass = false;
    bool has_holes = false;     // Its surface, and not only its sides, decides a hit.
    bool one_material = false;  // Solid glass, all alike.
};

struct Bvh;
struct Grain;
struct Scratch;

struct Stage {
    Scene scene;
    std::vector<Body> bodies;     // The first is the floor, which has no boxes.
    std::vector<StageBox> boxes;  // At equal distances the later wins.
    bool has_glass = false;
    Isa isa = Isa::baseline;  // One that the machine has.
    std::shared_ptr<Scratch> scratch;

    mutable std::once_flag bvh_built;  // On first use: see bvh.h.
    mutable std::shared_ptr<Bvh> bvh;
    mutable std::once_flag grain_made;  // Likewise: see grain.h.
    mutable std::shared_ptr<Grain> grain;
};

// Which boxes a ray can meet.
enum class Seen : std::uint8_t { all, opaque, glass };

[[nodiscard]] inline bool is_seen(const StageBox& box, Seen seen) {
    return seen == Seen::all || box.glass == (seen == Seen::glass);
}

// A box can take 300 bytes while it is traced, and a scene must fit in 4 GB.
inline constexpr std::size_t max_stage_boxes = 8'000'000;

[[nodiscard]] std::size_t count_boxes(const Scene& scene);

// It is traced with nothing better than `isa`.
[[nodiscard]] std::unique_ptr<const Stage> make_stage(const Scene& scene, Isa isa = Isa::best);

// What each thread keeps while it works on a stage: one of each kind, made on first use.
enum class Kept : std::uint8_t { samples, paths, sun, sky };
[[nodiscard]] std::any& thread_slot(const Stage& stage, Kept kind);

template <class Value>
[[nodiscard]] Value& kept(const Stage& stage, Kept kind) {
    std::any& slot = thread_slot(stage, kind);
    return slot.has_value() ? *std::any_cast<Value>(&slot) : slot.emplace<Value>();
}

// From a part's shape to scene space.
[[nodiscard]] Transform shape_to_scene(const PlacedPart& placed);

}  // namespace voxrender
