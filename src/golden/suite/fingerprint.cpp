#include "golden/suite/fingerprint.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/built_in.h"
#include "golden/escape.h"
#include "trace/stage.h"

namespace voxrender {
namespace {

using Table = std::shared_ptr<const Hashes>;

// These hashes are stored: a change to how they are made would blame the art for the next change of
// any kind. A collision costs one wrong explanation, never a wrong verdict.
constexpr int hash_digits = 8;

// SplitMix64's finaliser (Steele, Lea and Flood, 2014).
Digest mix(Digest value) {
    value += 0x9E3779B97F4A7C15;
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9;
    value = (value ^ (value >> 27)) * 0x94D049BB133111EB;
    return value ^ (value >> 31);
}

// Rounded, so that a rewrite of the posing arithmetic does not read as a new pose.
Digest chain(Digest hash, double number) {
    return mix(hash ^ Digest(std::llround(number * 65536)));
}

Digest position_key(glm::ivec3 cell) {
    return Digest(cell.x) + (Digest(cell.y) << 21) + (Digest(cell.z) << 42);
}

// For each texel that a shape uses, the sum of the hashes of the cells that have it. Sums do not
// depend on how the cells were gathered into boxes, which a later release may do differently.
using TexelSums = std::vector<std::pair<Texel, Digest>>;

void add_box(const Shape& shape, const Box& box, std::vector<Digest>& sums) {
    const glm::ivec3 size = box.high - box.low;
    const Texel* texel = shape.texels.data() + box.first_texel;
    const auto add = [&](Digest key) {
        if (*texel >= sums.size()) sums.resize(*texel + 1);
        sums[*texel++] += mix(key);
    };
    if (box.fill == Fill::painted) {
        const Digest corners = mix(mix(position_key(box.low)) ^ position_key(box.high));
        const int count = 2 * (size.x * size.y + size.y * size.z + size.z * size.x);
        for (int i = 0; i < count; ++i) add(corners + i);
        return;
    }
    for (int z = box.low.z; z < box.high.z; ++z) {
        for (int y = box.low.y; y < box.high.y; ++y) {
            for (int x = box.low.x; x < box.high.x; ++x) add(position_key({x, y, z}));
        }
    }
}

TexelSums texel_sums(const Shape& shape) {
    std::vector<Digest> sums;
    for (const Box& box : shape.boxes) add_box(shape, box, sums);
    TexelSums used;
    for (std::size_t texel = 1; texel < sums.size(); ++texel) {
        if (sums[texel] != 0) used.emplace_back(texel, sums[texel]);
    }
    return used;
}

Digest material_digest(const Material& material, const Recolor& recolor) {
    const Rgba color = recolored(material, recolor);
    Digest hash = mix(color.r | color.g << 8 | color.b << 16 | Digest(material.slot) << 32);
    for (const float value : {material.roughness, material.metalness, material.transparency,
                              material.refractive_index, material.emission}) {
        hash = chain(hash, value);
    }
    if (material.density == 0 || material.transparency == 0) return hash;  // It does not show.
    return chain(hash, material.scatters ? material.density : -material.density);
}

Digest transform_digest(const PlacedPart& placed) {
    const Transform transform = shape_to_scene(placed);
    Digest hash = 0;
    for (int i = 0; i < 12; ++i) hash = chain(hash, transform[i / 3][i % 3]);
    return hash;
}

std::string built_in_digest(std::initializer_list<std::string_view> folders) {
    Digest hash = 0;
    for (const BuiltInFile& file : built_in_files()) {
        for (const std::string_view folder : folders) {
            if (file.name.starts_with(folder)) hash += digest(file.bytes);
        }
    }
    return to_hex(hash, hash_digits);
}

// Parts that share a name count as one.
template <class DigestOf>
Hashes hash_parts(const Scene& scene, DigestOf digest_of) {
    std::map<std::string_view, Digest> by_name;
    for (const PlacedPart& placed : scene.parts) {
        Digest& hash = by_name[placed.part->name];
        hash = mix(hash ^ digest_of(placed));
    }
    Hashes hashes;
    for (const auto& [name, hash] : by_name) {
        hashes[name.empty() ? "unnamed" : stored_name(name)] = to_hex(hash, hash_digits);
    }
    return hashes;
}

template <class Key, class Value, class Make>
Value& remember(std::map<Key, Value>& known, const Key& key, Make make) {
    const auto found = known.find(key);
    return found != known.end() ? found->second : known.emplace(key, make()).first->second;
}

// The same parts in the same colours, in any pose.
struct PartTables {
    Table shapes;
    std::map<const Recolor*, Table> colors;
};

struct Posed {
    PartTables* parts = nullptr;
    Table pose;
};

struct Memory {
    std::map<const Shape*, TexelSums> shapes;
    std::map<std::vector<const void*>, PartTables> by_parts;
    std::map<const Scene*, Posed> scenes;
    std::map<Hashes, Table> tables;

    const TexelSums& sums(const Part& part) {
        return remember(shapes, part.shape.get(), [&] { return texel_sums(*part.shape); });
    }
    Table share(const Hashes& hashes) {
        return remember(tables, hashes, [&] { return std::make_shared<const Hashes>(hashes); });
    }
};

Posed pose_of(const Scene& scene, Memory& memory) {
    std::vector<const void*> key = {scene.materials.get()};
    for (const PlacedPart& placed : scene.parts) key.push_back(placed.part.get());
    const auto shape_digest = [&](const PlacedPart& placed) {
        Digest hash = 0;
        for (const auto& [texel, sum] : memory.sums(*placed.part)) hash += sum;
        return hash;
    };
    PartTables& parts = remember(memory.by_parts, key, [&] {
        return PartTables{memory.share(hash_parts(scene, shape_digest))};
    });
    return {&parts, std::make_shared<const Hashes>(hash_parts(scene, transform_digest))};
}

Table colors_of(const Scene& scene, const Recolor& recolor, Memory& memory) {
    return memory.share(hash_parts(scene, [&](const PlacedPart& placed) {
        Digest hash = 0;
        for (const auto& [texel, sum] : memory.sums(*placed.part)) {
            const Material& material = scene.materials->at(placed.part->first_material + texel);
            hash += sum * (material_digest(material, recolor) | 1);
        }
        return hash;
    }));
}

Hashes job_setup(const Plan& plan, Hashes setup) {
    static const std::string rigs = built_in_digest({"rigs/"});
    static const std::string poses = built_in_digest({"poses/", "clips/"});
    static const std::string palettes = built_in_digest({"palettes/"});
    setup[setting::look] = plan.settings.look->name;
    setup[setting::look_version] = std::to_string(plan.settings.look->version);
    setup[setting::placement_version] = "2";  // Raise it when models come to stand elsewhere.
    setup[setting::built_in_rig] = rigs;
    if (plan.first.moves.table.empty()) setup[setting::built_in_poses] = poses;
    if (plan.first.palette.empty()) setup[setting::built_in_palette] = palettes;
    Digest tables = 0;
    for (const Path& table : plan.tables) tables += file_digest(table);
    setup[setting::own_tables] = to_hex(tables, hash_digits);
    return setup;
}

Digest camera_digest(const Camera& camera) {
    Digest hash = 0;
    for (const double value :
         {camera.angle_degrees, camera.elevation_degrees, camera.roll_degrees, camera.distance,
          camera.scale, camera.target.x, camera.target.y, camera.target.z}) {
        hash = chain(hash, value);
    }
    return hash;
}

}  // namespace

std::vector<Traits> fingerprint(const Plan& plan, const std::string& options_hash,
                                const std::function<Hashes(std::size_t)>& settings_of) {
    const Hashes whole_job = job_setup(plan, {{setting::options, options_hash}});
    const Recolor as_painted;
    Memory memory;
    std::map<std::tuple<Digest, bool, bool, Hashes>, Table> setups;
    std::vector<Traits> traits;
    traits.reserve(plan.cells.size());
    for (std::size_t index = 0; index < plan.cells.size(); ++index) {
        const Shot& shot = plan.cells[index].shot;
        const Recolor& recolor = shot.recolor ? *shot.recolor : as_painted;
        const Posed& posed =
            remember(memory.scenes, shot.scene.get(), [&] { return pose_of(*shot.scene, memory); });
        const Table& colors = remember(posed.parts->colors, &recolor,
                                       [&] { return colors_of(*shot.scene, recolor, memory); });
        const Digest camera = camera_digest(shot.camera);
        const Hashes own = settings_of(index);
        const bool jointed = std::ranges::any_of(
            shot.scene->parts, [](const PlacedPart& placed) { return placed.part->joint > 0U; });
        const std::tuple key(camera, recolor.empty(), jointed, own);
        const Table& setup = remember(setups, key, [&] {
            Hashes hashes = whole_job;
            hashes.insert(own.begin(), own.end());
            hashes[setting::camera] = to_hex(camera, hash_digits);
            if (recolor.empty()) hashes.erase(setting::built_in_palette);
            if (!jointed) hashes.erase(setting::built_in_poses);
            if (!jointed) hashes.erase(setting::built_in_rig);
            return memory.share(hashes);
        });
        traits.push_back({posed.parts->shapes, colors, posed.pose, setup});
    }
    return traits;
}

}  // namespace voxrender
