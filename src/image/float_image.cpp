#include "image/float_image.h"

namespace voxrender {

FloatImage linear_image(const Canvas& canvas, const std::vector<std::string>& more) {
    const Image image = flatten(canvas);
    FloatImage linear{image.width, image.height, {"R", "G", "B", "A"}, {}, canvas.data};
    append(linear.channels, more);
    linear.samples.resize(image.pixels.size() * linear.channels.size());
    float* sample = linear.samples.data();
    for (const Rgba pixel : image.pixels) {
        sample[3] = pixel.a / 255.0F;
        const auto value = [&](std::uint8_t level) {
            return canvas.data ? level / 255.0F : srgb_to_linear(level) * sample[3];
        };
        sample[0] = value(pixel.r);
        sample[1] = value(pixel.g);
        sample[2] = value(pixel.b);
        sample += linear.channels.size();
    }
    return linear;
}

}  // namespace voxrender
