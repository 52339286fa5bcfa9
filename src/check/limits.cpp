#include "check/limits.h"

#include <algorithm>

#include "core/text.h"
#include "rig/fitting/fit.h"
#include "rig/values.h"

namespace voxrender {
namespace {

constexpr int max_length = 1024;
constexpr std::size_t max_range_boxes = 64;
const Names axis_names = {"x", "y", "z"};

Coord read_cell(const TomlValue& value, int least) {
    const Coord cell(toml_point(value));
    for (const TomlValue& number : value.children) std::ignore = number.whole(least, max_length);
    return cell;
}

CellBox read_cell_box(const TomlValue& value) {
    if (value.items().size() != 2) {
        throw value.error("a box is its first and its last voxel, as in [[0, 0, 0], [3, 3, 7]]");
    }
    return box_around(
        {read_cell(value.children[0], -max_length), read_cell(value.children[1], -max_length)});
}

// One box, or a list of them.
void read_range(const TomlValue& value, Region& range) {
    limit_count(value.items(), max_range_boxes, "boxes in a range");
    const bool nested = value.children.empty() || (!value.children[0].items().empty() &&
                                                   !value.children[0].children[0].children.empty());
    if (!nested) return range.push_back(read_cell_box(value));
    for (const TomlValue& box : value.children) range.push_back(read_cell_box(box));
}

Names read_globs(const TomlValue& value, const Rig& rig) {
    for (const std::string& glob : value.texts()) {
        const auto matches = [&](const RigPart& part) { return glob_matches(glob, part.name); };
        if (std::ranges::any_of(rig.parts, matches)) continue;
        throw value.error(unknown_name("part", glob, names_of(rig.parts)));
    }
    return value.texts();
}

void read_makeup(const TomlValue& table, const Rig& rig, Makeup& makeup) {
    const Names ramps = names_of(rig.ramps);
    if (const auto* range = table.find("range")) read_range(*range, makeup.range);
    if (const auto* given = table.find("ramps")) makeup.ramps = known_names(*given, "ramp", ramps);
    if (const auto* needs = table.find("needs")) makeup.needs = known_names(*needs, "ramp", ramps);
    if (const auto* parts = table.find("may_enter")) makeup.may_enter = read_globs(*parts, rig);
}

void read_part(const TomlValue& table, const Rig& rig, PartLimits& part) {
    table.allow_keys(
        {"range", "ramp_range", "ramps", "needs", "may_enter", "cap", "clear_of", "along", "turn"});
    read_makeup(table, rig, part);
    for (const TomlValue& range : table.entries("ramp_range")) {
        read_range(range, part.ramp_ranges[known_key(range, "ramp", names_of(rig.ramps))]);
    }
    if (const auto* cap = table.find("cap")) {
        part.cap = read_cell_box(*cap);
        if (glm::any(glm::greaterThan(size_of(part.cap), Coord(64)))) {
            throw cap->error("a cap may be at most 64 voxels a side");
        }
    }
    if (const auto* box = table.find("clear_of")) part.clear_of = read_cell_box(*box);
    if (const auto* axis = table.find("along")) part.along = axis->choice("axis", axis_names);
    for (const TomlValue& span : table.entries("turn")) {
        const std::vector<double> ends = span.numbers(2, -180, 180);
        if (ends[0] > ends[1]) throw span.error("the least angle comes first, as in [-10, 150]");
        part.turn_degrees[known_key(span, "axis", axis_names)[0] - 'x'] = {ends[0], ends[1]};
    }
}

void read_item(const TomlValue& table, const Rig& rig, ItemLimits& item) {
    table.allow_keys(
        {"range", "ramps", "needs", "may_enter", "stowed_may_enter", "size", "points"});
    read_makeup(table, rig, item);
    if (const auto* parts = table.find("stowed_may_enter")) {
        item.stowed_may_enter = read_globs(*parts, rig);
    }
    if (const auto* size = table.find("size")) item.size = read_cell(*size, 1);
    if (const auto* points = table.find("points")) {
        const Names sides = {"-x", "+x", "-y", "+y", "-z", "+z"};
        for (const std::string& side : known_names(*points, "direction", sides)) {
            item.points.push_back(std::ranges::find(sides, side) - sides.begin());
        }
    }
}

void read_pose_limits(const TomlValue& table, Limits& limits) {
    table.allow_keys(
        {"floor", "gap", "depth", "overlap", "hand", "crease", "buried", "reach", "airborne"});
    if (const auto* share = table.find("buried")) limits.buried = share->number(0, 1);
    if (const auto* reach = table.find("reach")) limits.reach = reach->number(0, max_length);
    if (const auto* crease = table.find("crease")) limits.crease = crease->number(0, max_length);
    if (const auto* floor = table.find("floor")) limits.floor_slack = floor->number(0, max_length);
    if (const auto* gap = table.find("gap")) limits.joint_gap = gap->number(0, max_length);
    if (const auto* depth = table.find("depth")) limits.depth = depth->number(0, max_length);
    if (const auto* count = table.find("overlap")) limits.overlap = count->whole(0, 1'000'000);
    if (const auto* hand = table.find("hand")) limits.hand = hand->number(0, max_length);
    if (const auto* globs = table.find("airborne")) limits.airborne = globs->texts();
}

// The humanoid's limits for poses, at this character's size. Its cuts bring their own caps.
Limits fitted_limits(std::shared_ptr<const Rig> rig) {
    Limits limits = read_limits(load_rig(""));
    const double size = std::max(1.0, rig->fit->size);
    for (double* length : {&limits.floor_slack, &limits.joint_gap, &limits.depth, &limits.hand,
                           &limits.crease, &limits.reach})
        *length *= size;
    limits.reach *= 3;  // Other arms can only point at much of what the humanoid's touch.
    for (const RigPart& part : rig->parts) limits.parts[part.name].cap = {};
    for (const Item& item : rig->items) limits.items.try_emplace(item.name);
    limits.rig = std::move(rig);
    return limits;
}

}  // namespace

Limits read_limits(std::shared_ptr<const Rig> shared) {
    if (shared->fit) return fitted_limits(std::move(shared));
    Limits limits{.rig = std::move(shared)};
    const Rig& rig = *limits.rig;
    const TomlValue& table = rig.check;
    table.allow_keys(
        {"grow", "quads", "height", "size_slack", "needs", "rules", "part", "item", "pose"});
    if (const auto* quads = table.find("quads")) limits.quads = quads->whole(1, 1'000'000'000);
    if (const auto* height = table.find("height")) limits.height = height->whole(1, max_length);
    if (const auto* slack = table.find("size_slack")) {
        limits.size_slack = slack->whole(0, max_length);
    }
    if (const auto* needs = table.find("needs")) {
        limits.body_needs = known_names(*needs, "ramp", names_of(rig.ramps));
    }
    for (const TomlValue& rule : table.entries("rules")) {
        set_severity(limits.severities, rule.name, rule.text(), rule.where());
    }
    const TomlValue* grow = table.find("grow");
    const int growth = grow != nullptr ? grow->whole(0, max_length) : 2;
    for (const RigPart& part : rig.parts) {
        PartLimits& own = limits.parts[part.name];
        if (part.box.empty()) continue;
        own.box = {Coord(glm::floor(part.box.low)), Coord(glm::ceil(part.box.high)) - 1};
        own.range = {{own.box.low - growth, own.box.high + growth}};
    }
    for (const Item& item : rig.items) limits.items.try_emplace(item.name);
    for (const TomlValue& part : table.entries("part")) {
        read_part(part, rig, limits.parts[known_key(part, "part", names_of(rig.parts))]);
    }
    for (const TomlValue& item : table.entries("item")) {
        read_item(item, rig, limits.items[known_key(item, "item", names_of(rig.items))]);
    }
    if (const auto* pose = table.find("pose")) read_pose_limits(*pose, limits);
    return limits;
}

bool matches_any(const Names& globs, const std::string& name) {
    return std::ranges::any_of(globs,
                               [&](const std::string& glob) { return glob_matches(glob, name); });
}

bool allows(const Region& range, Coord cell) {
    return range.empty() ||
           std::ranges::any_of(range, [&](const CellBox& box) { return holds(box, cell); });
}

}  // namespace voxrender
