#include "formats/ashfox/workspace.h"

#include <fmt/core.h>

#include <algorithm>

namespace voxrender::ashfox {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_source_bytes = 262'144;
constexpr std::size_t max_total_bytes = std::size_t{8} << 20;
constexpr std::size_t max_files = 512;
constexpr std::size_t max_import_depth = 32;

struct Loader {
    Path root;  // With its links followed.
    Workspace workspace;
    std::map<Path, const Module*> by_path;
    std::vector<const Module*> importers;  // From the entry to the module being loaded.
    std::size_t bytes = 0;
};

bool leaves_folder(const Path& relative) {
    return relative.empty() || *relative.begin() == "..";
}

void declare(Module& module, const Statement& declaration) {
    const Token& name = declaration.names.front();
    const auto [earlier, fresh] = module.declarations.emplace(name.text, &declaration);
    if (!fresh) fail(name, located_name(*earlier->second) + " is already declared");
    if (declaration.kind != "design") return;
    ByName<const Statement*>& fields = module.design_fields[name.text];
    for (const Statement* field : named_children(declaration, "field")) {
        fields[field->names.front().text] = field;
    }
}

const Module& add_module(Loader& loader, Source source, const Path& path_in_root);

// Nothing outside the root is opened.
Path locate_import(const Loader& loader, const Module& importer, const Token& token) {
    const std::string text = string_value(token);
    if (!(text.starts_with("./") || text.starts_with("../")) || extension_of(text) != ".ashfox" ||
        text.find('\0') != std::string::npos) {
        fail(token,
             "cannot import {}: an import starts with ./ or ../ and ends in "
             ".ashfox; packages are not supported",
             shown(token));
    }
    Path path_in_root = (importer.path_in_root.parent_path() / text).lexically_normal();
    std::error_code failure;
    if (!leaves_folder(path_in_root)) {
        const Path real = fs::canonical(loader.root / path_in_root, failure);
        if (failure) fail(token, "cannot import {}: {}", shown(token), failure.message());
        if (!leaves_folder(real.lexically_relative(loader.root))) return path_in_root;
    }
    fail(token, "{} lies outside the root folder {}; name another root", shown(token),
         loader.root.string());
}

const Module& import_module(Loader& loader, const Module& importer, const Token& token) {
    const Path path_in_root = locate_import(loader, importer, token);
    if (const auto known = loader.by_path.find(path_in_root); known != loader.by_path.end()) {
        if (contains(loader.importers, known->second)) {
            fail(token, shown(token) + " is still being imported; imports cannot form a cycle");
        }
        return *known->second;
    }
    std::error_code failure;
    const std::size_t bytes = fs::file_size(loader.root / path_in_root, failure);
    if (failure) fail(token, "cannot import {}: it is not a file", shown(token));
    const auto require_room = [&token](std::size_t amount, std::size_t limit, const char* what) {
        if (amount <= limit) return;
        fail(token, "cannot import {}: the limit is {} {}", shown(token), limit, what);
    };
    require_room(bytes, max_source_bytes, "bytes a file");
    require_room(loader.bytes + bytes, max_total_bytes, "bytes in all");
    require_room(loader.by_path.size() + 1, max_files, "files");
    require_room(loader.importers.size(), max_import_depth, "levels of imports");

    const Path name = Path(importer.source.name).parent_path() / string_value(token);
    const Module& module = add_module(
        loader, {name.lexically_normal().string(), read_file(loader.root / path_in_root)},
        path_in_root);
    if (module.unit.kind != "module")
        fail(token, shown(token) + " is an asset; only modules are imported");
    return module;
}

const Module& add_module(Loader& loader, Source source, const Path& path_in_root) {
    Module& module = loader.workspace.emplace_back(
        Module{std::move(source), path_in_root, loader.root / path_in_root});
    module.unit = parse_source(module.source);
    loader.bytes += module.source.text.size();
    loader.by_path[path_in_root] = &module;
    loader.importers.push_back(&module);
    for (const Statement& statement : module.unit.children) {
        if (statement.kind != "import") {
            declare(module, statement);
            continue;
        }
        const Token& alias = statement.names[1];
        if (module.imports.contains(alias.text))
            fail(alias, shown(alias) + " already names an import");
        module.imports[alias.text] = &import_module(loader, module, statement.names[0]);
    }
    loader.importers.pop_back();
    return module;
}

}  // namespace

Workspace load_workspace(Source entry, const Path& path, const Path& root) {
    if (entry.text.size() > max_source_bytes) {
        throw Error(entry.name,
                    fmt::format("too large: the limit is {} bytes a file", max_source_bytes));
    }
    // The entry's folder need not exist: its text may come from memory.
    const Path folder = real_path(path.has_parent_path() ? path.parent_path() : ".");
    std::error_code failure;
    Loader loader{.root = root.empty() ? folder : fs::canonical(root, failure)};
    if (failure) throw Error(root, "cannot read it: " + failure.message());
    const Path path_in_root = (folder / path.filename()).lexically_relative(loader.root);
    if (leaves_folder(path_in_root)) {
        throw Error(entry.name, "it lies outside the root folder " + root.string());
    }
    add_module(loader, std::move(entry), path_in_root);
    return std::move(loader.workspace);
}

Declaration resolve(const Module& module, const Expression& name, std::string_view kind) {
    const bool imported = name.kind == Expression::Kind::member;
    const Expression& head = imported ? name.operands.front() : name;
    if (head.kind != Expression::Kind::leaf || head.token.kind != TokenKind::name) {
        fail(start_of(name), "expected the name of a {}, as NAME or ALIAS.NAME", kind);
    }
    const Module& owner = imported ? *look_up(module.imports, head.token, "import") : module;
    const Statement& statement = *look_up(owner.declarations, name.token, kind);
    if (imported && !statement.exported)
        fail(name.token, located_name(statement) + " is not exported");
    if (statement.kind != kind) {
        fail(name.token, "expected a {}, found {}", kind, title_of(statement));
    }
    return {&owner, &statement};
}

std::string located_name(const Statement& declaration) {
    const Token& name = declaration.names.front();
    return fmt::format("{} ({})", shown(name), to_string(place_of(name)));
}

}  // namespace voxrender::ashfox
