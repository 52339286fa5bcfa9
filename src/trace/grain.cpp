#include "trace/grain.h"

#include <algorithm>
#include <bit>

#include "core/memory.h"
#include "core/parallel.h"
#include "trace/surface.h"

namespace voxrender {
namespace {

constexpr double porous_weight = 32;  // In boxes.
constexpr double least_grain_boxes = 512;
// The bits then take no more room than the hierarchy that they spare.
constexpr double most_cells_a_box = 512;
constexpr double most_grain_cells = 1 << 27;
constexpr float farthest_grain = 1 << 17;  // Floats are exact to 1/64 of a voxel up to here.
constexpr std::size_t most_buckets = 1 << 17;

// Sets the box's cells that lie in the 32 from x = `first`.
void add_cells(const Stage& stage, const StageBox& box, int first, Grain& grain) {
    const glm::ivec3 low = glm::ivec3(box.low) - grain.low;
    const glm::ivec3 high = glm::ivec3(box.high) - grain.low;
    const int begin = std::max(low.x, first);
    const int count = std::min(high.x, first + 32) - begin;
    if (count <= 0 || box.glass) return;
    const CellGrid grid = box.has_holes ? cell_grid(stage, box) : CellGrid{};
    for (int z = low.z; z < high.z; ++z) {
        for (int y = low.y; y < high.y; ++y) {
            std::uint32_t bits = UINT32_MAX >> (32 - count);
            if (box.has_holes) {
                const Texel* row = grid.texels + grid.index(glm::ivec3(begin, y, z) - low);
                bits = 0;
                for (int x = count - 1; x >= 0; --x) {
                    bits = 2 * bits + unsigned(row[x * grid.strides.x] != 0);
                }
            }
            grain.words[box.has_holes ? 1 : 0][grain.word_of({begin, y, z})] |= bits << begin % 32;
        }
    }
}

std::shared_ptr<Grain> make_grain(const Stage& stage) {
    Bounds<glm::vec3> all;
    for (const Body& body : std::span(stage.bodies).subspan(1)) {
        if (body.to_scene != stage.bodies[1].to_scene) return nullptr;
        all.add(body.bounds);
    }
    double boxes = 0;
    for (const StageBox& box : stage.boxes) {
        if (box.box->fill == Fill::painted) return nullptr;
        boxes += box.has_holes ? porous_weight : 1;
    }
    if (boxes <= least_grain_boxes) return nullptr;
    const glm::dvec3 size = all.high - all.low + 2.0F * grain_margin;
    if (size.x * size.y * size.z > std::min(boxes * most_cells_a_box, most_grain_cells) ||
        glm::length(all.low) + glm::length(size) > farthest_grain) {
        return nullptr;
    }

    auto grain = std::make_shared<Grain>();
    grain->low = glm::ivec3(all.low) - grain_margin;
    grain->size = size;
    const int strips = (grain->size.x + 31) / 32;
    // Look-ups read whole vectors, and the words to their right.
    const std::size_t words = grain->word_of({32 * (strips + 1), 32, 0});
    for (auto& kind : grain->words) kind.resize(words);
    grain->known_faces =
        std::vector<Grain::Bucket>(std::min(std::bit_ceil(std::size_t(boxes)), most_buckets));
    for_each_index(strips, [&](std::size_t strip) {
        for (const StageBox& box : stage.boxes) add_cells(stage, box, 32 * strip, *grain);
    });
    return grain;
}

}  // namespace

const Grain* stage_grain(const Stage& stage) {
    // While it waits for the cells, this thread must not pick up a task that needs them.
    std::call_once(stage.grain_made, [&] { isolated([&] { stage.grain = make_grain(stage); }); });
    return stage.grain.get();
}

}  // namespace voxrender
