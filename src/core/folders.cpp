#include "core/folders.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "core/text.h"
#include "core/unicode.h"

namespace voxrender {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t none = std::string::npos;

// A link that leads nowhere is there, so that reading it will say what is wrong.
bool is_there(const Path& path) {
    std::error_code failure;
    const fs::file_status status = fs::symlink_status(path, failure);
    if (fs::status_known(status) || failure == std::errc::filename_too_long) {
        return fs::exists(status);
    }
    throw Error(path.parent_path().string(), "cannot list it: " + failure.message());
}

// A link that leads nowhere, as to a share that is not mounted, may stand for a folder of models,
// unless it is named like a file.
bool leads_to_folder(const Path& path) {
    std::error_code failure;
    const bool folder = fs::is_directory(path, failure);
    const std::string extension = extension_of(path);
    const bool like_a_file = extension.size() > 1 &&
                             extension.find_first_not_of("abcdefghijklmnopqrstuvwxyz", 1) == none;
    if (std::error_code absent; failure && !like_a_file && fs::is_symlink(path, absent)) {
        throw Error(path, "cannot follow this link: " + failure.message());
    }
    return folder;
}

bool is_hidden(const Path& path) {
    return path.filename().string().starts_with('.');
}

// The patterns that the first braces stand for, if they open before `limit` and are closed.
std::vector<std::string> expand_braces(const std::string& pattern, std::size_t limit) {
    std::vector<std::size_t> marks;
    int depth = 0;
    for (std::size_t i = 0; i < pattern.size() && (depth > 0 || i < limit); ++i) {
        const char letter = pattern[i];
        if (letter == '[' && i + 2 < pattern.size() && pattern[i + 2] == ']') i += 2;
        if ((letter == '{' && depth++ == 0) || (letter == ',' && depth == 1)) marks.push_back(i);
        if (letter != '}' || depth == 0 || --depth > 0) continue;
        marks.push_back(i);
        std::vector<std::string> patterns;
        for (std::size_t k = 1; k < marks.size(); ++k) {
            patterns.push_back(pattern.substr(0, marks[0]) +
                               pattern.substr(marks[k - 1] + 1, marks[k] - marks[k - 1] - 1) +
                               pattern.substr(i + 1));
        }
        return patterns;
    }
    return {};
}

// By their composed names first, and then by their own.
using Matches = std::map<std::pair<std::string, std::string>, Path>;

void add_match(Matches& matches, const Path& path) {
    matches.try_emplace({composed(path.generic_string()), path.generic_string()}, path);
}

std::vector<Path> in_order(const Matches& matches) {
    std::vector<Path> paths;
    for (const auto& [names, path] : matches) paths.push_back(path);
    return paths;
}

struct Tree {
    std::vector<Path> folders;
    std::vector<Path> files;
};

// Links wait until last, so that a folder goes by its own name if it has one here.
Tree walk(const Path& top) {
    const auto real = [](const Path& folder) { return (real_path(folder / ".") / "").string(); };
    const std::string real_top = real(top);
    Tree tree;
    std::set<std::string> seen;
    for (std::deque<Path> waiting = {top}; !waiting.empty();) {
        const Path folder = std::move(waiting.front());
        waiting.pop_front();
        const std::string name = real(folder);
        if ((name != real_top && real_top.starts_with(name)) || !seen.insert(name).second) continue;
        tree.folders.push_back(folder);
        for (const Path& entry : entries_of(folder)) {
            if (is_hidden(entry) || !is_there(entry)) continue;
            if (!leads_to_folder(entry)) {
                tree.files.push_back(entry);
            } else {
                fs::is_symlink(entry) ? waiting.push_back(entry) : waiting.push_front(entry);
            }
        }
    }
    return tree;
}

void match(const Path& folder, const std::string& pattern, Matches& matches) {
    const std::size_t slash = pattern.find('/');
    const std::string step = pattern.substr(0, slash);
    const std::string rest = slash == none ? "" : pattern.substr(slash + 1);
    const auto follow = [&](const Path& entry) {
        if (slash == none) add_match(matches, entry);
        if (slash != none && is_there(entry) && leads_to_folder(entry)) match(entry, rest, matches);
    };
    const Path typed = spelled_as_on_disk(folder / step);
    if (step.empty()) {
        if (slash != none) match(folder, rest, matches);
    } else if (step.find('*') == none && is_there(typed)) {
        follow(typed);
    } else if (const auto choices = expand_braces(pattern, slash); !choices.empty()) {
        for (const std::string& choice : choices) match(folder, choice, matches);
    } else if (step == "**") {
        for (const Path& inner : walk(folder).folders)
            match(inner, rest.empty() ? "*" : rest, matches);
    } else if (step.find_first_of("*?[") != none) {
        for (const Path& entry : entries_of(folder)) {
            if (is_hidden(entry) && !step.starts_with('.')) continue;
            if (glob_matches(step, entry.filename().string())) follow(entry);
        }
    }
}

std::vector<Path> find_matches(const Path& folder, const std::string& pattern) {
    const Path root = Path(pattern).root_path();
    Matches matches;
    match(folder / root, pattern.substr(root.string().size()), matches);
    return in_order(matches);
}

std::string with_slashes(std::string text) {
    std::ranges::replace(text, '\\', '/');
    return text;
}

}  // namespace

std::vector<Path> entries_of(const Path& folder) {
    Matches entries;
    std::error_code failure;
    for (fs::directory_iterator entry(folder.empty() ? "." : folder, failure);
         !failure && entry != fs::end(entry); entry.increment(failure)) {
        add_match(entries, folder / entry->path().filename());
    }
    if (failure && failure != std::errc::no_such_file_or_directory &&
        failure != std::errc::not_a_directory) {
        throw Error(folder.empty() ? "." : folder.string(), "cannot list it: " + failure.message());
    }
    return in_order(entries);
}

std::vector<Path> files_under(const Path& folder) {
    if (is_there(folder) && !leads_to_folder(folder)) throw Error(folder, "it is not a folder");
    if (!leads_to_folder(folder)) throw Error(folder, "there is no such folder");
    std::vector<Path> files = walk(folder).files;
    std::ranges::stable_sort(files, {},
                             [](const Path& file) { return Path(composed(file.string())); });
    return files;
}

std::vector<Path> expand_wildcards(const std::string& word) {
    const bool as_typed = word.find_first_of("*?") == none || path_exists(word);
    std::vector<Path> paths = as_typed ? std::vector<Path>() : find_matches("", with_slashes(word));
    if (paths.empty()) paths.emplace_back(word);
    return paths;
}

std::vector<Path> glob_files(const Path& folder, const std::string& pattern) {
    std::vector<Path> files = find_matches(folder, with_slashes(pattern));
    std::erase_if(files, leads_to_folder);
    if (!files.empty() || pattern.find('\\') == none) return files;
    // Stored suites also have backslashes as a shell does, before a letter to be taken as it is.
    std::string bracketed;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
        bracketed +=
            pattern[i] == '\\' ? glob_literal(pattern.substr(++i, 1)) : pattern.substr(i, 1);
    }
    files = find_matches(folder, bracketed);
    std::erase_if(files, leads_to_folder);
    return files;
}

Path spelled_as_on_disk(const Path& path) {
    const auto is_ascii = [](unsigned char byte) { return byte < 0x80; };
    if (std::ranges::all_of(path.string(), is_ascii) || path_exists(path) ||
        !path.has_relative_path()) {
        return path;
    }
    const Path folder = spelled_as_on_disk(path.parent_path());
    const std::string name = composed(path.filename().string());
    for (const Path& entry : entries_of(folder)) {
        if (composed(entry.filename().string()) == name) return entry;
    }
    return folder / path.filename();
}

Path stored_path(const Path& folder, std::string text) {
    return spelled_as_on_disk(folder / with_slashes(std::move(text)));
}

}  // namespace voxrender
