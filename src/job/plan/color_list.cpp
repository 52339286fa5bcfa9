#include "job/plan/color_list.h"

#include <fmt/core.h>

#include <bit>
#include <set>
#include <sstream>

#include "core/text.h"
#include "formats/text_place.h"
#include "image/image_file.h"

namespace voxrender {
namespace {

constexpr std::size_t max_colors = 4096;

// "R G B", then A if the file has said so, and then anything.
std::optional<Rgba> gimp_color(const std::string& line, bool has_alpha) {
    std::istringstream words(line);
    Rgba color{0, 0, 0, 255};
    for (std::uint8_t* level : {&color.r, &color.g, &color.b, &color.a}) {
        if (level == &color.a && !has_alpha) break;
        std::string word;
        words >> word;
        const double number = parse_number(word).value_or(-1);
        if (number < 0 || number > 255 || number != int(number)) return std::nullopt;
        *level = std::uint8_t(number);
    }
    return color;
}

bool is_gimp_remark(const std::string& line) {
    const std::string lower = lower_case(line);
    return lower.starts_with('#') || lower.starts_with("gimp palette") ||
           lower.starts_with("name:") || lower.starts_with("columns:") ||
           lower.starts_with("channels:");
}

std::vector<Rgba> listed_colors(const Path& file) {
    const bool gimp = extension_of(file) == ".gpl";
    std::vector<Rgba> colors;
    std::istringstream lines{std::string(without_byte_order_mark(read_file(file)))};
    int number = 0;
    bool has_alpha = false;
    for (std::string whole; std::getline(lines, whole);) {
        ++number;
        for (const std::string& line : split_list(whole, '\r')) {
            if (lower_case(line).starts_with("channels:"))
                has_alpha = lower_case(line).ends_with("rgba");
            if (gimp ? is_gimp_remark(line) : line.starts_with(';')) continue;
            const auto color = gimp ? gimp_color(line, has_alpha)
                                    : parse_hex_color(line[0] == '#' ? line : '#' + line);
            if (!color) {
                throw Error(file,
                            fmt::format("line {}: {} is not a colour such as {}", number,
                                        quote(line.substr(0, 40)), gimp ? "255 128 0" : "ff8000"));
            }
            colors.push_back(*color);
        }
    }
    return colors;
}

}  // namespace

std::vector<Rgba> read_color_list(const Path& file) {
    const std::string extension = extension_of(file);
    if (extension != ".png" && extension != ".gpl" && extension != ".hex")
        throw Error(file, unknown_name("palette format", extension, {".png", ".gpl", ".hex"}));
    std::vector<Rgba> colors;
    std::set<std::uint32_t> seen;
    for (Rgba color :
         extension == ".png" ? read_picture(file).sprite.image.pixels : listed_colors(file)) {
        if (color.a == 0) continue;
        color.a = 255;
        if (seen.insert(std::bit_cast<std::uint32_t>(color)).second) colors.push_back(color);
        if (colors.size() > max_colors)
            throw Error(file, fmt::format("a palette has at most {} colours", max_colors));
    }
    if (colors.empty()) throw Error(file, "it holds no colour");
    return colors;
}

}  // namespace voxrender
