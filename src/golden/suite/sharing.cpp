#include "golden/suite/sharing.h"

#include <algorithm>

#include "core/folders.h"
#include "core/text.h"
#include "core/unicode.h"
#include "formats/toml.h"
#include "golden/escape.h"
#include "golden/suite/cells.h"

namespace voxrender {
namespace {

constexpr int nearby_depth = 3;

void add_toml_files(const Path& folder, int depth, std::vector<Path>& files) {
    std::vector<Path> entries;
    try {
        entries = entries_of(folder);
    } catch (const Error&) {
        return;  // It is no input, only a place to look.
    }
    for (const Path& entry : entries) {
        if (extension_of(entry) == ".toml" && is_file(entry)) {
            files.push_back(entry);
        } else if (depth > 0 && !entry.filename().string().starts_with('.') && is_folder(entry)) {
            add_toml_files(entry, depth - 1, files);
        }
    }
}

Error cannot_tell(const Error& error, const Path& suite) {
    return {error.place, error.text + "\n  " + suite.string() +
                             " may keep goldens in the same folder: mend it first, so that they "
                             "can be told apart"};
}

}  // namespace

OtherSuites::OtherSuites(const Path& own_file, const Path& golden_root)
    : own(real_path(own_file)), root(real_path(golden_root / "")) {}

// In the folders above the suite, and a few levels below the one that also holds its goldens.
const std::vector<Path>& OtherSuites::nearby_files() {
    if (nearby) return *nearby;
    nearby.emplace();
    bool searched = false;
    for (Path folder = own.parent_path(); folder.has_relative_path();
         folder = folder.parent_path()) {
        const bool common = !searched && is_within(root, folder);
        add_toml_files(folder, common ? nearby_depth : 0, *nearby);
        searched |= common;
    }
    return *nearby;
}

const OtherSuites::Candidate& OtherSuites::candidate(const Path& file) {
    const auto [entry, added] = candidates.try_emplace(real_path(file));
    Candidate& found = entry->second;
    if (!added || entry->first == own) return found;
    try {
        const Path shown = std::filesystem::proximate(file);
        found.text = composed(read_file(shown));
        if (found.text.find("job") == std::string::npos) return found;
        if (real_path(golden_folder(read_toml(shown), shown) / "") == root) {
            found.suite = read_suite(shown);
        }
    } catch (const Error& error) {
        found.failure = error;
    }
    return found;
}

std::vector<Sharer> OtherSuites::in_folder(const GoldenFolder& goldens, const Manifest& manifest) {
    std::vector<Sharer> sharers;
    const auto consider = [&](const Path& file, bool listed) {
        const Candidate& other = candidate(file);
        const auto mentions = [&](const std::string& text) {
            return other.text.find(text) != std::string::npos;
        };
        if (other.failure && (listed || (mentions("[[job]]") && mentions(manifest.job)))) {
            throw cannot_tell(*other.failure, std::filesystem::proximate(file));
        }
        if (!other.suite || contains(sharers, &*other.suite, &Sharer::suite)) return;
        for (const SuiteJob& job : other.suite->jobs) {
            if (folded(job_folder(root, job.name).folder) != folded(goldens.folder)) continue;
            sharers.push_back({&*other.suite, &job});
        }
    };
    bool all_found = !manifest.suites.empty();
    for (const std::string& name : manifest.suites) {
        const Path file = spelled_as_on_disk((root / name).lexically_normal());
        if (is_file(file)) {
            consider(file, true);
        } else {
            all_found = false;
        }
    }
    if (all_found || !find_golden(goldens, manifest_file)) return sharers;
    for (const Path& file : nearby_files()) consider(file, false);
    return sharers;
}

bool OtherSuites::any_nearby() {
    return std::ranges::any_of(nearby_files(),
                               [&](const Path& file) { return candidate(file).suite.has_value(); });
}

std::multimap<std::string, SharedCell> shared_cells(const std::vector<Sharer>& sharers,
                                                    const Manifest& manifest) {
    std::multimap<std::string, SharedCell> cells;
    for (const auto [suite, job] : sharers) {
        try {
            TestedJob planned = plan_tested_job(*suite, *job, manifest, {});
            planned.require_whole();
            for (TestedCell& cell : planned.cells) {
                cells.emplace(std::move(cell.name), SharedCell{suite->file, cell.traits});
            }
        } catch (const Error& error) {
            throw cannot_tell(error, suite->file);
        }
    }
    return cells;
}

std::string listed_name(const Suite& suite) {
    return stored_name(
        real_path(suite.file).lexically_proximate(real_path(suite.golden)).generic_string());
}

}  // namespace voxrender
