#include "golden/store/manifest.h"

#include <fmt/core.h>

#include <set>

#include "core/files.h"
#include "core/text.h"
#include "golden/escape.h"
#include "golden/store/json.h"

namespace voxrender {
namespace {

using Tables = std::map<std::string, std::shared_ptr<const Hashes>>;
using Labels = std::map<const Hashes*, std::string, ByContent>;

// What the cells of one file refer to.
struct FileTables {
    std::shared_ptr<const Origin> no_origin = std::make_shared<const Origin>();
    Tables traits;
    std::map<int, std::shared_ptr<const Origin>> origins;
};

std::string page_at(const ParsedJson& line) {
    std::string page = text_at(line, "page");
    if (page != safe_file_name(page) || !page.ends_with(".png")) {
        throw std::out_of_range(quote(page) + " is not the name of a PNG beside the manifest");
    }
    return page;
}

GoldenCell parse_cell(const ParsedJson& line, const FileTables& tables) {
    GoldenCell cell{.pixels = digest_at(line, "pixels"),
                    .origin = tables.no_origin,
                    .later = line.contains("later")};
    if (line.contains("origin")) {
        const auto found = tables.origins.find(coordinate(line.at("origin")));
        if (found == tables.origins.end()) throw std::out_of_range("the cell's origin is absent");
        cell.origin = found->second;
    }
    if (line.contains("page") || !cell.origin->known()) {
        cell.page = page_at(line);
        cell.frame = line.at("frame").get<Rect>();
        cell.anchor_x = coordinate(line.at("anchor").at(0));
        cell.anchor_y = coordinate(line.at("anchor").at(1));
    }
    const bool has_parts = !cell.page.empty() || line.contains(aspect_names[shape_aspect]);
    for (std::size_t aspect = has_parts ? shape_aspect : setup_aspect; aspect < aspect_names.size();
         ++aspect) {
        const auto found = tables.traits.find(text_at(line, aspect_names[aspect]));
        if (found == tables.traits.end()) {
            throw std::out_of_range("the cell names traits that are absent");
        }
        cell.traits[aspect] = found->second;
    }
    return cell;
}

// Earlier releases kept names as they were spelled, and so may list two spellings of one.
void compose_names(Manifest& manifest) {
    for (auto cell = manifest.cells.begin(); cell != manifest.cells.end();) {
        std::string name = composed(cell->first);
        const auto spelled = cell++;
        if (name == spelled->first) continue;
        auto node = manifest.cells.extract(spelled);
        node.key() = std::move(name);
        manifest.cells.insert(std::move(node));
    }
}

void parse_line(const ParsedJson& line, Manifest& manifest, FileTables& tables) {
    if (line.contains("cell")) {
        const std::string& name = text_at(line, "cell");
        if (!manifest.cells.emplace(name, parse_cell(line, tables)).second) {
            throw std::out_of_range("cell " + quote(name) + " is listed twice");
        }
    } else if (line.contains("traits")) {
        tables.traits.emplace(text_at(line, "traits"),
                              std::make_shared<const Hashes>(hashes_in(line.at("hashes"))));
    } else if (line.contains("origin")) {
        tables.origins.emplace(coordinate(line.at("origin")), origin_in(line));
    } else if (line.contains("input")) {
        manifest.approved[text_at(line, "input")] = {text_at(line, "approved"),
                                                     line.value("except", Hashes())};
    } else {
        manifest.seals[page_at(line)] = digest_at(line, "seal");
    }
}

// A table that is still in use keeps its label. An edited one takes over the label of the table it
// replaced, and a new one is labelled after its first cell, so that two branches seldom collide.
Labels choose_labels(const Manifest& manifest, const Manifest& previous) {
    const auto old_table = [&](const std::string& name, std::size_t aspect) {
        const auto old = previous.cells.find(name);
        return old == previous.cells.end() ? nullptr : old->second.traits[aspect].get();
    };
    Labels labels;
    std::set<std::string> taken;
    const auto claim = [&](const Hashes* table, const std::string& label) {
        if (!labels.contains(table) && taken.insert(label).second) labels.emplace(table, label);
    };
    const auto each_table = [&](const auto& visit) {
        for (const auto& [name, cell] : manifest.cells) {
            for (std::size_t aspect = 0; aspect < aspect_names.size(); ++aspect) {
                const Hashes* table = cell.traits[aspect].get();
                if (table != nullptr && !labels.contains(table)) visit(name, aspect, table);
            }
        }
    };
    each_table([&](const std::string& name, std::size_t aspect, const Hashes* table) {
        const Hashes* old = old_table(name, aspect);
        if (old != nullptr && *old == *table) claim(table, previous.labels.at(old));
    });
    each_table([&](const std::string& name, std::size_t aspect, const Hashes* table) {
        if (const Hashes* old = old_table(name, aspect)) claim(table, previous.labels.at(old));
    });
    each_table([&](const std::string& name, std::size_t aspect, const Hashes* table) {
        for (Digest seed = aspect; !labels.contains(table); seed += aspect_names.size()) {
            claim(table, to_hex(digest(name, seed), 6));
        }
    });
    return labels;
}

}  // namespace

bool is_group_name(const std::string& name) {
    const std::size_t dot = name.rfind('.');
    return dot != std::string::npos && portable_name(name.substr(0, dot)) == name.substr(0, dot) &&
           name.size() == dot + 1 + group_digits &&
           name.find_first_not_of("0123456789abcdef", dot + 1) == std::string::npos;
}

std::string group_file(const std::string& group) {
    return group.empty() ? manifest_file : group + ".jsonl";
}

Manifest parse_manifest(std::string_view text, const std::string& name) {
    FileTables tables;
    Manifest manifest;
    int format = 0;
    for (std::size_t number = 1; !text.empty() && format <= manifest_format; ++number) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(text.size(), line.size() + 1));
        if (line.find_first_not_of(" \t\r") == std::string_view::npos) continue;
        try {
            if (line.starts_with("<<<<<<<")) throw std::out_of_range("it holds a merge conflict");
            const ParsedJson json = ParsedJson::parse(line);
            if (format > 0) {
                parse_line(json, manifest, tables);
                continue;
            }
            format = std::max(1, coordinate(json.at("format")));
            manifest.job = composed(json.value("job", manifest.job));
            if (format <= manifest_format) manifest.suites = json.value("suites", manifest.suites);
        } catch (const std::exception& failure) {
            throw Damaged(fmt::format("{}:{}", name, number),
                          "damaged manifest: " + failure_text(failure));
        }
    }
    if (format == 0) throw Damaged(name, "damaged manifest: it is empty");
    if (format > manifest_format) {
        throw Error(name, fmt::format("these goldens have format {}, and this release reads "
                                      "up to {}: upgrade voxrender",
                                      format, manifest_format));
    }
    compose_names(manifest);
    for (const auto& [label, table] : tables.traits) {
        if (table.use_count() > 1) manifest.labels.emplace(table.get(), label);
    }
    return manifest;
}

std::string manifest_text(const Manifest& manifest, const Manifest& previous) {
    std::string text;
    const auto add_line = [&text](const Json& line) { text += json_text(line) + '\n'; };
    Json header = {{"format", manifest_format}, {"job", manifest.job}};
    if (!manifest.suites.empty()) header["suites"] = manifest.suites;
    add_line(header);
    for (const auto& [input, approved] : manifest.approved) {
        Json line = {{"input", input}, {"approved", approved.hash}};
        if (!approved.except.empty()) line["except"] = ParsedJson(approved.except);
        add_line(line);
    }
    std::map<const Origin*, std::size_t, ByContent> origins;
    for (const auto& [name, cell] : manifest.cells) {
        const Origin& origin = *cell.origin;
        if (!origin.known() || !origins.emplace(&origin, origins.size()).second) continue;
        add_line(origin_entry(origin, {{"origin", origins.size() - 1}}));
    }
    for (const auto& [page, cells] : cells_by_page(manifest)) {
        const auto seal = manifest.seals.find(page);
        if (seal != manifest.seals.end())
            add_line({{"page", page}, {"seal", to_hex(seal->second)}});
    }
    const Labels labels = choose_labels(manifest, previous);
    std::map<std::string, const Hashes*> by_label;
    for (const auto& [table, label] : labels) by_label.emplace(label, table);
    for (const auto& [label, table] : by_label) add_line({{"traits", label}, {"hashes", *table}});
    for (const auto& [name, cell] : manifest.cells) {
        Json line = {{"cell", name}};
        if (!cell.page.empty()) {
            line["page"] = cell.page;
            line["frame"] = cell.frame;
            line["anchor"] = {cell.anchor_x, cell.anchor_y};
        }
        line["pixels"] = to_hex(cell.pixels);
        for (std::size_t aspect = 0; aspect < aspect_names.size(); ++aspect) {
            const Hashes* table = cell.traits[aspect].get();
            if (table != nullptr) line[aspect_names[aspect]] = labels.at(table);
        }
        if (cell.origin->known()) line["origin"] = origins.at(cell.origin.get());
        if (cell.later) line["later"] = true;
        add_line(line);
    }
    return text;
}

std::map<std::string, std::vector<std::string>> cells_by_page(const Manifest& manifest) {
    std::map<std::string, std::vector<std::string>> pages;
    for (const auto& [name, cell] : manifest.cells) {
        if (!cell.page.empty()) pages[cell.page].push_back(name);
    }
    return pages;
}

Digest seal_page(std::string_view png, const Manifest& manifest,
                 const std::vector<std::string>& cells) {
    Digest seal = digest(png);
    for (const std::string& name : cells) {
        const GoldenCell& cell = manifest.cells.at(name);
        const auto [x, y, width, height] = cell.frame;
        seal = digest(fmt::format("{} [{},{},{},{}] {} {} {}", name, x, y, width, height,
                                  cell.anchor_x, cell.anchor_y, to_hex(cell.pixels)),
                      seal);
    }
    return seal;
}

}  // namespace voxrender
