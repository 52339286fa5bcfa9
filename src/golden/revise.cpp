#include "golden/revise.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <set>
#include <utility>

#include "core/parallel.h"
#include "core/unicode.h"
#include "golden/escape.h"
#include "golden/report/pictures.h"
#include "golden/store/pages.h"
#include "image/png.h"

namespace voxrender {
namespace {

// What the drafts of one job's manifests share.
struct JobDraft {
    const GoldenFolder& goldens;
    const StoredManifest& stored;
    const Path& run;
    FileChanges& changes;
    std::mutex mutex;  // For `changes`, and each draft's seals and `without_page`.
};

// Pages are drawn in parallel. Each changes only its own cells of `next`.
struct Draft {
    JobDraft& job;
    std::string group;
    const Manifest& previous;
    Manifest next;
    std::map<std::string, const CellResult*> accepted;  // Their pictures go on pages.
    std::vector<const CellResult*> without_page;
};

// What the test rendered, or else the cell's golden, which may be on another manifest's page.
struct Pictures {
    const JobDraft& job;
    std::string page;
    Image image;

    Sprite of(const CellResult& cell) {
        if (cell.frame) return read_rendered(job.run, cell);
        const GoldenCell& golden = job.stored.manifest.cells.at(cell.name);
        const Rect whole{0, 0, image.width, image.height};
        if (std::exchange(page, golden.page) != golden.page ||
            enclosing(whole, golden.frame) != whole) {
            image = read_page(job.goldens, job.stored.manifest, {cell.name});
        }
        return cut_cell(image, golden);
    }
};

void write_page(Draft& draft, const std::string& page, Names names, std::vector<CellOnPage> cells) {
    const Image image = draw_page(std::move(cells));
    const std::string png = draft.job.changes.update != nullptr ? encode_small_png(image) : "";
    std::ranges::sort(names);
    const Digest seal = seal_page(png, draft.next, names);
    const std::scoped_lock lock(draft.job.mutex);
    draft.next.seals[page] = seal;
    draft.job.changes.write(draft.job.goldens, page, png);
}

Rect bounds_of(const Draft& draft, const std::string& name) {
    const auto accepted = draft.accepted.find(name);
    if (accepted == draft.accepted.end()) return frame_from_anchor(draft.previous.cells.at(name));
    const std::optional<Rect>& frame = accepted->second->frame;
    return frame ? *frame : frame_from_anchor(draft.job.stored.manifest.cells.at(name));
}

// Sends the accepted cells to new pages, but for the first `kept` if no other cell stays.
void move_out(Draft& draft, Names& names, std::size_t kept) {
    const auto stays = [&](const std::string& name) { return !draft.accepted.contains(name); };
    auto leaving = std::stable_partition(names.begin(), names.end(), stays);
    if (leaving == names.begin()) leaving += kept;
    const std::scoped_lock lock(draft.job.mutex);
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
    if (names.size() == old_count && std::ranges::none_of(names, is_accepted)) return;
    std::ranges::sort(names, {}, [&](const std::string& name) {
        const Rect frame = draft.previous.cells.at(name).frame;
        return std::pair(frame.y, frame.x);
    });
    make_room(draft, names);

    std::optional<Image> old_page;
    try {
        old_page = read_page(draft.job.goldens, draft.previous, names);
    } catch (const Damaged&) {
        // The cells that nobody has accepted must go on failing.
        if (!std::ranges::all_of(names, is_accepted)) return move_out(draft, names, 0);
    }
    bool changed = names.size() != old_count;
    std::vector<CellOnPage> cells;
    Pictures pictures{draft.job};
    for (const std::string& name : names) {
        CellOnPage& cell = cells.emplace_back(CellOnPage{&draft.next.cells.at(name)});
        if (old_page) {
            cell.sprite = cut_cell(*old_page, *cell.golden);
        } else {
            cell.golden->frame = {};
        }
        if (!is_accepted(name)) continue;
        Sprite rendered = pictures.of(*draft.accepted.at(name));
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
        name += Path(draft.group).extension().string() + ".png";
        // With no manifest, the images in the folder are what is left of the old goldens.
        const bool strange =
            !draft.job.stored.groups.empty() && find_golden(draft.job.goldens, name);
        if (!strange && taken.insert(folded(name)).second) return name;
    }
}

void add_page(Draft& draft, const std::string& page, std::span<const CellResult* const> cells) {
    Names names;
    std::vector<CellOnPage> drawn;
    Pictures pictures{draft.job};
    for (const CellResult* cell : cells) {
        GoldenCell& golden = draft.next.cells.at(cell->name);
        golden.page = page;
        golden.frame = {};
        names.push_back(cell->name);
        drawn.push_back({&golden, pictures.of(*cell)});
    }
    write_page(draft, page, std::move(names), std::move(drawn));
}

void add_pages(Draft& draft) {
    std::vector<const CellResult*>& cells = draft.without_page;
    std::ranges::sort(cells, {}, &CellResult::index);
    std::set<std::string> taken;
    for (const auto& [name, cell] : draft.previous.cells) taken.insert(folded(cell.page));
    const std::vector<Rect> bounds =
        mapped(cells, [&](const CellResult* cell) { return bounds_of(draft, cell->name); });

    std::vector<std::pair<std::string, std::span<const CellResult* const>>> pages;
    for (std::size_t first = 0; first < cells.size(); first += pages.back().second.size()) {
        pages.emplace_back(
            new_page_name(draft, cells[first]->name, taken),
            std::span(cells).subspan(first, cells_that_fit(std::span(bounds).subspan(first))));
    }
    for_each_index(pages.size(),
                   [&](std::size_t i) { add_page(draft, pages[i].first, pages[i].second); });
}

void write_draft(Draft& draft) {
    const auto by_page = cells_by_page(draft.previous);
    const std::vector<std::pair<std::string, Names>> old_pages(by_page.begin(), by_page.end());
    for_each_index(old_pages.size(), [&](std::size_t i) {
        revise_page(draft, old_pages[i].first, old_pages[i].second);
    });
    add_pages(draft);

    const auto pages_in_use = cells_by_page(draft.next);
    const std::string text = manifest_text(draft.next, draft.previous);
    const bool same = text == manifest_text(draft.previous, draft.previous);
    const std::scoped_lock lock(draft.job.mutex);
    for (const auto& [page, names] : old_pages) {
        if (!pages_in_use.contains(page)) draft.job.changes.remove(draft.job.goldens, page);
    }
    if (draft.next.cells.empty() && draft.next.approved.empty() && draft.next.suites.empty()) {
        draft.job.changes.remove(draft.job.goldens, group_file(draft.group));
    } else if (!same) {
        draft.job.changes.write(draft.job.goldens, group_file(draft.group), text);
    }
}

// Decides which manifests an approval writes: see versions.h.
struct Reviser {
    JobDraft job;
    Manifest absent;
    std::map<std::string, Draft> drafts;                    // By group.
    std::multimap<std::string_view, std::string> versions;  // The groups that list each cell.
    std::set<std::pair<std::string, std::string>> known;    // Each approved input and its hash.
    std::map<std::string, const Origin*> live;              // Each cell's, from now on.
    std::map<std::string, std::string> edited;              // Inputs, and their groups.

    Draft& draft(const std::string& group) {
        if (const auto found = drafts.find(group); found != drafts.end()) return found->second;
        const auto found = job.stored.groups.find(group);
        const Manifest& previous = found == job.stored.groups.end() ? absent : found->second;
        return drafts.emplace(group, Draft{job, group, previous, previous}).first->second;
    }

    std::vector<std::pair<std::string, const GoldenCell*>> versions_of(const std::string& cell) {
        std::vector<std::pair<std::string, const GoldenCell*>> found;
        for (auto [at, end] = versions.equal_range(cell); at != end; ++at) {
            found.emplace_back(at->second, &job.stored.groups.at(at->second).cells.at(cell));
        }
        return found;
    }

    void take(const CellResult& cell, Store store);
    void prune(const std::string& cell);
    void record_inputs();
};

void Reviser::take(const CellResult& cell, Store store) {
    const Manifest& current = job.stored.manifest;
    const auto found = current.cells.find(cell.name);
    const GoldenCell* was = found == current.cells.end() ? nullptr : &found->second;
    const Origin& origin = *cell.origin;
    const bool drawable = origin.known() && cell.rendered != 0;
    const bool pictured = cell.frame || (was != nullptr && !was->page.empty());
    if (!drawable && !pictured) return;
    if (!drawable || !pictured) store = drawable ? Store::sources : Store::images;
    live[cell.name] = &origin;

    Names changed;
    for (const auto& file : origin.files) {
        const std::string_view before =
            was != nullptr ? value_of(was->origin->files, file.first) : "";
        if (was != nullptr ? before != file.second : !known.contains(file)) {
            changed.push_back(file.first);
        }
        const auto approved = current.approved.find(file.first);
        if (approved != current.approved.end() ? approved->second.of(cell.name) != file.second
                                               : !before.empty() && before != file.second) {
            edited.try_emplace(file.first, group_of(origin, file.first));
        }
    }
    // Its other versions stay as long as they differ from it in their files alone.
    const auto others = versions_of(cell.name);
    const bool layered = was != nullptr && !changed.empty() && was->store() == store &&
                         differing_keys(was->origin->files, origin.files) == changed &&
                         Origin{was->origin->job, was->origin->each, origin.files,
                                was->origin->lead, was->origin->assets} == origin &&
                         std::ranges::none_of(others, [&](const auto& other) {
                             return other.second->origin->files == origin.files &&
                                    other.second->pixels != cell.rendered;
                         });
    const bool by_lead =
        changed.empty() || (was != nullptr && !layered) || contains(changed, origin.lead);
    Draft& home = draft(group_of(origin, by_lead ? origin.lead : changed[0]));
    bool shown = false;
    for (const auto& [group, other] : others) {
        if (group == home.group) continue;
        if (!layered) draft(group).next.cells.erase(cell.name);
        shown = shown || (layered && !other->page.empty() && other->pixels == cell.rendered);
    }
    const auto [entry, is_new] = home.next.cells.try_emplace(cell.name);
    GoldenCell& golden = entry->second;
    golden.later = layered && (is_new || golden.later);
    golden.origin = cell.origin;
    golden.traits = cell.traits;
    if (store == Store::sources) {
        std::fill_n(golden.traits.begin(), setup_aspect, nullptr);
        golden.page.clear();
    }
    if (golden.page.empty()) golden.pixels = cell.rendered;
    if (store == Store::sources || (golden.page.empty() && shown)) return;
    if (cell.frame || golden.page != was->page) home.accepted.emplace(cell.name, &cell);
    if (golden.page.empty()) home.without_page.push_back(&cell);
}

// Its later versions go when their own manifests are next written.
void Reviser::prune(const std::string& cell) {
    live.erase(cell);
    for (const auto& [group, version] : versions_of(cell)) {
        if (!version->later) draft(group).next.cells.erase(cell);
    }
}

void Reviser::record_inputs() {
    std::map<std::string_view, std::map<std::string_view, std::vector<const std::string*>>> users;
    for (const auto& [cell, origin] : live) {
        for (const auto& [input, hash] : origin->files) users[input][hash].push_back(&cell);
    }
    for (const auto& [group, manifest] : job.stored.groups) {
        for (const auto& [input, approved] : manifest.approved) {
            if (edited.contains(input) || !users.contains(input)) {
                draft(group).next.approved.erase(input);
            }
        }
        const auto is_live = [&](const auto& cell) { return live.contains(cell.first); };
        if (manifest.approved.empty() && !manifest.cells.empty() &&
            std::ranges::none_of(manifest.cells, is_live)) {
            draft(group);
        }
    }
    for (const auto& [input, group] : edited) {
        const auto& by_hash = users.at(input);
        const auto count = [](const auto& entry) { return entry.second.size(); };
        ApprovedInput& approved = draft(group).next.approved[input];
        approved.hash = std::ranges::max_element(by_hash, {}, count)->first;
        for (const auto& [hash, cells] : by_hash) {
            if (hash == approved.hash) continue;
            for (const std::string* cell : cells) approved.except[*cell] = hash;
        }
    }
}

}  // namespace

StoredManifest revise_goldens(const GoldenFolder& goldens, const StoredManifest& stored,
                              const Revision& revision, const Path& run, FileChanges& changes) {
    Reviser reviser{{goldens, stored, run, changes}};
    for (const auto& [group, manifest] : stored.groups) {
        for (const auto& [name, cell] : manifest.cells) reviser.versions.emplace(name, group);
    }
    for (const auto& [name, cell] : stored.manifest.cells) {
        reviser.live[name] = cell.origin.get();
        reviser.known.insert(cell.origin->files.begin(), cell.origin->files.end());
    }
    for (const CellResult* cell : revision.relabelled) reviser.take(*cell, revision.store);
    for (const CellResult* cell : revision.accepted) reviser.take(*cell, revision.store);
    for (const CellResult* cell : revision.pruned) reviser.prune(cell->name);
    reviser.record_inputs();
    const auto is_pruned = [&](const auto& cell) { return !reviser.live.contains(cell.first); };
    for (auto& [group, draft] : reviser.drafts) std::erase_if(draft.next.cells, is_pruned);
    reviser.draft("").next.suites =
        reviser.live.empty() ? std::set<std::string>() : revision.suites;

    std::vector<Draft*> drafts;
    drafts.reserve(reviser.drafts.size());
    for (auto& [group, draft] : reviser.drafts) {
        draft.next.job = revision.job->name;
        drafts.push_back(&draft);
    }
    for_each_index(drafts.size(), [&](std::size_t i) { write_draft(*drafts[i]); });
    StoredManifest next{stored.groups};
    for (Draft* draft : drafts) next.groups[draft->group] = std::move(draft->next);
    for (const std::string& group : stored_groups(goldens)) {
        if (!next.groups.contains(group)) changes.remove(goldens, group_file(group));  // Damaged.
    }
    next.manifest = current_goldens(next.groups);
    return next;
}

}  // namespace voxrender
