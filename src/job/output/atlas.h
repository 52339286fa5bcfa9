// Where each cell of a page is, in the forms that game engines import.
#pragma once

#include "job/layout/layout.h"

namespace voxrender {

[[nodiscard]] AtlasFormat atlas_format(const OutputOptions& options);

// `image` is the page's path from the atlas's folder.
[[nodiscard]] std::string atlas_text(const Plan& plan, const Page& page, std::size_t page_count,
                                     const Path& image, const OutputOptions& options);

}  // namespace voxrender
