#include "rig/fitting/limbs.h"

#include <numeric>

namespace voxrender {
namespace {

// Tails, wings and packs would pass for arms. Returns the depth of the chest.
int clear_behind(VoxelBlock& body, const FrontView& view, const Trunk& trunk) {
    Counts backs;
    Counts depths;
    for (int row = (2 * trunk.hip + trunk.neck) / 3; row < trunk.neck; ++row) {
        const auto run = [&](int step) {
            int length = 0;
            while (body.at({view.right, trunk.leg_y + step * (length + 1), view.floor + row}) != 0)
                ++length;
            return length;
        };
        backs.push_back(std::min(run(-1), run(1) + 1 + view.height / 14));
        depths.push_back(backs.back() + 1 + run(1));
    }
    CellBox behind = body.box;
    behind.high.y = trunk.leg_y - median_of(backs) - view.height / 20;
    behind.high.z = view.floor + trunk.neck;
    for_cells(behind, [&](glm::ivec3 cell) { body.slots[body.index(cell)] = 0; });
    return median_of(depths);
}

int longest_side(const FilledCells& cells) {
    const CellBox box = box_around(cells);
    return box.empty()
               ? 0
               : std::max({box.high.x - box.low.x, box.high.y - box.low.y, box.high.z - box.low.z});
}

struct LimbSearch {
    const FrontView& view;
    const FrontView& body;  // With no hair, and nothing behind its back.
    const Trunk& trunk;
    const SlotSet& skin;
    int chest_depth = 0;
    int length = trunk.neck - trunk.hip;  // The torso's, which an arm's is near.
    Counts first_columns;                 // By row: beyond the torso and any skirt.
    FoundLimbs found;

    // The share of the torso's rows in which the colour changes at this column, as at a sleeve.
    [[nodiscard]] double seam_share(int column) const {
        int changes = 0;
        for (int row = trunk.hip; row < trunk.neck; ++row) {
            for (const int way : {-1, 1}) {
                const std::uint8_t outer = body.outermost(view.right + column, row, way);
                const std::uint8_t inner = body.outermost(view.right + column - 1, row, way);
                changes += outer != 0 && outer != inner ? 1 : 0;
            }
        }
        return changes / (2.0 * (trunk.neck - trunk.hip));
    }

    // Of the torso's rows, from that share of the way up.
    [[nodiscard]] Counts depths_above(int column, int thirds) const {
        Counts depths;
        for (int row = trunk.hip + length * thirds / 3; row < trunk.neck; ++row)
            depths.push_back(body.depths[row][std::clamp(column, 0, body.columns)]);
        return depths;
    }

    [[nodiscard]] int mass(int column, int thirds) const {
        const Counts depths = depths_above(column, thirds);
        return std::accumulate(depths.begin(), depths.end(), 0);
    }

    // With little regard to a scarf or a skirt.
    [[nodiscard]] int bulk(int column) const {
        Counts depths = depths_above(column, 1);
        std::ranges::sort(depths);
        return mass(column, 1) + depths[(depths.size() - 1) / 2] * int(depths.size());
    }

    // The arms begin where the body thins most suddenly, from the midline out.
    void find_sides() {
        int most = 1;
        int beyond = 0;
        const int first = std::max(1, body.height / 20);
        found.torso_columns = 1;
        for (int column = 0; column < body.columns; ++column) {
            most = std::max(most, bulk(column));
            if (column >= first) beyond += mass(column, 0);
            if (mass(column, 0) > 0) found.torso_columns = column + 1;
        }
        const int least_arm = std::max(1, body.height / 14);
        const int least_mass = std::max(2, least_arm * least_arm * length / 3);
        for (int column = first; column + least_arm <= body.columns && beyond >= least_mass;
             beyond -= mass(column++, 0)) {
            // A large figure is rounded, and thins over several columns.
            const auto thinning = [&](int reach) {
                const int inner = bulk(column - reach);
                return (inner - bulk(column + reach - 1)) / (inner + 0.3 * most);
            };
            double step = (thinning(1) + thinning(1 + body.height / 48)) / 2 +
                          (column == trunk.leg_columns ? 0.1 : 0) +
                          (body.height > 20 ? 0.35 * seam_share(column) : 0);
            if (mass(column, 2) == 0) step *= 0.6;  // No shoulder is there.
            if (step <= std::max(found.arm_step, 0.09)) continue;
            found.arm_step = step;
            found.torso_columns = column;
        }
    }

    [[nodiscard]] CellBox right_leg() const {
        int widest = trunk.leg_columns;
        for (int row = 0; row < trunk.hip; ++row) {
            if (view.run_end(row) <=
                std::max(found.torso_columns, trunk.leg_columns + view.height / 20))
                widest = std::max(widest, view.run_end(row));
        }
        const int first = view.left == view.right && trunk.split_rows > 0 ? 1 : 0;
        const CellBox room = view.right_box(first, widest, 0, trunk.hip);
        const CellBox leg = view.joined_in(room, trunk.leg_y);
        return leg.empty() ? room
                           : CellBox{{leg.low.x, leg.low.y, room.low.z},
                                     {leg.high.x, leg.high.y, room.high.z}};
    }

    [[nodiscard]] int depth_at(int column, int row) const {
        const CellBox box = body.shared_in(body.right_box(column, column + 1, row, row + 1));
        return box.empty() ? 0 : box.high.y - box.low.y;
    }

    // A skirt is as deep as the chest, deeper than a sleeve, and thins from the midline out.
    void find_skirt() {
        first_columns.assign(trunk.neck, found.torso_columns);
        const int waist = (trunk.hip + trunk.neck) / 2;
        Counts sleeve;
        for (int row = waist; row < trunk.neck; ++row)
            sleeve.push_back(depth_at(found.torso_columns, row));
        const int arm = std::max(1, median_of(sleeve)) + body.height / 20;
        for (int row = 0; row < waist; ++row) {
            int& column = first_columns[row];
            if (depth_at(column, row) < chest_depth) continue;
            while (depth_at(column, row) > arm &&
                   depth_at(column, row) <= depth_at(column - 1, row))
                ++column;
            if (row >= trunk.hip && column > found.torso_columns)
                found.right_skirt.add(body.right_box(0, column, row, row + 1));
        }
    }

    [[nodiscard]] glm::ivec3 twin(glm::ivec3 cell) const {
        return {body.left + body.right - cell.x, cell.y, cell.z};
    }

    // What hangs on a shoulder.
    [[nodiscard]] FilledCells cells_at(int side, bool twinned) const {
        const int lowest = std::max(1, trunk.hip - length / 2 + (body.height > 20 ? 0 : 1));
        const auto enters = [&](glm::ivec3 cell) {
            const glm::ivec3 on_right = side == 0 ? cell : twin(cell);
            const int row = cell.z - body.floor;
            return row >= std::min(lowest, trunk.hip) && row < trunk.neck &&
                   on_right.x - body.right >= first_columns[row] &&
                   !box_holds(found.right_leg, on_right) &&
                   (!twinned || body.block.at(twin(cell)) != 0);
        };
        FilledCells cells;
        for (int out = 1; cells.empty() && out <= 2 + body.height / 16; ++out) {
            CellBox start = body.right_box(found.torso_columns, found.torso_columns + out,
                                           (trunk.hip + trunk.neck) / 2, trunk.neck);
            // Above the legs if it can be: a veil or a braid is before or behind them.
            for (int off = body.height / 14; cells.empty() && off < 2 * body.height;
                 off = 2 * off + 1) {
                start.low.y = trunk.leg_y - off;
                start.high.y = trunk.leg_y + off + 1;
                cells = joined_cells(body.block, side == 0 ? start : body.mirror(start),
                                     body.block.corner_steps(), enters);
            }
        }
        return cells;
    }

    // As far as a hand shows, or else as far as an arm could reach. The rest is what it holds.
    [[nodiscard]] FilledCells up_to_hand(FilledCells cells) const {
        const auto is_lower = [](FilledCell one, FilledCell other) {
            return one.at.z < other.at.z;
        };
        if (cells.empty()) return cells;
        const int column = std::abs(2 * cells[0].at.x - body.left - body.right);
        FilledCells seam = cells;
        std::erase_if(seam, [&](FilledCell cell) {
            return std::abs(2 * cell.at.x - body.left - body.right) > column;
        });
        const CellBox around = box_around(seam);
        const glm::dvec3 shoulder(cells[0].at.x, (around.low.y + around.high.y - 1) / 2.0,
                                  std::ranges::max(seam, is_lower).at.z);
        const auto away = [&](FilledCell cell) {
            return glm::distance(glm::dvec3(cell.at), shoulder);
        };
        double hand = 0;
        for (const FilledCell cell : cells) {
            if (skin[cell.slot] && away(cell) <= 1.5 * length) hand = std::max(hand, away(cell));
        }
        const double reach = hand >= 0.4 * length ? hand : 1.2 * length;
        std::erase_if(cells, [&](FilledCell cell) { return away(cell) > reach; });
        return cells;
    }

    // A box around them; or, if that would take in hair or a skirt, boxes around their halves.
    void cover(const FilledCells& cells, int halvings, CellBoxes& boxes) const {
        if (cells.empty()) return;
        const CellBox box = box_around(cells);
        int others = -std::ssize(cells);
        for_cells(box, [&](glm::ivec3 cell) { others += view.block.at(cell) != 0 ? 1 : 0; });
        const glm::ivec3 size = box.high - box.low;
        if (halvings == 0 || 16 * others <= std::ssize(cells)) return boxes.push_back(box);
        const int axis = size.z > 1 ? 2 : 0;
        std::array<FilledCells, 2> halves;
        for (const FilledCell cell : cells)
            halves[cell.at[axis] - box.low[axis] < size[axis] / 2 ? 1 : 0].push_back(cell);
        for (const FilledCells& half : halves) cover(half, halvings - 1, boxes);
    }

    // What both sides have is no weapon, but is too little if the arms are held differently.
    void find_arms() {
        FilledCells twins = cells_at(0, true);
        for (int side = 0; side < 2; ++side) {
            const bool enough = longest_side(twins) >= 0.9 * length;
            const FilledCells own = enough ? FilledCells() : up_to_hand(cells_at(side, false));
            const bool differs = longest_side(own) > longest_side(twins);
            cover(differs ? own : twins, 2, found.arms[side]);
            found.arms_alike &= !differs;
            if (const CellBox box = box_around(differs ? own : twins); !box.empty())
                found.arms_slim &=
                    std::min(box.high.y - box.low.y, box.high.z - box.low.z) < 0.7 * length;
            for (FilledCell& cell : twins) cell.at = twin(cell.at);
        }
    }
};

}  // namespace

FoundLimbs find_limbs(const FrontView& view, VoxelBlock body, const Trunk& trunk,
                      const SlotSet& skin) {
    const int chest_depth = clear_behind(body, view, trunk);
    const FrontView cleared = front_view(body, view);
    LimbSearch search{view, cleared, trunk, skin, chest_depth};
    search.find_sides();
    search.found.right_leg = search.right_leg();
    search.find_skirt();
    search.find_arms();
    return search.found;
}

}  // namespace voxrender
