#include "golden/suite/suite.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/folders.h"
#include "core/text.h"
#include "core/unicode.h"
#include "golden/escape.h"
#include "golden/report/pictures.h"
#include "golden/store/json.h"

namespace voxrender {
namespace {

Path output_name(const TomlValue& value) {
    Path name = stored_path({}, value.text()).lexically_normal();
    if (name.empty() || name == "." || name.has_root_path() || *name.begin() == "..") {
        throw value.error(quote(value.text()) + " is not a name inside the output folder");
    }
    return name;
}

std::vector<Path> paths_in(const TomlValue& list, const Path& folder) {
    std::vector<Path> paths;
    const bool array = list.kind == TomlValue::Kind::array;
    for (const std::string& path : array ? list.texts() : split_list(list.text())) {
        paths.push_back(path_value({path, list.where(), folder}));
    }
    return paths;
}

Digest settings_digest(const TomlValue& table, const JobOptions& options) {
    static const std::set<std::string> others = {
        "name",      "command", "files",   "each", "poses",   "pose",      "clip",
        "palette",   "view",    "dirs",    "out",  "atlas",   "no-labels", "background",
        "columns",   "across",  "padding", "trim", "quality", "tolerance", "tolerance-pixels",
        "own-clips", "in-hand"};
    Digest sum = 0;
    for (const TomlValue& entry : table.entries()) {
        if (others.contains(entry.name) || options.subject.recolors.contains(entry.name)) continue;
        if (entry.name == "recolor" && entry.scalar == "all") continue;
        std::string text = fmt::format("{} {} {}", entry.name, entry.scalar, entry.amount);
        for (const TomlValue& item : entry.children) {
            text += fmt::format(" {} {}", item.scalar, item.amount);
        }
        sum += digest(text);
    }
    return sum;
}

ParsedJson json_of(const TomlValue& value) {
    using Kind = TomlValue::Kind;
    if (value.kind == Kind::flag) return value.flag();
    if (value.kind == Kind::number) return ParsedJson::parse(fmt::format("{}", value.amount));
    if (value.kind != Kind::array) return stored_name(value.text());
    ParsedJson list = ParsedJson::array();
    for (const TomlValue& item : value.children) list.push_back(json_of(item));
    return list;
}

SuiteJob read_job(const TomlValue& table, const Path& folder) {
    SuiteJob job{.name = stored_name(table.at("name").text())};
    if (job.name.empty()) throw table.at("name").error("a job's name cannot be empty");
    JobOptions& options = job.options;
    if (const TomlValue* command = table.find("command")) {
        options =
            default_job(JobKind(command->choice("command", {"render", "sheet", "turntable"})));
    }
    std::vector<Option> keys = job_options(options);
    append(keys, tolerance_options(job.tolerance));
    apply_options(table, keys, folder, {"name", "command", "files", "out", "atlas"});
    if (const TomlValue* files = table.find("files"))
        options.subject.character.files = paths_in(*files, folder);
    if (options.subject.character.files.empty() && options.subject.each.empty()) {
        throw table.error("job " + quote(job.name) + " has no model: give it `files` or `each`");
    }
    options.output.picture =
        portable_name(job.name) + (options.subject.turntable ? ".webp" : ".png");
    if (const TomlValue* out = table.find("out")) options.output.picture = output_name(*out);
    if (const TomlValue* atlas = table.find("atlas")) options.output.atlas = output_name(*atlas);
    job.settings = settings_digest(table, options);
    ParsedJson keys_given;
    for (const TomlValue& entry : table.entries()) keys_given[entry.name] = json_of(entry);
    job.table = keys_given.dump();
    return job;
}

CheckOptions read_check(const TomlValue& table, const Path& folder) {
    CheckOptions check;
    apply_options(table, check_options(check), folder, {"paths"});
    check.paths = paths_in(table.at("paths"), folder);
    if (check.paths.empty()) throw table.at("paths").error("name a model or a folder to check");
    return check;
}

}  // namespace

bool is_within(const Path& path, const Path& folder) {
    const Path relative = real_path(path).lexically_relative(real_path(folder));
    return !relative.empty() && *relative.begin() != "..";
}

Path golden_folder(const TomlValue& root, const Path& file) {
    const TomlValue* golden = root.find("golden");
    if (golden == nullptr) return file.parent_path() / "golden";
    return path_value({golden->text(), golden->where(), file.parent_path()});
}

Suite read_suite(const Path& file, Isa isa) {
    const TomlValue root = read_toml(file);
    root.allow_keys({"golden", "store", "job", "check"});
    const Path folder = file.parent_path();
    Suite suite{.file = file, .digest = file_digest(file), .golden = golden_folder(root, file)};
    if (const TomlValue* store = root.find("store")) {
        suite.store = Store(store->choice("store", store_names));
    }
    // Some systems ignore case in file names.
    std::map<std::string, std::string> job_by_folder;
    for (const TomlValue& table : root.items("job")) {
        if (suite.jobs.size() == max_jobs) {
            throw table.error(fmt::format("too many jobs: the limit is {}", max_jobs));
        }
        const SuiteJob& job = suite.jobs.emplace_back(read_job(table, folder));
        const auto [other, added] =
            job_by_folder.emplace(folded(portable_name(job.name)), job.name);
        if (added) continue;
        throw table.at("name").error(
            fmt::format("jobs {} and {} would share a folder of goldens: rename one",
                        quote(other->second), quote(job.name)));
    }
    for (SuiteJob& job : suite.jobs) job.options.light.settings.isa = isa;
    for (const TomlValue& table : root.items("check")) {
        suite.checks.push_back(read_check(table, folder));
    }
    return suite;
}

SuiteJob stored_job(const std::string& table, const Path& folder) {
    const ParsedJson keys = ParsedJson::parse(table);
    std::string text;  // JSON spells these values as TOML does.
    for (const auto& key : keys.items()) {
        text += fmt::format("{} = {}\n", toml_string(key.key()), key.value().dump());
    }
    return read_job(parse_toml(text, "the approved job"), folder);
}

void write_store_key(const Path& file, Store store) {
    std::string text = read_file(file);
    const TomlValue root = parse_toml(text, file.string());
    const TomlValue* key = root.find("store");
    const TomlValue* before = key != nullptr ? key : root.find("golden");
    std::size_t at = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
    for (unsigned line = 1; before != nullptr && line < before->line; ++line) {
        at = text.find('\n', at) + 1;
    }
    const std::size_t old_end =
        key != nullptr ? text.find_last_of("\"'", text.find_first_of("#\n", at)) + 1 : at;
    std::string line = "store = " + toml_string(store_names[std::size_t(store)]);
    if (key == nullptr) line += text.find("\r\n") == std::string::npos ? "\n" : "\r\n";
    text.replace(at, old_end - at, line);
    std::ignore = parse_toml(text, file.string());
    write_file(file, text);
}

std::string input_name(const Suite& suite, const Path& file) {
    const Path folder = std::filesystem::absolute(suite.file).parent_path().lexically_normal();
    const Path whole = std::filesystem::absolute(file).lexically_normal();
    std::string name = whole.lexically_proximate(folder).generic_string();
    // Some files come with their links followed, and the name must be the same in every clone.
    if (name.starts_with("..")) {
        std::string real = whole.lexically_proximate(real_path(folder)).generic_string();
        if (real.size() < name.size()) name = std::move(real);
    }
    return stored_name(name);
}

Path input_path(const Suite& suite, const std::string& name) {
    return spelled_as_on_disk(suite.file.parent_path() / name);
}

std::vector<const SuiteJob*> choose_jobs(const Suite& suite,
                                         const std::vector<std::string>& globs) {
    for (const std::string& glob : globs) {
        const auto matches = [&](const SuiteJob& job) { return glob_matches(glob, job.name); };
        if (std::ranges::any_of(suite.jobs, matches)) continue;
        throw Error("--job", unknown_name("job", glob, names_of(suite.jobs)));
    }
    std::vector<const SuiteJob*> chosen;
    for (const SuiteJob& job : suite.jobs) {
        const auto matches = [&](const std::string& glob) { return glob_matches(glob, job.name); };
        if (globs.empty() || std::ranges::any_of(globs, matches)) chosen.push_back(&job);
    }
    return chosen;
}

void require_outside_goldens(const Suite& suite, const Path& out) {
    if (is_within(out, suite.golden) || is_within(suite.golden, out / pictures_folder)) {
        throw Error(out, fmt::format("only `approve` writes in the golden folder, {}: choose an "
                                     "output outside it",
                                     suite.golden.string()));
    }
}

Digest file_digest(const Path& file) {
    return content_digest(read_file(file));
}

}  // namespace voxrender
