// What can be wrong with one pose.
#include <fmt/core.h>

#include <glm/gtc/matrix_inverse.hpp>

#include <algorithm>

#include "check/poses.h"
#include "core/text.h"
#include "rig/motion/solve.h"
#include "rig/rotation.h"

namespace voxrender {
namespace {

using Faults = std::vector<Fault>;
constexpr double rounding = 1e-6;

glm::dvec3 centre(const Transform& transform, Coord cell) {
    return transform_point(transform, glm::dvec3(cell) + 0.5);
}

// `point` is in the body's own coordinates.
inline bool fills(const Member& member, glm::dvec3 point) {
    const Cells& cells = member.volume->cells;
    Coord cell;
    for (int axis = 0; axis < 3; ++axis) {
        const double at = point[axis];
        if (!(at >= cells.box.low[axis] && at < cells.box.high[axis] + 1)) return false;
        cell[axis] = int(at) - (at < int(at) ? 1 : 0);  // Far quicker than floor, without SSE4.
    }
    return cells.slots[cells.index(cell)] != 0;
}

// The height of a voxel's lowest corner.
double lowest(const Member& member, Coord cell) {
    const Transform& to = member.to_scene;
    return centre(to, cell).z - (std::abs(to[0].z) + std::abs(to[1].z) + std::abs(to[2].z)) / 2;
}

double lowest(const Member& member) {
    double least = member.box.high.z;
    for (const Coord cell : member.volume->outermost) least = std::min(least, lowest(member, cell));
    return least;
}

std::vector<Coord> voxels_below(const Member& member, double height) {
    return member.volume->cells.where([&](Coord cell) { return lowest(member, cell) < height; });
}

// Where the body stands at rest is its floor, even if its file has room below it.
double floor_height(const Skeleton& skeleton) {
    if (skeleton.rig->floor || skeleton.rig->canvas) return 0;
    Extent whole;
    for (const Extent& box : skeleton.filled) whole.add(box);
    return whole.low.z;
}

void check_floor(const CheckFigure& figure, bool new_body, Faults& faults) {
    const double floor = floor_height(figure.skeleton);
    const double slack = figure.limits.floor_slack + rounding;
    const Member* nearest = nullptr;
    double clearance = std::numeric_limits<double>::max();
    for (const Member& member : figure.members) {
        if (!(member.is_flesh ? new_body : member.is_new)) continue;
        const double at_least = member.box.low.z - floor;
        if (at_least >= -slack && (!member.is_flesh || at_least >= clearance)) continue;
        const double height = lowest(member) - floor;
        if (member.is_flesh && height < clearance) {
            clearance = height;
            nearest = &member;
        }
        if (height >= -slack) continue;
        faults.push_back({"under-floor", member.name, "", -height,
                          fmt::format("it is {:.1f} voxels under the floor", -height),
                          voxels_below(member, floor - rounding), member.to_scene});
    }
    if (nearest == nullptr || clearance <= slack || figure.airborne) return;
    faults.push_back({"above-floor", nearest->name, "", clearance,
                      fmt::format("nothing stands on the floor; this, the lowest part, is {:.1f} "
                                  "voxels above it",
                                  clearance),
                      voxels_below(*nearest, floor + clearance + 0.5), nearest->to_scene});
}

// Inside the part, and with more of the part all round, so that a graze does not count.
bool is_buried(const Member& member, glm::dvec3 point, double depth) {
    return fills(member, point) && std::ranges::all_of(cell_sides, [&](Coord side) {
               return fills(member, point + glm::dvec3(side) * depth);
           });
}

// From one's own coordinates to the other's, when no joint is turned.
Transform at_rest(const CheckFigure& figure, const Member& one, const Member& other) {
    const std::vector<Transform>& joints = figure.pose.joints;
    return other.from_scene * joints[other.joint] * glm::affineInverse(joints[one.joint]) *
           one.to_scene;
}

// In its own coordinates.
glm::dvec3 own_pivot(const CheckFigure& figure, const Member& member) {
    return transform_point(member.from_scene * figure.pose.joints[member.joint],
                           figure.skeleton.joints[member.joint].pivot);
}

// Where the hand of that joint is in the scene, if it has one.
std::optional<glm::dvec3> hand_of(const CheckFigure& figure, std::size_t joint) {
    for (const Limb& limb : figure.limits.rig->limbs) {
        if (limb.part != figure.skeleton.joints[joint].name || !limb.foot.empty()) continue;
        return transform_point(figure.pose.joints[joint] * figure.skeleton.from_rig, limb.end);
    }
    return std::nullopt;
}

// A hand may close on what it holds, on what is stowed, or beside the other hand. The point is in
// the flesh's own coordinates.
std::optional<glm::dvec3> grip_on(const CheckFigure& figure, const Member& thing,
                                  const Member& flesh) {
    const auto hand = hand_of(figure, flesh.joint);
    if (!hand || !thing.is_item) return std::nullopt;
    const glm::dvec3 holder = hand_of(figure, thing.joint).value_or(*hand);
    if (glm::distance(*hand, holder) > figure.limits.hand) return std::nullopt;
    return transform_point(flesh.from_scene, *hand);
}

// Those of one's cells that may be `depth` or more inside the other.
CellBox cells_near(const Member& one, const Member& other, const Transform& to_other,
                   double depth) {
    const CellBox& own = one.volume->cells.box;
    const CellBox& its = other.volume->cells.box;
    const Extent core{glm::dvec3(its.low) + depth - rounding,
                      glm::dvec3(its.high + 1) - depth + rounding};
    const Extent centres =
        transform_box(to_other, glm::dvec3(own.low) + 0.5, glm::dvec3(own.high) + 0.5);
    if (!boxes_meet(core, centres)) return {};
    const Extent near =
        transform_box(one.from_scene * other.to_scene, glm::max(core.low, centres.low),
                      glm::min(core.high, centres.high));
    return {glm::max(own.low, Coord(glm::ceil(near.low - 0.5 - rounding))),
            glm::min(own.high, Coord(glm::floor(near.high - 0.5 + rounding)))};
}

void check_passage(const CheckFigure& figure, const Member& thing, const Member& flesh,
                   Faults& faults) {
    const Limits& limits = figure.limits;
    const Transform to_flesh = flesh.from_scene * thing.to_scene;
    const CellBox near = cells_near(thing, flesh, to_flesh, limits.depth);
    if (glm::any(glm::greaterThan(near.low, near.high))) return;
    if (matches_any(thing.may_enter, flesh.name)) return;
    const std::optional<glm::dvec3> hand = grip_on(figure, thing, flesh);
    const Transform resting = at_rest(figure, thing, flesh);
    const glm::dvec3 pivot = own_pivot(figure, flesh);
    const auto buried = [&](Coord cell) {
        const glm::dvec3 point = centre(to_flesh, cell);
        if (!is_buried(flesh, point, limits.depth)) return false;
        if (thing.is_item) return !hand || glm::distance(point, *hand) > limits.hand;
        // Clothes fold into the crease of a joint, and sink into a bulky outfit even at rest.
        return glm::distance(point, pivot) > limits.crease && !fills(flesh, centre(resting, cell));
    };
    int count = 0;
    each_cell(near, [&](Coord cell) {
        count += thing.volume->cells.at(cell) != 0 && buried(cell) ? 1 : 0;
    });
    if (count <= limits.overlap) return;
    const auto inside =
        thing.volume->cells.where([&](Coord cell) { return fills(flesh, centre(to_flesh, cell)); });
    faults.push_back({"through-body", thing.name, flesh.name, double(inside.size()),
                      fmt::format("it passes through {}, with {} inside", quote(flesh.name),
                                  counted(inside.size(), "voxel")),
                      inside, thing.to_scene});
}

// `part` is the smaller. What is inside the other at rest does not count, nor does the end that
// folds into a trunk at the joint.
void check_burial(const CheckFigure& figure, const Member& part, const Member& other,
                  Faults& faults) {
    const Transform to_other = other.from_scene * part.to_scene;
    const auto inside = [&](Coord cell) { return fills(other, centre(to_other, cell)); };
    const Cells& cells = part.volume->cells;
    // Two limbs cross and fold on each other, and both still show.
    const bool alike = other.volume->cells.filled.size() < 2 * cells.filled.size();
    const double allowed = figure.limits.buried * (alike ? 2 : 1);
    const glm::dvec3 near = size_of(cells_near(part, other, to_other, 0));
    if (near.x * near.y * near.z <= allowed * double(cells.filled.size())) return;
    const std::vector<Coord>& samples = part.volume->samples;
    if (double(std::ranges::count_if(samples, inside)) <= allowed / 2 * double(samples.size()))
        return;
    if (matches_any(part.may_enter, other.name) || matches_any(other.may_enter, part.name)) return;
    const Transform resting = at_rest(figure, part, other);
    const glm::dvec3 pivot = own_pivot(figure, part);
    const Coord size = size_of(cells.box);
    const double crease = std::min(figure.limits.crease, std::max({size.x, size.y, size.z}) / 2.0);
    const auto buried = cells.where(
        [&](Coord cell) { return inside(cell) && !fills(other, centre(resting, cell)); });
    const auto counts = [&](Coord cell) {
        return alike || glm::distance(glm::dvec3(cell) + 0.5, pivot) > crease;
    };
    if (double(std::ranges::count_if(buried, counts)) <= allowed * double(cells.filled.size()))
        return;
    const double share = double(buried.size()) / double(cells.filled.size());
    faults.push_back({"buried-part", part.name, other.name, share,
                      fmt::format("{:.0f}% of it is buried in {}", 100 * share, quote(other.name)),
                      buried, part.to_scene});
}

void check_reach(const CheckFigure& figure, const Miss& miss, Faults& faults) {
    const double distance = glm::length(miss.offset);
    if (distance <= figure.limits.reach + rounding) return;
    const Limb& limb = *find_named(figure.limits.rig->limbs, miss.limb);
    const glm::dvec3 end =
        transform_point(figure.pose.joints[index_named(figure.skeleton.joints, limb.part)] *
                            figure.skeleton.from_rig,
                        limb.end);
    const glm::dvec3 target = end + axis_rotation(2, figure.pose.spin_degrees) * miss.offset;
    faults.push_back({"out-of-reach",
                      shown_name(*figure.limits.rig, limb.part),
                      miss.limb,
                      distance,
                      fmt::format("{} cannot reach its target, and ends {:.1f} voxels from it",
                                  quote(miss.limb), distance),
                      {Coord(0)},
                      translation(target - 0.5)});
}

// From the middle of the nearest of one's voxels to the other's, less the voxel between them. It
// stops looking once that is `enough` or less.
double gap_between(const Member& one, const Member& other, const Transform& to_other,
                   double enough) {
    const CellBox& box = other.volume->cells.box;
    std::vector<std::pair<double, glm::dvec3>> points;  // With their distances from the box.
    for (const Coord cell : one.volume->outermost) {
        const glm::dvec3 point = centre(to_other, cell) - 0.5;
        const glm::dvec3 nearest = glm::clamp(point, glm::dvec3(box.low), glm::dvec3(box.high));
        const double distance = glm::distance(point, nearest) - 1;
        if (distance <= enough && fills(other, nearest + 0.5)) return distance;
        points.emplace_back(distance, point);
    }
    // The nearest few decide, which bounds the cost on large parts.
    const std::size_t tried = std::min<std::size_t>(points.size(), 256);
    std::ranges::partial_sort(points, points.begin() + tried, {},
                              [](const auto& entry) { return entry.first; });
    double gap = std::numeric_limits<double>::max();
    for (std::size_t i = 0; i < tried && points[i].first < gap && gap > enough; ++i) {
        for (const Coord cell : other.volume->outermost) {
            gap = std::min(gap, glm::distance(points[i].second, glm::dvec3(cell)) - 1);
        }
    }
    return gap;
}

// A part hangs on its parent; where that has no voxels, on the parent's other children.
void check_attachment(const CheckFigure& figure, const Member& part, Faults& faults) {
    const std::vector<Joint>& joints = figure.skeleton.joints;
    const std::optional<std::size_t> parent = joints[part.joint].parent;
    if (!parent) return;
    const bool bare_parent = figure.skeleton.filled[*parent].empty();
    const double allowed = figure.limits.joint_gap + rounding;

    const Member* holder = nullptr;
    double gap = std::numeric_limits<double>::max();
    for (const Member& other : figure.members) {
        // The first such child is the trunk, which the others hang on.
        const bool may_hold = bare_parent
                                  ? joints[other.joint].parent == parent && other.joint < part.joint
                                  : other.joint == *parent;
        if (!other.is_flesh || !may_hold) continue;
        if (bare_parent && holder != nullptr && holder->joint < other.joint) continue;
        const double now = gap_between(part, other, other.from_scene * part.to_scene, allowed);
        if (now <= allowed && !bare_parent) return;
        if (holder == nullptr || other.joint < holder->joint || now < gap) {
            gap = now;
            holder = &other;
        }
    }
    if (holder == nullptr || gap <= allowed) return;
    const Transform resting = at_rest(figure, part, *holder);
    if (gap - std::max(0.0, gap_between(part, *holder, resting, 0)) <= allowed) return;
    faults.push_back({"joint-hole", part.name, holder->name, gap,
                      fmt::format("it comes {:.1f} voxels away from {}", gap, quote(holder->name)),
                      part.volume->cells.filled, part.to_scene});
}

// A cap keeps the middle of its joint solid at any angle. Without one, a wedge opens there.
void check_wedge(const CheckFigure& figure, const Member& part, Faults& faults) {
    constexpr int steps = 4;  // Each way, across a ball of one voxel's radius.
    constexpr double most_open = 0.1;
    const Joint& joint = figure.skeleton.joints[part.joint];
    const Transform& carrier = figure.pose.joints[part.joint];
    const Extent ball = transform_box(part.from_scene * carrier * translation(joint.pivot),
                                      glm::dvec3(rounding - 1), glm::dvec3(1 - rounding));
    bool solid = glm::distance(ball.low, ball.high) < 16;
    if (solid)
        each_cell({Coord(glm::floor(ball.low)), Coord(glm::floor(ball.high))},
                  [&](Coord cell) { solid &= part.volume->cells.at(cell) != 0; });
    if (solid) return;
    int samples = 0;
    int open = 0;
    each_cell({Coord(-steps), Coord(steps - 1)}, [&](Coord step) {
        const glm::dvec3 offset = (glm::dvec3(step) + 0.5) / double{steps};
        if (glm::dot(offset, offset) > 1) return;
        const glm::dvec3 point = transform_point(carrier, joint.pivot + offset);
        const auto covers = [&](const Member& member) {
            return member.is_flesh && fills(member, transform_point(member.from_scene, point));
        };
        ++samples;
        if (!covers(part) && std::ranges::none_of(figure.members, covers)) ++open;
    });
    if (open <= most_open * samples) return;
    std::vector<Coord> middle;
    each_cell({Coord(-1), Coord(0)}, [&](Coord cell) { middle.push_back(cell); });
    const std::string& upper = figure.skeleton.joints[joint.parent.value_or(0)].name;
    faults.push_back({"joint-hole", part.name, upper, double(open) / samples,
                      fmt::format("a hole opens to the middle of its joint with {}, which its cap "
                                  "should cover",
                                  quote(upper)),
                      middle, carrier * translation(joint.pivot)});
}

// A twist about the bone, then a swing, as degrees about each axis. Unlike three angles in turn,
// these do not jump when a joint passes a right angle.
glm::dvec3 swing_and_twist(const glm::dmat3& turn, int along) {
    glm::dvec3 bone(0.0);
    bone[along] = 1;
    const glm::dvec3 posed = turn * bone;
    const glm::dvec3 hinge = glm::cross(bone, posed);
    const int across = (along + 1) % 3;
    const glm::dvec3 twisted = (glm::transpose(swing(bone, posed)) * turn)[across];
    return unit_or(hinge, glm::dmat3(1.0)[across]) *
               atan2_degrees(glm::length(hinge), posed[along]) +
           bone * atan2_degrees(twisted[(along + 2) % 3], twisted[across]);
}

void check_turn(const CheckFigure& figure, const Member& part, const PartLimits& limits,
                Faults& faults) {
    if (std::ranges::none_of(limits.turn_degrees, [](const auto& span) { return !!span; })) return;
    const glm::dmat3& turn = figure.pose.turns[part.joint];
    const glm::dvec3 degrees =
        turn == glm::dmat3(1.0) ? glm::dvec3(0.0) : swing_and_twist(turn, limits.along);
    const Joint& joint = figure.skeleton.joints[part.joint];
    for (int axis = 0; axis < 3; ++axis) {
        const std::optional<glm::dvec2>& span = limits.turn_degrees[axis];
        if (!span) continue;
        const double excess = std::max(span->x - degrees[axis], degrees[axis] - span->y);
        if (excess < 0.5) continue;
        faults.push_back(
            {"joint-limit", part.name, std::string(1, "XYZ"[axis]), excess,
             fmt::format("it {} {:.0f} degrees about {} against {}; the limits are {} and {}",
                         axis == limits.along ? "twists" : "bends", degrees[axis], "XYZ"[axis],
                         quote(shown_name(*figure.limits.rig,
                                          figure.skeleton.joints[joint.parent.value_or(0)].name)),
                         span -> x, span -> y),
             part.volume->cells.filled, part.to_scene});
    }
}

// A part may be several cubes. The one nearest its pivot answers for the joint.
bool is_at_joint(const CheckFigure& figure, const Member& part) {
    const glm::dvec3 pivot =
        transform_point(figure.pose.joints[part.joint], figure.skeleton.joints[part.joint].pivot);
    const auto distance = [&](const Member& member) {
        const glm::dvec3 point = transform_point(member.from_scene, pivot);
        const CellBox& box = member.volume->cells.box;
        return glm::distance(point,
                             glm::clamp(point, glm::dvec3(box.low), glm::dvec3(box.high + 1)));
    };
    return std::ranges::none_of(figure.members, [&](const Member& other) {
        return &other != &part && other.joint == part.joint && !other.is_item &&
               distance(other) < distance(part) - rounding;
    });
}

}  // namespace

std::vector<Fault> find_faults(const CheckFigure& figure) {
    Faults faults;
    const bool new_body = std::ranges::any_of(
        figure.members, [](const Member& member) { return member.is_flesh && member.is_new; });
    check_floor(figure, new_body, faults);
    for (const Member& member : figure.members) {
        if (!member.is_item && (member.is_new || new_body) && is_at_joint(figure, member)) {
            const PartLimits& limits =
                figure.limits.parts.at(figure.skeleton.joints[member.joint].name);
            check_turn(figure, member, limits, faults);
            if (member.is_flesh) check_attachment(figure, member, faults);
            if (!limits.cap.empty()) check_wedge(figure, member, faults);
        }
        const auto bulk = [](const Member& one) {
            return std::pair(one.volume->cells.filled.size(), &one);
        };
        for (const Member& flesh : figure.members) {
            if (!flesh.is_flesh || !(member.is_new || flesh.is_new) ||
                !boxes_meet(member.box, flesh.box))
                continue;
            if (!member.is_flesh) {
                check_passage(figure, member, flesh, faults);
            } else if (member.joint != flesh.joint && bulk(member) < bulk(flesh)) {
                check_burial(figure, member, flesh, faults);
            }
        }
    }
    for (const Miss& miss : figure.misses) check_reach(figure, miss, faults);
    return faults;
}

}  // namespace voxrender
