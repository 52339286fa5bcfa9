// Pixels, and pictures made of smaller pictures.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/color.h"

namespace voxrender {

[[nodiscard]] inline Image make_image(int width, int height, Rgba fill = {}) {
    return {width, height, std::vector<Rgba>(std::size_t(width) * height, fill)};
}

// An image and where its top-left corner lies: from a cell's anchor, or on a canvas.
struct Sprite {
    int x = 0;
    int y = 0;
    Image image;
};

// A rectangle of one colour.
struct Panel {
    Rect area;
    Rgba color;
};

// A picture that is put together a few rows at a time, so that a sheet is never in memory whole.
struct Canvas {
    int width = 0;
    int height = 0;
    Rgba background;
    std::vector<Sprite> sprites;  // Each is drawn over the earlier ones, clipped to the canvas.
    bool data = false;            // The levels are numbers, such as normals, and not light.
    std::vector<Panel> panels;    // Drawn likewise, under the sprites.
};

// What reaches into a window of a canvas, in its order. A sheet may have thousands of others.
struct CanvasPart {
    std::vector<const Panel*> panels;
    std::vector<const Sprite*> sprites;
};

// A middle grey, against which both black cloth and white shirts read. It is behind sheets, and
// shows through in a format that has no alpha.
inline constexpr Rgba default_backdrop{139, 145, 155, 255};

// A canvas that shows just this image.
[[nodiscard]] Canvas make_canvas(Image image);

// Source-over, on the sRGB levels, as browsers and game engines blend.
[[nodiscard]] Rgba over(Rgba top, Rgba bottom);

[[nodiscard]] CanvasPart part_in(const Canvas& canvas, Rect window);

// Fills `pixels` with a window that lies within the part's.
void compose(const Canvas& canvas, const CanvasPart& part, Rect window, std::span<Rgba> pixels);
[[nodiscard]] Image flatten(const Canvas& canvas);
[[nodiscard]] Image flatten(const Canvas& canvas, Rect window);

[[nodiscard]] inline Rect rect_of(const Sprite& sprite) {
    return {sprite.x, sprite.y, sprite.image.width, sprite.image.height};
}

[[nodiscard]] inline Rect grown(Rect rect, int margin) {
    return {rect.x - margin, rect.y - margin, rect.width + 2 * margin, rect.height + 2 * margin};
}

// The smallest rectangle around both. An empty one counts for nothing.
[[nodiscard]] Rect enclosing(Rect first, Rect second);

// Empty (all zeros) when they do not meet.
[[nodiscard]] Rect intersection(Rect first, Rect second);

// The part of the sprite that lies in `window`, which is in the same space as its x and y.
[[nodiscard]] Sprite crop(const Sprite& sprite, Rect window);

// Without its fully transparent border; an empty sprite at (0, 0) when nothing shows.
[[nodiscard]] Sprite trim(const Sprite& sprite);

}  // namespace voxrender
