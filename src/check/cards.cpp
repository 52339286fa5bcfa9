// The picture of the findings: a card for each, with its words and its views.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "check/exhibit.h"
#include "core/parallel.h"
#include "core/text.h"
#include "image/shelves.h"
#include "image/text.h"

namespace voxrender {
namespace {

constexpr std::size_t max_cards = 60;
constexpr std::size_t max_lines = 5;
constexpr int card_gap = 14;
constexpr int text_size = 14;
constexpr int title_size = 17;
constexpr int inner_width = 660;
constexpr int view_height = 270;
constexpr int card_width = inner_width + 2 * card_gap;
constexpr Rgba backdrop{226, 229, 235, 255};
constexpr Rgba paper{255, 255, 255, 255};
constexpr Rgba ink{28, 32, 40, 255};
constexpr Rgba soft_ink{98, 106, 120, 255};

Rgba color_of(Severity severity) {
    if (severity == Severity::error) return {226, 28, 52, 255};
    return severity == Severity::warning ? Rgba{240, 108, 0, 255} : Rgba{96, 110, 140, 255};
}

std::vector<std::string> wrap(const std::string& text) {
    std::vector<std::string> lines = {""};
    for (const std::string& word : split_list(text, ' ')) {
        const std::string longer = lines.back().empty() ? word : lines.back() + " " + word;
        if (lines.size() == max_lines || text_width(longer, text_size) <= inner_width) {
            lines.back() = longer;
        } else {
            lines.push_back(word);
        }
    }
    return lines;
}

// Its height is that of what is on it.
Canvas draw_card(const Finding& finding) {
    Canvas card{card_width, card_gap, paper};
    const auto write = [&](const std::string& text, int size, Rgba color, int x) {
        const std::string fitted = shorten_text(text, size, card_width - card_gap - x);
        card.sprites.push_back({x, card.height, draw_text(fitted, size, color)});
        return card.sprites.back().image.width;
    };
    const Rgba color = color_of(finding.severity);
    const std::string rule = severity_name(finding.severity) + ": " + finding.rule;
    card.sprites.push_back(
        {card_gap, card_gap - 2,
         make_image(text_width(rule, title_size) + card_gap, text_height(title_size) + 4, color)});
    const int rule_width = write(rule, title_size, paper, card_gap + card_gap / 2);
    write(finding.object, title_size, ink, 3 * card_gap + rule_width);
    card.height += text_height(title_size) + card_gap / 2;
    write(finding.line == 0 ? finding.file : fmt::format("{}:{}", finding.file, finding.line),
          text_size, soft_ink, card_gap);
    card.height += text_height(text_size);
    for (const std::string& line : wrap(finding.message)) {
        write(line, text_size, ink, card_gap);
        card.height += text_height(text_size);
    }
    std::vector<ExhibitView> views;
    if (finding.exhibit) views = draw_exhibit(*finding.exhibit, {inner_width, view_height}, color);
    if (!views.empty()) card.height += view_height + card_gap;
    int x = card_gap;
    for (ExhibitView& view : views) {
        const int width = view.image.width;
        card.sprites.push_back({x, card.height - view_height, std::move(view.image)});
        write(view.label, text_size, soft_ink, x + (width - text_width(view.label, text_size)) / 2);
        x += width;
    }
    card.height += card_gap + (views.empty() ? 0 : text_height(text_size));
    return card;
}

}  // namespace

Canvas draw_findings(const std::vector<Finding>& findings, const std::string& title) {
    std::vector<const Finding*> shown =
        mapped(findings, [](const Finding& finding) { return &finding; });
    std::ranges::stable_sort(shown, std::greater(), &Finding::severity);
    shown.resize(std::min(shown.size(), max_cards));
    std::vector<Canvas> cards(shown.size());
    for_each_index(cards.size(), [&](std::size_t i) { cards[i] = draw_card(*shown[i]); });

    const std::size_t columns = cards.size() > 8 ? 3 : cards.size() > 1 ? 2 : 1;
    Canvas page{static_cast<int>(card_gap + columns * (card_width + card_gap)), card_gap, backdrop};
    const auto write = [&](const std::string& text, int size, Rgba color) {
        page.sprites.push_back({card_gap, page.height, draw_text(text, size, color)});
        page.height += text_height(size);
    };
    write(shown.size() < findings.size()
              ? fmt::format("{}. The first {} are shown, errors first.", title, shown.size())
              : title,
          title_size, ink);
    if (!cards.empty()) {
        write("Voxels at fault are coloured, and show through. Blue boxes are the limits.",
              text_size, soft_ink);
    }
    Shelves shelves{{card_gap, page.height + card_gap}, {card_gap, card_gap}, page.width};
    for (std::size_t first = 0; first < cards.size(); first += columns) {
        const auto row = std::span(cards).subspan(first, std::min(columns, cards.size() - first));
        const int height = std::ranges::max_element(row, {}, &Canvas::height)->height;
        for (Canvas& card : row) {
            card.height = height;
            const glm::ivec2 corner = shelves.add({card_width, height});
            page.sprites.push_back({corner.x, corner.y, flatten(std::exchange(card, {}))});
        }
    }
    page.height = shelves.end.y + (cards.empty() ? 0 : card_gap);
    return page;
}

}  // namespace voxrender
