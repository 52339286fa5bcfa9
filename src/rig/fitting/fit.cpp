// Measures a body. All is in the character's axes, about a whole voxel near its torso.
#include "rig/fitting/fit.h"

#include <fmt/core.h>

#include <glm/gtc/matrix_inverse.hpp>

#include <cmath>

#include "model/voxels.h"
#include "rig/roles.h"
#include "rig/rotation.h"

namespace voxrender {
namespace {

using Centres = std::vector<glm::dvec3>;  // Of voxels.

constexpr glm::dvec3 downward(0, 0, -1);

Extent around_centres(const Centres& centres) {
    Extent box;
    for (const glm::dvec3& centre : centres) box.add(centre);
    return box.empty() ? box : Extent{box.low - 0.5, box.high + 0.5};
}

// To a quarter of a voxel, so that a pivot can be written down exactly.
glm::dvec3 to_quarters(glm::dvec3 point) {
    return glm::round(point * 4.0) / 4.0;
}

glm::dvec3 mean_of(const Centres& centres) {
    glm::dvec3 sum(0.0);
    for (const glm::dvec3& centre : centres) sum += centre;
    return sum / double(centres.size());
}

// Those between two shares of the range that `measure` has; at least the nearest to that.
template <class Measure>
Centres stretch_of(const Centres& centres, double from, double to, const Measure& measure) {
    std::vector<double> values = mapped(centres, measure);
    const auto [least, most] = std::ranges::minmax(values);
    const double low = glm::mix(least, most, from);
    const double high = glm::mix(least, most, to);
    for (double& value : values) value = std::abs(value - std::clamp(value, low, high));
    const double nearest = std::ranges::min(values) + 1e-6;
    Centres found;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (values[i] <= nearest) found.push_back(centres[i]);
    }
    return found;
}

// From 0 at the bottom to 1 at the top.
Centres layers_of(const Centres& centres, double from, double to) {
    return stretch_of(centres, from, to, [](glm::dvec3 centre) { return centre.z; });
}

// The box of a usual layer, over the whole height: without a nose, a sash or a shoulder pad.
Extent usual_box(const Centres& centres) {
    Extent box = around_centres(centres);
    std::vector<Extent> layers(std::size_t(box.high.z - box.low.z));
    for (const glm::dvec3& centre : centres)
        layers[std::size_t(centre.z - box.low.z)].add({centre - 0.5, centre + 0.5});
    std::erase_if(layers, std::mem_fn(&Extent::empty));
    for (int axis = 0; axis < 2; ++axis) {
        std::vector<double> lows;
        std::vector<double> highs;
        for (const Extent& layer : layers) {
            lows.push_back(layer.low[axis]);
            highs.push_back(layer.high[axis]);
        }
        std::ranges::sort(lows, std::greater());
        std::ranges::sort(highs);
        box.low[axis] = lows[lows.size() / 3];
        box.high[axis] = highs[highs.size() / 3];
    }
    return box;
}

double thickness_of(const Centres& centres) {
    const Extent box = around_centres(centres);
    return std::min(box.high.x - box.low.x, box.high.y - box.low.y);
}

// The turn that makes an arm hang. One that lies near an axis stays square to the voxels.
glm::dmat3 hanging_turn(const Centres& arm, glm::dvec3 shoulder) {
    constexpr std::size_t fewest_to_slant = 16;
    constexpr double near_axis = 0.88;
    const auto away = [&](glm::dvec3 centre) { return glm::distance(centre, shoulder); };
    const glm::dvec3 span =
        mean_of(stretch_of(arm, 0.67, 1, away)) - mean_of(stretch_of(arm, 0, 0.33, away));
    const glm::dvec3 along = unit_or(span, downward);
    const Extent box = around_centres(arm);
    if (-along.z > near_axis || glm::length(span) < std::max(1.5, 0.4 * thickness_of(arm)))
        return glm::dmat3(1.0);
    for (int axis = 0; axis < 3; ++axis) {
        glm::dvec3 square(0.0);
        square[axis] = along[axis] < 0 ? -1 : 1;
        const bool flat = box.high.z - box.low.z < 0.5 * (box.high[axis] - box.low[axis]);
        if (std::abs(along[axis]) > (flat ? 0.75 : near_axis)) return swing(square, downward);
    }
    if (arm.size() < fewest_to_slant) return glm::dmat3(1.0);
    return swing(along, glm::normalize(glm::dvec3(along.x < 0 ? -0.1 : 0.1, 0, -1)));
}

Transform box_onto(const Extent& from, const Extent& to) {
    const glm::dvec3 scale = (to.high - to.low) / (from.high - from.low);
    return translation(to.low) *
           Transform(glm::dmat3(scale.x, 0, 0, 0, scale.y, 0, 0, 0, scale.z)) *
           translation(-from.low);
}

struct Measuring {
    const Rig& humanoid;
    const Reporter& reporter;
    Rig rig;
    Fit fit;
    Transform from_files{1.0};
    std::array<Centres, roles.size()> centres;
    Extent torso;
    std::map<std::string, Transform> hung;  // By part: what made it hang.

    [[nodiscard]] RigPart& part_of(int role) {
        return rig.parts[index_named(rig.parts, roles[role].joint)];
    }

    [[nodiscard]] Limb& limb_of(int upper) {
        return *std::ranges::find(rig.limbs, roles[upper + 1].joint, &Limb::part);
    }

    [[nodiscard]] Centres whole_limb(int upper) const {
        Centres all = centres[upper];
        append(all, centres[upper + 1]);
        return all;
    }

    [[nodiscard]] Transform hanging(const std::string& part) const {
        return hung.contains(part) ? hung.at(part) : Transform(1.0);
    }

    // The pivot that the rig's file gives, or else this one; both as the part is modelled.
    glm::dvec3 set_pivot(int role, glm::dvec3 measured) {
        RigPart& part = part_of(role);
        const glm::dvec3 pivot =
            part.pivot ? transform_point(from_files, *part.pivot) : to_quarters(measured);
        const Transform to_files = glm::affineInverse(from_files);
        fit.pivots[part.name] = transform_point(to_files, pivot);
        const double off = glm::distance(pivot, measured);
        if (part.source && off > std::max(3.0, 0.5 * (torso.high.z - torso.low.z))) {
            const glm::dvec3 usual = transform_point(to_files, to_quarters(measured)) + 0.0;
            warn(reporter, part.source->where,
                 fmt::format("the pivot of {} is {:.0f} voxels from where it meets the body, at "
                             "[{}, {}, {}]; leave it out to have it there",
                             roles[role].name, off, usual.x, usual.y, usual.z));
        }
        part.pivot = transform_point(hanging(part.name), pivot);
        return *part.pivot;
    }

    // A limb in one piece gets a lower bone of no length, which serves as its wrist.
    void set_middle_joint(int upper, glm::dvec3 end) {
        limb_of(upper).end = end;
        if (centres[upper + 1].empty()) {
            part_of(upper + 1).pivot = end;
            return;
        }
        const glm::dvec3 last = mean_of(layers_of(centres[upper], 0, 0.1));
        const glm::dvec3 middle(last.x, last.y, around_centres(centres[upper]).low.z);
        const Transform back = glm::affineInverse(hanging(roles[upper].joint));
        set_pivot(upper + 1, transform_point(back, middle));
    }

    void measure_arm(int upper, double side) {
        const double height = torso.high.z - torso.low.z;
        const glm::dvec3 corner(side > 0 ? torso.high.x : torso.low.x, centre_of(torso).y,
                                torso.high.z);
        if (centres[upper].empty()) {
            set_middle_joint(upper, set_pivot(upper, corner) + downward * height);
            return;
        }
        Centres arm = whole_limb(upper);
        const glm::dmat3 turn = hanging_turn(arm, corner);
        for (glm::dvec3& centre : arm) centre = turn * centre;
        // A shoulder pad would pull the pivot off the line of an arm that is held out.
        const bool held_out = std::abs((downward * turn).x) > 0.99;
        const Centres far = layers_of(arm, 0, 0.4);
        const double thickness = thickness_of(layers_of(arm, 0.3, 0.4));
        glm::dvec3 top = mean_of(held_out ? far : layers_of(arm, 0.67, 1));
        top.z = around_centres(layers_of(arm, 1, 1)).high.z - thickness / 2;
        if (held_out)
            top.z =
                std::min(top.z, (turn * corner).z -
                                    (around_centres(far).high.x - around_centres(far).low.x) / 2);
        if (turn == glm::dmat3(1.0)) {
            top.z = std::min(top.z, torso.high.z - thickness / 2);
            // A hand that floats free swings from where a shoulder would be.
            if (top.z < corner.z - 0.45 * height) top.z = corner.z - 0.15 * height;
        }
        const glm::dvec3 pivot = set_pivot(upper, top * turn);
        fit.as_modelled.turn[roles[upper].joint] = glm::transpose(turn);
        for (const int role : {upper, upper + 1}) {
            const Transform& hang = hung[roles[role].joint] = about_pivot(turn, pivot);
            for (glm::dvec3& centre : centres[role]) centre = transform_point(hang, centre);
        }
        arm = whole_limb(upper);
        glm::dvec3 hand = mean_of(layers_of(arm, 0, 0.2));
        hand.z = std::min(around_centres(arm).low.z + 0.375 * thickness, pivot.z - 0.5);
        set_middle_joint(upper, to_quarters(hand));
    }

    // An arm that holds an axe or a bow stays as it was modelled, or that would lie on the floor.
    void keep_as_modelled(int upper) {
        const Transform back = glm::affineInverse(hanging(roles[upper].joint));
        for (glm::dvec3* point : {&limb_of(upper).end, &*part_of(upper + 1).pivot})
            *point = transform_point(back, *point);
        fit.laden.emplace_back(roles[upper].joint);
        fit.as_modelled.turn.erase(roles[upper].joint);
        for (const int role : {upper, upper + 1}) hung.erase(roles[role].joint);
    }

    void measure_leg(int upper) {
        Limb& limb = limb_of(upper);
        if (centres[upper].empty()) {
            limb.foot = {};
            set_middle_joint(upper, set_pivot(upper, bottom_centre(torso)));
            return;
        }
        const Centres leg = whole_limb(upper);
        const Centres thigh = layers_of(centres[upper], 0.8, 1);
        const Extent box = around_centres(leg);
        const double top = std::max(box.high.z, torso.low.z);
        // A stub swings from within the body, or it would hardly move.
        const bool stub = top - box.low.z < 2 * thickness_of(thigh) + 1;
        glm::dvec3 hip = mean_of(thigh);
        hip.z = top + thickness_of(thigh) * (stub ? 0.25 : -0.25);
        hip = set_pivot(upper, hip);
        limb.foot = around_centres(layers_of(leg, 0, 0.08));
        const double y = std::clamp(hip.y, limb.foot.low.y, limb.foot.high.y);
        const double x = std::clamp(hip.x, limb.foot.low.x, limb.foot.high.x);
        set_middle_joint(upper, {x, y, box.low.z});
    }

    void measure_trunk() {
        Extent all;
        for (const Centres& some : centres) all.add(around_centres(some));
        const Limb& right = limb_of(leg_roles[0]);
        const Limb& left = limb_of(leg_roles[1]);
        glm::dvec3 floor = glm::round(right.end + left.end) / 2.0;
        floor.z = std::min(right.end.z, left.end.z);
        rig.floor = rig.floor ? transform_point(from_files, *rig.floor) : floor;
        set_pivot(torso_role, bottom_centre(torso));

        const Extent& usual_torso = find_named(humanoid.parts, roles[torso_role].joint)->box;
        const Extent& usual_head = find_named(humanoid.parts, roles[head_role].joint)->box;
        const Extent head = centres[head_role].empty() ? torso : usual_box(centres[head_role]);
        const double neck_y = std::clamp(centre_of(torso).y, head.low.y, head.high.y);
        set_pivot(head_role, {centre_of(head).x, neck_y, std::max(head.low.z, torso.high.z - 1)});

        const Transform to_scene = translation(-*rig.floor);
        const auto to_floor = [](Extent box, double z) { return (box.low.z = z, box); };
        const double lowest = std::min(floor.z, torso.low.z);
        fit.size = (all.high.z - lowest) / usual_head.high.z;
        fit.torso = moved_box(to_scene, torso);
        fit.onto_torso = to_scene * box_onto(to_floor(usual_torso, 0), to_floor(torso, lowest));
        fit.onto_head = to_scene * box_onto(usual_head, head);
    }

    // The points that it has from the humanoid, and those that its file gives.
    void place_the_rest() {
        const Transform onto_torso = translation(*rig.floor) * fit.onto_torso;
        for (RigPart& part : rig.parts) {
            if (contains(roles, part.name, &Role::joint)) continue;
            hung[part.name] = hanging(part.parent);
            const bool inherited = !part.source && find_named(humanoid.parts, part.name) != nullptr;
            const Transform move = inherited ? onto_torso : hung[part.name] * from_files;
            if (part.pivot) part.pivot = transform_point(move, *part.pivot);
        }
        for (Socket& socket : rig.sockets) {
            const Socket* usual = find_named(humanoid.sockets, socket.name);
            const auto limb = std::ranges::find(humanoid.limbs, socket.part, &Limb::part);
            if (usual == nullptr || usual->at != socket.at || usual->part != socket.part) {
                socket.at = transform_point(hanging(socket.part) * from_files, socket.at);
            } else if (limb != humanoid.limbs.end()) {
                socket.at =
                    find_named(rig.limbs, limb->name)->end + (socket.at - limb->end) * fit.size;
            } else {
                socket.at = transform_point(onto_torso, socket.at);
            }
        }
        rig.grip_apart *= fit.size;
    }
};

// Whether what hangs on to an arm is far larger than the arm.
bool holds_a_prop(GatheredBody& body, int upper) {
    CellBox core;
    CellBox whole;
    for (const int role : {upper, upper + 1}) {
        core.add(box_around(body.cores[roles[role].joint]));
        for (const LoadedModel& file : body.files) {
            for (const Part& part : file.model->parts) {
                if (part.name == roles[role].joint)
                    whole.add(box_around(object_cells(part, file.model->name)));
            }
        }
    }
    const auto length = [](const CellBox& box) {
        return glm::length(glm::dvec3(box.high - box.low));
    };
    return !core.empty() && !whole.empty() && length(whole) > 1.6 * length(core);
}

void swap_roles(int one, int other, Rig& rig, GatheredBody& body) {
    const auto swap_name = [&](std::string& name) {
        if (name == roles[one].joint || name == roles[other].joint)
            name = roles[name == roles[one].joint ? other : one].joint;
    };
    std::swap(body.cores[roles[one].joint], body.cores[roles[other].joint]);
    RigPart& first = *find_named(rig.parts, roles[one].joint);
    RigPart& second = *find_named(rig.parts, roles[other].joint);
    std::swap(first.pivot, second.pivot);
    std::swap(first.source, second.source);
    for (RigPart& part : rig.parts) {
        if (!contains(roles, part.name, &Role::joint)) swap_name(part.parent);
    }
    for (LoadedModel& file : body.files) {
        const auto model = std::make_shared<Model>(*file.model);
        for (Part& part : model->parts) swap_name(part.name);
        file.model = model;
    }
}

// A forearm with no arm above it is the arm, and a right limb is the one on the right.
void sort_out_limbs(Rig& rig, GatheredBody& body, const Reporter& reporter) {
    for (const auto& uppers : {arm_roles, leg_roles}) {
        std::array<CellBox, 2> boxes;
        for (int side = 0; side < 2; ++side) {
            const int upper = uppers[side];
            if (body.cores[roles[upper].joint].empty()) swap_roles(upper, upper + 1, rig, body);
            boxes[side] = box_around(body.cores[roles[upper].joint]);
        }
        if (boxes[0].empty() || boxes[1].empty()) continue;
        const glm::ivec3 right = boxes[0].low + boxes[0].high - boxes[1].low - boxes[1].high;
        if ((quarter_turns(rig.front_degrees).axes * right).x >= 0) continue;
        for (const int lower : {0, 1}) swap_roles(uppers[0] + lower, uppers[1] + lower, rig, body);
        if (const auto& source = find_named(rig.parts, roles[uppers[1]].joint)->source) {
            warn(reporter, source->where,
                 fmt::format("with this front, {} lies on the left, so it is taken for {}",
                             roles[uppers[0]].name, roles[uppers[1]].name));
        }
    }
}

}  // namespace

std::shared_ptr<const Rig> fit_rig(Rig rig, GatheredBody& body, const Place& where,
                                   const Reporter& reporter) {
    const FilledCells& torso = body.cores[roles[torso_role].joint];
    if (torso.empty()) throw Error(where, "the rig finds no voxels for its torso");
    sort_out_limbs(rig, body, reporter);
    const Lattice to_rig = compose(quarter_turns(rig.front_degrees), {.offset = -torso[0].at});
    const Transform from_files = Transform(glm::dmat3(to_rig.axes)) * translation(-torso[0].at);

    Measuring measuring{*load_rig(""), reporter, rig, {}, from_files};
    for (std::size_t role = 0; role < roles.size(); ++role) {
        measuring.centres[role].reserve(body.cores[roles[role].joint].size());
        for (const FilledCell& cell : moved_cells(body.cores[roles[role].joint], to_rig))
            measuring.centres[role].push_back(glm::dvec3(cell.at) + 0.5);
    }
    measuring.torso = usual_box(measuring.centres[torso_role]);
    measuring.measure_arm(arm_roles[0], 1);
    measuring.measure_arm(arm_roles[1], -1);
    for (const int arm : arm_roles) {
        if (holds_a_prop(body, arm)) measuring.keep_as_modelled(arm);
    }
    for (const int leg : leg_roles) measuring.measure_leg(leg);
    measuring.measure_trunk();
    measuring.place_the_rest();

    for (LoadedModel& file : body.files) {
        const auto model = std::make_shared<Model>(*file.model);
        for (Part& part : model->parts) {
            if (part.rest == Transform(1.0)) {
                part.lattice = compose(to_rig, part.lattice);
            } else {
                part.rest = from_files * part.rest;
            }
            part.rest = measuring.hanging(part.name) * part.rest;
        }
        file.model = model;
    }
    measuring.rig.front_degrees = 0;
    measuring.rig.fit = std::make_shared<Fit>(std::move(measuring.fit));
    return std::make_shared<Rig>(std::move(measuring.rig));
}

}  // namespace voxrender
