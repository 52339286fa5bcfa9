#include "rig/recolor.h"

#include "rig/support.h"
#include "support/folders.h"

namespace voxrender {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Names steps_of(const std::string& ramp, const std::string& name, int steps, const Path& file = {}) {
    const Recolor recolor = choose_swatches(load_palette(file), ramp, {name}, "--" + ramp);
    Names colors;
    for (int step = 0; step < steps; ++step) {
        colors.push_back(
            hex_color(recolored({.ramp = ramp, .ramp_step = step, .ramp_steps = steps}, recolor)));
    }
    return colors;
}

TEST(Recolor, ATierIsItsColourShadedAndTruncated) {
    // 186, 112, 246 times 0.82 is 152.52, 91.84, 201.72.
    EXPECT_THAT(steps_of("tier", "purple", 4),
                ElementsAre("#ba70f6", "#985bc9", "#7a49a2", "#5d387b"));
    EXPECT_EQ(steps_of("hair", "#BA70F6", 4), steps_of("tier", "purple", 4));
}

TEST(Recolor, HairRunsInEvenRoundedSteps) {
    // A third of the way from 122, 86, 54 to 54, 36, 22 is 99.3, 69.3, 43.3; two
    // thirds, 76.7, 52.7, 32.7.
    EXPECT_THAT(steps_of("hair", "brown", 4),
                ElementsAre("#7a5636", "#63452b", "#4d3521", "#362416"));
}

TEST(Recolor, OneColourServesARampOfAnyNameAndLength) {
    EXPECT_THAT(steps_of("eye", "#646464", 1), ElementsAre("#646464"));
    EXPECT_THAT(steps_of("coat", "#646464", 2), ElementsAre("#646464", "#323232"));
    EXPECT_THAT(steps_of("coat", "#646464", 5),
                ElementsAre("#828282", "#737373", "#646464", "#4e4e4e", "#383838"));
}

TEST(Recolor, LeavesOtherMaterialsAsPainted) {
    const Recolor recolor = choose_swatches(load_palette({}), "hair", {"red"}, "--hair");
    const Rgba painted{1, 2, 3, 255};
    EXPECT_EQ(recolored({.color = painted}, recolor), painted);
    EXPECT_EQ(recolored({.color = painted, .ramp = "skin", .ramp_steps = 4}, recolor), painted);
}

TEST(Recolor, AllIsThePalettesOrderWithNoRepeats) {
    Names names;
    for (const Swatch& swatch :
         choose_swatches(load_palette({}), "tier", {"all", "Blue"}, "--tier")) {
        names.push_back(swatch.name);
    }
    EXPECT_THAT(names, ElementsAre("gray", "green", "blue", "purple"));
}

TEST(Recolor, AUsersPaletteReplacesTheBuiltInOne) {
    const ScratchFolder scratch;
    const Path file = scratch.path / "palette.toml";
    write_file(file, "\xEF\xBB\xBF[tier]\r\ngold = ['#000000', '#111', '#222222', '#ffffff']\r\n");
    EXPECT_THAT(steps_of("tier", "gold", 4, file),
                ElementsAre("#000000", "#111111", "#222222", "#ffffff"));
    EXPECT_THAT(error_of([&] { steps_of("tier", "blue", 4, file); }),
                HasSubstr("accepted: gold, all, #rrggbb"));
    write_file(file, "[tier]\ngold = 'yellow'");
    EXPECT_THAT(error_of([&] { steps_of("tier", "gold", 4, file); }),
                HasSubstr("palette.toml:2:1: error: \"yellow\" is not a colour"));
}

}  // namespace
}  // namespace voxrender
