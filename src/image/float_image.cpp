#include "image/float_image.h"

namespace voxrender {

FloatImage linear_image(const Image& image, const std::vector<std::string>& more) {
    FloatImage linear{image.width, image.height, {"R", "G", "B", "A"}};
    linear.channels.insert(linear.channels.end(), more.begin(), more.end());
    linear.samples.resize(image.pixels.size() * linear.channels.size());
    float* sample = linear.samples.data();
    for (const Rgba pixel : image.pixels) {
        sample[3] = pixel.a / 255.0F;
        sample[0] = srgb_to_linear(pixel.r) * sample[3];
        sample[1] = srgb_to_linear(pixel.g) * sample[3];
        sample[2] = srgb_to_linear(pixel.b) * sample[3];
        sample += linear.channels.size();
    }
    return linear;
}

}  // namespace voxrender
