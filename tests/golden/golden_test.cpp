#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/json.h"
#include "golden/compare.h"
#include "golden/escape.h"
#include "golden/store/pages.h"
#include "support/folders.h"

namespace voxrender {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr Rgba red{200, 0, 0, 255};

Sprite block(int x, int y, int width, int height, Rgba color = red) {
    return {x, y, make_image(width, height, color)};
}

Traits traits(const Hashes& shape, const Hashes& color, const Hashes& pose, const Hashes& setup) {
    const auto shared = [](const Hashes& table) { return std::make_shared<const Hashes>(table); };
    return {shared(shape), shared(color), shared(pose), shared(setup)};
}

const Hashes one = {{"arm", "1"}};
const Hashes two = {{"arm", "2"}};

}  // namespace

TEST(Compare, AClearBorderAndHiddenColourDoNotCount) {
    Sprite bordered = reframe(block(3, 4, 2, 2), {0, 0, 9, 9});
    bordered.image.at(0, 0) = {1, 2, 3, 0};
    EXPECT_EQ(compare(block(3, 4, 2, 2), bordered).pixels, 0U);
    EXPECT_EQ(compare({}, {}).pixels, 0U);
}

TEST(Compare, TheSamePixelsOneStepFromTheAnchorDiffer) {
    const Difference difference = compare(block(-2, -3, 4, 3), block(-1, -3, 4, 3));
    EXPECT_EQ(difference.pixels, 6U);
    EXPECT_EQ(difference.largest, 255);
    EXPECT_TRUE(difference.outline_moved);
    EXPECT_EQ(difference.bounds, (Rect{-2, -3, 5, 3}));
}

TEST(Compare, WhiteOnNothingIsADifference) {
    EXPECT_FALSE(compare({}, block(0, 0, 1, 1, {255, 255, 255, 255})).tolerated);
}

TEST(Compare, AToleranceCountsOnlyThePixelsPastItsLevel) {
    const Sprite before = block(10, 20, 4, 4);
    Sprite after = block(10, 20, 4, 4, {202, 0, 0, 255});
    after.image.at(1, 2).g = 9;
    const Difference difference = compare(before, after, {.levels = 2, .pixels = 1});
    EXPECT_TRUE(difference.tolerated);
    EXPECT_EQ(difference.pixels, 16U);
    EXPECT_EQ(difference.strongest, (Rect{11, 22, 1, 1}));
    EXPECT_FALSE(difference.outline_moved);
    EXPECT_FALSE(compare(before, after, {.levels = 2}).tolerated);
    EXPECT_FALSE(compare(before, after, {.levels = 1, .pixels = 15}).tolerated);
}

TEST(Explain, PixelsThatChangeWithNothingElseAreTheRenderersDoing) {
    const Explanation why = explain(traits(one, one, one, {}), traits(one, one, one, {}));
    EXPECT_THAT(why.parts, IsEmpty());
    EXPECT_THAT(why.causes, ElementsAre("renderer"));
}

TEST(Explain, ABuiltInTableIsBlamedForWhatItSets) {
    const auto causes = [](const std::string& table, const Hashes& shape, const Hashes& color,
                           const Hashes& pose) {
        return explain(traits(one, one, one, {{table, "old"}}),
                       traits(shape, color, pose, {{table, "new"}}))
            .causes;
    };
    EXPECT_THAT(causes(setting::built_in_palette, one, two, one), ElementsAre("built-in palette"));
    EXPECT_THAT(causes(setting::built_in_poses, one, one, two), ElementsAre("built-in poses"));
    EXPECT_THAT(causes(setting::built_in_rig, one, one, two), ElementsAre("built-in rig"));
    EXPECT_THAT(causes(setting::built_in_poses, one, two, one), ElementsAre("art"));
    EXPECT_THAT(causes(setting::look_version, two, two, one), ElementsAre("art", "renderer"));
}

TEST(Explain, AReleaseThatStandsModelsElsewhereIsNotAPose) {
    const Hashes placed = {{setting::placement_version, "2"}};
    const Traits moved = traits(one, one, two, placed);
    EXPECT_THAT(explain(traits(one, one, one, {}), moved).causes, ElementsAre("renderer"));
    EXPECT_THAT(explain(traits(one, one, one, placed), moved).causes, ElementsAre("art"));
}

TEST(Explain, NamesThePartsThatCameAndWent) {
    const Hashes hat = {{"hat", "1"}};
    const Explanation why = explain(traits(one, one, one, {}), traits(hat, hat, hat, {}));
    ASSERT_EQ(why.parts.size(), 2U);
    EXPECT_EQ(why.parts[0].name + why.parts[0].aspects.at(0), "hatadded");
    EXPECT_EQ(why.parts[1].name + why.parts[1].aspects.at(0), "armremoved");
}

TEST(Pages, CellsKeepTheirFramesUntilOneOutgrowsItsOwn) {
    GoldenCell first;
    GoldenCell second;
    const auto draw = [&](const Sprite& sprite) {
        const Image page = draw_page({{&first, sprite}, {&second, block(-5, -9, 3, 9)}});
        EXPECT_EQ(digest(cut_cell(page, first)), digest(sprite));
        EXPECT_EQ(digest(cut_cell(page, second)), digest(block(-5, -9, 3, 9)));
        return second.frame;
    };
    const Rect frame = draw(block(-8, -16, 16, 16));
    EXPECT_EQ(draw(block(-16, -24, 32, 32)), frame);
    EXPECT_EQ(draw({}), frame);
    EXPECT_NE(draw(block(-17, -24, 32, 32)), frame);
}

TEST(Pages, HoldFewerCellsWhenTheyAreLarge) {
    EXPECT_EQ(cells_that_fit(std::vector<Rect>(100, {0, 0, 64, 64})), 48U);
    EXPECT_EQ(cells_that_fit(std::vector<Rect>(100, {0, 0, 1024, 1024})), 4U);
    EXPECT_EQ(cells_that_fit(std::vector<Rect>(100, {0, 0, 8000, 8000})), 1U);
}

// These bytes are what users have in git. Every later release must read them the same way.
TEST(Manifest, FormatOneKeepsItsMeaning) {
    const std::string text =
        R"({"format":1,"job":"a/b"}
{"page":"p.png","seal":"f0367a3f752b92e0"}
{"traits":"000001","hashes":{"arm":"1"}}
{"traits":"000002","hashes":{"look":"flat"}}
{"cell":"rest/front","page":"p.png","frame":[8,0,4,6],"anchor":[2,5],"pixels":"fc2f33819b9cc21a","shape":"000001","color":"000001","pose":"000001","setup":"000002"}
)";
    const auto parse = [](const std::string& bytes) {
        return parse_manifest(bytes, manifest_file);
    };
    const Manifest manifest = parse(text);
    EXPECT_EQ(manifest_text(manifest, manifest), R"({"format":2)" + text.substr(text.find(',')));
    const GoldenCell& cell = manifest.cells.at("rest/front");
    Image page = make_image(12, 6);
    page.at(9, 4) = red;
    EXPECT_EQ(rect_of(cut_cell(page, cell)), (Rect{-1, -1, 1, 1}));
    EXPECT_EQ(to_hex(digest(cut_cell(page, cell))), to_hex(cell.pixels));
    EXPECT_EQ(to_hex(seal_page("bytes", manifest, {"rest/front"})),
              to_hex(manifest.seals.at("p.png")));

    for (std::size_t length = 0; length + 1 < text.size(); ++length) {
        const bool whole_lines = length > 0 && (text[length] == '\n' || text[length - 1] == '\n');
        if (whole_lines) continue;
        EXPECT_THROW(parse(text.substr(0, length)), Error);
    }
}

TEST(Store, AnUpdateShowsNothingUntilItIsCommitted) {
    const ScratchFolder scratch;
    const GoldenFolder goldens = job_folder(scratch.path, "job");
    write_file(scratch.path / "job/old.png", "old");
    for (const bool commit : {false, true}) {
        {
            const GoldenUpdate update(scratch.path);
            update.write(goldens, "new.png", "new");
            update.remove(goldens, "old.png");
            EXPECT_FALSE(find_golden(goldens, "new.png"));
            if (commit) update.commit();
        }
        EXPECT_EQ(find_golden(goldens, "new.png").has_value(), commit);
        EXPECT_EQ(find_golden(goldens, "old.png").has_value(), !commit);
        EXPECT_FALSE(std::filesystem::exists(scratch.path / ".approving"));
    }
}

TEST(Escape, NamesStayText) {
    EXPECT_EQ(json_text("</script>\"\n"), R"("\u003c/script>\"\n")");
    EXPECT_EQ(xml_text("<a&\x01é"), "&#60;a&#38; é");
    EXPECT_EQ(shell_word("it's $(x)"), R"('it'\''s $(x)')");
    EXPECT_EQ(markdown_code("a_b|*_<\n"), "`a_b|*_< `");
    EXPECT_EQ(markdown_code("`a``"), "``` `a`` ```");
    EXPECT_EQ(url_path("a b/#é"), "a%20b/%23%C3%A9");
    EXPECT_EQ(base64("foob"), "Zm9vYg==");
    EXPECT_EQ(base64("fooba"), "Zm9vYmE=");
}

TEST(Escape, PortableNamesStayInTheirFolderOnAnySystem) {
    EXPECT_EQ(portable_name("../a:b\\ç"), "___a_b_ç");
    EXPECT_EQ(portable_name("Aux"), "Aux_");
    EXPECT_EQ(portable_name(std::string(79, 'a') + "çç"), std::string(79, 'a'));
}

}  // namespace voxrender
