#include "rig/fitting/face.h"

#include <utility>

namespace voxrender {
namespace {

// By slot, adding up to 1.
std::array<double, 256> shares_seen(const FrontView& view, int columns, int from_row, int to_row,
                                    int way) {
    std::array<double, 256> shares{};
    double total = 0;
    for (int row = from_row; row < to_row; ++row) {
        for (int x = view.left - columns + 1; x < view.right + columns; ++x) {
            const std::uint8_t slot = view.outermost(x, row, way);
            shares[slot] += 1;
            total += slot != 0 ? 1 : 0;
        }
    }
    shares[0] = 0;
    for (double& share : shares) share /= std::max(total, 1.0);
    return shares;
}

int middle_columns(const FrontView& view) {
    return std::max(2, view.height / 14);
}

std::array<double, 256> shares_of_face(const FrontView& view, int neck) {
    return shares_seen(view, middle_columns(view), neck,
                       neck + std::max(2, (view.height - neck) / 3), 1);
}

}  // namespace

// Skin is from pink to tan, and less vivid than blond, ginger or brown hair.
Tones find_tones(std::span<const Material> materials) {
    Tones tones;
    for (std::size_t slot = 1; slot < std::min(materials.size(), tones.skin.size()); ++slot) {
        const auto [r, g, b, alpha] = materials[slot].color;
        tones.skin[slot] = r >= 110 && g >= b && 3 * (g - b) <= 2 * (r - b) && 8 * (r - b) >= r &&
                           8 * (r - b) <= 5 * r;
        tones.colors[slot] = {r, g, b};
        tones.dark[slot] = r + g + b < 200;
    }
    return tones;
}

std::optional<int> eye_row(const FrontView& view, const Tones& tones, int way) {
    const auto shows = [&](const SlotSet& slots, int column, int row) {
        return slots[view.outermost(view.right + column, row, way)] &&
               slots[view.outermost(view.left - column, row, way)];
    };
    for (int row = view.height / 2; row < view.height; ++row) {
        if (!shows(tones.skin, 0, row)) continue;
        for (int column = 1; column <= view.height / 6; ++column) {
            if (shows(tones.dark, column, row) && shows(tones.skin, column, row - 1)) return row;
        }
    }
    return std::nullopt;
}

double share_of(const SlotSet& slots, const FrontView& view, int from_row, int to_row, int way) {
    const auto shares = shares_seen(view, middle_columns(view), from_row, to_row, way);
    double sum = 0;
    for (std::size_t slot = 0; slot < slots.size(); ++slot) sum += slots[slot] ? shares[slot] : 0;
    return sum;
}

SlotSet own_skin(const FrontView& view, const Tones& tones, int neck) {
    const auto face = shares_of_face(view, neck);
    SlotSet own;
    for (std::size_t slot = 1; slot < own.size(); ++slot)
        own[slot] = tones.skin[slot] && face[slot] > 0;
    return own;
}

VoxelBlock without_hair(const FrontView& view, const Tones& tones, int hip, int neck) {
    const int middle = std::max(2, view.height / 8);
    const auto rear = shares_seen(view, view.columns, neck, view.height, -1);
    const auto face = shares_of_face(view, neck);
    const auto chest = shares_seen(view, middle, hip, neck, 1);
    const auto belly = shares_seen(view, middle, hip, (hip + neck) / 2, 1);
    const auto may_be_hair = [&](std::size_t slot) {
        return chest[slot] < 0.3 && belly[slot] < 0.1 &&
               face[slot] < (tones.skin[slot] ? 0.01 : 0.6);
    };
    SlotSet hair;
    for (std::size_t main = 1; main < hair.size(); ++main) {
        if (rear[main] <= 0.03 || !may_be_hair(main)) continue;
        hair[main] = true;
        for (std::size_t shade = 1; shade < hair.size(); ++shade) {
            const glm::ivec3 apart = glm::abs(tones.colors[shade] - tones.colors[main]);
            if (apart.x + apart.y + apart.z < 110 && chest[shade] == 0 && may_be_hair(shade))
                hair[shade] = true;
        }
    }

    // A coat may match a hat, but does not hang from it.
    const std::vector<std::uint8_t>& slots = view.block.slots;
    std::vector<std::uint8_t> hangs(slots.size());
    const int brow = view.floor + (2 * neck + view.height) / 3;
    const int above =
        view.block.index({view.block.box.low.x - 1, view.block.box.low.y - 1, brow + 1});
    const auto enters = [&](int index) {
        return index < above && hair[slots[index]] && std::exchange(hangs[index], 1) == 0;
    };
    std::vector<int> found;
    for (int index = above - view.block.size.x * view.block.size.y; index < above; ++index) {
        if (enters(index)) found.push_back(index);
    }
    spread(found, view.block.corner_steps(), enters);

    // From the outside in, since artists fill a body with any colour.
    VoxelBlock bare = view.block;
    const CellBox& box = bare.box;
    for (int z = box.low.z; z < view.floor + neck; ++z) {
        for (int x = box.low.x; x < box.high.x; ++x) {
            for (const int step : {1, -1}) {
                int y = step > 0 ? box.low.y : box.high.y - 1;
                for (; y >= box.low.y && y < box.high.y; y += step) {
                    const int index = bare.index({x, y, z});
                    if (bare.slots[index] != 0 && hangs[index] == 0) break;
                    bare.slots[index] = 0;
                }
            }
        }
    }
    return bare;
}

}  // namespace voxrender
