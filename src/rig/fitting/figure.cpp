#include "rig/fitting/figure.h"

#include "rig/fitting/limbs.h"
#include "rig/roles.h"

namespace voxrender {
namespace {

// What rules out a person at a glance, if anything does.
std::string plain_lack(const FrontView& view) {
    if (view.height < 7) return "it is too short";
    return view.symmetry < 0.7 || view.mirrored < 0.45 ? "its left and right are not alike" : "";
}

// Across both sides, and only as deep as both are: a staff may be held before it.
CellBox across(const FrontView& view, CellBox half) {
    if (const CellBox shared = view.shared_in(half); !shared.empty()) {
        half.low.y = shared.low.y;
        half.high.y = shared.high.y;
    }
    half.add(view.mirror(half));
    return half;
}

// Two feet, a neck, a face and arms speak for a person; bulk, or a lack of symmetry, against.
void judge(const FrontView& view, const Trunk& trunk, const FoundLimbs& limbs,
           FoundFigure& figure) {
    const int height = view.height;
    const CellBox soles = view.shared_in(view.right_box(0, trunk.leg_columns, 0, 1));
    Counts chest;
    for (int row = trunk.hip; row < trunk.neck; ++row) chest.push_back(view.depths[row][0]);
    const bool has_legs = trunk.split_rows >= std::max(1, height / 16);
    const bool has_neck = trunk.pinch >= 1.3;
    const bool has_face = trunk.has_face;
    figure.likeness = (has_legs ? 0.6 : 0) + (has_neck ? 0.45 : 0) + (limbs.has_arms() ? 0.45 : 0) +
                      (has_face ? 0.6 : 0) + (trunk.pinch >= 2 && limbs.has_arms() ? 0.15 : 0);
    const auto against = [&](bool found, const char* lack) {
        if (!found) return;
        figure.likeness = std::min(figure.likeness, 1.0) / 2;
        if (figure.lacks.empty()) figure.lacks = lack;
    };
    against(soles.empty() ||
                soles.high.y - soles.low.y > std::max(4.0, (has_face ? 0.6 : 0.4) * height),
            "it does not stand on two feet");
    against(median_of(chest) > (has_legs ? 0.85 : 0.55) * height ||
                2 * limbs.torso_columns > 0.9 * height + 1,
            "it is too bulky");
    against(median_of(chest) == 0 ||
                view.area(std::min(trunk.neck + 1, height - 1), limbs.torso_columns) == 0,
            "it has no body and head");
    against((!has_face && trunk.leg_columns > 2 * limbs.torso_columns + 2) ||
                12 * limbs.torso_columns < height * 3 / 4 ||
                (!has_legs && (limbs.torso_columns < 2 || height < 12)),
            "it has not the build of one");
    against(figure.likeness < 1, has_legs ? "it shows no neck or arms" : "it shows no legs");
    const auto doubt = [&](bool found, const char* text) {
        if (found) figure.doubts.emplace_back(text);
    };
    doubt(!has_legs, "its legs are not apart, so its hips are a guess");
    const int leg_depth = limbs.right_leg.high.y - limbs.right_leg.low.y;
    const CellBox feet = view.shared_in(view.right_box(0, view.columns, 0, 1));
    doubt(has_legs && feet.high.y - feet.low.y > 2 * leg_depth, "it may have more than two feet");
    doubt(trunk.pinch < 1.15 && !has_face, "it has no clear neck");
    const int missing = std::ranges::count_if(limbs.arms, &CellBoxes::empty);
    doubt(missing > 0, missing == 2 ? "no arms were found" : "only one arm was found");
    doubt(missing == 0 && !limbs.has_arms(), "its arms do not stand out from its body");
    doubt(limbs.has_arms() && !limbs.arms_alike,
          "its arms are not alike, so where each ends is a guess");
    doubt(limbs.has_arms() && !limbs.arms_slim,
          "its arms may have taken hair or clothes with them");
}

}  // namespace

double facing_of(const VoxelBlock& block, const Tones& tones) {
    const FrontView view = front_view(block);
    return plain_lack(view).empty() ? find_trunk(view, tones).facing : 0;
}

FoundFigure find_figure(const VoxelBlock& block, const Tones& tones) {
    const FrontView view = front_view(block);
    if (!plain_lack(view).empty()) return {.lacks = plain_lack(view)};
    const Trunk trunk = find_trunk(view, tones);
    const SlotSet hands = own_skin(view, tones, trunk.neck);
    VoxelBlock body = without_hair(view, tones, trunk.hip, trunk.neck);
    FoundLimbs limbs = find_limbs(view, body, trunk, hands);
    // Its sleeves may be of a colour with its hood.
    if (!limbs.has_arms()) limbs = find_limbs(view, body = block, trunk, hands);

    const int head = std::max(limbs.torso_columns, head_columns(view, trunk.neck));
    const CellBox torso = across(front_view(body, view),
                                 view.right_box(0, limbs.torso_columns, trunk.hip, trunk.neck));
    FoundFigure figure{
        {{torso_role, {torso}},
         {head_role, {across(view, view.right_box(0, head, trunk.neck, view.height))}},
         {leg_roles[0], {limbs.right_leg}},
         {leg_roles[1], {view.mirror(limbs.right_leg)}}},
        view.mirrored};
    if (CellBox skirt = limbs.right_skirt; !skirt.empty()) {
        skirt.add(view.mirror(skirt));
        skirt.low.y = torso.low.y;
        skirt.high.y = torso.high.y;
        figure.parts[torso_role].push_back(skirt);
    }
    for (int side = 0; side < 2; ++side) {
        if (!limbs.arms[side].empty()) figure.parts[arm_roles[side]] = limbs.arms[side];
    }
    judge(view, trunk, limbs, figure);
    return figure;
}

}  // namespace voxrender
