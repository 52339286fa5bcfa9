#include "rig/posing.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/text.h"
#include "rig/dressing/worn.h"
#include "rig/overlay.h"

namespace voxrender {
namespace {

constexpr std::size_t max_scenes = 50'000;
constexpr std::size_t max_placed_parts = 2'000'000;
constexpr std::size_t max_frame_bytes = std::size_t{1} << 30;

// Why a wave can change nothing, or an empty text.
std::string why_idle(const Wave& wave, const Clip& clip, const Rig& rig) {
    constexpr glm::dvec3 none(0.0);
    const bool turns = wave.turn_degrees != none || wave.roll_degrees != none;
    if (!turns && wave.shift == none && wave.sway_degrees == 0)
        return "it has no turn, roll, shift or sway";
    if (wave.cycles == 0 && wave.phase == 0) return "it has no cycles";
    for (const Limb& limb : rig.limbs) {
        if (limb.part != wave.joint && find_named(rig.parts, limb.part)->parent != wave.joint)
            continue;
        const auto grips = [&](const ClipKey& key) {
            return key.pose.grip && contains(rig.grip_hands, limb.name);
        };
        const auto reaches = [&](const ClipKey& key) { return key.pose.reach.contains(limb.name); };
        // Between keys a hand is free, unless it grips.
        const bool held = contains(clip.steps, limb.name, &Step::limb) ||
                          std::ranges::all_of(clip.keys, grips) ||
                          (std::ranges::all_of(clip.keys, reaches) &&
                           (!limb.foot.empty() || clip.keys.size() == 1));
        if (turns && held) return fmt::format("the target of {} sets that joint's turn", limb.name);
    }
    return "";
}

struct Posing {
    const Character& character;
    Loader loader;
    PosedCharacter posed;
    UsedFiles used;
    std::map<std::pair<Gear, std::optional<int>>, WornParts> worn_with;
    std::size_t placed_parts = 0;
    std::set<const Shape*> frame_shapes;
    std::size_t frame_bytes = 0;

    void add(PosedScene next, const Skeleton& skeleton, const WornParts& worn, SolvedPose solved) {
        std::size_t carried = worn.held.size();
        for (const auto& [item, sockets] : solved.gear.place) carried += 1 + sockets.size();
        next.scene = {place_parts(skeleton, worn, solved), used.materials, skeleton.from_rig[3]};
        if (character.options.overlay) {
            append(next.scene.parts, overlay_parts(skeleton, solved, used));
        }
        next.files = worn.files;
        next.pose = std::make_shared<SolvedPose>(std::move(solved));
        placed_parts += std::max({next.scene.parts.size(), skeleton.joints.size(),
                                  skeleton.rig->sockets.size(), carried});
        if (placed_parts > max_placed_parts) {
            throw Error(
                character.name,
                fmt::format("its poses and frames have more than {} parts in all; ask for fewer",
                            max_placed_parts));
        }
        posed.scenes.push_back(std::move(next));
    }

    void add(PosedScene next, SolvedPose solved) {
        const std::optional<int> pulled = pulled_from_sheath(character.skeleton, solved);
        const auto [worn, is_new] = worn_with.try_emplace({solved.gear, pulled});
        if (is_new) worn->second = choose_parts(loader, character, solved.gear, used, pulled);
        add(std::move(next), character.skeleton, worn->second, std::move(solved));
    }

    // Each frame of a file may have other objects, so it is dressed anew.
    void add_file_frame(PosedScene next, int frame) {
        DressOptions options = character.options;
        options.frame = frame;
        const Character then = dress(character.files, options, loader.cache, loader.reporter);
        add(std::move(next), then.skeleton,
            choose_parts({options, loader.cache, loader.reporter}, then, {}, used),
            solve_pose(then.skeleton, Pose()));
        for (const PlacedPart& placed : posed.scenes.back().scene.parts) {
            const Shape& shape = *placed.part->shape;
            if (!frame_shapes.insert(&shape).second) continue;
            frame_bytes += shape_bytes(shape);
        }
        if (frame_bytes <= max_frame_bytes) return;
        throw Error(character.name,
                    fmt::format("the voxels of its frames take too much memory: the "
                                "limit is {} MiB; ask for fewer frames",
                                max_frame_bytes >> 20));
    }

    // A loop leaves out its last moment, which is its first. Any other clip ends on its last.
    void add_clip(const Clip& clip, const FrameOptions& options) {
        const double fps = clip.frame_count > 0 ? clip.fps : options.fps.value_or(clip.fps);
        const double wanted =
            options.frames.value_or(std::clamp(std::round(clip.seconds * fps), 1.0, 1e9));
        if (wanted + posed.scenes.size() > max_scenes) {
            throw Error(
                character.name,
                fmt::format(
                    "clip {} would make {} frames; the limit for all poses and frames is {}",
                    quote(clip.name), wanted, max_scenes));
        }
        for (const Wave& wave : clip.waves) {
            const std::string cause = why_idle(wave, clip, *character.skeleton.rig);
            if (cause.empty()) continue;
            warn(loader.reporter, posed.tables.empty() ? character.name : posed.tables[0].string(),
                 fmt::format("in clip {}, a wave on {} has no effect: {}", quote(clip.name),
                             quote(shown_name(*character.skeleton.rig, wave.joint)), cause));
        }
        const int frames = static_cast<int>(wanted);
        const int steps = clip.loops ? frames : std::max(1, frames - 1);
        for (int frame = 0; frame < frames; ++frame) {
            PosedScene next{clip.name, frame,
                            options.fps ? 1 / *options.fps : clip.seconds / frames};
            next.once = !clip.loops;
            if (clip.frame_count > 0) {
                add_file_frame(std::move(next),
                               clip.first_frame + std::int64_t{frame} * clip.frame_count / frames);
            } else {
                add(std::move(next),
                    solve_clip(character.skeleton, clip, clip.seconds * frame / steps));
            }
        }
    }

    void list_files() {
        const auto list = [&](const Path& path) {
            if (!contains(posed.files, path)) posed.files.push_back(path);
        };
        for (const LoadedModel& file : character.files) list(file.path);
        for (const Path& path : posed.files) {
            if (contains(used.files, path)) continue;
            warn(loader.reporter, path,
                 "nothing of it is drawn: another file replaces or covers it, or the pose is of "
                 "another set; files can stand side by side instead",
                 "each");
        }
        std::ranges::for_each(used.files, list);
        append(posed.tables, used.imports);
        const Path rig_file = character.pieces[0].role.rig->file;
        if (!rig_file.empty()) posed.tables.push_back(rig_file);
    }
};

}  // namespace

PosedCharacter pose_character(const Character& character, const Moves& moves,
                              const FrameOptions& options, AssetCache& cache,
                              const Reporter& reporter, std::span<const SolvedPose> solved) {
    Posing posing{character, {character.options, cache, reporter}, {.tables = moves.tables}};
    for (std::size_t i = 0; i < moves.poses.size(); ++i) {
        const Pose& pose = moves.poses[i];
        posing.add({pose.name}, solved.empty() ? solve_pose(character.skeleton, pose) : solved[i]);
    }
    for (const Clip& clip : moves.clips) posing.add_clip(clip, options);
    posing.list_files();
    return std::move(posing.posed);
}

}  // namespace voxrender
