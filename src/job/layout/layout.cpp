#include "job/layout/layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/parallel.h"
#include "image/shelves.h"
#include "image/text.h"
#include "job/layout/grouping.h"
#include "render/framing.h"

namespace voxrender {
namespace {

// Darker than steel and grey hair, lighter than black cloth, and of a hue that none of them has.
constexpr Rgba cell_backdrop{70, 102, 130, 255};
constexpr Rgba between_moves{48, 66, 86, 255};
constexpr Rgba header_backdrop{34, 37, 44, 255};
constexpr Rgba light_ink{244, 245, 247, 255};
constexpr Rgba faint_ink{176, 182, 193, 255};
constexpr Rgba dark_ink{20, 22, 27, 255};
constexpr int smallest_text = 14;
constexpr int largest_label = 26;
constexpr int widest_label = 240;
constexpr std::size_t most_label_breaks = 3;
constexpr int narrowest_sheet = 520;
constexpr std::size_t longest_legend = 256;

struct Metrics {
    glm::ivec2 slot{0};  // A cell and its label.
    Rect window;
    int margin = 0;
    int gap = 0;
    int row_gap = 0;
    int run_gap = 0;
    int label_size = 0;  // 0 for no labels.
    int heading_size = 0;
    int heading_height = 0;
    int max_size = 0;
    int move_height = 0;  // For a move's name, over its cells; 0 unless the sheet shows moves.
    Rgba card;            // Behind each move.
};

// A line that is too wide goes on below, after a slash.
std::vector<std::string> break_lines(const std::vector<std::string>& label, int size, int room) {
    std::vector<std::string> lines;
    for (std::string line : label) {
        for (std::size_t slash = line.size(); text_width(line, size) > room;) {
            slash = slash == 0 ? std::string::npos : line.rfind('/', slash - 1);
            if (slash == std::string::npos || lines.size() >= most_label_breaks) break;
            if (text_width(line.substr(0, slash + 1), size) > room) continue;
            lines.push_back(line.substr(0, slash + 1));
            slash = line.erase(0, slash + 1).size();
        }
        lines.push_back(line);
    }
    return lines;
}

// Also breaks the labels to fit.
Metrics measure(Rect window, std::vector<RowCell>& cells, const LayoutOptions& options) {
    const int padding = options.padding;
    for (RowCell& cell : cells) {
        cell.kept = window;
        cell.width = window.width;
    }
    if (!options.labelled()) {
        return {.slot = {window.width, window.height},
                .window = window,
                .margin = padding,
                .gap = padding,
                .row_gap = padding,
                .max_size = options.max_size};
    }
    // Words grow with the cells, to stay legible when the whole sheet is on a screen.
    const int label_size = std::clamp(window.width / 12, smallest_text, largest_label);
    const int heading_size = label_size * 10 / 7;
    int width = window.width;
    int lines = 0;
    for (RowCell& cell : cells) {
        cell.label = break_lines(cell.label, label_size, std::max(window.width, widest_label) - 8);
        lines = std::max<int>(lines, cell.label.size());
        for (const std::string& line : cell.label) {
            width = std::max(width, std::min(text_width(line, label_size) + 8, widest_label));
        }
    }
    for (RowCell& cell : cells) cell.width = width;
    const bool moves =
        std::ranges::any_of(cells, [](const RowCell& cell) { return !cell.move.empty(); });
    return {.slot = {width, window.height + lines * text_height(label_size) + 6},
            .window = window,
            .margin = 24,
            .gap = std::max(padding, 4),
            .row_gap = std::max(padding, moves ? 20 : 8),
            .run_gap = options.columns ? 0 : 20,
            .label_size = label_size,
            .heading_size = heading_size,
            .heading_height = text_height(heading_size) + 14,
            .max_size = options.max_size,
            .move_height = moves ? text_height(label_size) + 8 : 0};
}

// One long sword would otherwise leave every figure small in a cell that is mostly empty.
void tighten(const Plan& plan, std::vector<RowCell>& cells, const Metrics& metrics) {
    const int room = metrics.label_size / 2 + plan.settings.outline.outer_width;
    for_each_index(cells.size(), [&](std::size_t i) {
        RowCell& cell = cells[i];
        const Shot& shot = plan.cells[cell.cell].shot;
        // Measured without the look, so that the cells lie alike in all of them.
        const RenderSettings plain{.ground = plan.settings.ground, .sun = plan.settings.sun};
        const Rect shown = intersection(
            grown(covering_pixels(picture_bounds(*shot.scene, shot.camera, plain)), room),
            metrics.window);
        if (shown.width > 0 && !plan.settings.lighting) cell.kept = shown;
        int words = 0;
        for (const std::string& line : cell.label)
            words = std::max(words, text_width(line, metrics.label_size) + 8);
        cell.width = std::max(cell.kept.width, std::min(words, widest_label));
        cell.span = cell.width + metrics.gap + (cell.starts_run ? metrics.run_gap : 0);
    });
}

using Row = std::span<const RowCell>;

std::vector<Row> wrap_rows(Row cells, int columns) {
    std::vector<Row> rows;
    for (; !cells.empty(); cells = cells.subspan(rows.back().size()))
        rows.push_back(first_row(cells, columns));
    return rows;
}

// What all of the row's cells show, from their anchors, which are level.
Rect row_extent(Row row) {
    Rect all;
    for (const RowCell& cell : row) all = enclosing(all, cell.kept);
    return all;
}

int row_height(Row row, const Metrics& metrics) {
    return metrics.move_height + row_extent(row).height + metrics.slot.y - metrics.window.height;
}

// The narrowest sheet of as many rows is the most even.
int narrowed(Row cells, int room, int step) {
    const std::size_t rows = wrap_rows(cells, room).size();
    while (room > step && wrap_rows(cells, room - step).size() <= rows) room -= step;
    return room;
}

// The pixels in a row of tightened cells that waste least, on a sheet of a screen's shape.
int choose_width(Row cells, const Metrics& metrics) {
    const int most = metrics.max_size - 2 * metrics.margin;
    std::pair best(HUGE_VAL, most);
    for (int room = most; room > narrowest_sheet; room -= 64) {
        double height = 0;
        bool cuts_move = false;
        for (const Row row : wrap_rows(cells, room)) {
            height += row_height(row, metrics) + metrics.row_gap;
            cuts_move = cuts_move || !row[0].starts_run;
        }
        if (cuts_move && room < 2400) break;
        const double misshapen = std::max({1.0, room / height / 2.4, height / room});
        best = std::min(best, {room * height * misshapen, room});
    }
    return best.second;
}

int choose_columns(Row cells, const Metrics& metrics, const LayoutOptions& options) {
    const int most = std::max(1, (metrics.max_size - 2 * metrics.margin) /
                                     (metrics.slot.x + metrics.gap + metrics.run_gap));
    if (options.columns) return std::min(*options.columns, most);
    const std::vector<Row> sections = wrap_rows(cells, int(cells.size()));
    const double count = cells.size();
    const std::ptrdiff_t runs = std::ranges::count(cells, true, &RowCell::starts_run);
    int longest_run = 1;
    for (const Row section : sections) {
        int length = 0;
        for (const RowCell& cell : section) {
            length = cell.starts_run ? 1 : length + 1;
            longest_run = std::max(longest_run, length);
        }
    }

    int columns = longest_run;
    if (options.sheet) {
        // A small grid keeps a run to a row; anything larger takes the shape of a screen.
        const int shapely = std::ceil(std::sqrt(1.6 * count * metrics.slot.y / metrics.slot.x));
        const bool one_long_run =
            runs == std::ssize(sections) && longest_run * metrics.slot.x > 2400;
        const bool small_grid = runs <= 8 && cells[0].section.empty();
        if (one_long_run) columns = shapely;
        if (!one_long_run && !small_grid) columns = std::max(longest_run, shapely);
    }
    return narrowed(cells, std::min(columns, most), 1);
}

Rgba usual_backdrop(const LayoutOptions& options) {
    if (options.labelled()) return cell_backdrop;
    return options.sheet ? default_backdrop : Rgba{};
}

Rgba ink_on(Rgba background) {
    const bool dark = 2 * background.r + 7 * background.g + background.b < 1100;
    return background.a != 0 && dark ? light_ink : dark_ink;
}

void add_header(const Captions& header, const Metrics& metrics, Page& page) {
    const int room = page.width - 2 * metrics.margin;
    const int text_size =
        std::clamp(page.width / 120, smallest_text, std::max(metrics.label_size, 20));
    int y = 14;
    const auto add_line = [&](const std::string& text, int size, Rgba color, int width) {
        page.texts.push_back({shorten_text(text, size, width), size, color, {metrics.margin, y}});
        y += text_height(size);
    };
    constexpr int room_for_page_number = 120;
    add_line(header.title, text_size * 12 / 7, light_ink, room - room_for_page_number);
    for (const std::vector<std::string>& phrases : header.paragraphs) {
        std::string line;
        for (const std::string& phrase : phrases) {
            const std::string longer =
                fmt::format("{}{}{}", line, line.empty() ? "" : "  ·  ", phrase);
            const bool fits = line.empty() || text_width(longer, text_size) <= room;
            if (!fits) add_line(line, text_size, faint_ink, room);
            line = fits ? longer : phrase;
        }
        add_line(line, text_size, faint_ink, room);
    }
    page.panels.push_back({{0, 0, page.width, y + 14}, header_backdrop});
    page.height = y + 14 + (metrics.margin - 8);
}

void add_card(Rect area, const std::string& name, const Metrics& metrics, Page& page) {
    page.panels.push_back({area, metrics.card});
    page.texts.push_back({shorten_text(name, metrics.label_size, area.width - 20),
                          metrics.label_size,
                          ink_on(page.background),
                          {area.x + 10, area.y + 6}});
}

void add_row(Row row, const Metrics& metrics, Page& page) {
    const Rect extent = row_extent(row);
    const int height = row_height(row, metrics);
    const int top = page.height + metrics.move_height;
    Shelves shelf{{metrics.margin, page.height}, {metrics.gap, 0}};
    int run_left = 0;
    for (const RowCell& cell : row) {
        if (cell.starts_run && &cell != row.data()) shelf.next.x += metrics.run_gap;
        const int left = shelf.add({cell.width, height}).x;
        if (cell.starts_run || &cell == row.data()) run_left = left;
        if (metrics.move_height > 0 && (&cell == &row.back() || (&cell)[1].starts_run))
            add_card({run_left, page.height, shelf.end.x - run_left, height}, cell.move, metrics,
                     page);
        const auto centred = [&](int width) { return left + (cell.width - width) / 2; };
        page.cells.push_back(
            {cell.cell, {centred(cell.kept.width) - cell.kept.x, top - extent.y}, cell.kept});
        if (metrics.label_size == 0) continue;
        int y = top + extent.height;
        for (const std::string& line : cell.label) {
            const std::string text = shorten_text(line, metrics.label_size, cell.width - 4);
            page.texts.push_back({text,
                                  metrics.label_size,
                                  ink_on(page.background),
                                  {centred(text_width(text, metrics.label_size)), y}});
            y += text_height(metrics.label_size);
        }
    }
    page.height = shelf.end.y + metrics.row_gap;
    page.width = std::max(page.width, shelf.end.x + metrics.margin);
}

// Adds as many of the cells as fit, and at least a row.
Page filled_page(Page page, Row cells, int columns, const Metrics& metrics) {
    for (Row row; !cells.empty(); cells = cells.subspan(row.size())) {
        const std::string& section = cells[0].section;
        const bool headed = !section.empty() && (row.empty() || row[0].section != section);
        const int top = page.height + (headed ? metrics.heading_height : 0);
        const Row next = first_row(cells, columns);
        if (!row.empty() &&
            top + row_height(next, metrics) + metrics.row_gap + metrics.margin > metrics.max_size)
            break;
        if (headed) {
            page.texts.push_back(
                {shorten_text(section, metrics.heading_size, page.width - 2 * metrics.margin),
                 metrics.heading_size,
                 ink_on(page.background),
                 {metrics.margin, page.height + 10}});
        }
        page.height = top;
        row = next;
        add_row(row, metrics, page);
    }
    page.height += metrics.margin - metrics.row_gap;
    return page;
}

// It goes under the cells, so that they lie where they do in any other look.
void add_legend(std::span<const LegendEntry> legend, const Metrics& metrics, Page& page) {
    const int size = metrics.label_size;
    const int line = text_height(size);
    const int top = page.height;
    const int rows_that_fit = (metrics.max_size - top - metrics.margin) / (line + 6);
    if (legend.empty() || rows_that_fit < 1) return;
    int name_width = text_width("and 000 more", size);
    for (const LegendEntry& entry : legend.first(std::min(legend.size(), longest_legend))) {
        name_width = std::max(name_width, std::min(text_width(entry.name, size), widest_label));
    }
    const int pitch = line + 6 + name_width + size;
    const int columns = std::max(1, (page.width - 2 * metrics.margin) / pitch);
    const int count =
        std::min({legend.size(), longest_legend, std::size_t(columns) * rows_that_fit});
    page.height += (count + columns - 1) / columns * (line + 6) + metrics.margin;
    page.panels.push_back({{0, top, page.width, page.height - top}, header_backdrop});
    Shelves shelves{{metrics.margin, top + 15}, {}, page.width - metrics.margin};
    for (int i = 0; i < count; ++i) {
        const glm::ivec2 at = shelves.add({pitch, line + 6});
        const bool cut_short = i + 1 == count && count < std::ssize(legend);
        const std::string name =
            cut_short ? fmt::format("and {} more", legend.size() - i) : legend[i].name;
        if (!cut_short) page.panels.push_back({{at.x, at.y, line, line}, legend[i].color});
        page.texts.push_back(
            {shorten_text(name, size, name_width), size, light_ink, at + glm::ivec2(line + 6, -1)});
    }
}

}  // namespace

std::vector<Page> break_pages(const Plan& plan, std::span<const std::size_t> cells,
                              const FillPage& fill) {
    // In the plan, a clip's frames follow its first.
    const auto clip_of = [&](std::size_t i) {
        return cells[i] - std::max(plan.cells[cells[i]].frame(), 0);
    };
    std::map<std::size_t, std::size_t> clip_ends;
    for (std::size_t i = 0; i < cells.size(); ++i) clip_ends[clip_of(i)] = i + 1;
    std::vector<std::size_t> breaks = {0};  // The places that cut no clip.
    for (std::size_t i = 0, open_until = 0; i < cells.size(); ++i) {
        open_until = std::max(open_until, clip_ends[clip_of(i)]);
        if (open_until == i + 1) breaks.push_back(i + 1);
    }
    std::vector<Page> pages;
    for (std::size_t first = 0; first < cells.size(); first += pages.back().cells.size()) {
        pages.push_back(fill(first, cells.size()));
        const std::size_t end = first + pages.back().cells.size();
        const auto after = std::ranges::lower_bound(breaks, end);
        const std::size_t clip = after[-1];
        if (*after != end && clip > first && clip + fill(clip, *after).cells.size() == *after)
            pages.back() = fill(first, clip);
    }
    return pages;
}

std::vector<Page> lay_out(const Plan& plan, std::span<const std::size_t> cells,
                          const LayoutOptions& options, const Captions& captions) {
    std::vector<RowCell> named = group_cells(plan, cells, options);
    Metrics metrics = measure(plan.settings.window, named, options);
    const bool tight = metrics.move_height > 0 && !options.even_cells;
    if (tight) tighten(plan, named, metrics);
    const int columns =
        tight ? choose_width(named, metrics) : choose_columns(named, metrics, options);

    Page blank{.width = options.labelled() ? std::min(narrowest_sheet, options.max_size) : 0,
               .height = metrics.margin,
               .background = options.background.value_or(usual_backdrop(options))};
    if (metrics.move_height > 0 && !options.background) {
        blank.background = between_moves;
        metrics.card = cell_backdrop;
    }
    for (const Row row : wrap_rows(named, columns)) {
        const int runs = std::ranges::count(row.subspan(1), true, &RowCell::starts_run);
        int width = -metrics.gap;
        for (const RowCell& cell : row) width += cell.width + metrics.gap;
        blank.width = std::max(blank.width, width + runs * metrics.run_gap + 2 * metrics.margin);
    }
    if (options.labelled()) add_header(captions, metrics, blank);

    const auto page_of = [&](std::size_t first, std::size_t end) {
        return filled_page(blank, Row(named).subspan(first, end - first), columns, metrics);
    };
    const std::vector<std::size_t> order = mapped(named, &RowCell::cell);
    std::vector<Page> pages = break_pages(plan, order, page_of);
    for (std::size_t i = 0; i < pages.size(); ++i) {
        Page& page = pages[i];
        add_legend(captions.legend, metrics, page);
        if (pages.size() == 1 || !options.labelled()) continue;
        const std::string number = fmt::format("page {} of {}", i + 1, pages.size());
        const int x = page.width - metrics.margin - text_width(number, smallest_text);
        page.texts.push_back({number, smallest_text, faint_ink, {x, 22}});
    }
    return pages;
}

std::vector<Shot> page_shots(const Plan& plan, const Page& page) {
    std::vector<Shot> shots;
    shots.reserve(page.frames * page.cells.size());
    for (std::size_t frame = 0; frame < page.frames; ++frame) {
        for (const PageCell& placed : page.cells)
            shots.push_back(plan.cells[placed.cell + frame].shot);
    }
    return shots;
}

Canvas page_canvas(const Page& page, std::vector<Sprite> sprites) {
    Canvas canvas{.width = page.width,
                  .height = page.height,
                  .background = page.background,
                  .panels = page.panels};
    for (const auto& [text, size, color, corner] : page.texts) {
        if (!text.empty())
            canvas.sprites.push_back({corner.x, corner.y, draw_text(text, size, color)});
    }
    for (std::size_t i = 0; i < sprites.size(); ++i) {
        const auto& [cell, anchor, kept] = page.cells[i];
        if (enclosing(kept, rect_of(sprites[i])) != kept) sprites[i] = crop(sprites[i], kept);
        sprites[i].x += anchor.x;
        sprites[i].y += anchor.y;
        canvas.sprites.push_back(std::move(sprites[i]));
    }
    return canvas;
}

}  // namespace voxrender
