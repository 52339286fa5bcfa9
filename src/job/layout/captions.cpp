#include "job/layout/captions.h"

#include <fmt/core.h>

#include <set>

#include "core/text.h"
#include "job/plan/recolors.h"

namespace voxrender {
namespace {

std::vector<std::string> settings_phrases(const Plan& plan, std::span<const std::size_t> cells,
                                          const LayerOptions& layer, const CameraOptions& options) {
    std::vector<std::string> phrases;
    for (std::size_t axis = 0; axis < plan.axes.size(); ++axis) {
        std::set<int> places;
        for (const std::size_t cell : cells) places.insert(plan.cells[cell].place[axis]);
        places.erase(-1);
        const std::string name =
            plan.axes[axis].kind == AxisKind::file ? "file" : plan.axes[axis].name;
        if (places.size() > 3) {
            phrases.push_back(fmt::format("{} {}s", places.size(), name));
        } else if (!places.empty()) {
            const Names values = mapped(
                places, [&](const int place) { return short_value(plan.axes[axis], place); });
            phrases.push_back(name + " " + join(values));
        }
    }
    const Camera& camera = plan.cells[cells[0]].shot.camera;
    if ((options.views.empty() && !options.fit_each) || options.elevation_degrees) {
        phrases.push_back(fmt::format("elevation {:g}°", camera.elevation_degrees));
    }
    if (options.roll_degrees != 0)
        phrases.push_back(fmt::format("roll {:g}°", options.roll_degrees));
    if (options.fov_degrees) phrases.push_back(fmt::format("fov {:g}°", *options.fov_degrees));
    if (!layer.only.empty()) phrases.push_back("only " + join(layer.only));
    if (!layer.hide.empty()) phrases.push_back("without " + join(layer.hide));
    return phrases;
}

std::vector<LegendEntry> parts_legend(const UsedParts& used) {
    return mapped(used.names, [](const std::string& name) {
        return LegendEntry{name.empty() ? "(unnamed)" : name, part_color(name)};
    });
}

std::vector<LegendEntry> slots_legend(const UsedParts& used) {
    std::map<int, std::string> ramps;
    for (const Material* material : used.materials)
        ramps.try_emplace(material->slot, material->ramp);
    std::vector<LegendEntry> legend;
    legend.reserve(ramps.size());
    for (const auto& [slot, ramp] : ramps) {
        legend.push_back(
            {fmt::format("{}{}{}", slot, ramp.empty() ? "" : " ", ramp), slot_color(slot)});
    }
    return legend;
}

std::vector<LegendEntry> depth_legend(const std::vector<Cell>& cells) {
    const double scale = cells[0].shot.camera.scale;
    const bool one_scale = std::ranges::all_of(
        cells, [&](const Cell& cell) { return cell.shot.camera.scale == scale; });
    const std::string step =
        fmt::format("{:.3g} {}", 64 * depth_pixels_per_level / (one_scale ? scale : 1),
                    one_scale ? "voxels" : "pixels");
    return {{step + " nearer", {192, 192, 192, 255}},
            {"at the floor origin", {128, 128, 128, 255}},
            {step + " farther", {64, 64, 64, 255}}};
}

}  // namespace

std::vector<LegendEntry> legend_of(const Plan& plan) {
    const Look* look = plan.settings.look;
    if (look == &parts_look || look == &slots_look) {
        std::set<const Scene*> scenes;
        UsedParts used;
        for (const Cell& cell : plan.cells) {
            if (scenes.insert(cell.shot.scene.get()).second) used.add(*cell.shot.scene);
        }
        return look == &parts_look ? parts_legend(used) : slots_legend(used);
    }
    if (look == &depth_look) return depth_legend(plan.cells);
    if (look != &normal_look) return plan.legend;
    return {{"faces you", {128, 128, 255, 255}},
            {"left", {0, 128, 128, 255}},
            {"right", {255, 128, 128, 255}},
            {plan.settings.green_down ? "down" : "up", {128, 255, 128, 255}},
            {plan.settings.green_down ? "up" : "down", {128, 0, 128, 255}}};
}

Captions sheet_captions(const Plan& plan, std::span<const std::size_t> cells,
                        const SubjectOptions& subject, const CameraOptions& camera) {
    std::vector<std::string> given;
    for (const Path& file : subject.character.files) given.push_back(file.stem().string());
    for (const OptionValue& glob : subject.each) {
        // So that "." gets its folder's name.
        const Path named = std::filesystem::absolute(path_value(glob)).lexically_normal();
        given.push_back((named.has_filename() ? named : named.parent_path()).filename().string());
    }

    constexpr std::size_t most_files = 100;
    std::vector<std::string> files;
    for (const auto* list : {&plan.files, &plan.tables}) {
        for (const Path& file : *list) files.push_back(file.filename().string());
    }
    if (camera.fit_each && !subject.each.empty()) files.clear();  // Its labels name them.
    if (const std::size_t count = files.size(); count > most_files) {
        files.resize(most_files);
        files.push_back(fmt::format("and {} more", count - most_files));
    }
    // On a line of its own, the look's name cannot move the cells by making a line wrap.
    const std::string scale =
        camera.fit_each ? "each at its own scale"
                        : fmt::format("{:.3g} px a voxel", plan.cells[cells[0]].shot.camera.scale);
    const std::string drawing =
        fmt::format("look {}  ·  {}  ·  aa {}", plan.settings.look->name, scale, plan.settings.aa);
    return {join(given, " + "),
            {settings_phrases(plan, cells, subject.layer, camera), {drawing}, files},
            legend_of(plan)};
}

}  // namespace voxrender
