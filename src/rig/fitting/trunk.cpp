#include "rig/fitting/trunk.h"

#include <cmath>

namespace voxrender {
namespace {

struct TrunkSearch : Trunk {
    const FrontView& view;
    const SlotSet& skin;
    std::array<std::optional<int>, 2> eyes;  // Their row, as seen from +Y and from -Y.
    int height = view.height;
    double chin = 0;  // How much more skin shows just above the neck than below it.
    double face = 0;  // How much more of it the head shows to +Y than to -Y.

    [[nodiscard]] int area(int row) const { return view.area(row, view.columns); }

    [[nodiscard]] int largest_area(int from, int to) const {
        int most = 0;
        for (int row = std::max(from, 0); row < std::min(to, height); ++row)
            most = std::max(most, area(row));
        return most;
    }

    // By a gap, or by a deep groove. A coat tail may hang behind either.
    [[nodiscard]] bool is_split(int row) const {
        const int end = view.run_end(row);
        if (end == 0) return false;
        const Counts& depths = view.depths[row];
        const int deepest = *std::max_element(depths.begin(), depths.begin() + end);
        bool beside = false;
        for (int column = 1; column < end; ++column) beside |= view.both(column, leg_y, row);
        return 2 * depths[0] <= deepest - (depths[0] > 0 ? 1 : 0) ||
               (beside && !view.both(0, leg_y, row));
    }

    // A skirt stands out before and behind the feet.
    [[nodiscard]] bool is_hem(int row) const {
        const CellBox soles = view.shared_in(view.right_box(0, view.columns, 0, 1));
        const CellBox ring = view.shared_in(view.right_box(0, view.columns, row, row + 1));
        const int out = std::max(2, height / 10);
        return ring.low.y <= soles.low.y - out && ring.high.y >= soles.high.y + out;
    }

    void find_hips() {
        Counts ys;
        for (int row = 0; row <= height / 8; ++row) {
            for_cells(view.right_box(0, view.run_end(row), row, row + 1), [&](glm::ivec3 cell) {
                if (view.both(cell.x - view.right, cell.y, row)) ys.push_back(cell.y);
            });
        }
        leg_y = median_of(ys);
        for (int row = 0; row < height * 3 / 5; ++row) {
            if (row > (hip == 0 ? height / 5 : hip + height / 14)) break;
            if (hip > 0 && is_hem(row)) break;
            if (!is_split(row)) continue;
            hip = row + 1;
            ++split_rows;
        }
        Counts ends;
        for (int row = 0; row < (hip > 0 ? hip : height / 4); ++row)
            ends.push_back(view.run_end(row));
        leg_columns = std::max(1, median_of(ends));
        // The legs end where the body thickens: just above the crotch, or anywhere if there is
        // none.
        const int from = hip > 0 ? hip : std::max(1, height / 8);
        const int to = hip > 0 ? hip + height / 12 : height * 11 / 20;
        double widening = 1.2;
        if (hip == 0) hip = height > 20 ? height * 2 / 5 : std::max(1, height / 7);
        for (int row = from; row <= to; ++row) {
            const double ratio = view.area(row, leg_columns + 1) /
                                 std::max(1.0, 1.0 * view.area(row - 1, leg_columns + 1));
            if (ratio <= widening) continue;
            widening = ratio;
            hip = row;
        }
    }

    [[nodiscard]] double chin_at(int row) const {
        const int rows = std::max(1, height / 16);
        const auto drop = [&](int way) {
            return std::min(share_of(skin, view, row, row + rows, way),
                            2 * share_of(skin, view, row + rows, row + 3 * rows, way)) -
                   std::max(share_of(skin, view, row - rows, row, way),
                            share_of(skin, view, row, row + rows, -way));
        };
        return std::max({0.0, drop(1), drop(-1)});
    }

    // Small figures have large heads, and hair that hides their necks.
    void find_neck() {
        const std::optional<int> eye = eyes[0] ? eyes[0] : eyes[1];
        const double usual = eye ? double(*eye) / height - 0.09
                                 : glm::mix(0.58, 0.78, std::clamp((height - 12) / 20.0, 0.0, 1.0));
        const int reach = std::max(3, height / 6);
        // What seemed the hips of a small figure in a robe may be a collar.
        if (split_rows == 0 && height <= 20) hip = std::min(hip, height / 5);
        double best = 0;
        neck = std::max(hip + 1, int(height * usual));
        for (int row = hip + reach; row < height * std::min(0.9, usual + 0.16); ++row) {
            const double here = std::max(1, area(row));
            const double below = largest_area(std::max(hip, row - reach), row) / here;
            const double above = largest_area(row + 1, row + 1 + reach) / here;
            const double step = area(row - 1) / here;
            const double off = (double(row) / height - usual) / (eye ? 0.06 : 0.13);
            // Above the head, the outline only narrows.
            const double narrowing = std::min(below, 3.0) * std::min(above, 2.0);
            const double skin_ends = chin_at(row);
            const double score =
                (eye && row >= *eye ? 0.3 : 1) * std::max(narrowing, 1.0) * (1 + 1.5 * skin_ends) *
                std::sqrt(std::clamp(std::max(step, 1 / std::max(step, 0.1)), 1.0, 2.0)) *
                (step < 1 ? 0.85 : 1) / (1 + off * off);
            if (score <= best) continue;
            best = score;
            neck = row;
            pinch = narrowing;
            chin = skin_ends;
        }
        // A bald head shows more skin behind.
        const int brow = neck + std::max(2, (height - neck) / 3);
        const auto shown = [&](int way, int to) { return share_of(skin, view, neck, to, way); };
        const int top = std::min(height, 2 * brow - neck);
        if (std::min(shown(1, top), shown(-1, top)) < 0.15) face = shown(1, brow) - shown(-1, brow);
    }

    // How often the colour changes across the head, as it is seen from one way.
    [[nodiscard]] int detail(int way) const {
        const int columns = head_columns(view, neck);
        int changes = 0;
        for (int row = neck; row < height; ++row) {
            std::uint8_t last = 0;
            for (int x = view.left - columns + 1; x < view.right + columns; ++x) {
                const std::uint8_t slot = view.outermost(x, row, way);
                changes += slot != 0 && last != 0 && slot != last ? 1 : 0;
                last = slot;
            }
        }
        return changes;
    }

    [[nodiscard]] double forwardness() const {
        const auto middle_y = [&](int row) {
            const CellBox found =
                view.joined_in(view.right_box(0, leg_columns, row, row + 1), leg_y);
            return found.empty() ? leg_y + 0.5 : (found.low.y + found.high.y) / 2.0;
        };
        // The train of a robe is no toe.
        const int ankle = split_rows > 0 ? std::min(hip - 1, 1 + height / 10) : 0;
        const double toes = (middle_y(0) - middle_y(ankle)) * 2;
        const double most = std::min(1.5, height / 12.0);
        const double front = detail(1);
        const double back = detail(-1);
        return std::clamp(toes, -most, most) + 2 * (front - back) / (front + back + 4) + 3 * face +
               (eyes[0] ? 1 : 0) - (eyes[1] ? 1 : 0);
    }
};

}  // namespace

int head_columns(const FrontView& view, int neck) {
    int columns = 1;
    for (int row = (neck + view.height) / 2; row < view.height; ++row) {
        if (view.depths[row][0] > 0) columns = std::max(columns, view.run_end(row));
    }
    return columns;
}

Trunk find_trunk(const FrontView& view, const Tones& tones) {
    TrunkSearch search{{}, view, tones.skin, {eye_row(view, tones, 1), eye_row(view, tones, -1)}};
    search.find_hips();
    search.find_neck();
    Trunk& trunk = search;
    trunk.facing = search.forwardness();
    trunk.has_face =
        (search.face >= 0.3 && search.chin >= 0.3) || (search.eyes[0] && !search.eyes[1]);
    return trunk;
}

}  // namespace voxrender
