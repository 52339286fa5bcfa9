#include "golden/store/sources.h"

#include <optional>

#include "core/text.h"
#include "golden/escape.h"
#include "golden/report/pictures.h"

namespace voxrender {
namespace {

constexpr int path_digits = 8;
constexpr const char* attributes_file = ".gitattributes";
constexpr const char* attributes = "* -text -diff linguist-generated\n";

GoldenFolder copies_folder(const Suite& suite) {
    return {suite.golden, ".sources"};
}

std::string hashed_name(Digest hash, const std::string& name) {
    const std::string extension = extension_of(name);
    return to_hex(hash) + (extension.empty() ? "" : '.' + portable_name(extension.substr(1)));
}

// Twins have a copy each, or a branch that edits one would delete what another's twin needs.
std::string copy_name(const std::string& name, const std::string& hash) {
    return to_hex(digest(name), path_digits) + '.' + hashed_name(from_hex(hash), name);
}

bool is_copy_name(const std::string& file) {
    const std::string rest = file.substr(std::min<std::size_t>(file.size(), path_digits + 1));
    return rest == hashed_name(from_hex(rest), rest) && file[path_digits] == '.';
}

// An empty file needs no copy.
std::optional<std::string> bytes_with_hash(const std::optional<Path>& file,
                                           const std::string& hash) {
    if (from_hex(hash) == content_digest("")) return "";
    if (!file || !is_file(*file)) return std::nullopt;
    std::string bytes = read_file(*file);
    if (content_digest(bytes) != from_hex(hash)) return std::nullopt;
    return bytes;
}

std::optional<std::string> read_copy(const Suite& suite, const std::string& name,
                                     const std::string& hash) {
    return bytes_with_hash(find_golden(copies_folder(suite), copy_name(name, hash)), hash);
}

Damaged lost_copy(const Suite& suite, const std::string& name, const std::string& hash) {
    return {suite.golden / copies_folder(suite).folder / copy_name(name, hash),
            "the approved copy of " + quote(name) + " is missing or damaged"};
}

// As git keeps text, so that every system makes the same copy.
std::string with_plain_line_ends(std::string bytes) {
    if (bytes.find('\0') != std::string::npos) return bytes;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        if (bytes[i] != '\r' || bytes[i + 1] != '\n') bytes[kept++] = bytes[i];
    }
    bytes.resize(kept);
    return bytes;
}

// For the versions that `manifest` has of the current goldens: whether a cell shows each with
// another.
std::map<std::string, bool> copies_of(const Manifest& manifest, const Manifest& current) {
    std::set<const Origin*> origins;
    for (const auto& [name, cell] : manifest.cells) {
        if (current.cells.contains(name)) origins.insert(cell.origin.get());
    }
    std::map<std::string, bool> copies;
    for (const Origin* origin : origins) {
        for (const auto& [name, hash] : origin->files) {
            copies[copy_name(name, hash)] |= origin->files.size() > 1;
        }
    }
    return copies;
}

void add_copy_names(const StoredManifest& stored, std::set<std::string>& names) {
    const auto add = [&](const Manifest& manifest) {
        for (const auto& [copy, shared] : copies_of(manifest, stored.manifest)) names.insert(copy);
    };
    add(stored.manifest);
    for (const auto& [group, manifest] : stored.groups) add(manifest);
}

}  // namespace

std::string read_source(const Suite& suite, const std::string& name, const std::string& hash) {
    std::optional<std::string> bytes = read_copy(suite, name, hash);
    if (!bytes) bytes = bytes_with_hash(input_path(suite, name), hash);
    if (!bytes) throw lost_copy(suite, name, hash);
    return *bytes;
}

bool SourceCopies::all_whole(const Origin& origin, const Reporter& reporter) {
    bool all = true;
    for (const auto& [name, hash] : origin.files) {
        const std::string copy = copy_name(name, hash);
        if (!whole.contains(copy)) {
            const bool found = read_copy(suite, name, hash).has_value();
            const Damaged loss = lost_copy(suite, name, hash);
            if (!found) warn(reporter, loss.place, loss.text + ": restore it, or approve this run");
            whole[copy] = found;
        }
        all = all && whole[copy];
    }
    return all;
}

void SourceCopies::leave(const Origin& origin, const std::map<std::string, Path>& paths,
                         const Path& out) {
    for (const auto& [name, hash] : origin.files) {
        if (left.contains(hash)) continue;
        const Path& file = paths.at(name);
        const std::optional<std::string> bytes = bytes_with_hash(file, hash);
        if (!bytes) throw Error(file, "it changed during the test: test again");
        write_file(out / left_source_name(hash), *bytes);
        left.insert(hash);
    }
}

void SourceUpdate::keep(const GoldenFolder& goldens, const StoredManifest& before,
                        const StoredManifest& after, const Revision& revision) {
    revised.insert(goldens.folder);
    add_copy_names(after, used);
    const std::map<std::string, bool> now = copies_of(after.manifest, after.manifest);
    for (const auto& [copy, shared] : copies_of(before.manifest, before.manifest)) {
        if (now.contains(copy)) continue;
        const std::string input = *edited.insert(copy.substr(0, path_digits)).first;
        // Another branch may be approving other inputs of its cells beside this version.
        const auto next = now.lower_bound(input);
        if (shared && next != now.end() && next->first.starts_with(input)) used.insert(copy);
    }
    std::set<const Origin*> taken;
    for (const auto* cells : {&revision.accepted, &revision.relabelled}) {
        for (const CellResult* cell : *cells) taken.insert(cell->origin.get());
    }
    for (const Origin* origin : taken) {
        for (const auto& [name, hash] : origin->files) {
            const std::string copy = copy_name(name, hash);
            if (!ensured.insert(copy).second || read_copy(suite, name, hash)) continue;
            const Path left = run / left_source_name(hash);
            std::optional<std::string> bytes = bytes_with_hash(left, hash);
            if (!bytes) bytes = bytes_with_hash(input_path(suite, name), hash);
            if (!bytes && suite.store == Store::images) continue;  // It has the picture.
            if (!bytes) {
                throw Error(left,
                            "this is not the " + quote(name) + " that was tested: test again");
            }
            changes.write(copies_folder(suite), copy, with_plain_line_ends(*bytes));
        }
    }
}

void SourceUpdate::drop_unused(bool all) {
    const GoldenFolder copies = copies_folder(suite);
    if (!used.empty() && !find_golden(copies, attributes_file)) {
        changes.write(copies, attributes_file, attributes);
    }
    if (revised.empty() || golden_files(copies).empty()) return;
    for (const GoldenFolder& goldens : stored_folders(suite.golden)) {
        if (revised.contains(goldens.folder)) continue;
        StoredManifest stored;
        try {
            stored = load_manifest(goldens);
        } catch (const Error&) {
            return;
        }
        if (!stored.damage.empty()) return;
        add_copy_names(stored, used);
    }
    for (const std::string& file : golden_files(copies)) {
        const bool is_due = all || used.empty() || edited.contains(file.substr(0, path_digits));
        if (is_copy_name(file) ? is_due && !used.contains(file)
                               : file == attributes_file && used.empty()) {
            changes.remove(copies, file);
        }
    }
}

}  // namespace voxrender
