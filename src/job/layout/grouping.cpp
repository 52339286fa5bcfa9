#include "job/layout/grouping.h"

#include <algorithm>
#include <map>

#include "core/text.h"

namespace voxrender {
namespace {

constexpr std::string_view dot = " · ";

std::vector<std::size_t> varying_axes(const Plan& plan, std::span<const std::size_t> cells) {
    std::vector<std::size_t> varying;
    for (std::size_t axis = 0; axis < plan.axes.size(); ++axis) {
        const auto differs = [&](std::size_t cell) {
            return plan.cells[cell].place[axis] != plan.cells[cells[0]].place[axis];
        };
        if (std::ranges::any_of(cells, differs)) varying.push_back(axis);
    }
    return varying;
}

std::size_t across_axis(const Plan& plan, const std::vector<std::size_t>& varying,
                        const std::string& wanted) {
    if (!wanted.empty()) {
        if (const auto axis = find_axis(plan, wanted)) return *axis;
        throw Error("--across", unknown_name("axis", wanted, names_of(plan.axes)));
    }
    for (const AxisKind kind : {AxisKind::frame, AxisKind::view, AxisKind::recolor}) {
        for (const std::size_t axis : varying) {
            if (plan.axes[axis].kind == kind) return axis;
        }
    }
    return varying.empty() ? 0 : varying.back();  // The poses, or the last --each.
}

struct Naming {
    std::size_t pose_axis = 0;
    std::size_t across = 0;
    std::vector<std::size_t> varying;
    bool sections = false;
    bool runs = false;
    bool moves = false;
};

// Fills in the cell's label and section.
void name_cell(const Plan& plan, const Naming& naming, RowCell& named) {
    const Cell& cell = plan.cells[named.cell];
    std::string pose = cell_value(plan, cell, "pose");
    std::vector<std::string> title;
    std::vector<std::string> details;
    for (const std::size_t axis : naming.varying) {
        if (axis == naming.pose_axis || cell.place[axis] < 0) continue;
        const std::string value = short_value(plan.axes[axis], cell.place[axis]);
        const bool of_file = plan.axes[axis].kind < AxisKind::pose;
        const bool outside_poses = of_file || naming.across == naming.pose_axis;
        if (naming.sections && outside_poses && axis != naming.across) {
            title.push_back(value);
        } else {
            (of_file ? named.label : details).push_back(value);
        }
    }
    // "katana/combo1/impact" is of the set "katana" and the move "katana/combo1".
    if (const auto slash = pose.find('/');
        naming.sections && slash > 0 && slash != std::string::npos) {
        title.push_back(pose.substr(0, slash));
        pose.erase(0, slash + 1);
    }
    if (const auto slash = pose.rfind('/'); naming.moves && slash != std::string::npos) {
        named.move = pose.substr(0, slash);
        pose.erase(0, slash + 1);
    }
    if (naming.varying.empty() || contains(naming.varying, naming.pose_axis)) {
        named.label.push_back(pose);
    }
    if (!details.empty()) named.label.push_back(join(details, dot));
    named.section = join(title, dot);
}

// Also counts the sections.
std::vector<RowCell> named_cells(const Plan& plan, const Naming& naming,
                                 const std::vector<std::size_t>& order, std::size_t& count) {
    std::vector<RowCell> cells;
    std::map<std::string, std::size_t> sections;
    std::pair<std::vector<int>, std::string> last_run;
    for (const std::size_t index : order) {
        const Cell& cell = plan.cells[index];
        const std::string pose = naming.sections ? cell_value(plan, cell, "pose") : "";
        std::pair run(cell.place, pose.substr(0, pose.rfind('/') + 1));
        run.first[naming.across] = 0;
        cells.push_back({.cell = index, .starts_run = run != last_run && naming.runs});
        last_run = run;
        name_cell(plan, naming, cells.back());
        sections.try_emplace(cells.back().section, sections.size());
    }
    count = sections.size();
    if (count > 1)
        std::ranges::stable_sort(cells, {},
                                 [&](const RowCell& cell) { return sections[cell.section]; });
    return cells;
}

}  // namespace

std::vector<RowCell> group_cells(const Plan& plan, std::span<const std::size_t> cells,
                                 const LayoutOptions& options) {
    Naming naming{.pose_axis = *find_axis(plan, "pose"),
                  .varying = varying_axes(plan, cells),
                  .runs = !options.columns};
    naming.across = across_axis(plan, naming.varying, options.across);
    std::vector<std::size_t> order(cells.begin(), cells.end());
    std::ranges::stable_sort(order, [&](std::size_t first, std::size_t second) {
        for (const std::size_t axis : naming.varying) {
            const int step = plan.cells[second].place[axis] - plan.cells[first].place[axis];
            if (axis != naming.across && step != 0) return step > 0;
        }
        return false;
    });

    naming.sections =
        options.labelled() && !options.columns && contains(naming.varying, naming.pose_axis);
    naming.moves = naming.sections && naming.across == naming.pose_axis;
    std::size_t sections = 0;
    std::vector<RowCell> named = named_cells(plan, naming, order, sections);
    if (!naming.sections || order.size() >= 3 * sections) return named;
    // Headings over one or two cells each would only scatter them.
    naming.sections = naming.moves = false;
    return named_cells(plan, naming, order, sections);
}

std::span<const RowCell> first_row(std::span<const RowCell> cells, int room) {
    std::size_t last_run = 0;
    int used = cells[0].span;
    for (std::size_t i = 1; i < cells.size(); ++i) {
        if (cells[i].section != cells[0].section) return cells.first(i);
        if (cells[i].starts_run) last_run = i;
        if ((used += cells[i].span) > room) return cells.first(last_run > 0 ? last_run : i);
    }
    return cells;
}

}  // namespace voxrender
