#include "golden/earlier/git.h"

#include <fstream>
#include <sstream>
#include <utility>

#include "core/text.h"
#include "golden/earlier/temporary.h"
#include "platform/process.h"

namespace voxrender {
namespace {

namespace fs = std::filesystem;

// Leaves what git prints in `output`. Throws an Error with its complaint if it fails.
void run_git(const Path& folder, std::vector<std::string> words, const Path& output,
             std::string_view input = {}) {
    const Path git = find_program("git");
    if (git.empty()) throw Error("--against", "it needs git, which is not on the PATH");
    words.insert(words.begin(), {git.string(), "-C", folder.empty() ? "." : folder.string()});
    const Path complaints = output.string() + ".log";
    write_file(output, "");
    write_file(complaints, "");
    try {
        const auto next_input = [&] { return std::as_bytes(std::span(std::exchange(input, {}))); };
        if (run_program(words, output, next_input, complaints)) return;
    } catch (const std::system_error& error) {
        throw Error("--against", "cannot run git: " + error.code().message());
    }
    throw Error("--against",
                "git failed: " + join(split_list(read_file(complaints), '\n'), "\n  "));
}

std::string git_output(const Path& folder, const std::vector<std::string>& words) {
    const TemporaryFolder scratch;
    run_git(folder, words, scratch.path / "output");
    return read_file(scratch.path / "output");
}

std::string git_line(const Path& folder, const std::vector<std::string>& words) {
    const std::string text = git_output(folder, words);
    return text.substr(0, text.find_last_not_of("\r\n") + 1);
}

struct TreeEntry {
    std::string mode;
    std::string object;
    std::string name;
    Path place;
};

constexpr const char* link_mode = "120000";
constexpr const char* submodule_mode = "160000";

// Each is "MODE TYPE OBJECT<tab>NAME".
std::vector<TreeEntry> list_tree(const Path& work_tree, const std::string& commit, const Path& to) {
    std::istringstream listing(git_output(work_tree, {"ls-tree", "-r", "-z", commit}));
    std::vector<TreeEntry> entries;
    TreeEntry entry;
    std::string type;
    while (listing >> entry.mode >> type >> entry.object &&
           std::getline(listing.ignore(), entry.name, '\0')) {
        entry.place = place_under(to, to, entry.name);
        entries.push_back(entry);
    }
    return entries;
}

// A link that leaves the work tree leads where it does today.
void export_link(const Path& work_tree, const Path& to, const TreeEntry& entry,
                 const Path& target) {
    const Path reached = (work_tree / entry.name).parent_path() / target;
    const Path below = reached.lexically_normal().lexically_relative(work_tree);
    const bool inside = !below.empty() && *below.begin() != "..";
    std::error_code unsupported;  // Then what it leads to is reported missing, if it matters.
    fs::create_directories(entry.place.parent_path(), unsupported);
    fs::create_symlink(inside ? to / below : reached, entry.place, unsupported);
}

}  // namespace

Path work_tree_of(const Path& folder) {
    return real_path(git_line(folder, {"rev-parse", "--show-toplevel"}));
}

std::string find_commit(const Path& work_tree, const std::string& revision) {
    try {
        return git_line(work_tree,
                        {"rev-parse", "--verify", "--end-of-options", revision + "^{commit}"});
    } catch (const Error&) {
        throw Error("--against", "git has no commit " + quote(revision) +
                                     "\n  in a shallow clone, `git fetch --depth 1 origin BRANCH` "
                                     "brings one as FETCH_HEAD");
    }
}

void export_commit(const Path& work_tree, const std::string& commit, const Path& to,
                   const std::function<bool(const Path&)>& wanted) {
    std::vector<TreeEntry> blobs;
    std::string requests;
    for (TreeEntry& entry : list_tree(work_tree, commit, to)) {
        std::error_code absent;
        if (entry.mode == submodule_mode) {
            if (!path_exists(work_tree / entry.name / ".git")) continue;
            export_commit(work_tree / entry.name, entry.object, entry.place, wanted);
        } else if ((entry.mode == link_mode || wanted(entry.place)) &&
                   !fs::exists(fs::symlink_status(entry.place, absent))) {
            requests += entry.object + '\n';
            blobs.push_back(std::move(entry));
        }
    }
    if (blobs.empty()) return;
    const TemporaryFolder scratch;
    const Path batch = scratch.path / "batch";
    run_git(work_tree, {"cat-file", "--batch"}, batch, requests);
    std::ifstream answers(batch, std::ios::binary);
    std::vector<std::pair<const TreeEntry*, std::string>> links;
    for (const TreeEntry& entry : blobs) {
        std::string object;
        std::string type;
        std::size_t size = 0;
        answers >> object >> type >> size;
        if (!answers || type != "blob")
            throw Error(entry.name, "git does not have it at " + commit);
        std::string bytes(size, '\0');
        answers.ignore().read(bytes.data(), std::streamsize(size));
        if (entry.mode == link_mode) {
            links.emplace_back(&entry, bytes);
        } else if (bytes.starts_with("version https://git-lfs")) {
            const Path filtered = scratch.path / "filtered";
            run_git(work_tree, {"cat-file", "--filters", "--path=" + entry.name, entry.object},
                    filtered);
            fs::create_directories(entry.place.parent_path());
            fs::rename(filtered, entry.place);
        } else {
            write_file(entry.place, bytes);
        }
    }
    // Last, so that nothing is written through one.
    for (const auto& [entry, target] : links) export_link(work_tree, to, *entry, target);
}

}  // namespace voxrender
