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
constexpr int task_layers = 32;

// Sets the box's cells in the `task_layers` from z = `first`.
void add_cells(const Stage& stage, const StageBox& box, int first, Grain& grain) {
    const glm::ivec3 low = glm::ivec3(box.low) - grain.low;
    const glm::ivec3 high = glm::ivec3(box.high) - grain.low;
    if (box.glass || high.z <= first || low.z >= first + task_layers) return;
    const CellGrid grid = box.has_holes ? cell_grid(stage, box) : CellGrid{};
    const auto add_word = [&](glm::ivec3 cell) {
        const int count = std::min(high.x, (cell.x | 31) + 1) - cell.x;
        std::uint32_t bits = UINT32_MAX >> (32 - count);
        if (box.has_holes) {
            const Texel* row = grid.texels + grid.index(cell - low);
            bits = 0;
            for (int x = count - 1; x >= 0; --x) {
                bits = 2 * bits + unsigned(row[std::ptrdiff_t{x} * grid.strides.x] != 0);
            }
        }
        grain.words[box.has_holes ? 1 : 0][grain.word_of(cell)] |= bits << cell.x % 32;
        grain.opaque[grain.bit_of(cell) / 32] |= bits << cell.x % 32;
    };
    for (int z = std::max(low.z, first); z < std::min(high.z, first + task_layers); ++z) {
        for (int y = low.y; y < high.y; ++y) {
            for (int x = low.x; x < high.x; x = (x | 31) + 1) add_word({x, y, z});
        }
    }
}

bool is_rigid(const glm::dmat3& turn) {
    const glm::dmat3 error = glm::transpose(turn) * turn - glm::dmat3(1);
    return glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) < 1e-3;
}

std::shared_ptr<Grain> make_grain(const Stage& stage) {
    Bounds<glm::vec3> all;
    for (const Body& body : std::span(stage.bodies).subspan(1)) {
        if (body.to_scene != stage.bodies[1].to_scene) return nullptr;
        all.add(body.bounds);
    }
    std::vector<Footprint> porous;
    std::size_t buckets = 0;
    for (std::uint32_t number = 0; number < stage.boxes.size(); ++number) {
        const StageBox& box = stage.boxes[number];
        if (box.box->fill == Fill::painted) return nullptr;
        if (box.has_holes && !box.glass) porous.push_back({box.low, box.high, number});
        // Little is seen of dense noise.
        buckets += !box.has_holes ? 1 : box.box->voxel_list != 0 ? 48 : 8;
    }
    const double boxes = stage.boxes.size() + porous_weight * porous.size();
    if (boxes <= least_grain_boxes || !is_rigid(glm::dmat3(stage.bodies[1].to_scene)))
        return nullptr;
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
    const auto clear = [](auto& items, std::size_t count) {
        reserve_in_large_pages(items, count);
        items.resize(count);
    };
    if (porous.size() < stage.boxes.size()) clear(grain->words[0], words);
    if (!porous.empty()) clear(grain->words[1], words);
    clear(grain->opaque, grain->bit_of({0, 0, grain->size.z}) / 32);
    clear(grain->known_faces, std::min(buckets, most_buckets));
    grain->porous_boxes = make_bins(porous, all.low, 16, glm::ivec2(grain->size) / 16);
    for_each_index((grain->size.z + task_layers - 1) / task_layers, [&](std::size_t task) {
        for (const StageBox& box : stage.boxes) add_cells(stage, box, task_layers * task, *grain);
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
