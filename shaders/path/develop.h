// From film to pixels. Soft light is fitted to the paths of a plane's pixels, across tiles.
#pragma once

#include <memory>
#include <vector>

#include "shaders/path/film.h"

namespace voxrender {

// Sums over paths, each at a place (x, y) in pixels, from which to fit a slope to their light.
struct Moments {
    glm::vec4 light{0.0F}, light_x{0.0F}, light_y{0.0F};
    glm::vec4 places{0.0F};   // x, y, 1
    glm::vec4 squares{0.0F};  // xx, yy, xy
};

// What is kept of a tile's film until its neighbours are ready. Lists are in the order of planes.
struct Negative {
    struct Tint {
        glm::vec4 color;
        std::uint32_t plane;
        int pixel;
    };
    struct Block {
        Moments sums;
        std::uint32_t plane;
        glm::ivec2 place;
    };
    PaintedTile pixels;  // All but their soft light.
    std::vector<Tint> tints;
    std::vector<Block> blocks;
};

[[nodiscard]] std::unique_ptr<Negative> make_negative(const Film& film, int samples,
                                                      const Sharing& sharing);

// A tile and its eight neighbours, row by row; null where nothing shows.
using Negatives = std::array<const Negative*, 9>;

// The pixels of the middle tile.
[[nodiscard]] PaintedTile develop(const Negatives& tiles, const Sharing& sharing);

}  // namespace voxrender
