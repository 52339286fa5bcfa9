// The meshes of a glTF file. Colours are texels of one small picture, so most need one material.
#include <glm/gtc/matrix_inverse.hpp>

#include <array>

#include "export/document.h"
#include "export/quads.h"
#include "image/png.h"

namespace voxrender {
namespace {

constexpr int vertex_target = 34962;
constexpr int index_target = 34963;

// Roughness, metalness, transparency and emission.
using Finish = std::array<float, 4>;

Finish finish_of(const Material& material) {
    return {material.roughness, material.metalness, material.transparency, material.emission};
}

Json material_json(const Finish& finish) {
    constexpr float faintest_glass = 0.25F;
    const auto& [roughness, metalness, transparency, emission] = finish;
    const Json palette = {{"index", 0}};
    Json json = {{"name", transparency > 0 ? "glass"
                          : emission > 0   ? "light"
                          : metalness > 0  ? "metal"
                                           : "paint"}};
    Json surface = {{"baseColorTexture", palette},
                    {"metallicFactor", std::clamp(metalness, 0.0F, 1.0F)},
                    {"roughnessFactor", std::clamp(roughness, 0.0F, 1.0F)}};
    if (transparency > 0) {
        surface["baseColorFactor"] = {1, 1, 1, std::max(faintest_glass, 1 - transparency)};
        json["alphaMode"] = "BLEND";
    }
    json["pbrMetallicRoughness"] = surface;
    if (emission > 0) {
        json["emissiveTexture"] = palette;
        json["emissiveFactor"] = std::vector(3, std::min(emission, 1.0F));
    }
    if (emission > 1)
        json["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"] = emission;
    return json;
}

struct MeshWriter {
    GltfDocument& document;
    const Exported& exported;
    const std::vector<Material>& materials;
    bool skinned = false;
    std::map<int, int> texels;  // By material: its place in the palette.
    int palette_side = 1;
    std::map<Finish, std::size_t> finishes;

    void add_palette() {
        while (palette_side * palette_side < std::ssize(texels)) palette_side *= 2;
        Image image = make_image(palette_side, palette_side, {0, 0, 0, 255});
        int next = 0;
        for (auto& [material, texel] : texels) {
            texel = next++;
            image.pixels[texel] = recolored(materials[material], exported.recolor);
            image.pixels[texel].a = 255;
        }
        constexpr int nearest = 9728;
        document.add("samplers", {{"magFilter", nearest}, {"minFilter", nearest}});
        document.add("images", {{"name", "palette"},
                                {"mimeType", "image/png"},
                                {"bufferView", document.add_view(encode_small_png(image))}});
        document.add("textures", {{"sampler", 0}, {"source", 0}});
    }

    std::size_t material_number(const Finish& finish) {
        const auto [entry, is_new] = finishes.try_emplace(finish, finishes.size());
        if (!is_new) return entry->second;
        const Json json = material_json(finish);
        if (json.contains("extensions"))
            document.json["extensionsUsed"] = {"KHR_materials_emissive_strength"};
        return document.add("materials", json);
    }

    Json primitive(const BoundPart& bound, const std::vector<SurfaceQuad>& quads) {
        const Transform place = document.from_scene * bound.to_rest;
        const glm::dmat3 normal_axes = glm::inverseTranspose(glm::dmat3(place));
        const bool mirrors = glm::determinant(normal_axes) < 0;
        std::vector<float> positions;
        std::vector<float> normals;
        std::vector<float> uvs;
        std::vector<std::uint32_t> indices;
        const auto append = [](std::vector<float>& list, glm::vec3 value) {
            list.insert(list.end(), {value.x, value.y, value.z});
        };
        for (const SurfaceQuad& quad : quads) {
            const int axis = quad.side / 2;
            const bool positive = quad.side % 2 == 1;
            const int texel = texels.at(bound.part->first_material + quad.texel);
            const glm::vec2 uv =
                (glm::vec2(glm::ivec2(texel % palette_side, texel / palette_side)) + 0.5F) /
                float(palette_side);
            const auto first = static_cast<std::uint32_t>(positions.size() / 3);
            for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3})
                indices.push_back(first + (positive != mirrors ? corner : 3 - corner));
            const int u = 1 << (axis + 1) % 3;
            const int v = 1 << (axis + 2) % 3;
            for (const int corner : {0, u, u | v, v}) {
                append(positions, transform_point(place, box_corner(quad.low, quad.high, corner)));
                append(normals, glm::normalize(normal_axes[axis]) * (positive ? 1.0 : -1.0));
                uvs.insert(uvs.end(), {uv.x, uv.y});
            }
        }
        Json attributes = {{"POSITION", document.add_accessor(positions, "VEC3", vertex_target)},
                           {"NORMAL", document.add_accessor(normals, "VEC3", vertex_target)},
                           {"TEXCOORD_0", document.add_accessor(uvs, "VEC2", vertex_target)}};
        if (skinned) {
            std::vector<std::uint16_t> joints(quads.size() * 16);
            std::vector<float> weights(joints.size());
            for (std::size_t at = 0; at < joints.size(); at += 4) {
                joints[at] = bound.bone;
                weights[at] = 1;
            }
            attributes["JOINTS_0"] = document.add_accessor(joints, "VEC4", vertex_target);
            attributes["WEIGHTS_0"] = document.add_accessor(weights, "VEC4", vertex_target);
        }
        return {{"attributes", attributes},
                {"indices", document.add_accessor(indices, "SCALAR", index_target)}};
    }

    std::size_t add_node(const BoundPart& bound, const std::vector<SurfaceQuad>& quads) {
        std::map<Finish, std::vector<SurfaceQuad>> by_finish;
        for (const SurfaceQuad& quad : quads)
            by_finish[finish_of(materials[bound.part->first_material + quad.texel])].push_back(
                quad);
        const std::string name = document.unique_name(skinned ? bound.name + "_mesh" : bound.name);
        Json mesh = {{"name", name}};
        for (const auto& [finish, some] : by_finish) {
            Json json = primitive(bound, some);
            json["material"] = material_number(finish);
            mesh["primitives"].push_back(std::move(json));
        }
        Json node = {{"name", name}, {"mesh", document.add("meshes", std::move(mesh))}};
        if (skinned) node["skin"] = 0;
        return document.add("nodes", std::move(node));
    }
};

}  // namespace

std::vector<std::size_t> add_meshes(GltfDocument& document, const Exported& exported,
                                    const Armature& armature, bool skinned) {
    MeshWriter writer{document, exported, *exported.scenes[0].scene.materials, skinned};
    const Place name = exported.character.name;
    std::map<std::pair<const Shape*, int>, std::vector<SurfaceQuad>> meshed;  // Instances share.
    std::vector<const std::vector<SurfaceQuad>*> surfaces;
    std::size_t total = 0;
    for (const BoundPart& bound : armature.parts) {
        const int first = bound.part->first_material;
        const auto [quads, is_new] = meshed.try_emplace({bound.part->shape.get(), first});
        if (is_new) {
            quads->second =
                surface_quads(*bound.part->shape, std::span(writer.materials).subspan(first), name);
            for (const SurfaceQuad& quad : quads->second) writer.texels[first + quad.texel] = 0;
        }
        check_quad_count(total += surfaces.emplace_back(&quads->second)->size(), name);
    }
    writer.add_palette();
    std::vector<std::size_t> nodes;
    for (std::size_t i = 0; i < surfaces.size(); ++i) {
        if (!surfaces[i]->empty())
            nodes.push_back(writer.add_node(armature.parts[i], *surfaces[i]));
    }
    return nodes;
}

}  // namespace voxrender
