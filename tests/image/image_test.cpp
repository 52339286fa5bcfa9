#include "image/image.h"

#include <gtest/gtest.h>

#include "image/text.h"

namespace voxrender {

constexpr Rgba red{255, 0, 0, 255};
constexpr Rgba blue{0, 0, 255, 255};

TEST(Image, HalfCoveringMixesColoursAndAddsAlpha) {
    EXPECT_EQ(over({255, 0, 0, 51}, blue), (Rgba{51, 0, 204, 255}));
    EXPECT_EQ(over({255, 0, 0, 51}, {}), (Rgba{255, 0, 0, 51}));
    EXPECT_EQ(over({255, 0, 0, 128}, {0, 0, 255, 128}), (Rgba{170, 0, 85, 192}));
}

TEST(Image, LaterSpritesCoverEarlierOnesAndAllAreClipped) {
    const Canvas canvas{
        3, 1, {}, {{-20, -1, make_image(22, 5, red)}, {1, 0, make_image(1, 9, blue)}}};
    EXPECT_EQ(flatten(canvas).pixels, (std::vector<Rgba>{red, blue, {}}));
}

TEST(Image, PanelsLieUnderSpritesAndOverTheBackground) {
    const Canvas canvas{.width = 4,
                        .height = 1,
                        .sprites = {{1, 0, make_image(1, 1, blue)}},
                        .panels = {{{-3, -1, 6, 5}, red}, {{2, 0, 1, 1}, {0, 0, 255, 51}}}};
    EXPECT_EQ(flatten(canvas).pixels, (std::vector<Rgba>{red, blue, {204, 0, 51, 255}, {}}));
}

TEST(Image, ASpritesClearPixelsLeaveNoColour) {
    const Canvas canvas{20, 1, {}, {{1, 0, make_image(19, 1, {9, 9, 9, 0})}}};
    EXPECT_EQ(flatten(canvas).pixels, std::vector<Rgba>(20));
}

TEST(Image, TrimmingKeepsPixelsWhereTheyWere) {
    Sprite sprite{-5, 10, make_image(9, 9)};
    EXPECT_EQ(rect_of(trim(sprite)), Rect{});
    sprite.image.at(2, 3) = red;
    sprite.image.at(6, 4) = blue;
    const Sprite trimmed = trim(sprite);
    EXPECT_EQ(rect_of(trimmed), (Rect{-3, 13, 5, 2}));
    EXPECT_EQ(trimmed.image.at(4, 1), blue);
    EXPECT_EQ(rect_of(crop(sprite, {0, 0, 100, 12})), (Rect{0, 10, 4, 2}));
}

TEST(Text, FillsTheSizeThatItAnnounces) {
    const Image label = draw_text("cabeça", 14, red);
    EXPECT_EQ(label.width, text_width("cabeça", 14));
    EXPECT_EQ(label.height, text_height(14));
    EXPECT_EQ(text_width("", 14), 0);
}

TEST(Text, AccentsShowAndUnknownCharactersShowTheirNumbers) {
    const auto ink = [](const char* text) { return trim({0, 0, draw_text(text, 20, red)}); };
    EXPECT_LT(ink("É").y, ink("E").y);
    EXPECT_GT(ink("ç").image.height, ink("c").image.height);
    EXPECT_GT(ink("□").image.width, 5);
    EXPECT_NE(ink("Ж").image, ink("□").image);
    EXPECT_EQ(ink("a\u0303").image, ink("\u00e3").image);
    EXPECT_NE(ink("a\xe7").image, ink("a\xe8").image);
    EXPECT_NE(ink("😀").image, ink("😁").image);

    const Image tile = trim({0, 0, draw_text("\u5263", 12, red)}).image;
    std::string rows;
    for (const int y : {2, 8}) {
        for (int x = 0; x < tile.width; ++x) rows += tile.at(x, y).a == 255 ? '#' : '.';
    }
    EXPECT_EQ(rows,
              ".#.....#."
              ".#.....#.");  // The second rows of 5 and 2, then of 6 and 3.
}

TEST(Text, ShorteningKeepsBothEnds) {
    EXPECT_EQ(shorten_text("rest", 12, 100), "rest");
    const std::string shorter = shorten_text("katana/ççççççççççççç/impact", 12, 100);
    EXPECT_LE(text_width(shorter, 12), 100);
    EXPECT_TRUE(shorter.starts_with("katan") && shorter.ends_with("impact")) << shorter;
}

}  // namespace voxrender
