#include "rig/moves.h"

#include <algorithm>

#include "core/built_in.h"
#include "core/text.h"
#include "rig/fitting/fit.h"
#include "rig/imported/imported.h"
#include "rig/motion/pose_table.h"

namespace voxrender {
namespace {

// A built-in table is not even parsed unless it is needed.
enum class Need : std::uint8_t { rest, poses, clips };

std::shared_ptr<const TomlValue> built_in_for(const Rig& rig, const std::string& folder,
                                              AssetCache& cache) {
    const std::string name = folder + "/" + rig.name + ".toml";
    if (find_named(built_in_files(), name) == nullptr) return nullptr;
    return cache.get<TomlValue>("built-in " + name, [&] { return built_in_toml(name); });
}

// A project's default table is for its people, and meets its creatures and held as well.
bool applies(const TomlValue& table, const Rig& rig, Need need) {
    if (const TomlValue* name = table.find("rig")) return name->text() == rig.name;
    return need != Need::rest || !rig.file.empty() || rig.name == built_in_rig_names()[0];
}

bool extends_built_in(const TomlValue& table, const Rig& rig) {
    const TomlValue* extends = table.find("extends");
    return extends != nullptr &&
           known_name(*extends, "built-in table", built_in_rig_names()) == rig.name;
}

void add_table_clips(const TomlValue& table, const Rig& rig, Moves& moves) {
    const std::size_t built_in = moves.clips.size();
    for (Clip& clip : read_clips(table, rig, moves.poses, MissingPose::is_error)) {
        const auto end = moves.clips.begin() + built_in;
        const auto namesake = std::ranges::find(moves.clips.begin(), end, clip.name, &Clip::name);
        (namesake != end ? *namesake : moves.clips.emplace_back()) = std::move(clip);
    }
}

Moves rig_moves(const Rig& rig, const Path& table, Need need, AssetCache& cache) {
    Moves moves;
    std::shared_ptr<const TomlValue> own;
    for (const Path& path : {table, rig.poses}) {
        if (path.empty() || own) continue;
        own = cache.table(path);
        moves.tables.push_back(path);
        if (!applies(*own, rig, need)) own.reset();
    }
    const bool own_clips = own && !own->items("clip").empty();
    const bool own_poses = own && (!own_clips || !own->items("pose").empty());
    if (own_poses ? extends_built_in(*own, rig) : need != Need::rest || own_clips) {
        if (const auto poses = built_in_for(rig, "poses", cache))
            moves.poses = read_poses(*poses, rig);
    }
    if (own_poses) moves.poses = read_poses(*own, rig, std::move(moves.poses));
    if (const auto clips = need == Need::clips ? built_in_for(rig, "clips", cache) : nullptr) {
        moves.clips = read_clips(*clips, rig, moves.poses, MissingPose::drops_clip);
    }
    if (own_clips) add_table_clips(*own, rig, moves);
    return moves;
}

bool is_jointless(const Character& character) {
    return character.skeleton.joints.size() == 1;
}

// Such a table is in the character's own measure, as `export model` writes it.
bool is_fitted(const Path& table, AssetCache& cache) {
    if (table.empty()) return false;
    const auto file = cache.table(table);
    return file->find("fitted") != nullptr && file->at("fitted").flag();
}

// Of a glTF file's clips, only those that are `wanted` have their keys.
Moves character_moves(const Character& character, const Path& table, Need need, const Names& wanted,
                      AssetCache& cache) {
    Moves moves;
    if (!is_jointless(character)) {
        const Rig& rig = *character.skeleton.rig;
        const bool imported = is_gltf(table);
        const bool fitted = !imported && rig.fit && is_fitted(table, cache);
        moves = rig_moves(rig, imported || fitted ? Path() : table, need, cache);
        fit_moves(character.skeleton, moves);
        if (imported) add_imported_moves(character, table, wanted, cache, moves);
        if (fitted) {
            moves.tables.push_back(table);
            moves.poses = read_poses(*cache.table(table), rig, std::move(moves.poses));
            add_table_clips(*cache.table(table), rig, moves);
        }
    }
    for (const Clip& clip : character.clips) {
        if (find_named(moves.clips, clip.name) == nullptr) moves.clips.push_back(clip);
    }
    return moves;
}

bool moves_only_root(const Pose& pose) {
    const auto is_root = [](const auto& entry) { return entry.first == root_joint; };
    return std::ranges::all_of(pose.turn, is_root) && std::ranges::all_of(pose.shift, is_root) &&
           pose.reach.empty() && pose.hold.empty() && !pose.grip && pose.gear == Gear();
}

bool moves_only_root(const Clip& clip) {
    return clip.steps.empty() &&
           std::ranges::count(clip.waves, root_joint, &Wave::joint) == std::ssize(clip.waves) &&
           std::ranges::all_of(clip.keys, [](auto& key) { return moves_only_root(key.pose); });
}

template <class Move>
bool each_matches(const Names& globs, const std::vector<Move>& all) {
    return std::ranges::all_of(globs, [&](const std::string& glob) {
        return std::ranges::any_of(all, [&](auto& move) { return glob_matches(glob, move.name); });
    });
}

// Every model has a root. The table may be written for a rig, so it is read as that rig's.
void add_root_moves(const Character& character, const Path& table, const Names& wanted,
                    AssetCache& cache, Moves& moves) {
    if (table.empty() || character.pieces.empty()) return;
    if (is_gltf(table)) {
        if (std::ranges::count(cached_gltf(table, cache)->nodes, true, &GltfNode::is_bone) == 1)
            add_imported_moves(character, table, wanted, cache, moves);
        return;
    }
    const Moves all = rig_moves(*character.pieces[0].role.rig, table, Need::clips, cache);
    const auto only_root = [](const auto& move) { return moves_only_root(move); };
    std::ranges::copy_if(all.poses, std::back_inserter(moves.poses), only_root);
    std::ranges::copy_if(all.clips, std::back_inserter(moves.clips), only_root);
    moves.tables = all.tables;
}

// All that the globs may choose from.
Moves offered_moves(const Character& character, const Path& table, const Names& poses,
                    const Names& clips, AssetCache& cache) {
    const bool at_rest = std::ranges::count(poses, rest_pose_name) == std::ssize(poses);
    const Need need = !clips.empty() ? Need::clips : at_rest ? Need::rest : Need::poses;
    Moves all = character_moves(character, table, need, clips, cache);
    if (find_named(all.poses, rest_pose_name) == nullptr) {
        const std::shared_ptr<const Fit>& fit = character.skeleton.rig->fit;
        all.poses.push_back({.name = rest_pose_name});
        if (fit) all.poses.back().turn = fit->as_modelled.turn;
    }
    if (is_jointless(character) &&
        !(each_matches(poses, all.poses) && each_matches(clips, all.clips)))
        add_root_moves(character, table, clips, cache, all);
    return all;
}

// In the order of the globs, then of `all`, each once.
template <class Move>
std::vector<Move> matching(const Names& globs, const std::vector<Move>& all,
                           const std::string& kind, const Character& character,
                           std::map<std::string, Error>* lacks) {
    std::vector<Move> chosen;
    std::vector<bool> taken(all.size());
    for (const std::string& glob : globs) {
        bool matched = false;
        for (std::size_t i = 0; i < all.size(); ++i) {
            // "*" means the whole table, which "rest" is no part of.
            if (matched && all[i].name == rest_pose_name && i + 1 == all.size()) continue;
            if (!glob_matches(glob, all[i].name)) continue;
            if (!taken[i]) chosen.push_back(all[i]);
            matched = taken[i] = true;
        }
        if (matched) continue;
        const char* why = is_jointless(character)
                              ? "\n  the file follows no rig, so it has no joints to pose"
                              : "";
        const std::string cause = unknown_name(kind, glob, names_of(all)) + why;
        if (lacks == nullptr) throw Error(character.name, cause);
        lacks->try_emplace(kind + " " + quote(glob), character.name, cause);
    }
    return chosen;
}

}  // namespace

Moves all_moves(const Character& character, const Path& table, AssetCache& cache) {
    Moves moves = character_moves(character, table, Need::clips, {}, cache);
    if (is_jointless(character)) add_root_moves(character, table, {}, cache, moves);
    return moves;
}

void choose_all_of_table(MoveOptions& options, AssetCache& cache) {
    if (is_gltf(options.table)) {
        for (const GltfAnimation& animation : cached_gltf(options.table, cache)->animations)
            options.clips.push_back(glob_literal(animation.name));
        return;
    }
    const auto table = cache.table(options.table);
    if (!table->items("pose").empty()) options.poses = {"*"};
    for (const TomlValue& clip : table->items("clip")) {
        for (const std::string& name : clip.at("name").texts())
            options.clips.push_back(glob_literal(name));
    }
}

Character rigged_for(Character character, const MoveOptions& options, AssetCache& cache,
                     const Reporter& reporter) {
    if (!is_jointless(character) || !character.options.rig.empty()) return character;
    const Moves all = offered_moves(character, options.table, options.poses, options.clips, cache);
    if (each_matches(options.poses, all.poses) && each_matches(options.clips, all.clips))
        return character;
    character.options.rig = guessed_rig_name;
    return dress(character.files, character.options, cache, reporter);
}

Moves choose_moves(const Character& character, const MoveOptions& options, AssetCache& cache) {
    Names poses = options.poses;
    Names clips = options.clips;
    // A hat alone is drawn once, not in every pose.
    const bool whole = options.whole_table && (character.has_body || !character.rigged);
    if (poses.empty() && clips.empty()) poses = {whole ? "*" : rest_pose_name};
    for (const Clip& clip : character.clips) {
        if (options.own_clips) clips.push_back(glob_literal(clip.name));
    }
    const Moves all = offered_moves(character, options.table, poses, clips, cache);
    Moves chosen{.tables = all.tables};
    auto* lacks = options.may_lack ? &chosen.lacks : nullptr;
    chosen.poses = matching(poses, all.poses, "pose", character, lacks);
    chosen.clips = matching(clips, all.clips, "clip", character, lacks);
    if (chosen.poses.empty() && chosen.clips.empty())
        chosen.poses = {*find_named(all.poses, rest_pose_name)};
    return chosen;
}

}  // namespace voxrender
