#include <gmock/gmock.h>

#include <cmath>

#include "core/color.h"
#include "core/error.h"
#include "core/files.h"
#include "core/maths.h"
#include "core/text.h"
#include "support/folders.h"

namespace voxrender {

TEST(Maths, SinesAreExactAtRightAnglesAndCloseElsewhere) {
    EXPECT_EQ(sin_degrees(180), 0);
    EXPECT_EQ(cos_degrees(-270), 0);
    EXPECT_EQ(sin_degrees(-90), -1);
    for (int tenths = -1790; tenths < 1800; tenths += 7) {
        const double degrees = tenths / 10.0;
        EXPECT_NEAR(sin_degrees(degrees + 720), std::sin(glm::radians(degrees)), 1e-14);
        EXPECT_NEAR(atan2_degrees(sin_degrees(degrees), cos_degrees(degrees)), degrees, 1e-12);
    }
}

TEST(Maths, NinetyDegreesAboutXLiftsAHangingArmForward) {
    EXPECT_EQ(euler_rotation({90, 0, 0}) * glm::dvec3(0, 0, -1), glm::dvec3(0, 1, 0));
    EXPECT_EQ(euler_rotation({90, 0, 90}) * glm::dvec3(0, 0, -1), glm::dvec3(-1, 0, 0));
}

TEST(Color, EveryLevelSurvivesATripThroughLinearLight) {
    EXPECT_NEAR(srgb_to_linear(128), 0.2158605, 1e-6);
    for (int level = 0; level < 256; ++level) {
        EXPECT_EQ(linear_to_srgb(srgb_to_linear(level)), level);
    }
}

TEST(Color, HexIsReadInBothLengths) {
    EXPECT_EQ(parse_hex_color("#FF8000"), (Rgba{255, 128, 0, 255}));
    EXPECT_EQ(parse_hex_color("#f80"), (Rgba{255, 136, 0, 255}));
    EXPECT_FALSE(parse_hex_color("#ff80zz"));
}

TEST(Text, AnUnknownNameGetsASuggestionAndTheChoices) {
    EXPECT_EQ(unknown_name("view", "Frnt", {"top", "front"}),
              "unknown view \"Frnt\"; did you mean \"front\"?\n  accepted: top, front");
}

TEST(Text, OnlyWholeFiniteNumbersAreNumbers) {
    EXPECT_EQ(parse_number("+1.5"), 1.5);
    for (const char* text : {"", "nan", "inf", "1,5", "1e999", "4px"}) {
        EXPECT_FALSE(parse_number(text)) << text;
    }
}

TEST(Files, AFailedWriteLeavesNothingBehind) {
    const ScratchFolder scratch;
    write_file(scratch.path / "a/b.txt", "kept");
    EXPECT_THROW(write_file(scratch.path / "a", "a folder is in the way"), Error);
    EXPECT_EQ(read_file(scratch.path / "a/b.txt"), "kept");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path), {}), 1);
}

TEST(Files, ANameCannotLeaveItsFolder) {
    EXPECT_EQ(safe_file_name("../up"), ".._up");
    EXPECT_EQ(safe_file_name(".."), "__");
}

}  // namespace voxrender
