#include "golden/store/versions.h"

#include <algorithm>

#include "golden/escape.h"

namespace voxrender {
namespace {

using Versions = std::vector<const GoldenCell*>;

// Whether `version` has all of the approved origin that `other` has, and more.
bool supersedes(const Origin& version, const Origin& other, const Origin& approved) {
    const auto shared = [&](const Origin& origin) {
        std::set<std::string> names;
        if (origin.job == approved.job) names.emplace();
        for (const auto& [name, hash] : origin.files) {
            if (approved.files.at(name) == hash) names.insert(name);
        }
        return names;
    };
    const std::set<std::string> more = shared(version);
    const std::set<std::string> less = shared(other);
    return more.size() > less.size() && std::ranges::includes(more, less);
}

// The first of the versions is the one that the cell began with.
GoldenCell golden_among(const Versions& versions, const std::shared_ptr<const Origin>& approved) {
    const auto exact = std::ranges::find_if(
        versions, [&](const GoldenCell* version) { return *version->origin == *approved; });
    if (exact != versions.end()) {
        // A picture is kept once, however many versions show it.
        const auto pictured = std::ranges::find_if(versions, [&](const GoldenCell* version) {
            return !version->page.empty() && version->pixels == (*exact)->pixels;
        });
        if (!(*exact)->page.empty() || (*exact)->store() == Store::sources ||
            pictured == versions.end()) {
            return **exact;
        }
        GoldenCell golden = **pictured;
        golden.traits = (*exact)->traits;
        golden.origin = (*exact)->origin;
        return golden;
    }
    GoldenCell golden{.traits = versions[0]->traits, .origin = approved};
    for (const GoldenCell* version : versions) {
        const auto is_later = [&](const GoldenCell* other) {
            return supersedes(*other->origin, *version->origin, *approved);
        };
        if (std::ranges::any_of(versions, is_later)) continue;
        golden.merged.push_back(*version);
        golden.pixels = digest(to_hex(version->pixels), golden.pixels);
    }
    return golden;
}

}  // namespace

std::string group_of(const Origin& origin, const std::string& input) {
    if (origin.each.empty() && input == origin.lead) return "";
    return portable_name(Path(input).stem().string()) + '.' + to_hex(digest(input), group_digits);
}

Manifest current_goldens(const Manifests& manifests) {
    Manifest all;
    std::map<std::string_view, Versions> by_cell;
    std::set<const Origin*> drawn_from;
    for (const auto& [group, manifest] : manifests) {
        all.job = manifest.job;
        all.suites.insert(manifest.suites.begin(), manifest.suites.end());
        all.seals.insert(manifest.seals.begin(), manifest.seals.end());
        all.approved.insert(manifest.approved.begin(), manifest.approved.end());
        for (const auto& [name, cell] : manifest.cells) {
            Versions& versions = by_cell[name];
            versions.insert(cell.later ? versions.end() : versions.begin(), &cell);
            drawn_from.insert(cell.origin.get());
        }
    }
    // A hash that no cell was drawn from, as after a conflict settled by hand, approves nothing.
    std::set<std::pair<std::string_view, std::string_view>> seen;
    for (const Origin* origin : drawn_from) seen.insert(origin->files.begin(), origin->files.end());
    std::map<const Origin*, std::shared_ptr<const Origin>, ByContent> origins;
    for (const auto& [view, versions] : by_cell) {
        if (versions[0]->later) continue;  // It was pruned.
        const std::string name(view);
        const auto is_approved = [&](const auto& file) {
            const auto found = all.approved.find(file.first);
            return found == all.approved.end() || found->second.of(name) == file.second ||
                   !seen.contains({file.first, found->second.of(name)});
        };
        const Origin& first = *versions[0]->origin;
        if (!first.known() ||
            (versions.size() == 1 && std::ranges::all_of(first.files, is_approved))) {
            all.cells.emplace_hint(all.cells.end(), name, *versions[0]);
            continue;
        }
        const auto origin = std::make_shared<Origin>(first);
        for (const GoldenCell* version : versions) {
            origin->files.insert(version->origin->files.begin(), version->origin->files.end());
        }
        for (auto& file : origin->files) {
            if (!is_approved(file)) file.second = all.approved.at(file.first).of(name);
        }
        all.cells.emplace_hint(
            all.cells.end(), name,
            golden_among(versions, origins.emplace(origin.get(), origin).first->second));
    }
    return all;
}

}  // namespace voxrender
