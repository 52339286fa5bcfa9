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

// A part that is cut, and the objects that it is cut from.
struct Cutter {
    Owner owner = 0;
    Places from;
};

CellBox whole_cells(const Extent& cut) {
    return {glm::ceil(cut.low), glm::floor(cut.high)};
}

// The voxels of the objects that some parts are cut from, and whose each is.
struct Cutting {
    const Rig& rig;
    VoxelBlock block;
    std::vector<Owner> owners;
    bool is_opaque = true;
    std::vector<std::uint32_t> sources;  // The object that each cell is from.

    [[nodiscard]] Owner owner_named(const std::string& name) const {
        return index_named(rig.parts, name) + 1;
    }

    void claim(const Cutter& cutter, const Extent& cut, std::size_t object_count) {
        std::vector<bool> allowed(object_count);
        for (const std::size_t place : cutter.from) allowed[place] = true;
        for_cells(shared_box(whole_cells(cut), block.box), [&](glm::ivec3 cell) {
            const int index = block.index(cell);
            if (block.slots[index] != 0 && allowed[sources[index]])
                owners[index] = std::max(owners[index], cutter.owner);
        });
    }

    // What goes on from the head in one colour is its hair, whatever else that touches.
    void let_down_hair() {
        const Owner head = owner_named(roles[head_role].joint);
        const std::vector<int> steps = block.corner_steps();
        std::vector<int> found;
        for (int index = 0; index < std::ssize(owners); ++index) {
            const auto is_hair = [&](int step) {
                return owners[index + step] == head &&
                       block.slots[index + step] == block.slots[index];
            };
            if (block.slots[index] == 0 || owners[index] != 0 ||
                std::ranges::none_of(steps, is_hair))
                continue;
            owners[index] = head;
            found.push_back(index);
        }
        for (std::size_t next = 0; next < found.size(); ++next) {
            for (const int step : steps) {
                const int index = found[next] + step;
                if (owners[index] != 0 || block.slots[index] != block.slots[found[next]]) continue;
                owners[index] = head;
                found.push_back(index);
            }
        }
    }

    // What touches both legs is a skirt. What comes down to a hand may brush the hair, and so
    // may a staff that stands beside one.
    [[nodiscard]] Owner most_touched(std::map<Owner, int> touches, glm::ivec3 lowest,
                                     std::size_t size,
                                     const std::map<Owner, CellBox>& cores) const {
        const auto touched_down_to = [&](int upper) {
            std::optional<int> end;
            for (const int role : {upper, upper + 1}) {
                const Owner owner = owner_named(roles[role].joint);
                if (touches.contains(owner)) end = cores.at(owner).low.z;
            }
            return end;
        };
        const auto is_held = [&](int arm) { return size > 4 && touched_down_to(arm) >= lowest.z; };
        if (rig.has_roles && touched_down_to(leg_roles[0]) && touched_down_to(leg_roles[1]))
            return owner_named(roles[torso_role].joint);
        const Owner head = owner_named(roles[head_role].joint);
        if (rig.has_roles && std::ranges::any_of(arm_roles, is_held)) touches.erase(head);
        const bool stands =
            lowest.z == block.box.low.z && touches.size() == 1 && touches.contains(head);
        for (const int arm : arm_roles) {
            const auto core = cores.find(owner_named(roles[arm].joint));
            if (!stands || !rig.has_roles || core == cores.end()) continue;
            const glm::ivec2 apart(glm::clamp(lowest, core->second.low, core->second.high - 1) -
                                   lowest);
            if (std::abs(apart.x) + std::abs(apart.y) <= 3) return core->first;
        }
        return std::ranges::max_element(touches, {}, [](auto& touch) { return touch.second; })
            ->first;
    }

    // Each lump outside the cuts goes whole to the part that it touches most: an axe to the hand.
    template <class Nearest>
    void share_out_lumps(const std::map<Owner, CellBox>& cores, const Nearest& nearest) {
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
            const Owner owner = touches.empty() ? nearest(CellBox{cell, cell + 1})
                                                : most_touched(touches, cell, lump.size(), cores);
            for (const int index : lump) owners[index] = owner;
        }
    }

    [[nodiscard]] bool is_hidden(int index) const {
        const int layer = block.size.x * block.size.y;
        return std::ranges::all_of(std::array{1, -1, block.size.x, -block.size.x, layer, -layer},
                                   [&](int step) { return block.slots[index + step] != 0; });
    }

    // What no artist saw may be any colour, and shows once an arm swings away. It takes the colour
    // of the nearest voxel of its own part that does show.
    void paint_the_hidden() {
        std::vector<std::uint8_t> hidden(owners.size());
        std::vector<int> painted;
        for (int index = 0; index < std::ssize(owners); ++index) {
            if (owners[index] == 0) continue;
            hidden[index] = is_hidden(index) ? 1 : 0;
            if (hidden[index] == 0) painted.push_back(index);
        }
        // Sideways first, so that a belt or a stripe goes on round the body.
        const std::vector<int> steps = block.face_steps();
        for (const int ways : {4, 6}) {
            for (std::size_t next = 0; next < painted.size(); ++next) {
                const int from = painted[next];
                for (const int step : std::span(steps).first(ways)) {
                    if (hidden[from + step] == 0 || owners[from + step] != owners[from]) continue;
                    hidden[from + step] = 0;
                    block.slots[from + step] = block.slots[from];
                    painted.push_back(from + step);
                }
            }
        }
    }

    [[nodiscard]] std::map<Owner, FilledCells> cells_by_owner() const {
        std::vector<std::size_t> counts(rig.parts.size() + 1);
        for (const Owner owner : owners) {
            if (owner != 0) ++counts[owner];
        }
        std::map<Owner, FilledCells> cells;
        std::vector<FilledCells*> lists(counts.size());
        for (std::size_t owner = 1; owner < counts.size(); ++owner) {
            if (counts[owner] > 0) (lists[owner] = &cells[owner])->reserve(counts[owner]);
        }
        for_cells(block.box, [&](glm::ivec3 cell) {
            const int index = block.index(cell);
            if (owners[index] != 0) lists[owners[index]]->push_back({cell, block.slots[index]});
        });
        return cells;
    }

    // A part takes a copy of half a ball of what it was cut from, so that a bend opens no hole.
    // A head may be as wide as the body, so it takes only what is hidden.
    void add_cap(FilledCells& cells, Owner above) const {
        const bool is_head =
            owners[block.index(cells[0].at)] == owner_named(roles[head_role].joint);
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
                glm::distance(glm::dvec3(cell) + 0.5, centre) <= radius &&
                (!is_head || is_hidden(block.index(cell))))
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
        const auto files =
            load_files({source.file}, {}, loader.options.read, loader.cache, loader.reporter);
        return places->second = open(files[0], source_move(source, rig.front_degrees));
    }

    // Empty for a cut from any object.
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

    // Each cell starts as the part's that has the whole of its object.
    [[nodiscard]] Cutting lay_out(Places from, const Place& where) const {
        if (!from.empty() && file_of(from[0]).earlier_wins) std::ranges::reverse(from);
        FilledCells cells;
        Places ends;
        for (const std::size_t place : from) {
            const Part& part = objects[place].part;
            if (!part.grid) throw Error(where, "only voxels can be cut, and this model has none");
            append(cells, object_cells(part, file_of(place).name));
            ends.push_back(cells.size());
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
        const std::vector<std::uint8_t> modelled = cutting.block.slots;
        cutting.is_opaque = std::ranges::none_of(cells, is_glass);
        if (cutting.is_opaque) fill_hollows(cutting.block);
        cutting.sources.resize(modelled.size());
        for (std::size_t i = 0, object = 0; i < cells.size(); ++i) {
            while (i == ends[object]) ++object;
            cutting.sources[cutting.block.index(cells[i].at)] = from[object];
        }
        cutting.owners.resize(modelled.size());
        for (std::size_t index = 0; index < modelled.size(); ++index) {
            if (cutting.block.slots[index] == 0) continue;
            if (modelled[index] == 0) cutting.sources[index] = cutting.sources[index - 1];
            cutting.owners[index] = objects[cutting.sources[index]].owner;
        }
        return cutting;
    }

    void cut(const Places& from, const std::vector<Cutter>& cutters) {
        Cutting cutting = lay_out(from, rig.parts[cutters[0].owner - 1].source->where);
        for (const Cutter& cutter : cutters) {
            for (const Extent& box : rig.parts[cutter.owner - 1].source->cuts)
                cutting.claim(cutter, box, objects.size());
        }
        for (const auto& [owner, core] : cutting.cells_by_owner()) add_core(owner, core);
        for (const auto& [owner, objects_cut] : cutters) {
            if (boxes.contains(owner)) continue;
            warn(loader.reporter, rig.parts[owner - 1].source->where,
                 "the cut holds no voxel; voxrender info gives each object's box");
        }
        if (rig.has_roles) cutting.let_down_hair();
        cutting.share_out_lumps(boxes, [&](const CellBox& box) { return nearest(box); });
        if (rig.has_roles && cutting.is_opaque) cutting.paint_the_hidden();
        const SourceObject first = objects[from[0]];
        for (auto& [owner, own] : cutting.cells_by_owner()) {
            if (const Owner above = cutting.capped_by(owner)) cutting.add_cap(own, above);
            objects.push_back({first.file, cut_object(own, first.part), owner});
        }
    }

    [[nodiscard]] CellBox box_of(std::size_t place) const {
        return box_around(object_cells(objects[place].part, file_of(place).name));
    }

    // All that no part has whole, and what an earlier part has within the cut.
    Places any_for(Owner owner) {
        Places places = opened[""];
        std::erase_if(places, [&](std::size_t place) {
            const SourceObject& object = objects[place];
            const auto is_within = [&](const Extent& cut) {
                return boxes_overlap(whole_cells(cut), box_of(place));
            };
            return object.part.empty || object.owner > owner ||
                   (object.owner != 0 &&
                    std::ranges::none_of(rig.parts[owner - 1].source->cuts, is_within));
        });
        return places;
    }

    void share_out() {
        std::vector<Cutter> cutters;
        for (std::size_t i = 0; i < rig.parts.size(); ++i) {
            const RigPart& part = rig.parts[i];
            const Places chosen = chosen_by(part);
            if (part.source && !part.source->cuts.empty()) {
                cutters.push_back({Owner(i + 1), chosen});
            } else {
                for (const std::size_t place : chosen) objects[place].owner = i + 1;
            }
        }
        // Parts that share an object are cut together.
        std::map<std::set<std::size_t>, std::vector<Cutter>> cuts;
        for (Cutter& cutter : cutters) {
            if (cutter.from.empty()) cutter.from = any_for(cutter.owner);
            std::set<std::size_t> from(cutter.from.begin(), cutter.from.end());
            std::vector<Cutter> together;
            std::erase_if(cuts, [&](const auto& other) {
                if (std::ranges::none_of(other.first,
                                         [&](auto place) { return from.contains(place); }))
                    return false;
                from.insert(other.first.begin(), other.first.end());
                append(together, other.second);
                return true;
            });
            together.push_back(cutter);
            cuts[from] = together;
            for (const std::size_t place : cutter.from) objects[place].is_cut = true;
        }
        for (std::size_t place = 0; place < objects.size(); ++place) {
            if (const Owner owner = objects[place].owner; owner != 0 && !objects[place].is_cut)
                add_core(owner, object_cells(objects[place].part, file_of(place).name));
        }
        for (const auto& [from, together] : cuts) cut({from.begin(), from.end()}, together);
        for (std::size_t place = 0; place < objects.size(); ++place) {
            if (objects[place].owner != 0 || objects[place].is_cut) continue;
            if (const CellBox box = box_of(place); !box.empty())
                objects[place].owner = nearest(box);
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

Lattice source_move(const PartSource& source, double front_degrees) {
    Lattice move{.offset = source.offset};
    const int across = cos_degrees(front_degrees) != 0 ? 0 : 1;
    if (source.mirror) move.axes[across][across] = -1;
    return move;
}

GatheredBody gather_body(const Loader& loader, const Rig& rig, const LoadedModel* body) {
    Gathering gathering{loader, rig};
    if (body != nullptr) gathering.opened[""] = gathering.open(*body, {});
    gathering.share_out();
    gathering.rename_objects();
    return std::move(gathering.body);
}

}  // namespace voxrender
