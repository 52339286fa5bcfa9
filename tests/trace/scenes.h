// Small scenes for the tracer's tests, with their voxels kept for the reference.
#pragma once

#include <algorithm>
#include <random>

#include "model/voxels.h"
#include "render/render.h"

namespace voxrender {

struct TestPart {
    std::vector<Voxel> voxels;
    Transform to_scene{1.0};
    Lattice lattice;
    int rank = 0;
};

// Slot s is the colour (s, 255 - s, 100).
inline std::vector<Material> test_materials() {
    std::vector<Material> materials(256);
    for (int slot = 0; slot < 256; ++slot) {
        materials[slot] = {{std::uint8_t(slot), std::uint8_t(255 - slot), 100, 255}, slot};
    }
    return materials;
}

inline Scene make_scene(const std::vector<TestPart>& parts,
                        const std::vector<Material>& materials = test_materials()) {
    Scene scene{{}, std::make_shared<std::vector<Material>>(materials)};
    for (const TestPart& part : parts) {
        const Part made{.name = "part" + std::to_string(scene.parts.size()),
                        .shape = std::make_shared<Shape>(voxel_shape(part.voxels, materials)),
                        .lattice = part.lattice,
                        .rank = part.rank};
        scene.parts.push_back({std::make_shared<Part>(made), part.to_scene});
    }
    return scene;
}

inline std::vector<Voxel> block(glm::ivec3 size, int slot) {
    std::vector<Voxel> voxels;
    voxels.reserve(size.x * size.y * size.z);
    for (int i = 0; i < size.x * size.y * size.z; ++i) {
        voxels.push_back({std::uint8_t(i % size.x), std::uint8_t(i / size.x % size.y),
                          std::uint8_t(i / size.x / size.y), std::uint8_t(slot)});
    }
    return voxels;
}

inline double between(std::mt19937& random, double least, double most) {
    return least + (most - least) * (random() / 4294967296.0);
}

// A cube of noise, mirrored or turned on its lattice, then turned and moved freely.
inline TestPart random_part(std::mt19937& random, int side, double density) {
    TestPart part{block(glm::ivec3(side), 1)};
    std::erase_if(part.voxels, [&](Voxel) { return between(random, 0, 1) > density; });
    for (Voxel& voxel : part.voxels) voxel.slot = 1 + random() % 255;
    std::swap(part.lattice.axes[random() % 3], part.lattice.axes[0]);
    part.lattice.axes[random() % 3] *= -1;
    part.lattice.offset = {int(random() % 5) - 2, int(random() % 5) - 2, int(random() % 5) - 2};
    const auto triple = [&](double most) {
        return glm::dvec3{between(random, -most, most), between(random, -most, most),
                          between(random, -most, most)};
    };
    part.to_scene = translation(triple(3));
    part.to_scene *= Transform(euler_rotation(triple(180)));
    return part;
}

// The whole window, with the anchor at its centre.
inline Image picture(const Scene& scene, const Camera& camera, RenderSettings settings,
                     int side = 64) {
    settings.window = {-side / 2, -side / 2, side, side};
    const Shot shot{std::make_shared<Scene>(scene), camera};
    Canvas canvas{side, side};
    render_shots({&shot, 1}, settings, [&](std::size_t, Sprite sprite) {
        canvas.sprites.push_back(
            {sprite.x + side / 2, sprite.y + side / 2, std::move(sprite.image)});
    });
    return flatten(canvas);
}

}  // namespace voxrender
