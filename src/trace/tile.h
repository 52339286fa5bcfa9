// What the camera sees in a square of pixels.
#pragma once

#include <span>
#include <vector>

#include "trace/bins.h"
#include "trace/quad.h"
#include "trace/rays.h"

namespace voxrender {

inline constexpr int tile_side = 8;
inline constexpr int tile_pixels = tile_side * tile_side;
inline constexpr int max_planes = batch_size / tile_pixels;

// One side of one cell. A tile's samples fall on a few of them, so looks work face by face.
struct Face {
    std::uint32_t body = 0;  // 0 for the floor.
    std::uint32_t part = 0;
    int side = 0;
    int material = 0;
    glm::ivec3 cell{0};      // In the body's space.
    glm::vec3 normal{0.0F};  // In scene space, towards the viewer.
    bool from_within = false;
    int begin = 0;  // Its samples lie from here up to `end`, among others.
    int end = 0;
};

// A plane is one sample of each pixel. Sample (row * planes + plane) * tile_side + column.
struct Tile {
    Rays rays;  // `far` is the depth of each hit.
    Hits hits;
    Lanes<std::uint16_t> face;  // Which of `faces` each sample shows; 0, a blank, for none.
    std::vector<Face> faces;
    std::vector<Candidate> candidates;
    glm::vec2 corner{0.0F};
    int planes = 0;
};

// The aa * aa places in a pixel where it is sampled, no two on one row or column.
[[nodiscard]] std::vector<glm::vec2> sample_places(int aa);

// Aims a ray at each of up to max_planes places in each pixel of the tile at `corner`.
void aim_tile(const Stage& stage, const View& view, glm::ivec2 corner,
              std::span<const glm::vec2> places, Tile& tile);

// Fills `candidates` with the seen boxes.
void list_candidates(const Stage& stage, std::span<const Footprint> boxes, Seen seen, Tile& tile);

// Finds what each ray hits among the seen boxes. It is quickest with the nearest first.
void trace_tile(const Stage& stage, std::span<const Footprint> boxes, Seen seen, Tile& tile);

// Lets the rays that hit nothing land on the floor, and forgets the other hits.
void trace_floor(const Stage& stage, Tile& tile);

// Fills `face` and `faces` from the hits. Returns whether there are any.
bool find_faces(const Stage& stage, Tile& tile);

// A value for each sample, from its face's terms in 1, u, v and uv.
void blend_on_faces(const Stage& stage, const Tile& tile, const Quad* terms, Lanes<float>& values);

}  // namespace voxrender
