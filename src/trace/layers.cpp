#include "trace/layers.h"

#include <algorithm>
#include <utility>

namespace voxrender {
namespace {

// In place of a hit's cell. Few stretches become layers, so the rest of the hit waits until then.
constexpr std::int32_t unplaced = -1;

Layer plain_stretch(const Stage& stage, std::uint32_t number, const Crossing& ray, int material) {
    const StageBox& box = stage.boxes[number];
    const float bias = stage.bodies[box.body].bias;
    float enter = blocked;
    float leave = unlimited;
    for (int axis = 0; axis < 3; ++axis) {
        const float to_low = (box.low[axis] - ray.origin[axis]) * ray.inverse[axis];
        const float to_high = (box.high[axis] - ray.origin[axis]) * ray.inverse[axis];
        enter = std::max(enter, std::min(to_low, to_high));
        leave = std::min(leave, std::max(to_low, to_high));
    }
    return {{enter + bias, std::int32_t(8 * number), unplaced}, leave + bias, material};
}

void place_hit(const Stage& stage, int i, Rays& rays, Hit& hit) {
    const Candidate own{std::uint32_t(hit.box_side / 8), i, i + 1};
    find_crossings(stage, {&own, 1}, rays, [&](std::uint32_t box, int, const Crossing& ray) {
        hit = make_hit(stage, box, ray, cross_box(stage.boxes[box], ray)[0]);
    });
}

// Steps from cell to cell with the kernel's own arithmetic, so that the two agree on every plane.
void add_stretches(const Stage& stage, std::uint32_t number, const Crossing& ray, float far,
                   std::vector<Layer>& stretches) {
    const StageBox& box = stage.boxes[number];
    const float bias = stage.bodies[box.body].bias;
    auto [at, exit] = cross_box(box, ray);
    if (box.box->fill == Fill::painted) {
        const int material = material_at(stage, box, at.side, at.cell);
        if (material == 0) return;
        stretches.push_back({make_hit(stage, number, ray, at), exit.distance + bias, material});
        return;
    }
    const CellGrid grid = cell_grid(stage, box);
    const glm::vec3 ahead = glm::step(0.0F, ray.direction);
    for (Texel last = 0;;) {
        const glm::vec3 next = (glm::vec3(at.cell) + ahead - ray.origin) * ray.inverse;
        const int axis = smallest_axis(next);
        const Texel texel = grid.texels[grid.index(at.cell - glm::ivec3(box.low))];
        if (texel != 0 && texel != last) {
            stretches.push_back({make_hit(stage, number, ray, at), 0,
                                 stage.scene.parts[box.part].part->first_material + texel});
        }
        if (texel != 0) stretches.back().end = next[axis] + bias;
        const bool goes_on = next[axis] < exit.distance && next[axis] + bias < far;
        if (!goes_on) return;
        last = texel;
        at.distance = next[axis];
        at.side = 2 * axis + (ray.direction[axis] < 0 ? 1 : 0);
        at.cell[axis] += ray.direction[axis] < 0 ? -1 : 1;
    }
}

// Of a ray's stretches, keeps the layers behind its nearest glass.
void keep_layers(float nearest, int material, std::vector<Layer>& stretches) {
    std::ranges::sort(stretches, {}, [](const Layer& stretch) {
        return std::pair(stretch.hit.distance, -stretch.hit.box_side);
    });
    std::array<int, max_glass_layers> met;  // In the glass that the ray is in.
    met[0] = material;
    std::size_t met_count = 1;
    float glass_end = nearest;
    std::size_t kept = 0;
    for (const Layer& stretch : stretches) {
        if (stretch.hit.distance > glass_end + max_bias) met_count = 0;
        glass_end = std::max(glass_end, stretch.end);
        if (stretch.hit.distance < nearest ||
            std::count(met.begin(), met.begin() + met_count, stretch.material) > 0)
            continue;
        met[met_count++] = stretch.material;
        stretches[kept++] = stretch;
        if (kept + 1 == max_glass_layers) break;
    }
    stretches.resize(kept);
}

// A ray through a ball of glass crosses many boxes, and most often never leaves the glass: its
// lengths in them then add up to the whole way. One part's solid boxes never overlap.
void drop_unbroken_rays(const Stage& stage, Tile& tile) {
    const Face& face = tile.faces[1];
    const auto others = std::partition(
        tile.candidates.begin(), tile.candidates.end(), [&](const Candidate& candidate) {
            const StageBox& box = stage.boxes[candidate.box];
            return box.one_material && box.part == face.part &&
                   material_at(stage, box, 0, box.low) == face.material;
        });
    const Lengths alike = find_lengths(stage, {tile.candidates.begin(), others}, tile.rays);
    const Lengths unlike = find_lengths(stage, {others, tile.candidates.end()}, tile.rays);
    for (int i = 0; i < tile.rays.count; ++i) {
        if (unlike.last[i] == blocked &&
            alike.last[i] - alike.first[i] - alike.within[i] < max_bias / 2)
            tile.rays.far[i] = blocked;
    }
}

}  // namespace

void find_layers(const Stage& stage, std::span<const Footprint> boxes, const Lanes<float>& depths,
                 Tile& tile, Layers& layers) {
    Rays& rays = tile.rays;
    for (int i = 0; i < rays.count; ++i) layers[i].clear();
    list_candidates(stage, boxes, Seen::glass, tile);
    if (tile.candidates.size() == 1 && stage.boxes[tile.candidates[0].box].one_material) return;
    const Lanes<float> nearest = rays.far;
    for (int i = 0; i < rays.count; ++i) rays.far[i] = tile.face[i] == 0 ? blocked : depths[i];
    drop_unbroken_rays(stage, tile);
    const StageBox* last = nullptr;
    int material = 0;
    find_crossings(stage, tile.candidates, rays,
                   [&](std::uint32_t number, int i, const Crossing& ray) {
                       const StageBox& box = stage.boxes[number];
                       if (!box.one_material)
                           return add_stretches(stage, number, ray, depths[i], layers[i]);
                       if (std::exchange(last, &box) != &box)
                           material = material_at(stage, box, 0, box.low);
                       layers[i].push_back(plain_stretch(stage, number, ray, material));
                   });
    for (int i = 0; i < rays.count; ++i) {
        if (layers[i].empty()) continue;
        keep_layers(nearest[i], tile.faces[tile.face[i]].material, layers[i]);
        for (Layer& layer : layers[i]) {
            if (layer.hit.cell == unplaced) place_hit(stage, i, rays, layer.hit);
        }
    }
}

bool hit_layer(const Layers& layers, std::size_t number, Tile& tile) {
    bool any = false;
    for (int i = 0; i < tile.rays.count; ++i) {
        const bool has_it = number < layers[i].size();
        set_hit(has_it ? layers[i][number].hit : Hit(), i, tile.rays, tile.hits);
        any |= has_it;
    }
    return any;
}

}  // namespace voxrender
