#include "job/output/outputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/text.h"
#include "job/output/marks.h"

namespace voxrender {
namespace {

std::string placeholder_value(const Plan& plan, const Cell& cell, const std::string& name,
                              const Path& pattern) {
    if (name == "frame") return fmt::format("{:03}", std::max(cell.frame(), 0));
    if (const auto axis = find_axis(plan, name))
        return cell.place[*axis] < 0 ? "painted" : short_value(plan.axes[*axis], cell.place[*axis]);
    if (name == "file") return plan.files.at(0).stem().string();
    std::set<std::string> names(usual_ramps.begin(), usual_ramps.end());
    if (names.contains(name)) return "painted";
    names.insert("file");
    for (const Axis& axis : plan.axes) names.insert(axis.name);
    throw Error(pattern, unknown_name("placeholder", name, {names.begin(), names.end()}));
}

// Where placeholders may begin: braces in a folder that is already there are part of its name.
std::size_t fixed_length(const Path& pattern) {
    Path folder = pattern.parent_path();
    while (folder.has_relative_path() && !is_folder(folder)) {
        folder = folder.parent_path();
    }
    return folder.string().size();
}

std::string fill_in(const Plan& plan, const Cell& cell, const Path& pattern) {
    std::string path = pattern.string();
    std::size_t open = fixed_length(pattern);
    while ((open = path.find('{', open)) != std::string::npos) {
        const std::size_t close = path.find('}', open);
        if (close == std::string::npos) break;
        const std::string name = path.substr(open + 1, close - open - 1);
        const std::string value = safe_file_name(placeholder_value(plan, cell, name, pattern));
        path.replace(open, close + 1 - open, value);
        open += value.size();
    }
    return path;
}

Output output_of(const Plan& plan, const Cell& cell, const OutputOptions& options) {
    return {fill_in(plan, cell, options.picture), fill_in(plan, cell, options.atlas)};
}

}  // namespace

std::vector<Output> split_outputs(const Plan& plan, const OutputOptions& options) {
    std::map<std::vector<int>, std::size_t> output_at;
    std::vector<Output> outputs;
    const OutputOptions open{options.picture.string().substr(fixed_length(options.picture))};
    std::vector<std::size_t> splitting;
    for (std::size_t axis = 0; axis < plan.axes.size(); ++axis) {
        if (open.splits_by(plan.axes[axis].name)) splitting.push_back(axis);
    }
    for (std::size_t index = 0; index < plan.cells.size(); ++index) {
        const Cell& cell = plan.cells[index];
        std::vector<int> place;
        place.reserve(splitting.size());
        for (const std::size_t axis : splitting) place.push_back(cell.place[axis]);
        const auto [found, added] = output_at.try_emplace(place, outputs.size());
        if (added) outputs.push_back(output_of(plan, cell, options));
        outputs[found->second].cells.push_back(index);
    }
    return outputs;
}

Path page_path(const Path& path, std::size_t page, std::size_t pages) {
    if (pages == 1 || path.empty()) return path;
    return path.parent_path() /
           fmt::format("{}-{:02}{}", path.stem().string(), page + 1, path.extension().string());
}

std::vector<Path> stale_files(const Plan& plan, const OutputOptions& options, const Output& output,
                              std::size_t pages) {
    std::vector<Path> stale;
    const auto add = [&](const Path& picture, const Path& atlas) {
        stale.push_back(picture);
        if (is_atlas(atlas)) stale.push_back(atlas);
    };
    if (pages > 1) add(output.picture, output.atlas);
    for (std::size_t page = pages > 1 ? pages : 0;; ++page) {
        const Path picture = page_path(output.picture, page, 2);
        const Path atlas = page_path(output.atlas, page, 2);
        if (is_page(picture, atlas) || is_page(picture, output.atlas)) {
            add(picture, atlas);
        } else if (!path_exists(picture)) {
            break;
        }
    }
    Cell cell = plan.cells[output.cells.back()];
    const std::size_t next = output.cells.back() + 1;
    if (next < plan.cells.size() && plan.cells[next].frame() > 0) return stale;
    for (;;) {
        cell.set_frame(std::max(cell.frame(), 0) + 1);
        const Output later = output_of(plan, cell, options);
        if (later.picture == output.picture || !path_exists(later.picture)) return stale;
        add(later.picture, later.atlas);
    }
}

}  // namespace voxrender
