// Reads a rig file. docs/rigs.md describes its keys.
#include <fmt/core.h>

#include "core/folders.h"
#include "core/text.h"
#include "rig/rig.h"
#include "rig/roles.h"
#include "rig/values.h"

namespace voxrender {
namespace {

constexpr std::size_t max_rig_entries = 256;
constexpr std::size_t max_cuts = 16;

const std::vector<TomlValue>& section(const TomlValue& file, const std::string& key) {
    limit_count(file.entries(key), max_rig_entries, key + " entries");
    return file.entries(key);
}

Extent read_box(const TomlValue& value) {
    if (value.items().size() != 2) {
        throw value.error(quote(value.name) +
                          " takes its first and its last voxel, as in [[0, 0, 0], [3, 3, 7]]");
    }
    Extent box;
    for (const TomlValue& corner : value.children) box.add(toml_point(corner));
    box.high += 1;
    return box;
}

glm::dvec3 read_pivot_share(const TomlValue& value) {
    const std::size_t place = value.choice(
        "pivot", {"left", "right", "back", "front", "bottom", "top", "centre", "center"});
    glm::dvec3 share(0.5);
    if (place < 6) share[static_cast<int>(place / 2)] = static_cast<double>(place % 2);
    return share;
}

std::optional<PartSource> read_source(const TomlValue& table) {
    PartSource source{.where = table.where()};
    if (const auto* objects = table.find("object")) {
        const bool several = objects->kind == TomlValue::Kind::array;
        for (const TomlValue& object : several ? objects->children : std::vector{*objects}) {
            if (object.kind == TomlValue::Kind::number) {
                source.numbers.push_back(object.whole(1, 1'000'000));
            } else {
                source.objects.push_back(object.text());
            }
        }
    }
    if (const auto* cut = table.find("cut")) {
        const bool several = !cut->items().empty() && !cut->children[0].items().empty() &&
                             cut->children[0].children[0].kind == TomlValue::Kind::array;
        limit_count(cut->children, max_cuts, "boxes in a cut");
        for (const TomlValue& box : several ? cut->children : std::vector{*cut})
            source.cuts.push_back(read_box(box));
    }
    if (const auto* file = table.find("file")) source.file = file->text();
    for (const TomlValue* key : {table.find("offset"), table.find("mirror")}) {
        if (key != nullptr && source.file.empty())
            throw key->error(quote(key->name) + " moves a part's own \"file\", and this has none");
    }
    if (const auto* offset = table.find("offset")) {
        source.offset = toml_point(*offset);
        for (const TomlValue& step : offset->children) std::ignore = step.whole(-100'000, 100'000);
    }
    if (const auto* mirror = table.find("mirror")) source.mirror = mirror->flag();
    const bool says_where = !source.objects.empty() || !source.numbers.empty() ||
                            !source.cuts.empty() || !source.file.empty();
    return says_where ? std::optional(source) : std::nullopt;
}

// The humanoid, with none of its body's measures.
Rig read_roles(const TomlValue& file) {
    for (const char* key : {"name", "canvas", "body", "face", "grip", "limb", "check"}) {
        if (const auto* value = file.find(key))
            throw value->error(quote(key) + " has no place beside [role], which brings its own");
    }
    Rig rig = *load_rig("");
    rig.has_roles = true;
    rig.floor.reset();
    rig.check = {};
    rig.front_degrees = 180;
    if (file.find("ramps") != nullptr) rig.ramps.clear();
    Names names;
    for (const Role& role : roles) {
        RigPart& part = rig.parts[index_named(rig.parts, role.joint)];
        part.pivot.reset();
        part.box = {};
        names.emplace_back(role.name);
    }
    std::ignore = file.at("role").at(roles[torso_role].name);
    for (const TomlValue& table : file.entries("role")) {
        RigPart& part =
            rig.parts[index_named(rig.parts, role_joint(known_key(table, "role", names)))];
        table.allow_keys({"object", "cut", "file", "offset", "mirror", "pivot"});
        part.source = read_source(table);
        if (!part.source) throw table.error("a role needs an \"object\", a \"cut\" or a \"file\"");
        if (const auto* pivot = table.find("pivot")) part.pivot = toml_point(*pivot);
    }
    return rig;
}

RigPart read_part(const TomlValue& table, const Rig& rig, const Names& all) {
    table.allow_keys({"parent", "pivot", "box", "worn", "slot", "hides", "drapes", "object", "cut",
                      "file", "offset", "mirror"});
    if (table.name.empty()) throw table.error("a part needs a name");
    if (table.name == root_joint && !rig.parts.empty()) {
        throw table.error("a part named \"root\" carries all others, so it must come first");
    }
    RigPart part{.name = table.name, .slot = table.name, .source = read_source(table)};
    if (const auto* parent = table.find("parent")) {
        if (find_named(rig.parts, parent->text()) == nullptr && parent->text() != root_joint &&
            contains(all, parent->text())) {
            throw parent->error(fmt::format("{} must be listed before its child {}",
                                            quote(parent->text()), quote(part.name)));
        }
        part.parent = known_joint(*parent, parent->text(), rig, "parent");
    }
    if (const auto* pivot = table.find("pivot")) {
        if (pivot->kind == TomlValue::Kind::text) {
            part.pivot_share = read_pivot_share(*pivot);
        } else {
            part.pivot = toml_point(*pivot);
        }
    }
    if (const auto* box = table.find("box")) part.box = read_box(*box);
    if (const auto* worn = table.find("worn")) part.worn = worn->flag();
    if (const auto* slot = table.find("slot")) part.slot = known_name(*slot, "part", all);
    if (const auto* hides = table.find("hides")) part.hides = known_names(*hides, "part", all);
    if (const auto* over = table.find("drapes")) part.drapes = known_names(*over, "part", all);
    return part;
}

Limb read_limb(const TomlValue& table, const Rig& rig) {
    table.allow_keys({"part", "end", "bend", "ahead", "flare", "foot"});
    Limb limb{.name = table.name,
              .part = known_name(table.at("part"), "part", names_of(rig.parts)),
              .end = toml_point(table.at("end")),
              .bend = toml_direction(table.at("bend"))};
    if (find_named(rig.parts, limb.part)->parent == root_joint) {
        throw table.error("a limb is a part and its parent, but " + quote(limb.part) +
                          " has no parent; name the lower part");
    }
    if (const auto* ahead = table.find("ahead")) limb.ahead = toml_direction(*ahead);
    if (const auto* flare = table.find("flare")) limb.flare = toml_point(*flare);
    if (const auto* foot = table.find("foot")) limb.foot = read_box(*foot);
    return limb;
}

Socket read_socket(const TomlValue& table, const Rig& rig) {
    table.allow_keys({"part", "at", "turn", "over"});
    Socket socket{.name = table.name,
                  .part = known_joint(table.at("part"), table.at("part").text(), rig, "part"),
                  .at = toml_point(table.at("at"))};
    if (const auto* turn = table.find("turn")) socket.turn = toml_turn(*turn, AngleUnit::degrees);
    if (const auto* over = table.find("over"))
        socket.over = known_joint(*over, over->text(), rig, "part");
    return socket;
}

Ring read_ring(const TomlValue& table, const Rig& rig) {
    table.allow_keys({"radius", "width", "ramp", "color"});
    Ring ring{.radius = table.at("radius").number(1, 127),
              .width = table.at("width").number(1, 127),
              .color = toml_color(table.at("color"), table.at("color").text())};
    if (const auto* ramp = table.find("ramp")) {
        ring.ramp = known_name(*ramp, "ramp", names_of(rig.ramps));
    }
    return ring;
}

// The checker reads the rest of these tables.
void read_item_shapes(const TomlValue& check, Rig& rig) {
    for (const TomlValue& table : check.entries("item")) {
        const auto item = std::ranges::find(rig.items, table.name, &Item::name);
        if (item == rig.items.end()) continue;
        if (const auto* size = table.find("size")) item->size = toml_point(*size);
        const TomlValue* points = table.find("points");
        for (const std::string& side : points != nullptr ? points->texts() : Names()) {
            for (int axis = 0; axis < 3; ++axis) item->points[axis] += side.ends_with("xyz"[axis]);
        }
    }
}

Item read_item(const TomlValue& table, const Rig& rig, const Names& items) {
    table.allow_keys({"drawn", "stowed", "part", "sheath", "ring", "grip", "turn"});
    const Names sockets = names_of(rig.sockets);
    const Item* inherited = find_named(rig.items, table.name);
    Item item = inherited != nullptr ? *inherited : Item{.name = table.name};
    if (const auto* grip = table.find("grip")) item.grip = toml_point(*grip);
    if (const auto* turn = table.find("turn")) item.turn = toml_turn(*turn, AngleUnit::degrees);
    if (const auto* at = table.find("drawn")) item.drawn = known_names(*at, "socket", sockets);
    if (const auto* at = table.find("stowed")) item.stowed = known_names(*at, "socket", sockets);
    if (const auto* part = table.find("part")) {
        item.part = known_name(*part, "part", names_of(rig.parts));
    }
    if (const auto* sheath = table.find("sheath")) {
        sheath->allow_keys({"item", "shows"});
        item.sheath = known_name(sheath->at("item"), "item", items);
        item.shows = sheath->at("shows").number(-256, 256);
    }
    if (const auto* ring = table.find("ring")) item.ring = read_ring(*ring, rig);
    return item;
}

ItemSet read_set(const TomlValue& table, const Names& items) {
    table.allow_keys({"items", "folder"});
    ItemSet set{.name = table.name, .items = known_names(table.at("items"), "item", items)};
    if (const auto* folder = table.find("folder")) set.folder = stored_path({}, folder->text());
    return set;
}

Ramp read_ramp(const TomlValue& value, const Rig& rig) {
    if (value.items().size() != 2) {
        throw value.error(quote(value.name) + " takes its first and its last slot, as in [1, 4]");
    }
    const int first = value.children[0].whole(1, 255);
    Ramp ramp{value.name, first, value.children[1].whole(first, 255)};
    for (const Ramp& other : rig.ramps) {
        if (ramp.first_slot <= other.last_slot && other.first_slot <= ramp.last_slot) {
            throw value.error(fmt::format("{} shares slots with {}; a slot has one ramp",
                                          quote(ramp.name), quote(other.name)));
        }
    }
    return ramp;
}

// Two names among `known`.
Names read_pair(const TomlValue& value, const std::string& what, const Names& known) {
    Names pair = known_names(value, what, known);
    if (pair.size() != 2) throw value.error(quote(value.name) + " takes names two by two");
    return pair;
}

void read_sides(const TomlValue& file, Rig& rig) {
    const Names limbs = names_of(rig.limbs);
    const Names sockets = names_of(rig.sockets);
    for (const TomlValue& value : file.items("mirror")) {
        const Names given = value.texts();
        const std::string first = given.empty() ? "" : given[0];
        const Names pair = contains(limbs, first) ? read_pair(value, "limb", limbs)
                           : contains(sockets, first)
                               ? read_pair(value, "socket", sockets)
                               : read_pair(value, "part", names_of(rig.parts));
        rig.mirror[pair[0]] = pair[1];
        rig.mirror[pair[1]] = pair[0];
    }
    if (const auto* grip = file.find("grip")) {
        grip->allow_keys({"hands", "apart"});
        read_pair(grip->at("hands"), "limb", limbs);
        rig.grip_hands = read_pair(grip->at("hands"), "socket", sockets);
        rig.grip_apart = grip->at("apart").number(-256, 256);
    }
}

void read_settings(const TomlValue& file, Rig& rig) {
    if (const auto* name = file.find("name")) rig.name = name->text();
    if (const auto* canvas = file.find("canvas")) {
        rig.canvas = toml_point(*canvas);
        for (const TomlValue& side : canvas->children) std::ignore = side.whole(1, 256);
    }
    if (const auto* floor = file.find("floor")) rig.floor = toml_point(*floor);
    if (const auto* front = file.find("front")) {
        rig.front_degrees = front_turns[front->choice("front", front_names)];
    }
    if (const auto* body = file.find("body")) rig.body = body->text();
    if (const auto* marker = file.find("marker")) rig.marker_slot = marker->whole(1, 255);
    if (const auto* poses = file.find("poses")) rig.poses = poses->text();
    if (const auto* check = file.find("check")) rig.check = *check;
    for (const TomlValue& ramp : section(file, "ramps")) rig.ramps.push_back(read_ramp(ramp, rig));
}

}  // namespace

Rig parse_rig(const TomlValue& file) {
    file.allow_keys({"name", "canvas", "floor", "front", "body", "face", "marker", "ramps", "poses",
                     "mirror", "grip", "part", "limb", "socket", "item", "set", "check", "role"});
    Rig rig = file.find("role") != nullptr ? read_roles(file) : Rig();
    read_settings(file, rig);

    Names parts = names_of(rig.parts);
    for (const TomlValue& part : section(file, "part")) {
        const bool is_role = contains(roles, part.name, &Role::name);
        if (rig.has_roles && (is_role || contains(parts, part.name)))
            throw part.error("the humanoid has a part of this name; choose another");
        parts.push_back(part.name);
    }
    if (parts.empty()) throw file.error("a rig needs at least one part, under [part] or [role]");
    for (const TomlValue& part : section(file, "part")) {
        rig.parts.push_back(read_part(part, rig, parts));
        if (rig.parts.back().source && rig.canvas && !rig.has_roles)
            throw part.error("on a canvas, a part is the object of its name; drop \"canvas\"");
    }
    if (const auto* face = file.find("face")) rig.face = known_name(*face, "part", parts);
    for (const TomlValue& limb : section(file, "limb")) rig.limbs.push_back(read_limb(limb, rig));

    for (const TomlValue& socket : section(file, "socket")) {
        put_named(rig.sockets, read_socket(socket, rig));
    }
    Names items = names_of(rig.items);
    for (const TomlValue& item : section(file, "item")) items.push_back(item.name);
    for (const TomlValue& item : section(file, "item")) {
        put_named(rig.items, read_item(item, rig, items));
    }
    for (const TomlValue& set : section(file, "set")) put_named(rig.sets, read_set(set, items));
    read_item_shapes(rig.check, rig);
    read_sides(file, rig);
    return rig;
}

}  // namespace voxrender
