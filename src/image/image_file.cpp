#include "image/image_file.h"

#include "core/error.h"
#include "core/text.h"
#include "image/png.h"

namespace voxrender {

void check_image_format(const Path& path) {
    if (extension_of(path) == ".png") return;
    throw Error(path, unknown_name("picture format", extension_of(path), {".png"}));
}

void write_image(const Path& path, const Canvas& canvas) {
    check_image_format(path);
    write_file(path, encode_png(canvas));
}

Image read_image(const Path& path) {
    return decode_png(read_file(path), path);
}

}  // namespace voxrender
