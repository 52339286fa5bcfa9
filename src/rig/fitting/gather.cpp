#include "rig/fitting/gather.h"

#include <fmt/core.h>

#include <set>

#include "core/text.h"
#include "core/unicode.h"
#include "model/frames.h"
#include "model/voxels.h"
#include "rig/roles.h"

namespace voxrender {
namespace {

using Owner = std::uint16_t;  // A part of the rig, from 1.
using Places = std::vector<std::size_t>;

struct SourceObject {
    std::size_t file = 0;
    Part part;
    Owner owner = 0;
    bool is_cut = false;
};

// The voxels of the objects that some parts are cut from, and whose each is.
struct Cutting {
    const Rig& rig;
    VoxelBlock block;
    std::vector<Owner> owners;

    [[nodiscard]] Owner owner_named(const std::string& name) const {
        return index_named(rig.parts, name) + 1;
    }

    void claim(Owner owner, const Extent& cut) {
        const glm::ivec3 low = glm::max(glm::ivec3(glm::ceil(cut.low)), block.box.low);
        const glm::ivec3 high = glm::min(glm::ivec3(glm::floor(cut.high)), block.box.high);
        for (int z = low.z; z < high.z; ++z) {
            for (int y = low.y; y < high.y; ++y) {
                for (int x = low.x; x < high.x; ++x) {
                    const int index = block.index({x, y, z});
                    if (block.slots[index] != 0) owners[index] = owner;
                }
            }
        }
    }

    // What touches both legs is a skirt.
    [[nodiscard]] Owner most_touched(const std::map<Owner, int>& touches) const {
        const auto touched = [&](int role) {
            return touches.contains(owner_named(roles[role].joint)) ||
                   touches.contains(owner_named(roles[role + 1].joint));
        };
        if (rig.has_roles && std::ranges::all_of(leg_roles, touched))
            return owner_named(roles[torso_role].joint);
        return std::ranges::max_element(touches, {}, [](auto& touch) { return touch.second; })
            ->first;
    }

    // Each lump outside the cuts goes whole to the part that it touches most: an axe to the hand.
    template <class Nearest>
    void share_out_lumps(const Nearest& nearest) {
        constexpr Owner pending = 0xffff;
        const std::vector<int> steps = block.corner_steps();
        for (int first = 0; first < std::ssize(owners); ++first) {
            if (block.slots[first] == 0 || owners[first] != 0) continue;
            std::map<Owner, int> touches;
            std::vector<int> lump = {first};
            owners[first] = pending;
            spread(lump, steps, [&](int index) {
                if (block.slots[index] == 0 || owners[index] == pending) return false;
                if (owners[index] != 0) ++touches[owners[index]];
                return owners[index] == 0 && (owners[index] = pending) != 0;
            });
            const glm::ivec3 cell = block.cell(first);
            const Owner owner =
                touches.empty() ? nearest(CellBox{cell, cell + 1}) : most_touched(touches);
            for (const int index : lump) owners[index] = owner;
        }
    }

    [[nodiscard]] std::map<Owner, FilledCells> cells_by_owner() const {
        std::map<Owner, FilledCells> cells;
        for (int index = 0; index < std::ssize(owners); ++index) {
            if (owners[index] != 0)
                cells[owners[index]].push_back({block.cell(index), block.slots[index]});
        }
        return cells;
    }

    // A part takes a copy of half a ball of what it was cut from, so that a bend opens no hole.
    void add_cap(FilledCells& cells, Owner above) const {
        Extent seam;
        for (const FilledCell& cell : cells) {
            for (int side = 0; side < 6; ++side) {
                glm::ivec3 step(0);
                step[side / 2] = side % 2 * 2 - 1;
                if (owners[block.index(cell.at + step)] == above)
                    seam.add(glm::dvec3(cell.at) + 0.5 + glm::dvec3(step) / 2.0);
            }
        }
        if (seam.empty()) return;
        const glm::dvec3 size = seam.high - seam.low;
        std::array sides = {size.x, size.y, size.z};
        std::ranges::sort(sides);
        const double radius = (sides[1] + 1) / 2;
        const glm::dvec3 centre = centre_of(seam);
        const int across = 2 * int(radius) + 3;
        for (int i = 0; i < across * across * across; ++i) {
            const glm::ivec3 cell =
                glm::ivec3(glm::floor(centre)) - across / 2 +
                glm::ivec3(i % across, i / across % across, i / across / across);
            if (block.at(cell) != 0 && owners[block.index(cell)] == above &&
                glm::distance(glm::dvec3(cell) + 0.5, centre) <= radius)
                cells.push_back({cell, block.at(cell)});
        }
    }

    // Nothing for an arm, which leaves no hole as it swings beside the body.
    [[nodiscard]] Owner capped_by(Owner owner) const {
        const RigPart& part = rig.parts[owner - 1];
        const auto is_one = [&](int role) {
            return rig.has_roles && part.name == roles[role].joint;
        };
        if (std::ranges::any_of(leg_roles, is_one)) return owner_named(roles[torso_role].joint);
        if (!rig.has_roles || part.parent == root_joint || std::ranges::any_of(arm_roles, is_one))
            return 0;
        return owner_named(part.parent);
    }
};

Part cut_object(const FilledCells& cells, const Part& from) {
    const CellBox box = box_around(cells);
    std::vector<Voxel> voxels;
    for (const FilledCell& cell : cells) {
        const glm::ivec3 at = cell.at - box.low;
        voxels.push_back({std::uint8_t(at.x), std::uint8_t(at.y), std::uint8_t(at.z), cell.slot});
    }
    return {.lattice = {.offset = box.low},
            .first_material = from.first_material,
            .grid = make_grid(box.high - box.low, std::move(voxels))};
}

struct Gathering {
    const Loader& loader;
    const Rig& rig;
    GatheredBody body;
    std::vector<SourceObject> objects;
    std::map<std::string, Places> opened;  // By file, offset and mirror.
    std::map<Owner, CellBox> boxes;        // Around the cores.

    [[nodiscard]] const Model& file_of(std::size_t object) const {
        return *body.files[objects[object].file].model;
    }

    Places open(const LoadedModel& file, const Lattice& move) {
        const std::vector<Part> parts = numbered_objects(*file.model, loader.options.frame);
        limit_body(parts, file.model->name);
        Places places;
        for (Part part : parts) {
            if (part.rest == Transform(1.0)) {
                part.lattice = compose(move, part.lattice);
            } else {
                part.rest = translation(move.offset) * Transform(glm::dmat3(move.axes)) * part.rest;
            }
            places.push_back(objects.size());
            objects.push_back({body.files.size(), std::move(part)});
        }
        body.files.push_back(file);
        return places;
    }

    const Places& objects_for(const PartSource& source) {
        if (source.file.empty()) return opened[""];
        const auto [places, is_new] =
            opened.try_emplace(fmt::format("{} {} {} {} {}", source.file.string(), source.offset.x,
                                           source.offset.y, source.offset.z, source.mirror));
        if (!is_new) return places->second;
        Lattice move{.offset = source.offset};
        const int across = cos_degrees(rig.front_degrees) != 0 ? 0 : 1;
        if (source.mirror) move.axes[across][across] = -1;
        const auto files =
            load_files({source.file}, {}, loader.options.read, loader.cache, loader.reporter);
        return places->second = open(files[0], move);
    }

    // Empty for a cut from whatever no other part takes.
    Places chosen_by(const RigPart& part) {
        const PartSource source = part.source.value_or(PartSource{.objects = {part.name}});
        const Places& among = objects_for(source);
        if (source.objects.empty() && source.numbers.empty())
            return source.file.empty() ? Places() : among;
        std::set<std::size_t> chosen;
        for (const int number : source.numbers) {
            if (number > std::ssize(among)) {
                throw Error(source.where, fmt::format("there is no object {}: the model has {}",
                                                      number, counted(among.size(), "object")));
            }
            chosen.insert(among[number - 1]);
        }
        for (const std::string& name : source.objects) {
            std::set<std::string> known;
            for (const std::size_t place : among) {
                const Names names = object_names(file_of(place), objects[place].part);
                known.insert(names.begin(), names.end());
                if (contains(names, name)) chosen.insert(place);
            }
            if (!part.source || known.contains(name)) continue;
            throw Error(source.where,
                        unknown_name("object or group", name, {known.begin(), known.end()}));
        }
        return {chosen.begin(), chosen.end()};
    }

    void add_core(Owner owner, const FilledCells& cells) {
        if (cells.empty()) return;
        FilledCells& core = body.cores[rig.parts[owner - 1].name];
        append(core, cells);
        boxes[owner].add(box_around(cells));
    }

    // The part whose box shares the most with this one, or else is least far from it.
    [[nodiscard]] Owner nearest(const CellBox& box) const {
        const auto closeness = [&](const auto& other) {
            const glm::dvec3 shared = glm::dvec3(glm::min(box.high, other.second.high)) -
                                      glm::dvec3(glm::max(box.low, other.second.low)) + 1.0;
            const double apart = glm::length(glm::min(shared, 0.0));
            return apart > 0 ? -apart : shared.x * shared.y * shared.z;
        };
        return boxes.empty() ? 1 : std::ranges::max_element(boxes, {}, closeness)->first;
    }

    void cut(Places from, const std::vector<Owner>& cutters) {
        const Place& where = rig.parts[cutters[0] - 1].source->where;
        if (!from.empty() && file_of(from[0]).earlier_wins) std::ranges::reverse(from);
        FilledCells cells;
        for (const std::size_t place : from) {
            const Part& part = objects[place].part;
            if (!part.grid) throw Error(where, "only voxels can be cut, and this model has none");
            append(cells, object_cells(part, file_of(place).name));
            objects[place].is_cut = true;
        }
        if (cells.empty()) throw Error(where, "there is nothing left to cut this part from");
        if (!fits_a_block(box_around(cells))) {
            throw Error(where, fmt::format("what is cut may be at most {} voxels each way",
                                           max_block_side));
        }
        Cutting cutting{rig, make_block(cells)};
        const std::vector<Material>& materials = file_of(from[0]).materials;
        const auto is_glass = [&](FilledCell cell) {
            return materials[cell.slot].transparency > 0;
        };
        if (std::ranges::none_of(cells, is_glass)) fill_hollows(cutting.block);
        cutting.owners.resize(cutting.block.slots.size());
        for (const Owner owner : cutters) {
            for (const Extent& box : rig.parts[owner - 1].source->cuts) cutting.claim(owner, box);
        }
        for (const auto& [owner, core] : cutting.cells_by_owner()) add_core(owner, core);
        for (const Owner owner : cutters) {
            if (boxes.contains(owner)) continue;
            warn(loader.reporter, rig.parts[owner - 1].source->where,
                 "the cut holds no voxel; voxrender info gives each object's box");
        }
        cutting.share_out_lumps([&](const CellBox& box) { return nearest(box); });
        const SourceObject first = objects[from[0]];
        for (auto& [owner, own] : cutting.cells_by_owner()) {
            if (const Owner above = cutting.capped_by(owner)) cutting.add_cap(own, above);
            objects.push_back({first.file, cut_object(own, first.part), owner});
        }
    }

    void share_out() {
        std::map<Places, std::vector<Owner>> cuts;
        for (std::size_t i = 0; i < rig.parts.size(); ++i) {
            const RigPart& part = rig.parts[i];
            const Places chosen = chosen_by(part);
            if (part.source && !part.source->cuts.empty()) {
                cuts[chosen].push_back(i + 1);
            } else {
                for (const std::size_t place : chosen) objects[place].owner = i + 1;
            }
        }
        for (std::size_t place = 0; place < objects.size(); ++place) {
            if (const Owner owner = objects[place].owner)
                add_core(owner, object_cells(objects[place].part, file_of(place).name));
        }
        for (const auto& [from, cutters] : cuts) {
            if (!from.empty()) cut(from, cutters);
        }
        const auto is_taken = [&](std::size_t place) {
            return objects[place].owner != 0 || objects[place].is_cut || objects[place].part.empty;
        };
        Places left = opened[""];
        std::erase_if(left, is_taken);
        if (cuts.contains({})) cut(left, cuts[{}]);
        for (std::size_t place = 0; place < objects.size(); ++place) {
            if (is_taken(place)) continue;
            const CellBox box = box_around(object_cells(objects[place].part, file_of(place).name));
            if (!box.empty()) objects[place].owner = nearest(box);
        }
    }

    void rename_objects() {
        std::vector<std::vector<Part>> parts(body.files.size());
        for (SourceObject& object : objects) {
            if (object.is_cut || object.owner == 0 || object.part.empty) continue;
            Part& part = parts[object.file].emplace_back(std::move(object.part));
            if (!part.name.empty())
                part.group = std::make_shared<Group>(Group{part.name, part.group});
            part.name = rig.parts[object.owner - 1].name;
            part.joint.reset();
        }
        for (std::size_t i = 0; i < parts.size(); ++i) {
            const auto model = std::make_shared<Model>(*body.files[i].model);
            model->parts = std::move(parts[i]);
            model->joints.clear();
            model->clips.clear();
            model->nodes.reset();
            model->has_front = false;
            body.files[i].model = model;
        }
    }
};

}  // namespace

std::vector<Part> numbered_objects(const Model& file, int frame) {
    std::vector<Part> objects = parts_at(file, frame);
    std::erase_if(objects, [](const Part& object) { return object.hidden; });
    return objects;
}

Names object_names(const Model& file, const Part& object) {
    Names names = part_names(object);
    if (object.joint) names.push_back(file.joints[*object.joint].name);
    std::erase(names, "");
    for (std::string& name : names) name = composed(name);
    return names;
}

GatheredBody gather_body(const Loader& loader, const Rig& rig, const LoadedModel* body) {
    Gathering gathering{loader, rig};
    if (body != nullptr) gathering.opened[""] = gathering.open(*body, {});
    gathering.share_out();
    gathering.rename_objects();
    return std::move(gathering.body);
}

}  // namespace voxrender
