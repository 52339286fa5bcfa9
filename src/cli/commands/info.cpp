// voxrender info: what a model file holds, for people or as JSON.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "cli/command.h"
#include "cli/terminal.h"
#include "core/json.h"
#include "core/text.h"
#include "core/unicode.h"
#include "formats/model_file.h"
#include "model/summary.h"

namespace voxrender {
namespace {

constexpr std::size_t top_color_count = 8;
constexpr std::size_t most_names_listed = 24;
constexpr std::size_t most_boxes_listed = 40;

struct InfoOptions {
    Path file;
    bool json = false;
    int frame = 0;
    ReadOptions read;
};

std::span<const ColorCount> top_colors(const Summary& summary) {
    return std::span(summary.colors).first(std::min(summary.colors.size(), top_color_count));
}

// Whole numbers are written without a point.
Json point_json(glm::dvec3 point) {
    Json numbers = Json::array();
    for (const double number : {point.x, point.y, point.z}) {
        const bool whole = number == std::floor(number) && std::abs(number) < 9e18;
        numbers.push_back(whole ? Json(std::int64_t(number)) : Json(number));
    }
    return numbers;
}

std::vector<std::string> ramp_names(const Model& model) {
    std::vector<std::string> names;
    for (const Material& material : model.materials) {
        if (material.ramp.empty() || contains(names, material.ramp)) continue;
        names.push_back(material.ramp);
    }
    return names;
}

std::string as_json(const Model& file, const Summary& summary) {
    const bool empty = summary.bounds.empty();
    Json json;
    json["format"] = file.format;
    if (file.version) json["version"] = *file.version;
    json["models"] = file.stored_parts;
    json["frame_count"] = file.frame_count;
    if (file.frame_count > 1) json["frame_range"] = {file.first_frame, file.last_frame};
    json["visible_instances"] = summary.instance_names.size();
    json["instance_names"] = summary.instance_names;
    json["instance_boxes"] = Json::array();
    for (const Bounds<glm::dvec3>& box : summary.instance_boxes) {
        json["instance_boxes"].push_back(
            box.empty() ? Json()
                        : Json{{"min", point_json(box.low)}, {"max", point_json(box.high)}});
    }
    json["groups"] = summary.groups;
    json["visible_voxels"] = summary.voxels;
    json["bbox_min"] = empty ? Json() : point_json(summary.bounds.low);
    json["bbox_max"] = empty ? Json() : point_json(summary.bounds.high);
    // The cells' numbers are half a voxel below their centres.
    json["position_sum"] = point_json(summary.centre_sum - 0.5 * double(summary.voxels));
    json["centroid"] =
        summary.voxels == 0 ? Json() : point_json(summary.centre_sum / double(summary.voxels));
    json["distinct_rgb"] = summary.colors.size();
    json["top_rgb"] = Json::array();
    for (const ColorCount& top : top_colors(summary)) {
        json["top_rgb"].push_back(Json::array({top.color, top.count}));
    }
    json["voxels_by_material"] = summary.voxels_by_material;
    json["joints"] = names_of(file.joints);
    json["roles"] = ramp_names(file);
    json["clips"] = Json::array();
    for (const Clip& clip : file.clips) {
        json["clips"].push_back({{"name", clip.name},
                                 {"seconds", clip.seconds},
                                 {"fps", clip.fps},
                                 {"loops", clip.loops}});
    }
    if (file.voxel_scale) json["scale"] = *file.voxel_scale;
    return json_text(json, 2) + "\n";
}

// "floor x17, wall x2, desk", in order of first appearance.
std::string name_list(const std::vector<std::string>& names) {
    std::map<std::string, std::size_t> counts;
    std::vector<std::string> distinct;
    for (const std::string& name : names) {
        if (++counts[name] == 1) distinct.push_back(name);
    }
    distinct.resize(std::min(distinct.size(), most_names_listed));
    for (std::string& name : distinct) {
        const std::size_t count = counts[name];
        if (name.empty()) name = "(unnamed)";
        if (count > 1) name += fmt::format(" x{}", count);
    }
    if (counts.size() > distinct.size()) {
        distinct.push_back(fmt::format("and {} more", counts.size() - distinct.size()));
    }
    return join(distinct);
}

std::string as_text(const Model& file, const Summary& summary) {
    std::string text;
    const auto line = [&text](std::string_view label, const std::string& value) {
        if (!value.empty()) text += fmt::format("{:<11}{}\n", label, printable(value));
    };
    const auto point = [](glm::dvec3 at, std::string_view gap) {
        return fmt::format("{1:.7g}{0}{2:.7g}{0}{3:.7g}", gap, at.x, at.y, at.z);
    };
    line("file", file.name);
    line("format",
         file.version ? fmt::format("{}, version {}", file.format, *file.version) : file.format);
    line("models",
         fmt::format("{} stored, {} shown", file.stored_parts, summary.instance_names.size()));
    line("names", name_list(summary.instance_names));
    line("groups", name_list({summary.groups.begin(), summary.groups.end()}));
    if (file.frame_count > 1) {
        line("frames", fmt::format("{}; it plays {} to {}", file.frame_count, file.first_frame,
                                   file.last_frame));
    }
    line("voxels", fmt::to_string(summary.voxels));
    if (const Bounds<glm::dvec3>& box = summary.bounds; !box.empty()) {
        line("size", fmt::format("{}, from ({}) to ({})", point(box.high - box.low, " x "),
                                 point(box.low, ", "), point(box.high, ", ")));
    }
    if (file.voxel_scale) line("scale", fmt::format("{} world units a voxel", *file.voxel_scale));
    std::vector<std::string> items;
    for (const ColorCount& top : top_colors(summary)) {
        items.push_back(fmt::format("{} x{}", top.color, top.count));
    }
    if (!items.empty()) line("colours", fmt::format("{}: {}", summary.colors.size(), join(items)));
    items.clear();
    for (const auto& [type, count] : summary.voxels_by_material) {
        items.push_back(fmt::format("{} x{}", type, count));
    }
    line("materials", join(items));
    line("roles", join(ramp_names(file)));
    line("joints", join(names_of(file.joints)));
    line("clips", join(names_of(file.clips)));
    // As a rig writes a box: its first and its last voxel.
    for (std::size_t i = 0; i < std::min(summary.instance_boxes.size(), most_boxes_listed); ++i) {
        const Bounds<glm::dvec3>& box = summary.instance_boxes[i];
        const std::string& name = summary.instance_names[i];
        line(fmt::format("object {}", i + 1),
             (box.empty() ? "empty"
                          : fmt::format("[[{}], [{}]]", point(box.low, ", "),
                                        point(box.high - 1.0, ", "))) +
                 (name.empty() ? "" : " " + name));
    }
    if (summary.instance_boxes.size() > most_boxes_listed) line("", "and more, which --json lists");
    return text;
}

int run_info(const InfoOptions& options, const Reporter& reporter) {
    const Model file = read_model(options.file, options.read, reporter);
    const Summary summary = summarize(file, options.frame);
    print_lines(options.json ? as_json(file, summary) : as_text(file, summary));
    return exit_fine;
}

}  // namespace

Command info_command() {
    const auto options = std::make_shared<InfoOptions>();
    Command command{
        .name = "info",
        .summary = "Describe a model file: its objects, size, colours and animations",
        .examples = {"info hero.vox", "info hero.vox --json"},
        .options = {argument("FILE", "A model file, or - for standard input", options->file),
                    flag_option("json", "Print JSON", options->json),
                    whole_option("frame", "Which frame of a .vox animation (0)", options->frame, 0,
                                 max_model_frame)},
        .run = [options](const Reporter& reporter) { return run_info(*options, reporter); }};
    append(command.options, read_options(options->read));
    return command;
}

}  // namespace voxrender
