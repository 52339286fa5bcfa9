#include "rig/motion/pose_table.h"

#include <fmt/core.h>

#include "core/text.h"

namespace voxrender {
namespace {

constexpr std::size_t max_poses = 20'000;
constexpr std::size_t max_turns = 1'000'000;

bool is_false(const TomlValue& value) {
    return value.kind == TomlValue::Kind::flag && !value.flag();
}

std::optional<glm::dvec3> direction_at(const TomlValue& table, std::string_view key) {
    const TomlValue* value = table.find(key);
    return value != nullptr ? std::optional(toml_direction(*value)) : std::nullopt;
}

std::string read_carrier(const TomlValue& table, const Rig& rig) {
    const TomlValue* in = table.find("in");
    if (in == nullptr) return "";
    return known_joint(*in, in->text(), rig, "joint or socket", names_of(rig.sockets));
}

// Targets win over turns, so a turn must drop the inherited target that would undo it.
void free_limbs(Pose& pose, const Rig& rig, const std::string& joint) {
    for (const Limb& limb : rig.limbs) {
        if (limb.part != joint && find_named(rig.parts, limb.part)->parent != joint) continue;
        pose.reach.erase(limb.name);
        if (contains(rig.grip_hands, limb.name)) pose.grip.reset();
    }
}

void read_reach(const TomlValue& value, const Rig& rig, Pose& pose) {
    const std::string& limb = known_key(value, "limb", names_of(rig.limbs));
    Reach reach;
    if (value.kind == TomlValue::Kind::table) {
        value.allow_keys({"at", "aim", "bend", "in"});
        reach.bend = direction_at(value, "bend");
        reach.in = read_carrier(value, rig);
        if (const auto* aim = value.find("aim")) {
            reach.at = toml_point(*aim);
            if (find_named(rig.sockets, limb) != nullptr) {
                pose.hold[limb] = {.aim = reach.at, .in = reach.in};
            }
        }
        if (const auto* at = value.find("at")) reach.at = toml_point(*at);
        if (!reach.at && pose.reach.contains(limb) && pose.reach[limb].in == reach.in) {
            reach.at = pose.reach[limb].at;
        }
    } else if (!is_false(value)) {
        reach.at = toml_point(value);
    }
    if (reach.at && contains(rig.grip_hands, limb)) pose.grip.reset();
    pose.reach.erase(limb);
    if (!is_false(value)) pose.reach[limb] = reach;
}

Hold read_hold(const TomlValue& table, const Rig& rig, AngleUnit unit) {
    table.allow_keys({"turn", "point", "aim", "up", "face", "slide", "in"});
    Hold hold{.point = direction_at(table, "point"),
              .up = direction_at(table, "up"),
              .face = direction_at(table, "face"),
              .in = read_carrier(table, rig)};
    if (const auto* turn = table.find("turn")) hold.turn = toml_turn(*turn, unit);
    if (const auto* aim = table.find("aim")) hold.aim = toml_point(*aim);
    if (const auto* slide = table.find("slide")) hold.slide = toml_point(*slide);
    if (hold.aim && hold.point) throw table.error("give \"aim\" or \"point\", not both");
    return hold;
}

void read_grip(const TomlValue& value, const Rig& rig, Pose& pose) {
    pose.grip.reset();
    if (is_false(value)) return;
    if (rig.grip_hands.empty()) throw value.error("the rig has no \"grip\" that names two hands");
    value.allow_keys({"at", "point", "up", "in"});
    pose.grip = {toml_point(value.at("at")),
                 direction_at(value, "point").value_or(glm::dvec3(0, 1, 0)),
                 direction_at(value, "up"), read_carrier(value, rig)};
    for (const std::string& hand : rig.grip_hands) {
        if (pose.reach.contains(hand) && pose.reach[hand].at) pose.reach.erase(hand);
        pose.hold.erase(hand);
    }
}

void read_gear(const TomlValue& table, const Rig& rig, Gear& gear) {
    if (const auto* set = table.find("set")) {
        gear.set = set->text().empty() ? "" : known_name(*set, "set", names_of(rig.sets));
    }
    if (const auto* weapons = table.find("weapons")) {
        gear.stowed = weapons->choice("weapons value", {"drawn", "stowed"}) == 1;
    }
    for (const TomlValue& value : table.entries("place")) {
        const std::string& item = known_key(value, "item", names_of(rig.items));
        gear.place.erase(item);
        if (!is_false(value))
            gear.place[item] = known_names(value, "socket", names_of(rig.sockets));
    }
}

void read_targets(const TomlValue& table, const Rig& rig, AngleUnit unit, Pose& pose) {
    const TomlValue* grip = table.find("grip");
    if (grip != nullptr) read_grip(*grip, rig, pose);
    for (const TomlValue& value : table.entries("reach")) {
        read_reach(value, rig, pose);
        const bool gripping = pose.grip && contains(rig.grip_hands, value.name);
        if (!is_false(value) && !gripping && !pose.reach[value.name].at) {
            throw value.error(quote(value.name) + " needs a target: \"at\" or \"aim\"");
        }
        if (grip != nullptr && !is_false(*grip) && !pose.grip) {
            throw value.error("the grip already places " + quote(value.name) +
                              "; beside it, a hand takes only \"bend\"");
        }
    }
    for (const TomlValue& value : table.entries("hold")) {
        const std::string& socket = known_key(value, "socket", names_of(rig.sockets));
        pose.hold.erase(socket);
        if (!is_false(value)) pose.hold[socket] = read_hold(value, rig, unit);
    }
}

// What a pose starts from, if anything.
const TomlValue* parent_of(const TomlValue& table) {
    const TomlValue* base = table.find("base");
    const TomlValue* mirror = table.find("mirror");
    if (base != nullptr && mirror != nullptr) {
        throw mirror->error("a pose starts from \"base\" or from \"mirror\", not from both");
    }
    return base != nullptr ? base : mirror;
}

std::map<std::string, std::size_t> index_poses(const std::vector<TomlValue>& tables) {
    std::map<std::string, std::size_t> places;
    for (const TomlValue& table : tables) {
        const TomlValue& name = table.at("name");
        if (name.text().empty()) throw name.error("a pose's name cannot be empty");
        const auto [first, is_new] = places.emplace(name.text(), places.size());
        if (!is_new) {
            throw name.error(fmt::format("pose {} is already defined on line {}",
                                         quote(name.text()), tables[first->second].line));
        }
    }
    return places;
}

}  // namespace

AngleUnit read_table_header(const TomlValue& file) {
    file.allow_keys({"rig", "angles", "extends", "fitted", "pose", "clip"});
    if (file.items("pose").empty() && file.items("clip").empty()) {
        throw file.error("the table is empty; it needs a [[pose]] or a [[clip]]");
    }
    const TomlValue* angles = file.find("angles");
    const bool radians = angles != nullptr && angles->choice("unit", {"degrees", "radians"}) == 1;
    return radians ? AngleUnit::radians : AngleUnit::degrees;
}

Pose read_pose(const TomlValue& table, const Rig& rig, AngleUnit unit, const PoseFinder& find) {
    table.allow_keys({"name", "base", "mirror", "set", "weapons", "place", "move", "spin", "sway",
                      "ground", "turn", "shift", "reach", "hold", "grip"});
    Pose pose;
    if (const TomlValue* parent = parent_of(table)) {
        pose = parent->name == "base" ? find(*parent) : mirrored(find(*parent), rig);
    }
    if (const auto* name = table.find("name")) pose.name = name->text();
    if (const auto* move = table.find("move")) pose.move = toml_point(*move);
    if (const auto* spin = table.find("spin")) pose.spin_degrees = toml_angle(*spin, unit);
    if (const auto* sway = table.find("sway")) pose.sway_degrees = toml_angle(*sway, unit);
    if (const auto* ground = table.find("ground")) pose.ground = ground->flag();
    read_gear(table, rig, pose.gear);

    for (const TomlValue& value : table.entries("turn")) {
        const std::string joint = known_joint(value, value.name, rig);
        pose.turn[joint] = toml_turn(value, unit);
        free_limbs(pose, rig, joint);
    }
    for (const TomlValue& value : table.entries("shift")) {
        pose.shift[known_joint(value, value.name, rig)] = toml_point(value);
    }
    read_targets(table, rig, unit, pose);
    return pose;
}

void count_turns(const Pose& pose, const TomlValue& table, std::size_t& total) {
    total += pose.turn.size() + pose.shift.size() + pose.reach.size() + pose.hold.size();
    for (const auto& [item, sockets] : pose.gear.place) total += 1 + sockets.size();
    if (total <= max_turns) return;
    throw table.error(fmt::format(
        "too many turns and targets, inherited ones included: the limit is {} a file", max_turns));
}

std::vector<Pose> read_poses(const TomlValue& file, const Rig& rig, std::vector<Pose> inherited) {
    const AngleUnit unit = read_table_header(file);
    const std::vector<TomlValue>& tables = file.items("pose");
    limit_count(tables, max_poses, "poses");
    const std::map<std::string, std::size_t> places = index_poses(tables);

    std::vector<Pose> poses(tables.size());
    const PoseFinder find = [&](const TomlValue& name) {
        const auto own = places.find(name.text());
        if (own != places.end() && !poses[own->second].name.empty()) return poses[own->second];
        if (const Pose* pose = find_named(inherited, name.text())) return *pose;
        if (name.text() == rest_pose_name) return Pose();
        Names known = names_of(inherited);
        known.emplace_back(rest_pose_name);
        for (const TomlValue& table : tables) known.push_back(table.at("name").text());
        throw name.error(unknown_name("pose", name.text(), known));
    };
    std::size_t turns = 0;
    // A base may come later in the file, so each pose waits for the chain of those it starts from.
    for (std::size_t first = 0; first < tables.size(); ++first) {
        std::vector<std::size_t> chain;
        for (std::size_t at = first; poses[at].name.empty();) {
            chain.push_back(at);
            const TomlValue* parent = parent_of(tables[at]);
            if (parent == nullptr || !places.contains(parent->text())) break;
            const bool amends = places.at(parent->text()) == at;
            if (amends && find_named(inherited, parent->text()) != nullptr) break;
            if (chain.size() > tables.size()) {
                throw parent->error("pose " + quote(parent->text()) + " starts from itself");
            }
            at = places.at(parent->text());
        }
        for (auto at = chain.rbegin(); at != chain.rend(); ++at) {
            poses[*at] = read_pose(tables[*at], rig, unit, find);
            count_turns(poses[*at], tables[*at], turns);
        }
    }
    const std::size_t count = inherited.size();
    for (Pose& pose : poses) {
        const auto end = inherited.begin() + count;
        const auto namesake = std::ranges::find(inherited.begin(), end, pose.name, &Pose::name);
        (namesake != end ? *namesake : inherited.emplace_back()) = std::move(pose);
    }
    return inherited;
}

}  // namespace voxrender
