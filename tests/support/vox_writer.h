// Writes .vox files for tests, chunk by chunk or as a whole scene.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "model/voxels.h"

namespace voxrender::vox_writer {

using Dict = std::vector<std::pair<std::string, std::string>>;

inline std::string ints(const std::vector<int>& values) {
    std::string bytes;
    for (const int value : values) {
        for (int shift = 0; shift < 32; shift += 8) bytes += char(value >> shift);
    }
    return bytes;
}

inline std::string dict(const Dict& pairs) {
    std::string bytes = ints({int(pairs.size())});
    for (const auto& [key, value] : pairs) {
        bytes.append(ints({int(key.size())})).append(key);
        bytes.append(ints({int(value.size())})).append(value);
    }
    return bytes;
}

inline std::string chunk(const std::string& tag, const std::string& content,
                         const std::string& children = "") {
    return tag + ints({int(content.size()), int(children.size())}) + content + children;
}

inline std::string file(const std::string& chunks, int version = 150) {
    return "VOX " + ints({version}) + chunk("MAIN", "", chunks);
}

inline std::string grid(glm::ivec3 size, const std::vector<Voxel>& voxels) {
    std::string list = ints({int(voxels.size())});
    for (const Voxel at : voxels) list += {char(at.x), char(at.y), char(at.z), char(at.slot)};
    return chunk("SIZE", ints({size.x, size.y, size.z})) + chunk("XYZI", list);
}

// The first colour is that of slot 1.
inline std::string palette(const std::vector<Rgba>& colors) {
    std::string entries;
    for (const Rgba c : colors) entries += {char(c.r), char(c.g), char(c.b), char(c.a)};
    return chunk("RGBA", entries);
}

inline std::string material(int slot, const Dict& properties) {
    return chunk("MATL", ints({slot}) + dict(properties));
}

inline std::string layer(int id, const Dict& attributes) {
    return chunk("LAYR", ints({id}) + dict(attributes) + ints({-1}));
}

inline std::string transform(int id, int child, const Dict& attributes = {},
                             const std::vector<Dict>& keys = {Dict{}}, int layer_id = -1) {
    std::string content =
        ints({id}) + dict(attributes) + ints({child, -1, layer_id, int(keys.size())});
    for (const Dict& key : keys) content += dict(key);
    return chunk("nTRN", content);
}

inline std::string group(int id, const std::vector<int>& children) {
    return chunk("nGRP", ints({id, 0, int(children.size())}) + ints(children));
}

inline std::string shape(int id, int grid_number) {
    return chunk("nSHP", ints({id, 0, 1, grid_number, 0}));
}

struct Object {
    std::string name;
    glm::ivec3 size{1};
    std::vector<Voxel> voxels;
    glm::ivec3 position{0};  // Of the grid's middle.
    int rotation = 4;
    bool hidden = false;
};

// A grid and an instance for each object. `more_chunks` is for a palette and materials.
inline std::string scene(const std::vector<Object>& objects, const std::string& more_chunks = "",
                         int version = 150) {
    std::string chunks;
    std::vector<int> children;
    for (const Object& object : objects) {
        const int number = int(children.size());
        const int id = 2 + 2 * number;
        const glm::ivec3 at = object.position;
        const Dict key = {
            {"_t", std::to_string(at.x) + " " + std::to_string(at.y) + " " + std::to_string(at.z)},
            {"_r", std::to_string(object.rotation)}};
        const Dict attributes = {{"_name", object.name}, {"_hidden", object.hidden ? "1" : "0"}};
        chunks += grid(object.size, object.voxels);
        chunks += transform(id, id + 1, attributes, {key}) + shape(id + 1, number);
        children.push_back(id);
    }
    return file(chunks + transform(0, 1) + group(1, children) + more_chunks, version);
}

}  // namespace voxrender::vox_writer
