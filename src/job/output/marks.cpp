#include "job/output/marks.h"

#include <fstream>

#include "image/png.h"
#include "image/png_chunks.h"

namespace voxrender {
namespace {

// Empty, private chunks. Their last capital means "unsafe to copy", so an editor must drop them.
std::string mark_chunks(Marks marks) {
    std::string chunks;
    if (marks.preview) append_chunk(chunks, "voXR", "");
    if (marks.page) append_chunk(chunks, "voXP", "");
    return chunks;
}

// Nothing of a pipe or a device, which must not be read.
std::string start_of(const Path& path) {
    if (!is_file(path)) return {};
    std::string bytes(4096, '\0');
    bytes.resize(std::ifstream(path, std::ios::binary).read(bytes.data(), bytes.size()).gcount());
    return bytes;
}

bool has_text(std::string_view bytes, std::string_view text) {
    return bytes.find(text) != bytes.npos;
}

}  // namespace

std::string encode_marked_png(const Canvas& canvas, Marks marks) {
    const std::size_t header = start_png(canvas.width, canvas.height).size();
    return encode_png(canvas).insert(header, mark_chunks(marks));
}

Marks marks_of(const Path& picture) {
    const std::string start = start_of(picture);
    return {has_text(start, mark_chunks({.preview = true})),
            has_text(start, mark_chunks({.page = true}))};
}

bool is_atlas(const Path& path) {
    const std::string start = start_of(path);
    return has_text(start, "\"sourceSize\"") || has_text(start, "resource type=\"SpriteFrames\"");
}

bool is_page(const Path& picture, const Path& atlas) {
    if (marks_of(picture).page) return true;
    if (!path_exists(picture) || !is_atlas(atlas)) return false;
    const std::string text = read_file(atlas);
    return has_text(text, "page_count") && has_text(text, picture.filename().string() + '"');
}

}  // namespace voxrender
