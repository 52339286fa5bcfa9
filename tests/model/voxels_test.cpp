#include "model/voxels.h"

#include <gtest/gtest.h>

#include <array>
#include <map>
#include <random>

namespace voxrender {
namespace {

using Cells = std::map<std::array<int, 3>, int>;

constexpr int glass_slot = 3;

std::vector<Material> materials() {
    std::vector<Material> list(256);
    list[glass_slot].transparency = 0.5F;
    return list;
}

template <class SlotAt>
std::vector<Voxel> fill(glm::ivec3 low, glm::ivec3 high, SlotAt slot_at) {
    std::vector<Voxel> voxels;
    for (int z = low.z; z < high.z; ++z) {
        for (int y = low.y; y < high.y; ++y) {
            for (int x = low.x; x < high.x; ++x) {
                voxels.push_back({std::uint8_t(x), std::uint8_t(y), std::uint8_t(z),
                                  std::uint8_t(slot_at(x, y, z))});
            }
        }
    }
    return voxels;
}

void expect_same_cells(const Shape& shape, const std::vector<Voxel>& voxels) {
    Cells expected;
    for (const Voxel voxel : voxels) expected[{voxel.x, voxel.y, voxel.z}] = voxel.slot;
    std::erase_if(expected, [](const auto& cell) { return cell.second == 0; });
    Cells found;
    for (const Box& box : shape.boxes) {
        const auto texel_at = [&](int x, int y, int z) {
            return shape.texels.at(texel_index(box, 0, glm::ivec3(x, y, z) - box.low));
        };
        for (const Voxel cell : fill(box.low, box.high, texel_at)) {
            if (cell.slot == 0 && box.fill == Fill::porous) continue;
            ASSERT_EQ(box.glass, cell.slot == glass_slot);
            ASSERT_TRUE(found.insert({{cell.x, cell.y, cell.z}, cell.slot}).second);
        }
    }
    EXPECT_TRUE(found == expected);
}

TEST(VoxelShape, NoVoxelsMakeNoBoxes) {
    EXPECT_TRUE(voxel_shape({}, materials()).boxes.empty());
}

TEST(VoxelShape, ABlockOfManyColoursIsOneBoxAcrossBricks) {
    const auto voxels =
        fill({5, 14, 230}, {40, 35, 256}, [](int x, int y, int z) { return 4 + (x + y + z) % 9; });
    const Shape shape = voxel_shape(voxels, materials());
    EXPECT_EQ(shape.boxes.size(), 1);
    expect_same_cells(shape, voxels);
}

TEST(VoxelShape, FarCornersCostOnlyTheirOwnTexels) {
    const std::vector<Voxel> voxels = {{0, 0, 0, 1}, {255, 255, 255, 2}};
    const Shape shape = voxel_shape(voxels, materials());
    EXPECT_EQ(shape.texels.size(), 2);
    expect_same_cells(shape, voxels);
}

TEST(VoxelShape, GlassNeverMergesWithOpaque) {
    const auto voxels =
        fill({0, 0, 0}, {4, 4, 4}, [](int x, int, int) { return x < 2 ? 1 : glass_slot; });
    const Shape shape = voxel_shape(voxels, materials());
    EXPECT_EQ(shape.boxes.size(), 2);
    expect_same_cells(shape, voxels);
}

TEST(VoxelShape, TheLastVoxelOfACellWinsAndSlotZeroEmptiesIt) {
    const std::vector<Voxel> voxels = {{1, 1, 1, 5}, {2, 1, 1, 5}, {1, 1, 1, 6}, {2, 1, 1, 0}};
    EXPECT_EQ(voxel_shape(voxels, materials()).texels, std::vector<Texel>{6});
}

TEST(VoxelShape, ACheckerboardIsOnePorousBoxABrick) {
    const auto voxels =
        fill({0, 0, 0}, {32, 32, 16}, [](int x, int y, int z) { return (x + y + z) % 2; });
    const Shape shape = voxel_shape(voxels, materials());
    EXPECT_EQ(shape.boxes.size(), 4);
    expect_same_cells(shape, voxels);
}

TEST(VoxelShape, NoiseOfAnyDensityKeepsEveryCellInFewBoxes) {
    std::mt19937 random(1);
    for (const unsigned percent : {1, 10, 50, 90, 99}) {
        const auto voxels = fill({224, 8, 0}, {256, 32, 16}, [&](int, int, int) {
            if (random() % 100 >= percent) return 0;
            return random() % 100 < percent / 4 ? glass_slot : 1;
        });
        const Shape shape = voxel_shape(voxels, materials());
        EXPECT_LT(shape.boxes.size(), 4 * 600) << percent;
        expect_same_cells(shape, voxels);
    }
}

}  // namespace
}  // namespace voxrender
