#include <OpenImageIO/imageio.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "image/oiio.h"

namespace voxrender {
namespace {

// Not every one of OpenImageIO's writers can write to memory.
struct Draft {
    std::string path;

    explicit Draft(const std::string& extension)
        : path(std::filesystem::temp_directory_path() / ("voxrender-XXXXXX" + extension)) {
        const int file = mkstemps(path.data(), extension.size());
        if (file < 0) throw std::system_error(errno, std::generic_category(), path);
        close(file);
    }
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft() { unlink(path.c_str()); }
};

std::string encode_pixels(const Path& path, OIIO::ImageSpec spec, const OIIO::TypeDesc& type,
                          const void* pixels, std::size_t pixel_bytes) {
    const Draft draft(OIIO::Strutil::lower(path.extension().string()));
    const auto output = OIIO::ImageOutput::create(draft.path);
    if (!output) throw std::runtime_error(OIIO::geterror());
    spec.attribute("Software", "voxrender");
    spec.attribute("DateTime", "2000:01:01 00:00:00");  // Or the time of day would go in.
    if (!output->open(draft.path, spec) || !output->write_image(type, pixels, pixel_bytes) ||
        !output->close()) {
        throw std::runtime_error(output->geterror());
    }
    std::ostringstream bytes;
    if (!(bytes << std::ifstream(draft.path, std::ios::binary).rdbuf())) {
        throw std::runtime_error("nothing was written to " + draft.path);
    }
    return std::move(bytes).str();
}

std::string encode(const Path& path, const Image& image, bool with_alpha, int quality) {
    OIIO::ImageSpec spec(image.width, image.height, with_alpha ? 4 : 3, OIIO::TypeDesc::UINT8);
    spec.attribute("oiio:ColorSpace", "sRGB");
    spec.attribute("oiio:UnassociatedAlpha", 1);
    const std::string extension = OIIO::Strutil::lower(path.extension().string());
    if (extension == ".avif") spec.attribute("Compression", "avif:" + std::to_string(quality));
    if (extension == ".jpg" || extension == ".jpeg") {
        spec.attribute("Compression", "jpeg:" + std::to_string(quality));
        spec.attribute("jpeg:subsampling", "4:4:4");  // Or the hues of small voxels would run.
    }
    return encode_pixels(path, spec, OIIO::TypeDesc::UINT8, image.pixels.data(), sizeof(Rgba));
}

std::string encode_linear(const Path& path, const FloatImage& image, bool with_alpha) {
    OIIO::ImageSpec spec(image.width, image.height, with_alpha ? image.channels.size() : 3,
                         OIIO::TypeDesc::HALF);
    spec.attribute("oiio:ColorSpace", "Linear");
    if (with_alpha) {
        spec.channelnames = image.channels;
        spec.attribute("Compression", "zip");
        // A half has too few digits for a distance or a number that names something.
        for (const std::string& channel : image.channels) {
            const bool exact = channel == "Z" || channel.ends_with(".id");
            spec.channelformats.emplace_back(exact ? OIIO::TypeDesc::FLOAT : OIIO::TypeDesc::HALF);
        }
    }
    return encode_pixels(path, spec, OIIO::TypeDesc::FLOAT, image.samples.data(),
                         image.channels.size() * sizeof(float));
}

OiioPicture read(const Path& path, std::size_t max_samples) {
    OIIO::ImageSpec wishes;
    wishes.attribute("oiio:UnassociatedAlpha", 1);
    const auto input = OIIO::ImageInput::open(path.string(), &wishes);
    if (!input) throw std::runtime_error(OIIO::geterror());
    const OIIO::ImageSpec spec = input->spec();
    if (spec.deep || spec.depth > 1 || spec.width < 1 || spec.height < 1 || spec.nchannels < 1) {
        throw std::runtime_error("it is not a flat picture");
    }
    if (spec.image_pixels() > max_samples / spec.nchannels) {
        throw std::runtime_error("it has more than " + std::to_string(max_samples) + " samples");
    }
    const std::string format = input->format_name();
    OiioPicture picture{
        .image = {spec.width, spec.height, spec.channelnames,
                  std::vector<float>(spec.image_pixels() * spec.nchannels)},
        .alpha_channel = std::min(spec.alpha_channel, spec.nchannels - 1),  // GIFs claim a fifth.
        .premultiplied =
            format == "openexr" ||
            (format == "tiff" && spec.get_int_attribute("oiio:UnassociatedAlpha") == 0),
        .linear = spec.format.is_floating_point(),
        .deep = spec.format.size() > 1};
    if (!input->read_image(0, 0, 0, spec.nchannels, OIIO::TypeDesc::FLOAT,
                           picture.image.samples.data()) ||
        input->has_error()) {
        throw std::runtime_error(input->geterror());
    }
    if (input->seek_subimage(1, 0)) throw std::runtime_error("it holds several pictures, not one");
    return picture;
}

}  // namespace
}  // namespace voxrender

extern "C" const voxrender::OiioModule voxrender_oiio = {voxrender::encode,
                                                         voxrender::encode_linear, voxrender::read};
