// Golden pages: ordinary PNGs that each hold a grid of cells, lined up on their anchors.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "golden/store/store.h"

namespace voxrender {

// Throws Damaged when it is missing or damaged, or too small for one of `cells`.
[[nodiscard]] Image read_page(const GoldenFolder& goldens, const Manifest& manifest,
                              const std::vector<std::string>& cells);

// Trimmed, and placed from its anchor.
[[nodiscard]] Sprite cut_cell(const Image& page, const GoldenCell& cell);

// How many of the cells whose bounds these are, from the first, go on one page. At least one.
[[nodiscard]] std::size_t cells_that_fit(std::span<const Rect> bounds);

// Whether cells that share a page have grown far past what a new page would hold.
[[nodiscard]] bool outgrow_a_page(std::span<const Rect> bounds);

[[nodiscard]] Rect frame_from_anchor(const GoldenCell& cell);

struct CellOnPage {
    GoldenCell* golden = nullptr;
    Sprite sprite;  // Trimmed.
};

// Cells keep their frames while every sprite fits its own. Otherwise they get new ones, in order.
[[nodiscard]] Image draw_page(std::vector<CellOnPage> cells);

// Reads a job's goldens during a test, from any thread. A page is decoded only when a cell needs
// its pixels, and is dropped once the last of its cells has been visited.
class GoldenReader {
public:
    GoldenReader(GoldenFolder goldens, const StoredManifest& stored,
                 const std::vector<std::string>& cells_to_visit);

    // The cell's golden, or nothing if that is known to have the pixels of `expected`. Call it once
    // for each cell to visit. Throws as read_page does.
    [[nodiscard]] std::optional<Sprite> visit(const GoldenCell& cell,
                                              std::optional<Digest> expected);

private:
    struct Page {
        const Manifest* index = nullptr;
        std::vector<std::string> cells;
        std::size_t visits_left = 0;
        std::mutex mutex;
        std::optional<bool> sealed;
        std::shared_ptr<const Image> image;
        std::optional<Damaged> failure;
    };

    GoldenFolder folder;
    std::map<std::string, Page> pages;
};

}  // namespace voxrender
