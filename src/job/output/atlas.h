// Where each cell of a page is, in the forms that game engines import.
#pragma once

#include "job/layout/layout.h"

namespace voxrender {

struct PageFile {
    Path picture;
    Path atlas;  // Empty for none. Godot has one for all pages, which goes with the first.
    Page page;
    std::size_t page_count = 1;  // Of its output.
};

[[nodiscard]] AtlasFormat atlas_format(const OutputOptions& options);

// The atlas of the first of the pages. The others of its output follow it.
[[nodiscard]] std::string atlas_text(const Plan& plan, std::span<const PageFile> pages,
                                     const OutputOptions& options);

}  // namespace voxrender
