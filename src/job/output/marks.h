// How a run tells the files of an earlier one from someone's own.
#pragma once

#include "core/files.h"
#include "image/image.h"

namespace voxrender {

struct Marks {
    bool preview = false;  // The next preview may replace it.
    bool page = false;     // Its name ends in a page number, which the user did not write.
};

[[nodiscard]] std::string encode_marked_png(const Canvas& canvas, Marks marks);

// None for any other file, or once an editor has saved it.
[[nodiscard]] Marks marks_of(const Path& picture);

// Whether it is an atlas in one of our formats, whichever program wrote it.
[[nodiscard]] bool is_atlas(const Path& path);

// By its own mark, which only a PNG holds, or because the atlas, if any, lists it as one.
[[nodiscard]] bool is_page(const Path& picture, const Path& atlas);

}  // namespace voxrender
