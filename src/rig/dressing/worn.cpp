#include "rig/dressing/worn.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "core/text.h"
#include "core/unicode.h"
#include "rig/fitting/body.h"
#include "rig/rotation.h"

namespace voxrender {
namespace {

constexpr std::size_t max_materials = 65'000;

struct PartChoice {
    const Loader& loader;
    const Character& character;
    const Rig& rig;
    const Gear& gear;
    UsedFiles& used;
    std::optional<int> pulled;
    const ItemSet* set = nullptr;
    std::deque<Piece> pieces;
    std::unordered_map<std::string, const Piece*> wearer;  // By slot: the last piece to fill it.
    WornParts worn;

    [[nodiscard]] const Item* item_of(const Piece& piece) const {
        return piece.socket.empty() ? find_named(rig.items, piece.role.item) : nullptr;
    }

    [[nodiscard]] bool in_set(const Item* item) const {
        return set != nullptr && item != nullptr && contains(set->items, item->name);
    }

    // A plain scene's objects replace only those of the same name.
    [[nodiscard]] std::string slot_of(const Piece& piece, const std::string& name) const {
        if (piece.role.kind == FileKind::scene) return "\n" + name;
        return find_named(rig.parts, name)->slot;
    }

    [[nodiscard]] Names slots_filled(const Piece& piece) const {
        Names slots;
        if (piece.role.kind == FileKind::item) {
            const Item* item = item_of(piece);
            if (item != nullptr && !item->part.empty()) slots.push_back(slot_of(piece, item->part));
            return slots;
        }
        for (const Part& part : piece.model->parts) {
            if (piece.offers(part.name)) slots.push_back(slot_of(piece, part.name));
        }
        return slots;
    }

    [[nodiscard]] bool supplies(const Piece& piece, const Item& item) const {
        if (!item.part.empty()) {
            return contains(slots_filled(piece), find_named(rig.parts, item.part)->slot);
        }
        if (piece.role.kind != FileKind::item) return false;
        return item_of(piece) == &item || (item.drawn.size() == 1 && item.drawn[0] == piece.socket);
    }

    // Given the cloaks of two sets, each set wears its own.
    void drop_rivals_of_the_set() {
        Names parts;
        bool armed = !rig.fit;  // Any other character fights with whatever it is given.
        for (const Piece& piece : pieces) {
            if (!in_set(item_of(piece))) continue;
            parts.push_back(item_of(piece)->part);
            armed = armed || contains(item_of(piece)->drawn, rig.grip_hands[0]);
        }
        std::erase_if(pieces, [&](const Piece& piece) {
            const Item* item = item_of(piece);
            if (item == nullptr || in_set(item)) return false;
            return item->part.empty() ? armed && piece.role.kind == FileKind::item
                                      : contains(parts, item->part);
        });
    }

    void fill_set() {
        drop_rivals_of_the_set();
        for (const std::string& name : set->items) {
            const Item& item = *find_named(rig.items, name);
            const auto has_it = [&](const Piece& piece) { return supplies(piece, item); };
            if (!character.has_body || item.ring || std::ranges::any_of(pieces, has_it)) continue;
            if (const auto piece = default_piece(loader, character, name + ".vox")) {
                pieces.push_front(*piece);
                continue;
            }
            if (rig.fit) continue;  // Such a character's hands may well be empty.
            warn(loader.reporter, name + ".vox",
                 fmt::format("the {} set is drawn without it: it is not among the files given, {}",
                             set->name,
                             character.assets ? "nor in " + quote(character.assets->string())
                                              : "and there is no assets folder"),
                 character.assets ? "" : "assets");
        }
    }

    // A ring needs no file, so it is there whenever the set or the pose calls for it.
    void add_rings() {
        for (const Item& item : rig.items) {
            if (!item.ring || !character.has_body) continue;
            if (!in_set(&item) && !gear.place.contains(item.name)) continue;
            const auto model = std::make_shared<Model>(ring_model(*item.ring, rig));
            pieces.push_front({.role = {.kind = FileKind::item, .item = item.name},
                               .model = model,
                               .to_rest = translation(-model->floor_origin)});
            if (rig.fit) pieces[0].to_rest = fitted_to_rest(rig, pieces[0]);
        }
    }

    void share_out_slots() {
        for (const Piece& piece : pieces) {
            for (const std::string& slot : slots_filled(piece)) wearer[slot] = &piece;
        }
        Names hidden;
        for (const RigPart& part : rig.parts) {
            const auto found = wearer.find(part.slot);
            if (found == wearer.end() ||
                find_named(found->second->model->parts, part.name) == nullptr)
                continue;
            append(hidden, part.hides);
        }
        for (const std::string& slot : hidden) wearer.erase(slot);
    }

    [[nodiscard]] bool wears(const Piece& piece, const std::string& name) const {
        const auto found = wearer.find(slot_of(piece, name));
        return found != wearer.end() && found->second == &piece && piece.offers(name);
    }

    int record(const Piece& piece) {
        std::vector<Material>& materials = *used.materials;
        std::string key = piece.file ? piece.path.string() : "\n" + piece.role.item;
        if (piece.in_memory) key = fmt::format("\n{}", fmt::ptr(piece.file.get()));
        const auto [entry, is_new] = used.first_material.emplace(key, materials.size());
        if (!is_new) return entry->second;
        append(materials, piece.model->materials);
        if (materials.size() > max_materials) {
            throw Error(piece.path,
                        fmt::format("the files of one character may have {} colours in all",
                                    max_materials));
        }
        if (piece.file) {
            used.files.push_back(piece.path);
            append(used.imports, piece.file->imports);
        }
        return entry->second;
    }

    // Where faces coincide, parts win in the rig's order and items win over all.
    [[nodiscard]] int rank_at(std::size_t place) const {
        const std::size_t places = rig.parts.size() + rig.sockets.size();
        return static_cast<int>(place * part_ranks / std::max<std::size_t>(places, part_ranks));
    }

    void bind(const Piece& piece, Part& part) {
        const Skeleton& skeleton = character.skeleton;
        if (piece.role.kind == FileKind::rigged) {
            const Extent box = moved_box(piece.to_rest * part.rest, part_extent(part));
            part.joint = nearest_joint(skeleton, part.name, centre_of(box));
            part.rank = rank_at(index_named(rig.parts, part.name));
            return;
        }
        const std::string joint = part.joint ? piece.model->joints[*part.joint].name : root_joint;
        part.joint =
            find_named(skeleton.joints, joint) != nullptr ? index_named(skeleton.joints, joint) : 0;
    }

    void note_cloak(const FittedPart& fitted) {
        const RigPart* part = find_named(rig.parts, fitted.part->name);
        const Extent box = moved_box(fitted.to_rest, part_extent(*fitted.part));
        if (!part->drapes || box.empty()) return;
        const std::size_t joint = fitted.part->joint.value_or(0);
        auto cloak = std::ranges::find(worn.cloaks, joint, &Cloak::joint);
        if (cloak == worn.cloaks.end()) cloak = worn.cloaks.insert(cloak, {.joint = joint});
        cloak->box.add(box);
        cloak->parts.push_back(fitted);
    }

    void wear(const Piece& piece) {
        if (piece.model->parts.empty()) record(piece);
        std::optional<int> first_material;
        for (const Part& original : piece.model->parts) {
            if (!wears(piece, original.name)) continue;
            if (!first_material) first_material = record(piece);
            auto part = std::make_shared<Part>(original);
            part->first_material += *first_material;
            bind(piece, *part);
            const FittedPart fitted{part, piece.to_rest * part->rest};
            if (piece.role.kind == FileKind::rigged) note_cloak(fitted);
            if (piece.gathered) part->name = shown_name(rig, part->name);
            if (!part->shape->boxes.empty()) worn.on_joints.push_back(fitted);
        }
    }

    // A held file stands in for the set's item in that socket, and goes where that item goes.
    [[nodiscard]] Names sockets_of(const Piece& piece) const {
        if (const Item* item = item_of(piece))
            return rig.fit && item->stowed.empty() && !in_set(item) && !item->ring &&
                           !gear.place.contains(item->name)
                       ? item->drawn
                       : item_sockets(gear, *item);
        for (const Item& item : rig.items) {
            const std::size_t hand =
                std::ranges::find(item.drawn, piece.socket) - item.drawn.begin();
            if (!in_set(&item) || hand == item.drawn.size()) continue;
            const Names& now = item_sockets(gear, item);
            if (!contains(now, piece.socket) && hand < now.size()) return {now[hand]};
        }
        return {piece.socket};
    }

    [[nodiscard]] bool is_sheathed(const Item* item, const std::string& socket) const {
        if (item == nullptr || item->sheath.empty() || !(pulled || contains(item->stowed, socket)))
            return false;
        const Item& sheath = *find_named(rig.items, item->sheath);
        return std::ranges::any_of(pieces,
                                   [&](const Piece& piece) { return supplies(piece, sheath); });
    }

    void carry(Piece piece, const std::string& socket) {
        const Item* item = item_of(piece);
        if (piece.file && is_sheathed(item, socket))
            build_model(loader, piece,
                        item->shows + pulled.value_or(0) / glm::length(piece.to_rest[1]));
        const bool is_worn = item != nullptr && !item->part.empty();
        const std::string name =
            item != nullptr ? item->name : composed(piece.path.stem().string());
        HeldItem carried{.socket = index_named(rig.sockets, socket)};
        const int first_material = record(piece);
        for (const Part& original : piece.model->parts) {
            auto part = std::make_shared<Part>(original);
            if (part->name.empty()) part->name = name;
            if (part->layer.empty()) part->layer = name;
            part->first_material += first_material;
            part->joint = index_named(character.skeleton.joints, rig.sockets[carried.socket].part);
            part->rank = rank_at(is_worn ? index_named(rig.parts, item->part)
                                         : rig.parts.size() + carried.socket);
            const FittedPart fitted{part, piece.to_rest * part->rest};
            carried.box.add(moved_box(fitted.to_rest, part_extent(*part)));
            if (!part->shape->boxes.empty()) carried.parts.push_back(fitted);
        }
        worn.held.push_back(std::move(carried));
    }

    // A socket takes one weapon, the last, besides a holster.
    void carry_items() {
        std::map<std::string, const Piece*> weapons;
        for (const Piece& piece : pieces) {
            if (piece.role.kind != FileKind::item) continue;
            const Item* item = item_of(piece);
            for (const std::string& socket : sockets_of(piece)) {
                if (item == nullptr || item->part.empty()) {
                    weapons[socket] = &piece;
                } else if (wears(piece, item->part)) {
                    carry(piece, socket);
                }
            }
        }
        for (const Socket& socket : rig.sockets) {
            if (weapons.contains(socket.name)) carry(*weapons[socket.name], socket.name);
        }
    }
};

}  // namespace

WornParts choose_parts(const Loader& loader, const Character& character, const Gear& gear,
                       UsedFiles& used, std::optional<int> pulled) {
    const Rig& rig = *character.skeleton.rig;
    PartChoice choice{loader,
                      character,
                      rig,
                      gear,
                      used,
                      pulled,
                      find_named(rig.sets, gear.set),
                      {character.pieces.begin(), character.pieces.end()}};
    if (choice.set != nullptr) choice.fill_set();
    choice.add_rings();
    choice.share_out_slots();
    for (const Piece& piece : choice.pieces) {
        if (piece.file) choice.worn.files->push_back(piece.path);
        if (piece.role.kind != FileKind::item) choice.wear(piece);
    }
    choice.carry_items();
    return std::move(choice.worn);
}

}  // namespace voxrender
