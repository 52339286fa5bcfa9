#include "export/document.h"

#include <mbedtls/base64.h>

#include <bit>

#include "rig/imported/conventions.h"

namespace voxrender {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's numbers are copied as they are");

GltfDocument build_document(const Exported& exported) {
    GltfDocument document{.from_scene = gltf_axes() * exported.metres_a_voxel};
    document.json["asset"] = {{"version", "2.0"}, {"generator", "voxrender"}};
    const Armature armature = build_armature(exported);
    std::span<const Take> takes = exported.takes;
    // Arms that were modelled out hang at rest, and need the pose to be as they were.
    const auto is_still = [](const glm::dmat3& turn) { return turn == glm::dmat3(1.0); };
    if (takes.size() == 1 && takes[0].clip == nullptr && takes[0].name == rest_pose_name &&
        std::ranges::all_of(exported.scenes[0].pose->turns, is_still))
        takes = {};
    const bool skinned = armature.bones.size() > 1 || !takes.empty();
    if (skinned) add_bones(document, exported, armature, takes);
    std::vector<std::size_t> roots = add_meshes(document, exported, armature, skinned);
    if (roots.empty()) throw Error(exported.character.name, "nothing of it is left to export");
    if (skinned) roots.insert(roots.begin(), 0);
    document.json["scene"] = document.add("scenes", {{"nodes", roots}});
    document.add("buffers", {{"byteLength", document.buffer.size()}});
    return document;
}

std::string glb_number(std::size_t number) {
    const auto word = static_cast<std::uint32_t>(number);
    return {reinterpret_cast<const char*>(&word), sizeof word};
}

}  // namespace

std::size_t GltfDocument::add(const char* list, Json item) {
    json[list].push_back(std::move(item));
    return json[list].size() - 1;
}

std::size_t GltfDocument::add_view(std::string_view bytes, int target) {
    Json view = {{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes.size()}};
    if (target != 0) view["target"] = target;
    buffer.append(bytes).append(-bytes.size() % 4, '\0');
    return add("bufferViews", std::move(view));
}

template <class Number>
std::size_t GltfDocument::add_accessor(const std::vector<Number>& numbers, const std::string& type,
                                       int target) {
    constexpr bool floats = std::is_same_v<Number, float>;
    const std::size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
    const std::string_view bytes(reinterpret_cast<const char*>(numbers.data()),
                                 numbers.size() * sizeof(Number));
    Json accessor = {{"bufferView", add_view(bytes, target)},
                     {"componentType", floats                ? 5126
                                       : sizeof(Number) == 2 ? 5123
                                                             : 5125},
                     {"count", numbers.size() / width},
                     {"type", type}};
    if (floats && (width == 1 || (width == 3 && target != 0))) {
        std::vector<Number> least(numbers.begin(), numbers.begin() + width);
        std::vector<Number> most = least;
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            least[i % width] = std::min(least[i % width], numbers[i]);
            most[i % width] = std::max(most[i % width], numbers[i]);
        }
        accessor["min"] = least;
        accessor["max"] = most;
    }
    return add("accessors", std::move(accessor));
}

template std::size_t GltfDocument::add_accessor(const std::vector<float>&, const std::string&, int);
template std::size_t GltfDocument::add_accessor(const std::vector<std::uint16_t>&,
                                                const std::string&, int);
template std::size_t GltfDocument::add_accessor(const std::vector<std::uint32_t>&,
                                                const std::string&, int);

std::string GltfDocument::unique_name(const std::string& name) {
    const int count = ++name_counts[name];
    return count == 1 ? name : unique_name(name + "_" + std::to_string(count));
}

std::string encode_glb(const Exported& exported) {
    const GltfDocument document = build_document(exported);
    std::string text = json_text(document.json);
    text.append(-text.size() % 4, ' ');
    const std::size_t size = 28 + text.size() + document.buffer.size();
    return "glTF" + glb_number(2) + glb_number(size) + glb_number(text.size()) + "JSON" + text +
           glb_number(document.buffer.size()) + std::string("BIN\0", 4) + document.buffer;
}

std::string encode_gltf(const Exported& exported) {
    GltfDocument document = build_document(exported);
    const std::string& bytes = document.buffer;
    std::string text(bytes.size() / 3 * 4 + 5, '\0');
    std::size_t length = 0;
    mbedtls_base64_encode(reinterpret_cast<unsigned char*>(text.data()), text.size(), &length,
                          reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    text.resize(length);
    document.json["buffers"][0]["uri"] = "data:application/octet-stream;base64," + text;
    return json_text(document.json, 1) + "\n";
}

}  // namespace voxrender
