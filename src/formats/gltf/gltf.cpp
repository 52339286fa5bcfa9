#include "formats/gltf/gltf.h"

#include <fmt/format.h>

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>

#include "core/folders.h"
#include "core/json.h"
#include "core/text.h"
#include "core/unicode.h"
#include "formats/gltf/library/tinygltf.h"
#include "model/joints.h"

namespace voxrender {
namespace {

constexpr std::size_t max_gltf_bytes = std::size_t{256} << 20;
constexpr std::size_t max_gltf_numbers = 50'000'000;
constexpr std::size_t max_gltf_entries = 10'000;  // Of nodes, meshes, animations and so on.
constexpr std::size_t max_gltf_objects = 1'000'000;
constexpr int max_gltf_depth = 64;
constexpr double max_gltf_value = 1e9;

// The files of one glTF file, which tinygltf asks for through callbacks.
struct GltfFolder {
    std::vector<Path> files;
    std::size_t bytes = 0;

    std::string read(const Path& path) {
        std::error_code unsized;  // Reading it will say why.
        const std::uintmax_t size = std::filesystem::file_size(path, unsized);
        files.push_back(path);
        if (!unsized && (bytes += size) > max_gltf_bytes) {
            throw Error(files[0], fmt::format("too large: with its buffers, the limit is {} MiB",
                                              max_gltf_bytes >> 20));
        }
        return read_file(path);
    }

    std::string read_buffer(const std::string& uri) {
        const Path folder = files[0].parent_path();
        Path path = stored_path(folder, uri);
        // tinygltf takes a plus for a space.
        if (std::string plus = uri; !is_file(path)) {
            std::ranges::replace(plus, ' ', '+');
            path = stored_path(folder, plus);
        }
        const Path inside = real_path(path).lexically_relative(real_path(folder / "."));
        if (inside.empty() || *inside.begin() == ".." || uri.find("://") != std::string::npos) {
            throw Error(files[0], "its buffer " + quote(uri) +
                                      " is outside its folder; move it there, or save as .glb");
        }
        if (!is_file(path))
            throw Error(files[0], "its buffer " + quote(uri) + " is not a file beside it");
        return read(path);
    }
};

// The nodes, the buffers and the extensions. tinygltf copies nested values by recursion, which deep
// ones would overflow, and takes kilobytes for an entry of a few letters.
Json skim_gltf(std::string_view text, const Path& path) {
    std::string list;
    std::size_t entries = 0;
    std::size_t objects = 0;
    const auto watch = [&](int depth, Json::parse_event_t event, Json& value) {
        if (depth > max_gltf_depth)
            throw Error(path, fmt::format("its values nest more than {} deep", max_gltf_depth));
        if (event == Json::parse_event_t::object_start && ++objects > max_gltf_objects)
            throw Error(path, fmt::format("its JSON has more than {} objects", max_gltf_objects));
        if (event == Json::parse_event_t::object_start && depth == 2 && list != "accessors" &&
            list != "bufferViews" && ++entries > max_gltf_entries) {
            throw Error(path, fmt::format("it has more than {} {}, which is the limit",
                                          max_gltf_entries, printable(list)));
        }
        if (depth != 1 || event != Json::parse_event_t::key) return true;
        list = value;
        entries = 0;
        return list == "nodes" || list == "buffers" || list == "extensionsRequired";
    };
    Json file = Json::parse(text, watch, false);
    if (file.is_object()) return file;
    throw Error(path, "it is not a glTF 2.0 file: its JSON is damaged or cut short");
}

// What tinygltf would pass over, or blame on something else.
void check_gltf(const Json& file, const Path& path) {
    const Json extensions = file.value("extensionsRequired", Json());
    if (std::count(extensions.begin(), extensions.end(), "EXT_meshopt_compression") > 0)
        throw Error(path, "it is packed with meshopt; save it without compression");
    const Json buffers = file.value("buffers", Json());
    const auto has_no_uri = [](const Json& buffer) {
        const auto uri = buffer.find("uri");
        return uri == buffer.end() || !uri->is_string() || uri->get<std::string>().empty();
    };
    if (std::count_if(buffers.begin(), buffers.end(), has_no_uri) > 1)
        throw Error(path, "only its first buffer may have no \"uri\"");
    const std::map<std::string, std::size_t> lengths = {
        {"translation", 3}, {"rotation", 4}, {"scale", 3}, {"matrix", 16}, {"children", 0}};
    int number = 0;
    for (const Json& node : file.value("nodes", Json())) {
        for (const auto& [key, length] : lengths) {
            const auto list = node.find(key);
            if (list == node.end() ||
                (list->is_array() && (length == 0 || list->size() == length) &&
                 std::all_of(list->begin(), list->end(), std::mem_fn(&Json::is_number))))
                continue;
            throw Error(path,
                        fmt::format("the {} of node {} must be {} numbers", quote(key), number,
                                    length == 0 ? "a list of" : fmt::to_string(length)));
        }
        ++number;
    }
}

tinygltf::Model parse_gltf(const Path& path, GltfFolder& folder) {
    const std::string bytes = folder.read(path);
    tinygltf::TinyGLTF library;
    library.SetStoreOriginalJSONForExtrasAndExtensions(true);
    library.SetImageLoader([](tinygltf::Image*, int, std::string*, std::string*, int, int,
                              const unsigned char*, int, void*) { return true; },
                           nullptr);
    const auto read_buffer = [](std::vector<unsigned char>* out, std::string*,
                                const std::string& uri, void* own) {
        const std::string read = static_cast<GltfFolder*>(own)->read_buffer(uri);
        out->assign(read.begin(), read.end());
        return true;
    };
    library.SetFsCallbacks({[](const std::string&, void*) { return true; },
                            [](const std::string& uri, void*) { return uri; }, read_buffer, nullptr,
                            &folder});
    const bool binary = bytes.starts_with("glTF") && bytes.size() >= 20;
    std::uint32_t text_size = bytes.size();
    if (binary) std::memcpy(&text_size, &bytes[12], sizeof text_size);
    check_gltf(skim_gltf(std::string_view(bytes).substr(binary ? 20 : 0, text_size), path), path);
    tinygltf::Model model;
    std::string fault;
    std::string warnings;
    const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
    bool read = false;
    try {
        read = binary ? library.LoadBinaryFromMemory(&model, &fault, &warnings, data, bytes.size())
                      : library.LoadASCIIFromString(&model, &fault, &warnings, bytes.data(),
                                                    bytes.size(), "");
    } catch (const std::out_of_range&) {
        fault = "a buffer is empty";
    }
    if (!read) {
        throw Error(path,
                    "it is not a whole glTF 2.0 file: " +
                        printable(fault.substr(0, std::min<std::size_t>(200, fault.find('\n')))));
    }
    return model;
}

template <class Number>
double stored_number(const unsigned char* at, bool normalized) {
    Number number = 0;
    std::memcpy(&number, at, sizeof number);
    if (!normalized || std::is_floating_point_v<Number>) return number;
    return std::max(-1.0, number / static_cast<double>(std::numeric_limits<Number>::max()));
}

// A node is hidden by scaling it to nothing.
Transform with_an_inverse(Transform matrix) {
    for (int axis = 0; axis < 3; ++axis) {
        if (glm::length(matrix[axis]) < least_gltf_scale) matrix[axis][axis] = least_gltf_scale;
    }
    return matrix;
}

// tinygltf checks few indices and no sizes, so this does.
struct GltfReader {
    const Path& path;
    const tinygltf::Model& model;
    GltfFile file;
    std::vector<std::size_t> positions;  // By the file's own number: a node's place in `file`.
    std::size_t numbers_read = 0;
    std::map<int, std::vector<double>> bind_matrices;  // By skin.

    void require(bool holds, const std::string& otherwise) const {
        if (!holds) throw Error(path, otherwise);
    }

    template <class Item>
    const Item& item(const std::vector<Item>& items, int index, const char* kind) const {
        if (index >= 0 && index < std::ssize(items)) return items[index];
        throw Error(path, fmt::format("it refers to {} {}, and has {}", kind, index, items.size()));
    }

    [[nodiscard]] double checked(double number) const {
        if (std::abs(number) <= max_gltf_value) return number;
        throw Error(
            path, fmt::format("it holds the number {}; the limit is {:g}", number, max_gltf_value));
    }

    std::vector<double> view_numbers(int view_index, std::size_t offset, int type, bool normalized,
                                     std::size_t count, std::size_t width) {
        require(count <= max_gltf_numbers && (numbers_read += count * width) <= max_gltf_numbers,
                fmt::format("it has more than {} numbers, which is the limit", max_gltf_numbers));
        std::vector<double> numbers(count * width);
        if (view_index < 0 || count == 0) return numbers;
        const tinygltf::BufferView& view = item(model.bufferViews, view_index, "buffer view");
        const std::vector<unsigned char>& bytes = item(model.buffers, view.buffer, "buffer").data;
        const auto read =
            type == TINYGLTF_COMPONENT_TYPE_BYTE             ? stored_number<std::int8_t>
            : type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE  ? stored_number<std::uint8_t>
            : type == TINYGLTF_COMPONENT_TYPE_SHORT          ? stored_number<std::int16_t>
            : type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT ? stored_number<std::uint16_t>
            : type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT   ? stored_number<std::uint32_t>
            : type == TINYGLTF_COMPONENT_TYPE_FLOAT          ? stored_number<float>
                                                             : nullptr;
        require(read != nullptr, fmt::format("an accessor has the unknown type {}", type));
        const std::size_t size = tinygltf::GetComponentSizeInBytes(type);
        const std::size_t stride = view.byteStride != 0 ? view.byteStride : size * width;
        require(view.byteOffset <= bytes.size() &&
                    view.byteLength <= bytes.size() - view.byteOffset &&
                    offset <= view.byteLength &&
                    (count - 1) * stride + size * width <= view.byteLength - offset,
                fmt::format("an accessor runs past the end of buffer view {}", view_index));
        const unsigned char* first = &bytes[view.byteOffset + offset];
        for (std::size_t i = 0; i < numbers.size(); ++i)
            numbers[i] = checked(read(first + i / width * stride + i % width * size, normalized));
        return numbers;
    }

    std::vector<double> numbers(int index, std::size_t width) {
        const tinygltf::Accessor& from = item(model.accessors, index, "accessor");
        require(std::cmp_equal(tinygltf::GetNumComponentsInType(from.type), width),
                fmt::format("accessor {} should have {} to an element", index,
                            counted(width, "number")));
        std::vector<double> all = view_numbers(from.bufferView, from.byteOffset, from.componentType,
                                               from.normalized, from.count, width);
        if (!from.sparse.isSparse) return all;
        const auto& sparse = from.sparse;
        const auto places = view_numbers(sparse.indices.bufferView, sparse.indices.byteOffset,
                                         sparse.indices.componentType, false, sparse.count, 1);
        const auto values = view_numbers(sparse.values.bufferView, sparse.values.byteOffset,
                                         from.componentType, from.normalized, sparse.count, width);
        for (std::size_t i = 0; i < places.size(); ++i) {
            require(places[i] >= 0 && places[i] < from.count,
                    "a sparse accessor runs past its end");
            std::copy_n(&values[i * width], width, &all[std::size_t(places[i]) * width]);
        }
        return all;
    }

    GltfNode& node(int index) { return file.nodes[item(positions, index, "node")]; }

    void read_nodes() {
        Parents parents(model.nodes.size());
        for (std::size_t i = 0; i < parents.size(); ++i) {
            for (const int child : model.nodes[i].children) {
                require(!item(parents, child, "node"),
                        fmt::format("node {} has two parents", child));
                parents[child] = i;
            }
        }
        const JointOrder order = parents_first(parents);
        require(!order.in_cycle, "one of its nodes is inside itself");
        positions.resize(parents.size());
        for (const std::size_t original : order.originals) {
            const tinygltf::Node& from = model.nodes[original];
            positions[original] = file.nodes.size();
            GltfNode next{composed(from.name), order.parents[file.nodes.size()]};
            next.is_bone = model.skins.empty();
            const std::array given = {&from.translation, &from.rotation, &from.scale};
            for (std::size_t channel = 0; channel < given.size(); ++channel) {
                for (std::size_t i = 0; i < std::min<std::size_t>(4, given[channel]->size()); ++i)
                    next.values[channel][i] = checked((*given[channel])[i]);
            }
            for (const double number : from.matrix) std::ignore = checked(number);
            if (from.matrix.size() == 16)
                next.matrix = with_an_inverse(glm::make_mat4(from.matrix.data()));
            file.nodes.push_back(std::move(next));
        }
        for (const tinygltf::Skin& skin : model.skins) {
            for (const int joint : skin.joints) node(joint).is_bone = true;
        }
    }

    // A vertex of a skin goes to the bone that has more than half of it.
    void measure_primitive(int owner, const std::map<std::string, int>& attributes) {
        if (!attributes.contains("POSITION")) return;
        const int stored = attributes.at("POSITION");
        if (item(model.accessors, stored, "accessor").bufferView < 0) return;  // It is compressed.
        const std::vector<double> points = numbers(stored, 3);
        const int skin_index = model.nodes[owner].skin;
        if (skin_index < 0 || !attributes.contains("JOINTS_0") ||
            !attributes.contains("WEIGHTS_0")) {
            for (std::size_t i = 0; i < points.size(); i += 3)
                node(owner).mesh.add(glm::make_vec3(&points[i]));
            return;
        }
        const tinygltf::Skin& skin = item(model.skins, skin_index, "skin");
        std::vector<double>& binds = bind_matrices[skin_index];
        if (binds.empty() && skin.inverseBindMatrices >= 0)
            binds = numbers(skin.inverseBindMatrices, 16);
        while (skin.inverseBindMatrices < 0 && binds.size() < 16 * skin.joints.size())
            binds.push_back(binds.size() % 16 % 5 == 0 ? 1 : 0);
        const std::vector<double> joints = numbers(attributes.at("JOINTS_0"), 4);
        const std::vector<double> weights = numbers(attributes.at("WEIGHTS_0"), 4);
        const std::size_t bones = std::min(skin.joints.size(), binds.size() / 16);
        for (std::size_t i = 0;
             i < std::min({joints.size(), weights.size(), points.size() / 3 * 4}); ++i) {
            if (weights[i] <= 0.5 || joints[i] < 0 || joints[i] >= bones) continue;
            const auto joint = static_cast<std::size_t>(joints[i]);
            node(skin.joints[joint])
                .mesh.add(transform_point(glm::make_mat4(&binds[joint * 16]),
                                          glm::make_vec3(&points[i / 4 * 3])));
        }
    }

    void measure_meshes() {
        for (int owner = 0; owner < std::ssize(model.nodes); ++owner) {
            if (model.nodes[owner].mesh < 0) continue;
            for (const auto& primitive :
                 item(model.meshes, model.nodes[owner].mesh, "mesh").primitives)
                measure_primitive(owner, primitive.attributes);
        }
    }

    GltfTrack read_track(const tinygltf::AnimationSampler& sampler, int target, Channel channel,
                         const std::string& name) {
        node(target).is_bone = true;
        GltfTrack track{positions[target], channel};
        if (sampler.interpolation == "STEP") track.blend = GltfBlend::step;
        if (sampler.interpolation == "CUBICSPLINE") track.blend = GltfBlend::cubic;
        track.seconds = numbers(sampler.input, 1);
        const std::size_t width = channel == Channel::rotation ? 4 : 3;
        const std::vector<double> values = numbers(sampler.output, width);
        track.values.resize(values.size() / width, glm::dvec4(0));
        for (std::size_t i = 0; i < values.size(); ++i)
            track.values[i / width][i % width] = values[i];
        const std::size_t each = track.blend == GltfBlend::cubic ? 3 : 1;
        require(!values.empty() && track.values.size() == each * track.seconds.size(),
                fmt::format("animation {} has a track of {} and {}", quote(name),
                            counted(track.seconds.size(), "time"),
                            counted(track.values.size(), "value")));
        require(std::ranges::is_sorted(track.seconds),
                "animation " + quote(name) + " has keys that are not in order of time");
        return track;
    }

    void read_animations() {
        const std::map<std::string, Channel> channels = {{"translation", Channel::translation},
                                                         {"rotation", Channel::rotation},
                                                         {"scale", Channel::scale}};
        std::set<std::string> taken;
        for (const tinygltf::Animation& from : model.animations) {
            GltfAnimation animation{composed(from.name.empty() ? path.stem().string() : from.name)};
            while (!taken.insert(animation.name).second)
                animation.name += fmt::format("_{}", file.animations.size() + 1);
            animation.extras = from.extras_json_string;
            for (const tinygltf::AnimationChannel& channel : from.channels) {
                if (!channels.contains(channel.target_path) || channel.target_node < 0) continue;
                animation.tracks.push_back(
                    read_track(item(from.samplers, channel.sampler, "sampler"), channel.target_node,
                               channels.at(channel.target_path), animation.name));
            }
            file.animations.push_back(std::move(animation));
        }
        require(!file.animations.empty(), "it has no animation, so it gives no poses or clips");
    }
};

}  // namespace

bool is_gltf(const Path& path) {
    return extension_of(path) == ".glb" || extension_of(path) == ".gltf";
}

GltfFile read_gltf(const Path& path) {
    GltfFolder folder;
    const tinygltf::Model model = parse_gltf(path, folder);
    GltfReader reader{path, model, {.files = folder.files}};
    reader.read_nodes();
    reader.read_animations();
    reader.measure_meshes();
    return std::move(reader.file);
}

}  // namespace voxrender
