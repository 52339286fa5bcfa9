#include "check/poses.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_inverse.hpp>
#include <utility>

#include "core/parallel.h"
#include "core/text.h"
#include "formats/gltf/gltf.h"
#include "rig/rotation.h"
#include "trace/stage.h"

namespace voxrender {
namespace {

constexpr double max_posed_voxels = 2e9;  // Over all poses.
constexpr std::size_t max_posed_parts = 1024;
constexpr std::size_t volume_samples = 48;

Volume make_volume(const Shape& shape) {
    std::vector<Coord> filled;
    sample_shape(shape, Transform(1.0), [&](Coord cell, Texel) { filled.push_back(cell); });
    const std::vector<std::uint8_t> slots(filled.size(), 1);
    Volume volume{make_cells(std::move(filled), slots)};
    volume.outermost = volume.cells.where([&](Coord cell) {
        return std::ranges::any_of(cell_sides,
                                   [&](Coord side) { return volume.cells.at(cell + side) == 0; });
    });
    // A limb hangs by its top, so a search for what touches its parent ends soonest from there.
    std::ranges::reverse(volume.outermost);
    // Steps of the golden ratio fall into no rhythm with its rows.
    const std::vector<Coord>& all = volume.cells.filled;
    for (std::uint32_t i = 0; i < std::min(volume_samples, all.size()); ++i) {
        const std::uint64_t share = i * std::uint32_t{2'654'435'769};
        volume.samples.push_back(all[all.size() > volume_samples ? share * all.size() >> 32 : i]);
    }
    return volume;
}

Volumes make_volumes(std::span<const PosedScene> scenes, Volumes volumes,
                     const std::string& where) {
    double voxels = 0;
    for (const PosedScene& posed : scenes) {
        for (const PlacedPart& placed : posed.scene.parts) {
            const auto [volume, is_new] = volumes.try_emplace(placed.part->shape.get());
            if (is_new) volume->second = std::make_shared<Volume>(make_volume(*volume->first));
            voxels += volume->second->cells.filled.size();
            if (voxels <= max_posed_voxels && posed.scene.parts.size() <= max_posed_parts) continue;
            throw Error(where,
                        fmt::format("poses can be checked with up to {} parts each, and {:.0f} "
                                    "voxels in all; ask for fewer",
                                    max_posed_parts, max_posed_voxels));
        }
    }
    return volumes;
}

Names may_enter(const Limits& limits, const Item& item, const Joint& carrier) {
    const ItemLimits& own = limits.items.at(item.name);
    Names globs = own.may_enter;
    const bool stowed = std::ranges::any_of(item.stowed, [&](const std::string& socket) {
        return find_named(limits.rig->sockets, socket)->part == carrier.name;
    });
    if (stowed) append(globs, own.stowed_may_enter);
    return globs;
}

bool has_part(const Scene& scene, const PlacedPart& placed) {
    return std::ranges::any_of(scene.parts, [&](const PlacedPart& own) {
        return own.part->shape == placed.part->shape && own.to_scene == placed.to_scene &&
               own.part->name == placed.part->name && own.part->layer == placed.part->layer;
    });
}

std::vector<Member> place_members(const Limits& limits, const Skeleton& skeleton,
                                  const Scene& scene, const Scene& earlier,
                                  const Volumes& volumes) {
    std::vector<Member> members;
    members.reserve(scene.parts.size());
    for (const PlacedPart& placed : scene.parts) {
        const std::shared_ptr<const Part>& part = placed.part;
        Member member{.name = part->name,
                      .joint = part->joint.value_or(0),
                      .volume = volumes.at(part->shape.get()).get(),
                      .is_new = !has_part(earlier, placed)};
        if (member.volume->cells.filled.empty()) continue;
        const std::string& joint = skeleton.joints[member.joint].name;
        const RigPart* own = find_named(limits.rig->parts, joint);
        member.is_item =
            own == nullptr || (part->name != joint && part->name != shown_name(*limits.rig, joint));
        if (member.is_item) {
            if (limits.items.contains(part->layer)) member.name = part->layer;
            const Item* item = find_named(limits.rig->items, member.name);
            if (item != nullptr && item->ring) continue;  // It is light, and passes through all.
            if (item != nullptr)
                member.may_enter = may_enter(limits, *item, skeleton.joints[member.joint]);
        } else {
            member.may_enter = limits.parts.at(joint).may_enter;
            member.is_flesh = !own->worn;
        }
        member.to_scene = shape_to_scene(placed);
        member.from_scene = glm::affineInverse(member.to_scene);
        const CellBox& box = member.volume->cells.box;
        member.box = moved_box(member.to_scene, {box.low, box.high + 1});
        members.push_back(std::move(member));
    }
    return members;
}

// A pose that gives every foot a target above the floor is a jump, not a slip.
bool lifts_feet(const Pose& pose, const Rig& rig) {
    int feet = 0;
    for (const Limb& limb : rig.limbs) {
        if (limb.foot.empty()) continue;
        const auto reach = pose.reach.find(limb.name);
        if (reach == pose.reach.end() || reach->second.at.value_or(glm::dvec3(0.0)).z <= 0)
            return false;
        ++feet;
    }
    return feet > 0;
}

bool is_airborne(const PosedScene& posed, const Moves& moves, const Limits& limits) {
    if (matches_any(limits.airborne, posed.name)) return true;
    if (!posed.frame) {
        const Pose* pose = find_named(moves.poses, posed.name);
        return pose != nullptr && lifts_feet(*pose, *limits.rig);
    }
    const Clip* clip = find_named(moves.clips, posed.name);
    return clip != nullptr && std::ranges::any_of(clip->keys, [&](const ClipKey& key) {
               return lifts_feet(key.pose, *limits.rig);
           });
}

// A key between two frames counts for the nearer one.
std::vector<std::vector<Miss>> misses_by_scene(std::span<const PosedScene> scenes,
                                               const Skeleton& skeleton, const Moves& moves) {
    std::vector<std::vector<Miss>> misses;
    for (const PosedScene& posed : scenes) misses.push_back(posed.pose->misses);
    for (const Clip& clip : moves.clips) {
        const auto is_frame = [&](const PosedScene& one) {
            return one.frame && one.name == clip.name;
        };
        const auto first = std::ranges::find_if(scenes, is_frame) - scenes.begin();
        const auto frames = std::ranges::count_if(scenes, is_frame);
        for (const ClipKey& key : clip.keys) {
            if (clip.seconds <= 0 || (key.pose.reach.empty() && !key.pose.grip)) continue;
            const double steps = double(clip.loops ? frames : frames - 1);
            const auto frame = std::llround(key.seconds / clip.seconds * steps) % frames;
            append(misses[first + frame], solve_pose(skeleton, key.pose).misses);
        }
    }
    return misses;
}

// A pose from the user's table is reported there.
void locate(Finding& finding, const PosedScene& posed, const Moves& moves, AssetCache& cache) {
    for (const Path& path : moves.tables) {
        if (is_gltf(path)) return;  // It has no lines, nor have its buffers, which follow it.
        const std::shared_ptr<const TomlValue> table = cache.table(path);
        for (const TomlValue& entry : table->items(posed.frame ? "clip" : "pose")) {
            const TomlValue& name = entry.at("name");
            if (!contains(name.texts(), posed.name)) continue;
            finding.file = path.string();
            finding.line = name.line;
            return;
        }
    }
}

struct Worst {
    const PosedScene* posed = nullptr;
    Fault fault;
    int frames = 0;
    const PosedScene* last_seen = nullptr;
};

// One for each fault of a pose or a whole clip, in order of first appearance.
std::vector<Worst> worst_faults(std::span<const PosedScene> scenes,
                                std::vector<std::vector<Fault>> faults) {
    std::vector<Worst> worst;
    std::map<std::tuple<std::string, bool, std::string, std::string, std::string>, std::size_t> at;
    for (std::size_t i = 0; i < faults.size(); ++i) {
        const PosedScene* posed = &scenes[i];
        for (Fault& fault : faults[i]) {
            const auto [place, is_new] =
                at.try_emplace({posed->name, posed->frame.has_value(), fault.rule,
                                fault.rule == "above-floor" ? "" : fault.object, fault.other},
                               worst.size());
            if (is_new) worst.emplace_back();
            Worst& entry = worst[place->second];
            if (std::exchange(entry.last_seen, posed) != posed) ++entry.frames;
            if (!is_new && fault.amount <= entry.fault.amount) continue;
            entry.posed = posed;
            entry.fault = std::move(fault);
        }
    }
    return worst;
}

// A clip may hop from one footing to the next, as long as it is mostly on the floor.
bool is_hop(const Worst& worst, std::span<const PosedScene> scenes) {
    if (worst.fault.rule != "above-floor" || !worst.posed->frame) return false;
    return 2 * worst.frames <= std::ranges::count_if(scenes, [&](const PosedScene& posed) {
               return posed.frame && posed.name == worst.posed->name;
           });
}

std::string pose_text(const Worst& worst) {
    const PosedScene& posed = *worst.posed;
    if (!posed.frame) return "in pose " + quote(posed.name);
    return fmt::format("in frame {} of clip {}{}", *posed.frame, quote(posed.name),
                       worst.frames > 1 ? fmt::format(" (the worst of {})", worst.frames) : "");
}

}  // namespace

CheckedPoses check_poses(const Judge& judge, const Character& character, const Moves& moves,
                         std::vector<PosedScene> scenes, const CheckedPoses& earlier,
                         AssetCache& cache) {
    const Limits& limits = judge.limits;
    Volumes volumes = make_volumes(scenes, earlier.volumes, character.name);
    const auto misses = misses_by_scene(scenes, character.skeleton, moves);
    const Scene nothing;
    std::vector<std::vector<Fault>> faults(scenes.size());
    for_each_index(faults.size(), [&](std::size_t i) {
        const PosedScene& posed = scenes[i];
        const bool repeats = i < earlier.scenes.size() && earlier.scenes[i].name == posed.name;
        const Scene& before = repeats ? earlier.scenes[i].scene : nothing;
        const auto is_old = [&](const PlacedPart& part) { return has_part(before, part); };
        if (repeats && std::ranges::all_of(posed.scene.parts, is_old)) return;
        faults[i] =
            find_faults({limits, character.skeleton, *posed.pose,
                         place_members(limits, character.skeleton, posed.scene, before, volumes),
                         misses[i], is_airborne(posed, moves, limits)});
        if (judge.wants_exhibits) return;
        for (Fault& fault : faults[i]) fault.marked = std::vector<Coord>();
    });

    std::vector<Finding> findings;
    for (Worst& worst : worst_faults(scenes, std::move(faults))) {
        Fault& fault = worst.fault;
        Finding finding{.object = fault.object,
                        .pose = worst.posed->name,
                        .rule = fault.rule,
                        .severity = judge.severity(fault.rule),
                        .message = pose_text(worst) + ", " + fault.message};
        if (finding.severity == Severity::off || is_hop(worst, scenes)) continue;
        locate(finding, *worst.posed, moves, cache);
        if (judge.wants_exhibits) {
            finding.exhibit = std::make_shared<Exhibit>(
                Exhibit{.scene = std::make_shared<Scene>(worst.posed->scene),
                        .marked = std::move(fault.marked),
                        .to_scene = fault.to_scene,
                        .shows_floor = fault.rule.ends_with("-floor")});
        }
        findings.push_back(std::move(finding));
    }
    return {std::move(scenes), std::move(volumes), std::move(findings)};
}

}  // namespace voxrender
