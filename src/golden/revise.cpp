#include "golden/revise.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "core/parallel.h"
#include "core/unicode.h"
#include "golden/escape.h"
#include "golden/report/pictures.h"
#include "golden/store/pages.h"
#include "image/png.h"

namespace voxrender {
namespace {

// Pages are drawn in parallel. Each changes only its own cells of `next`.
struct Draft {
    const GoldenFolder& goldens;
    const Manifest& previous;
    const Path& run;
    FileChanges& changes;
    Manifest next;
    std::map<std::string, const CellResult*> accepted;  // Their pictures go on pages.
    std::map<std::string, const CellResult*> relabelled;

    std::mutex mutex;  // For `changes`, the seals of `next`, and what follows.
    std::vector<const CellResult*> without_page;
};

void write_page(Draft& draft, const std::string& page, Names names, std::vector<CellOnPage> cells) {
    const Image image = draw_page(std::move(cells));
    const std::string png = draft.changes.update != nullptr ? encode_small_png(image) : "";
    std::ranges::sort(names);
    const Digest seal = seal_page(png, draft.next, names);
    const std::scoped_lock lock(draft.mutex);
    draft.next.seals[page] = seal;
    draft.changes.write(draft.goldens, page, png);
}

const std::string& group_in(const Manifest& manifest, const std::string& cell) {
    return manifest.cells.at(cell).origin->group;
}

// A page holds one group: its own if any of that is left, else its first cell's.
void send_other_groups_away(Draft& draft, Names& names) {
    std::string group = group_in(draft.previous, names.front());
    const auto stays = [&](const std::string& name) { return group_in(draft.next, name) == group; };
    if (std::ranges::none_of(names, stays)) group = group_in(draft.next, names.front());
    const auto leaving = std::stable_partition(names.begin(), names.end(), stays);
    const std::scoped_lock lock(draft.mutex);
    for (auto name = leaving; name != names.end(); ++name) {
        const bool accepted = draft.accepted.contains(*name);
        draft.without_page.push_back((accepted ? draft.accepted : draft.relabelled).at(*name));
    }
    names.erase(leaving, names.end());
}

Rect bounds_of(const Draft& draft, const std::string& name) {
    const auto accepted = draft.accepted.find(name);
    return accepted == draft.accepted.end() ? frame_from_anchor(draft.previous.cells.at(name))
                                            : accepted->second->frame.value_or(Rect{});
}

// Sends the accepted cells to new pages, but for the first `kept` if no other cell stays.
void move_out(Draft& draft, Names& names, std::size_t kept) {
    const auto stays = [&](const std::string& name) { return !draft.accepted.contains(name); };
    auto leaving = std::stable_partition(names.begin(), names.end(), stays);
    if (leaving == names.begin()) leaving += kept;
    const std::scoped_lock lock(draft.mutex);
    for (auto name = leaving; name != names.end(); ++name) {
        draft.without_page.push_back(draft.accepted.at(*name));
    }
    names.erase(leaving, names.end());
}

void make_room(Draft& draft, Names& names) {
    std::vector<Rect> bounds;
    for (const std::string& name : names) bounds.push_back(bounds_of(draft, name));
    if (outgrow_a_page(bounds)) move_out(draft, names, cells_that_fit(bounds));
}

// `names` are the cells that the page had.
void revise_page(Draft& draft, const std::string& page, Names names) {
    const auto is_accepted = [&](const std::string& name) { return draft.accepted.contains(name); };
    const std::size_t old_count = names.size();
    std::erase_if(names, [&](const std::string& name) {
        const auto cell = draft.next.cells.find(name);
        return cell == draft.next.cells.end() || cell->second.page.empty();
    });
    if (names.empty()) return;
    send_other_groups_away(draft, names);
    if (names.size() == old_count && std::ranges::none_of(names, is_accepted)) return;
    std::ranges::sort(names, {}, [&](const std::string& name) {
        const Rect frame = draft.previous.cells.at(name).frame;
        return std::pair(frame.y, frame.x);
    });
    make_room(draft, names);

    std::optional<Image> old_page;
    try {
        old_page = read_page(draft.goldens, draft.previous, names);
    } catch (const Damaged&) {
        // The cells that nobody has accepted must go on failing.
        if (!std::ranges::all_of(names, is_accepted)) return move_out(draft, names, 0);
    }
    bool changed = names.size() != old_count;
    std::vector<CellOnPage> cells;
    for (const std::string& name : names) {
        CellOnPage& cell = cells.emplace_back(CellOnPage{&draft.next.cells.at(name)});
        if (old_page) {
            cell.sprite = cut_cell(*old_page, *cell.golden);
        } else {
            cell.golden->frame = {};
        }
        if (!is_accepted(name)) continue;
        Sprite rendered = read_rendered(draft.run, *draft.accepted.at(name));
        changed = changed || !old_page || compare(cell.sprite, rendered).pixels > 0;
        cell.sprite = std::move(rendered);
    }
    if (changed) write_page(draft, page, std::move(names), std::move(cells));
}

// After its first cell and its group, so that the new pages of two branches differ in name.
std::string new_page_name(const Draft& draft, const std::string& cell,
                          std::set<std::string>& taken) {
    for (int number = 1;; ++number) {
        std::string name = portable_name(cell) + (number > 1 ? fmt::format("-{}", number) : "");
        name += Path(group_in(draft.next, cell)).extension().string() + ".png";
        // With no manifest, the images in the folder are what is left of the old goldens.
        const bool strange = !draft.previous.cells.empty() && find_golden(draft.goldens, name);
        if (!strange && taken.insert(folded(name)).second) return name;
    }
}

void add_page(Draft& draft, const std::string& page, std::span<const CellResult* const> cells) {
    Names names;
    std::vector<CellOnPage> drawn;
    std::pair<std::string, Image> old_page;
    for (const CellResult* cell : cells) {
        GoldenCell& golden = draft.next.cells.at(cell->name);
        golden = {.page = page, .traits = cell->traits, .origin = cell->origin};
        names.push_back(cell->name);
        if (draft.accepted.contains(cell->name)) {
            drawn.push_back({&golden, read_rendered(draft.run, *cell)});
            continue;
        }
        const GoldenCell& old = draft.previous.cells.at(cell->name);
        if (old_page.first != old.page) {
            old_page = {old.page, read_page(draft.goldens, draft.previous, {cell->name})};
        }
        drawn.push_back({&golden, cut_cell(old_page.second, old)});
    }
    write_page(draft, page, std::move(names), std::move(drawn));
}

void add_pages(Draft& draft) {
    std::ranges::sort(draft.without_page, {}, &CellResult::index);
    std::map<std::string, std::vector<const CellResult*>> groups;
    for (const CellResult* cell : draft.without_page) groups[cell->origin->group].push_back(cell);
    std::set<std::string> taken;
    for (const auto& [name, cell] : draft.previous.cells) taken.insert(folded(cell.page));

    std::vector<std::pair<std::string, std::span<const CellResult* const>>> pages;
    for (const auto& [group, cells] : groups) {
        std::vector<Rect> bounds;
        bounds.reserve(cells.size());
        for (const CellResult* cell : cells) bounds.push_back(bounds_of(draft, cell->name));
        for (std::size_t first = 0; first < cells.size(); first += pages.back().second.size()) {
            pages.emplace_back(
                new_page_name(draft, cells[first]->name, taken),
                std::span(cells).subspan(first, cells_that_fit(std::span(bounds).subspan(first))));
        }
    }
    for_each_index(pages.size(),
                   [&](std::size_t i) { add_page(draft, pages[i].first, pages[i].second); });
}

void take_cell(Draft& draft, const CellResult& cell, Store store) {
    GoldenCell& golden = draft.next.cells[cell.name];
    const bool is_new = !draft.previous.cells.contains(cell.name);
    const bool drawable = cell.origin->known() && cell.rendered != 0;
    if (drawable && (store == Store::sources || (golden.page.empty() && !cell.frame))) {
        golden = {.pixels = cell.rendered, .origin = cell.origin};
        golden.traits[setup_aspect] = cell.traits[setup_aspect];
        return;
    }
    if (golden.page.empty() && !is_new && !cell.frame) return;
    golden.traits = cell.traits;
    golden.origin = cell.origin;
    const bool fresh =
        (cell.frame ? draft.accepted : draft.relabelled).emplace(cell.name, &cell).second;
    if (fresh && golden.page.empty()) draft.without_page.push_back(&cell);
}

void write_manifest(Draft& draft) {
    const auto old_texts = manifest_texts(draft.previous, draft.previous);
    const auto texts = manifest_texts(draft.next, draft.previous);
    for (const auto& [file, text] : texts) {
        const auto old = old_texts.find(file);
        if (old == old_texts.end() || old->second != text || !find_golden(draft.goldens, file)) {
            draft.changes.write(draft.goldens, file, text);
        }
    }
    for (const std::string& group : stored_groups(draft.goldens)) {
        const std::string file = group_file(group);
        if (!texts.contains(file)) draft.changes.remove(draft.goldens, file);
    }
}

}  // namespace

Manifest revise_goldens(const GoldenFolder& goldens, const Manifest& manifest,
                        const Revision& revision, const Path& run, FileChanges& changes) {
    Draft draft{goldens, manifest, run, changes, manifest};
    Manifest& next = draft.next;
    next.job = revision.job->name;
    next.suites = revision.suites;
    for (const CellResult* cell : revision.relabelled) take_cell(draft, *cell, revision.store);
    for (const CellResult* cell : revision.accepted) take_cell(draft, *cell, revision.store);
    for (const CellResult* cell : revision.pruned) next.cells.erase(cell->name);

    const auto by_page = cells_by_page(manifest);
    const std::vector<std::pair<std::string, Names>> old_pages(by_page.begin(), by_page.end());
    for_each_index(old_pages.size(), [&](std::size_t i) {
        revise_page(draft, old_pages[i].first, old_pages[i].second);
    });
    add_pages(draft);

    const auto pages_in_use = cells_by_page(next);
    for (const auto& [page, names] : old_pages) {
        if (!pages_in_use.contains(page)) changes.remove(goldens, page);
    }
    write_manifest(draft);
    return std::move(next);
}

}  // namespace voxrender
