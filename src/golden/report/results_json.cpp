// results.json, one cell a line. Nothing in it depends on the time or the output folder.
#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "golden/report/pictures.h"
#include "golden/report/results.h"
#include "golden/store/json.h"

namespace voxrender {
namespace {

constexpr int results_format = 1;

using TableNumbers = std::map<const Hashes*, std::size_t, ByContent>;  // In the order first met.

using OriginNumbers = std::map<const Origin*, std::size_t, ByContent>;

Json cell_entry(const JobResult& job, const CellResult& cell, TableNumbers& tables,
                OriginNumbers& origins) {
    const Difference& difference = cell.difference;
    Json json = {{"job", job.name},
                 {"name", cell.name},
                 {"status", status_name(cell.status)},
                 {"pixels", difference.pixels},
                 {"parts", names_of(cell.explanation.parts)},
                 {"index", cell.index}};
    if (difference.pixels > 0) {
        json["largest"] = difference.largest;
        json["outline_moved"] = difference.outline_moved;
        json["bounds"] = difference.bounds;
        json["strongest"] = difference.strongest;
    }
    if (cell.status == Status::changed) {
        json["changes"] = Json::object();
        for (const auto& [name, aspects] : cell.explanation.parts) json["changes"][name] = aspects;
        json["causes"] = cell.explanation.causes;
    }
    if (!cell.message.empty()) json["message"] = cell.message;
    if (cell.frame) {
        json["picture"] = cell.picture;
        json["frame"] = *cell.frame;
    }
    if (cell.rendered != 0) json["rendered"] = to_hex(cell.rendered);
    if (cell.golden_unknown) json["golden_unknown"] = true;
    if (!cell.files.empty()) json["files"] = cell.files;
    if (cell.origin)
        json["origin"] = origins.emplace(cell.origin.get(), origins.size()).first->second;
    if (cell.golden != 0) json["golden"] = to_hex(cell.golden);
    for (const auto& table : cell.traits) {
        if (table)
            json["traits"].push_back(tables.emplace(table.get(), tables.size()).first->second);
    }
    return json;
}

using Tables = std::vector<std::shared_ptr<const Hashes>>;
using Origins = std::vector<std::shared_ptr<const Origin>>;

Json file_entry(const FileResult& file, const std::vector<Failure>& failed) {
    Json json = {{"path", file.path}, {"status", file_status_names.at(std::size_t(file.status))}};
    if (!file.from.empty()) json["renamed_from"] = file.from;
    if (!file.summary.empty()) json["summary"] = file.summary;
    if (!file.lines.empty()) json["lines"] = file.lines;
    if (!file.objects.empty()) json["objects"] = ParsedJson::parse(file.objects);
    if (!file.picture.empty()) json["picture"] = file.picture;
    Json& cells = json["cells"] = Json::array();
    for (const auto [job, cell] : failed) cells.push_back(full_name(*job, *cell));
    return json;
}

FileResult parse_file(const Json& json) {
    FileResult file{.path = composed(json.at("path").get<std::string>()),
                    .from = json.value("renamed_from", ""),
                    .summary = json.value("summary", ""),
                    .lines = json.value("lines", std::vector<std::string>())};
    const auto* const status =
        std::ranges::find(file_status_names, json.at("status").get<std::string>());
    if (status == file_status_names.end()) throw std::out_of_range("a file has an unknown status");
    file.status = FileStatus(status - file_status_names.begin());
    if (json.contains("objects")) file.objects = json_text(json.at("objects"));
    if (json.contains("picture")) file.picture = picture_name("", file.path);
    return file;
}

CellResult parse_cell(const ParsedJson& json, const Tables& tables, const Origins& origins) {
    CellResult cell{.name = composed(text_at(json, "name")),
                    .index = json.at("index").get<std::size_t>()};
    const auto* const status = std::ranges::find(status_names, text_at(json, "status"));
    if (status == status_names.end()) throw std::out_of_range("a cell has an unknown status");
    cell.status = Status(status - status_names.begin());
    cell.difference.pixels = json.at("pixels").get<std::size_t>();
    if (cell.difference.pixels > 0) {
        cell.difference.largest = json.at("largest").get<int>();
        cell.difference.outline_moved = json.at("outline_moved").get<bool>();
        cell.difference.bounds = json.at("bounds").get<Rect>();
        cell.difference.strongest = json.at("strongest").get<Rect>();
    }
    for (const std::string& name : json.at("parts").get<std::vector<std::string>>()) {
        cell.explanation.parts.push_back(
            {name, json.at("changes").at(name).get<std::vector<std::string>>()});
    }
    cell.explanation.causes = json.value("causes", std::vector<std::string>());
    cell.message = json.value("message", "");
    if (json.contains("frame")) {
        cell.frame = json.at("frame").get<Rect>();
        cell.picture = picture_name(text_at(json, "job"), text_at(json, "name"));
    }
    cell.rendered = from_hex(json.value("rendered", ""));
    cell.golden = from_hex(json.value("golden", ""));
    cell.golden_unknown = json.value("golden_unknown", false);
    cell.files = json.value("files", cell.files);
    if (json.contains("traits")) {
        // The first release wrote no origins.
        cell.origin = json.contains("origin") ? origins.at(json.at("origin").get<std::size_t>())
                                              : std::make_shared<const Origin>();
        for (std::size_t aspect = 0; aspect < cell.traits.size(); ++aspect) {
            cell.traits[aspect] = tables.at(json.at("traits").at(aspect).get<std::size_t>());
        }
    }
    if (cell.status < Status::orphaned && !(cell.frame && cell.traits.front())) {
        throw std::out_of_range("cell " + quote(cell.name) + " lacks its picture or its traits");
    }
    return cell;
}

Results parse_results(const ParsedJson& json) {
    Results results{
        .suite = text_at(json, "suite"),
        .suite_digest = digest_at(json, "suite_digest"),
        .shard = {coordinate(json.at("shard").at(0)), coordinate(json.at("shard").at(1))}};
    if (results.shard.number < 1 || results.shard.number > results.shard.count) {
        throw std::out_of_range("its shard is not one of the shards");
    }
    std::map<std::string, std::size_t> job_numbers;
    for (const ParsedJson& job : json.at("jobs")) {
        job_numbers.emplace(text_at(job, "name"), results.jobs.size());
        results.jobs.push_back(
            {composed(text_at(job, "name")), job.value("error", ""), hashes_in(job.at("inputs"))});
    }
    Tables tables;
    for (const ParsedJson& table : json.at("traits")) {
        tables.push_back(std::make_shared<const Hashes>(hashes_in(table)));
    }
    Origins origins;
    for (const ParsedJson& origin : json.value("origins", ParsedJson::array())) {
        origins.push_back(origin_in(origin));
    }
    for (const ParsedJson& file : json.value("files", ParsedJson::array())) {
        if (!file.contains("renamed_to")) results.files.push_back(parse_file(file));
    }
    results.against = json.value("against", "");
    for (const ParsedJson& cell : json.at("cells")) {
        const auto number = job_numbers.find(text_at(cell, "job"));
        if (number == job_numbers.end()) throw std::out_of_range("a cell's job is not listed");
        JobResult& job = results.jobs[number->second];
        if (!job.error.empty() && text_at(cell, "name").empty()) continue;
        job.cells.push_back(parse_cell(cell, tables, origins));
    }
    for (const ParsedJson& finding : json.at("findings")) {
        results.findings.push_back({text_at(finding, "file"), text_at(finding, "object"),
                                    text_at(finding, "rule"), text_at(finding, "severity"),
                                    text_at(finding, "message"), text_at(finding, "text"),
                                    finding.at("fails").get<bool>()});
    }
    return results;
}

}  // namespace

std::string results_json(const Results& results) {
    std::vector<std::string> jobs;
    std::vector<std::string> cells;
    TableNumbers numbers;
    OriginNumbers origin_numbers;
    for (const JobResult& job : results.jobs) {
        Json entry = {{"name", job.name}, {"inputs", job.inputs}};
        for (const CellResult& cell : job.cells)
            cells.push_back(json_text(cell_entry(job, cell, numbers, origin_numbers)));
        if (!job.error.empty()) {
            entry["error"] = job.error;
            // A script that reads only the cells must still see that the run failed.
            const CellResult stand_in{.status = Status::unreadable, .message = job.error};
            cells.push_back(json_text(cell_entry(job, stand_in, numbers, origin_numbers)));
        }
        jobs.push_back(json_text(entry));
    }
    std::vector<std::string> findings(results.findings.size());
    std::ranges::transform(results.findings, findings.begin(), [](const CheckResult& finding) {
        return json_text({{"file", finding.file},
                          {"object", finding.object},
                          {"rule", finding.rule},
                          {"severity", finding.severity},
                          {"message", finding.message},
                          {"text", finding.text},
                          {"fails", finding.fails}});
    });
    std::vector<std::string> tables(numbers.size());
    for (const auto& [table, number] : numbers) tables[number] = json_text(*table);
    std::vector<std::string> origins(origin_numbers.size());
    for (const auto& [origin, number] : origin_numbers) {
        origins[number] = json_text(origin_entry(*origin, Json::object()));
    }
    auto failed = failures_by_file(failures(results));
    std::vector<std::string> files;
    for (const FileResult& file : results.files) {
        files.push_back(json_text(file_entry(file, failed[file.path])));
        if (file.from.empty()) continue;
        Json went = file_entry({file.from, FileStatus::removed}, {});
        went["renamed_to"] = file.path;
        files.push_back(json_text(went));
    }

    // The lists may be far too long to hold as one document, so each item is written alone.
    const auto lines = [](const std::vector<std::string>& items) {
        return items.empty() ? "[]" : "[\n" + join(items, ",\n") + "\n]";
    };
    return fmt::format(
        "{{\n\"format\":{},\n\"passed\":{},\n\"suite\":{},\n\"suite_digest\":\"{}\",\n"
        "\"against\":{},\n\"shard\":[{},{}],\n\"files\":{},\n\"jobs\":{},\n\"cells\":{},\n"
        "\"findings\":{},\n\"traits\":{},\n\"origins\":{}\n}}\n",
        results_format, passed(results), json_text(results.suite), to_hex(results.suite_digest),
        json_text(results.against), results.shard.number, results.shard.count, lines(files),
        lines(jobs), lines(cells), lines(findings), lines(tables), lines(origins));
}

Results read_results(const Path& folder) {
    const Path path = folder / results_file;
    if (!path_exists(path)) {
        throw Error(folder,
                    "there is no results.json in it: name the folder that `voxrender test` wrote "
                    "with --out, unpacked if it was downloaded");
    }
    const std::string text = read_file(path);
    try {
        const ParsedJson json = ParsedJson::parse(text);
        if (coordinate(json.at("format")) <= results_format) return parse_results(json);
    } catch (const std::exception& failure) {
        throw Error(path, "damaged results: " + failure_text(failure));
    }
    throw Error(path, "a later release wrote these results: upgrade voxrender");
}

}  // namespace voxrender
