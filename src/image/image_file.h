// Still pictures on disk. The extension picks the format that is written.
#pragma once

#include "core/files.h"
#include "image/image.h"

namespace voxrender {

// Throws the Error that write_image would for this extension, so that it comes before rendering.
void check_image_format(const Path& path);

// Atomic, as write_file is.
void write_image(const Path& path, const Canvas& canvas);

// As 8-bit sRGB with straight alpha; fully transparent pixels become zero.
[[nodiscard]] Image read_image(const Path& path);

}  // namespace voxrender
