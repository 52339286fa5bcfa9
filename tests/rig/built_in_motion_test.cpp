// What the built-in poses and clips must look like, in figures.
#include "rig/asset_cache.h"
#include "rig/dressing/worn.h"
#include "rig/moves.h"
#include "rig/support.h"

namespace voxrender {
namespace {

struct Motion : testing::Test {
    static const Moves& table() {
        static AssetCache cache;
        static const Moves moves = all_moves({.skeleton = humanoid()}, {}, cache);
        return moves;
    }

    static SolvedPose pose(const std::string& name) {
        return solve_pose(humanoid(), *find_named(table().poses, name));
    }

    static SolvedPose moment(const std::string& name, double seconds) {
        return solve_clip(humanoid(), *find_named(table().clips, name), seconds);
    }

    // An item's +Y, as long as the item is scaled.
    static glm::dvec3 pointing(const SolvedPose& solved, const std::string& socket) {
        return on_item(solved, socket, {0, 1, 0}) - on_item(solved, socket);
    }

    static glm::dvec3 up_of(const SolvedPose& solved, const std::string& joint) {
        return carried(solved, joint, {0, 0, 1}) - carried(solved, joint, {0, 0, 0});
    }
};

TEST_F(Motion, ShotsGoWhereTheCharacterFaces) {
    const double three_degrees = glm::radians(3.0);
    for (const auto& [name, hand] : {std::pair("pistols/combo1/impact", "right_hand"),
                                     {"pistols/combo2/impact", "left_hand"},
                                     {"pistols/combo3/impact", "right_hand"},
                                     {"pistols/combo3/impact", "left_hand"},
                                     {"pistols/sure_shot/impact", "right_hand"},
                                     {"ring/combo1/impact", "right_hand"},
                                     {"ring/combo2/impact", "right_hand"}}) {
        EXPECT_TRUE(near(pointing(pose(name), hand), {0, 1, 0}, three_degrees)) << name;
    }
    // The circle's axis is the forearm.
    EXPECT_TRUE(near(up_of(pose("ring/combo2/impact"), "antebraco_d"), {0, -1, 0}, three_degrees));
}

TEST_F(Motion, BothSolesAreFlatInTheSquareStances) {
    for (const std::string skill : {"pistols/volley/", "ring/aura/"}) {
        for (const std::string key : {"windup", "impact", "recover"}) {
            for (const std::string shin : {"canela_d", "canela_e"}) {
                const SolvedPose solved = pose(skill + key);
                EXPECT_TRUE(near(up_of(solved, shin), {0, 0, 1}, glm::radians(6.0))) << skill + key;
                EXPECT_NEAR(sole(solved, shin), 0, 0.01) << skill + key;
            }
        }
    }
}

TEST_F(Motion, GatheringTouchesTheGround) {
    EXPECT_NEAR(carried(pose("gather/reach"), "antebraco_e", {-7, 0, 16}).z, 0.5, 0.5);
}

TEST_F(Motion, TheHandsAreOnWhatTheyDraw) {
    const SolvedPose katana = pose("katana/draw/reach");
    EXPECT_TRUE(near(on_item(katana, "right_hand"), on_item(katana, "sheathed"), 0.1));
    const SolvedPose pistols = pose("pistols/draw/reach");
    for (const std::string side : {"right", "left"})
        EXPECT_TRUE(near(on_item(pistols, side + "_hand"), on_item(pistols, side + "_holster"), 2));
    // The shield's rim is 7 from its marker and 3 further back over a cloak; a fist is 4 wide.
    const SolvedPose shield = pose("sword_shield/draw/reach");
    EXPECT_TRUE(near(on_item(shield, "left_hand"), on_item(shield, "back", {-3, 7, 1}), 3));
}

TEST_F(Motion, TheKatanaSlidesThroughTheScabbardsMouth) {
    for (const double seconds : {0.24, 0.26, 0.28, 0.3, 0.32, 0.34, 0.36, 0.38}) {
        const SolvedPose solved = moment("katana/draw", seconds);
        const double slack = seconds < 0.28 ? 2 : 1;  // At first the hand moves in an arc.
        const glm::dvec3 mouth = carried(solved, "bainha", {-7, 3.5, 22.5});
        const glm::dvec3 blade = on_item(solved, "right_hand", {-1, 0, -0.5});
        EXPECT_LT(glm::length(glm::cross(mouth - blade, pointing(solved, "right_hand"))), slack)
            << seconds;
    }
}

TEST_F(Motion, TheKatanaLeavesItsScabbardWithoutAJump) {
    std::optional<int> last = 0;
    for (const double seconds : {0.225, 0.235, 0.245, 0.255, 0.265}) {
        const std::optional<int> pulled =
            pulled_from_sheath(humanoid(), moment("katana/draw", seconds));
        ASSERT_TRUE(pulled) << seconds;
        EXPECT_NEAR(pulled.value_or(0) - last.value_or(0), 1.5, 1.5) << seconds;
        last = pulled;
    }
    EXPECT_FALSE(pulled_from_sheath(humanoid(), pose("katana/draw/ready")));
}

TEST_F(Motion, AStepEndsStandingOnIt) {
    const SolvedPose solved = moment("step", 1.1);
    EXPECT_NEAR(sole(solved, "canela_d"), 12.5, 0.05);
    EXPECT_NEAR(sole(solved, "canela_e"), 12.5, 0.05);
    EXPECT_TRUE(near(carried(solved, "torso", {0, 0, 20}), {0, 11, 32.5}, 0.1));
}

TEST_F(Motion, TheDownedLieWithTheirLimbsOnTheFloor) {
    const SolvedPose solved = moment("downed", 1);
    EXPECT_LT(on_item(solved, "right_hand").z, 4.5);
    EXPECT_LT(on_item(solved, "left_hand").z, 4.5);
    EXPECT_LT(sole(solved, "canela_d"), 3);
    EXPECT_LT(sole(solved, "canela_e"), 3);
}

TEST_F(Motion, TheRingGrowsAndShrinks) {
    const auto size = [](const std::string& clip, double seconds, const std::string& wrist) {
        return glm::length(pointing(moment(clip, seconds), wrist));
    };
    EXPECT_NEAR(size("ring/combo1", 0.02, "right_wrist"), 0.25, 1e-6);
    EXPECT_NEAR(size("ring/combo1", 0.15, "right_wrist"), 1, 1e-6);
    EXPECT_NEAR(size("ring/combo1", 0.44, "right_wrist"), 0.25, 1e-6);
    // Four fifths of the way to the impact, which eases in: 0.64, and the second ring came at 0.5.
    EXPECT_NEAR(size("ring/aura", 0.4, "left_wrist"), 0.28, 1e-6);
    EXPECT_NEAR(size("ring/aura", 0.4, "right_wrist"), 1, 1e-6);
}

}  // namespace
}  // namespace voxrender
