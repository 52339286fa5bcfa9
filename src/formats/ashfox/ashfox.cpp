// Reads every declaration of a workspace, then puts together the entry's asset.
#include "formats/ashfox/ashfox.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "formats/ashfox/geometry.h"

namespace voxrender {
namespace ashfox {
namespace {

constexpr std::size_t max_instances = 1024;
constexpr std::size_t max_materials = 32'768;

// Every declaration, by its statement, and what the entry's asset has chosen among them.
struct Assembly {
    Scope scope;
    Rigs rigs;
    Contracts contracts;
    std::map<const Statement*, Skeleton> skeletons;
    std::map<const Statement*, Motion> motions;
    std::map<const Statement*, Surface> surfaces;
    const Skeleton* skeleton = nullptr;
    std::vector<Surface*> bound_surfaces;
};

// Unused ones too, so that a mistake shows where it is made.
Assembly read_declarations(const Workspace& workspace, Evaluation& evaluation) {
    const auto read_all = [&](std::string_view kind, auto& into, auto read, const auto&... known) {
        for (const Module& module : workspace) {
            for (const Statement* declaration : children(module.unit, kind)) {
                into.emplace(declaration, read({&evaluation, &module}, *declaration, known...));
            }
        }
    };
    for (const Module& module : workspace) check_designs({&evaluation, &module});
    Assembly all{{&evaluation, &workspace.front()}};
    read_all("rig contract", all.rigs, read_rig);
    read_all("surface contract", all.contracts, read_contract);
    read_all("skeleton", all.skeletons, read_skeleton, all.rigs);
    read_all("motion", all.motions, read_motion, all.rigs);
    read_all("surface", all.surfaces, read_surface, all.contracts);
    return all;
}

const Statement& find_asset(const Module& entry) {
    const Statement& unit = entry.unit;
    if (unit.kind == "module") {
        fail(unit.start, title_of(unit) + " holds no model; name the asset file that imports it");
    }
    const Statement& asset = child(unit, "asset");
    if (!asset.exported || asset.names[0].text != unit.names[0].text) {
        fail(asset.start, "the file's asset must be declared \"export asset {}\"",
             unit.names[0].text);
    }
    return asset;
}

void require_contract(const Token& at, const std::string& what, const Statement& found,
                      const Statement& needed) {
    if (&found == &needed) return;
    const bool alike = found.names[0].text == needed.names[0].text;
    fail(at, "{} is for contract {}, but {} is needed{}", what, located_name(found),
         located_name(needed),
         alike ? "; a contract of the same name is still another contract" : "");
}

void bind_port(Assembly& assembly, const Statement& port, const Expression& given,
               Instance& instance) {
    const std::string_view name = port.names[1].text;
    const bool rig = port.names[0].text == "rig";
    const Statement& needed = *resolve(*instance.scope.module, port.values[0].value,
                                       rig ? "rig contract" : "surface contract")
                                   .statement;
    const Statement& bound =
        *resolve(*assembly.scope.module, given, rig ? "rig contract" : "surface").statement;
    if (rig) {
        require_contract(start_of(given), "the binding", bound, needed);
        require_contract(start_of(given), "the asset's skeleton",
                         *assembly.skeleton->rig->declaration, needed);
        instance.rig_ports[name] = assembly.skeleton;
        return;
    }
    Surface& surface = assembly.surfaces.at(&bound);
    require_contract(start_of(given), title_of(bound), *surface.contract->declaration, needed);
    instance.surface_ports[name] = &surface;
    if (!contains(assembly.bound_surfaces, &surface)) assembly.bound_surfaces.push_back(&surface);
}

Instance read_use(Assembly& assembly, const Statement& use) {
    const Scope& scope = assembly.scope;
    const auto [module, component] = resolve(*scope.module, use.values[0].value, "component");
    Instance instance{
        {scope.evaluation, module, supplied_values(scope, use, "set", *component, "param")},
        component};
    ByName<const Statement*> ports;
    for (const Statement* port : children(*component, "port")) {
        if (!ports.emplace(port->names[1].text, port).second) {
            fail(port->names[1], "port " + shown(port->names[1]) + " is required twice");
        }
    }
    for (const Statement* binding : named_children(use, "port binding")) {
        bind_port(assembly, *look_up(ports, binding->names[0], "port"), binding->values[0].value,
                  instance);
    }
    for (const auto& [name, port] : ports) {
        if (instance.rig_ports.contains(name) || instance.surface_ports.contains(name)) continue;
        fail(use.start, "{} leaves a port unbound; add \"bind {} = ...;\"", title_of(use), name);
    }
    return instance;
}

std::vector<Clip> read_clips(const Assembly& assembly, const Statement& asset) {
    std::vector<Clip> clips;
    std::set<std::string_view> names;
    for (const Statement* line : children(asset, "listed motion")) {
        const Expression& name = line->values[0].value;
        const Motion& motion =
            assembly.motions.at(resolve(*assembly.scope.module, name, "motion").statement);
        require_contract(start_of(name), title_of(*motion.declaration), *motion.rig->declaration,
                         *assembly.skeleton->rig->declaration);
        if (!names.insert(name.token.text).second)
            fail(start_of(name), "motion " + shown(name.token) + " is listed twice");
        clips.push_back(model_clip(motion, *assembly.skeleton));
    }
    return clips;
}

double read_front_degrees(const Scope& scope, const Statement& settings) {
    const Property& density = property(settings, "density");
    if (const int given = whole_number(scope, density, Unit::plain, {}); given != 16) {
        fail(start_of(density.value), "density {} is not supported; accepted: 16", given);
    }
    return 90.0 * choice(property(settings, "forward"), "north east south west");
}

Model assemble(const Workspace& workspace, const std::string& package, const Reporter& reporter) {
    const Module& entry = workspace.front();
    const Statement& asset = find_asset(entry);
    Evaluation evaluation{reporter};
    Assembly assembly = read_declarations(workspace, evaluation);
    assembly.skeleton = &assembly.skeletons.at(
        resolve(entry, property(asset, "skeleton").value, "skeleton").statement);

    Model model{.name = entry.source.name, .has_front = true, .format = "ashfox"};
    for (std::size_t i = 1; i < workspace.size(); ++i)
        model.imports.push_back(workspace[i].file.string());
    model.front_degrees = read_front_degrees(assembly.scope, child(asset, "settings"));
    model.joints = assembly.skeleton->joints;
    model.clips = read_clips(assembly, asset);

    std::vector<Solid> solids;
    for (std::size_t uses = 0; const Statement* use : named_children(asset, "use")) {
        require_within(use->start, ++uses, max_instances, "too many uses");
        add_solids(read_use(assembly, *use), solids);
    }

    model.materials.resize(1);
    ByName<int> namesakes;
    for (Surface* surface : assembly.bound_surfaces) {
        const Token& name = surface->declaration.statement->names[0];
        Image atlas = paint_atlas(*surface, package, evaluation, model.materials);
        require_within(name, model.materials.size(), max_materials,
                       "the surfaces have too many colours");
        const int number = ++namesakes[name.text];
        model.textures.push_back(
            {number == 1 ? std::string(name.text) : fmt::format("{}-{}", name.text, number),
             std::move(atlas)});
    }
    model.parts = make_parts(solids, evaluation);
    model.stored_parts = model.parts.size();
    return model;
}

// The first `count` words; empty ones when the text has no such tokens.
std::vector<std::string> first_words(std::string_view text, std::size_t count) {
    const Source source{"", std::string(text.substr(0, 65'536))};
    std::vector<std::string> words;
    try {
        for (const Token& token : tokenize(source, count)) words.emplace_back(token.text);
    } catch (const Error&) {
        words.clear();
    }
    words.resize(count);
    return words;
}

}  // namespace
}  // namespace ashfox

Model parse_ashfox(std::string_view text, const std::string& name, const Path& path,
                   const ReadOptions& options, const Reporter& reporter) {
    return ashfox::assemble(ashfox::load_workspace({name, std::string(text)}, path, options.root),
                            options.package.empty() ? "standalone" : options.package, reporter);
}

bool is_ashfox_source(std::string_view text) {
    const std::string header = ashfox::first_words(text, 1)[0];
    return header == "ashfox-model" || header == "ashfox";
}

bool is_other_ashfox_unit(std::string_view text) {
    const std::vector<std::string> words = ashfox::first_words(text, 3);
    const std::string& kind = words[2];
    if (words[0] == "ashfox" && words[1] == "1")
        return !kind.empty() && kind != "model" && kind != "asset";
    return kind == "module" || kind == "sprite" || kind == "sound" || kind == "structure";
}

}  // namespace voxrender
