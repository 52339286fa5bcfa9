// report.html: the page under assets/pages, filled with a test's failures and their pictures.
#include <fmt/core.h>

#include <algorithm>

#include "core/built_in.h"
#include "golden/escape.h"
#include "golden/report/pictures.h"
#include "golden/report/reports.h"
#include "golden/store/json.h"

namespace voxrender {
namespace {

// The worst cells' pictures go in the page itself, so that it can be sent on alone. Past this much
// it would open slowly, and it links to the files beside it instead.
constexpr std::size_t max_embedded_bytes = std::size_t{12} << 20;

std::string picture_source(const Path& out, const std::string& name, std::size_t& room) {
    std::error_code absent;
    const std::size_t size = room == 0 ? 0 : std::filesystem::file_size(out / name, absent);
    if (room == 0 || absent || size > room) {
        room = 0;
        return url_path(name);
    }
    room -= size;
    return "data:image/png;base64," + base64(read_file(out / name));
}

Json failure_json(const Failure& failure, const Path& out, std::size_t& room) {
    const CellResult& cell = *failure.cell;
    const bool changed = cell.status == Status::changed;
    Json json = {{"job", failure.job->name},
                 {"name", cell.name},
                 {"status", status_name(cell.status)},
                 {"pixels", cell.difference.pixels},
                 {"parts", Json::array()},
                 {"files", cell.files},
                 {"why", changed ? describe_causes(cell.explanation) : describe(cell)}};
    for (const auto& [name, aspects] : cell.explanation.parts)
        json["parts"] += Json::array({name, aspects});
    if (changed) json["note"] = cell.message;
    if (cell.golden_unknown) json["unknown"] = true;
    if (changed && cell.difference.pixels > 0) {
        json["largest"] = cell.difference.largest;
        json["outline"] = cell.difference.outline_moved;
        json["strongest"] = cell.difference.strongest;
    }
    if (cell.frame) {
        json["frame"] = *cell.frame;
        json["picture"] = picture_source(out, cell.picture, room);
    }
    return json;
}

Json changed_file_json(const FileResult& file, const Path& out, std::size_t& room) {
    return {{"path", file.path},
            {"status", file.from.empty() ? file_status_names[std::size_t(file.status)] : "renamed"},
            {"summary", file.from.empty() ? file.summary : "from " + file.from},
            {"lines", file.lines},
            {"picture", file.picture.empty() ? "" : picture_source(out, file.picture, room)}};
}

Json rule_json(const std::vector<const CheckResult*>& group) {
    Json findings = Json::array();
    for (const CheckResult* found : group)
        findings += Json::array({found->file, found->object, found->message});
    return {{"severity", group[0]->severity}, {"rule", group[0]->rule}, {"findings", findings}};
}

}  // namespace

std::string built_in_page(const std::string& name, const std::vector<std::string>& scripts,
                          const std::string& json) {
    const auto file = [](const std::string& path) { return built_in_file("pages/" + path); };
    std::string code(file("page.js"));
    for (const std::string& script : scripts) code += file(script);
    return fmt::format(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<style>\n{}{}</style>\n{}<script type=\"application/json\" id=\"data\">{}</script>\n"
        "<script type=\"module\">\n{}</script>\n</html>\n",
        file("page.css"), file(name + ".css"), file(name + ".html"), json, code);
}

std::string report_html(const Results& results, const Path& out) {
    std::size_t room = max_embedded_bytes;
    const bool drawn = path_exists(out / findings_picture);
    Json data = {{"suite", results.suite},
                 {"passed", passed(results)},
                 {"verdict", verdict(results)},
                 {"command", approve_line(results, out)},
                 {"exhibits", drawn ? picture_source(out, findings_picture, room) : ""},
                 {"jobs", Json::array()},
                 {"files", Json::array()},
                 {"rules", Json::array()},
                 {"cells", Json::array()}};
    for (const JobResult& job : results.jobs) {
        data["jobs"] += {{"name", job.name},
                         {"cells", job.cells.size()},
                         {"same", std::ranges::count(job.cells, Status::same, &CellResult::status)},
                         {"error", job.error}};
    }
    for (const FileResult& file : results.files)
        data["files"] += changed_file_json(file, out, room);
    for (const auto& group : findings_by_rule(results)) data["rules"] += rule_json(group);
    for (const Failure& failure : failures(results))
        data["cells"] += failure_json(failure, out, room);
    return built_in_page("report",
                         {"report_viewer.js", "report_command.js", "report_list.js", "report.js"},
                         json_text(data));
}

}  // namespace voxrender
