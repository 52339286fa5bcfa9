#include "golden/report/reports.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"
#include "core/folders.h"
#include "core/text.h"
#include "golden/escape.h"
#include "golden/report/pictures.h"

namespace voxrender {
namespace {

constexpr const char* report_file = "report.html";
constexpr const char* junit_file = "junit.xml";
constexpr const char* summary_file = "summary.md";

void remove_stale(const Path& file) {
    std::error_code failure;
    std::filesystem::remove(file, failure);
    if (!failure || failure == std::errc::not_a_directory) return;
    throw Error(file, "cannot remove the last run's file: " + failure.message());
}

}  // namespace

std::string first_few(std::vector<std::string> items, std::size_t most) {
    if (items.size() <= most) return join(items);
    const std::size_t more = items.size() - most;
    items.resize(most);
    return fmt::format("{} and {} more", join(items), more);
}

std::string describe_parts(const Explanation& explanation, Escape escape) {
    std::vector<std::string> parts;
    for (const PartChange& part : explanation.parts) {
        parts.push_back(escape(fmt::format("{} ({})", part.name, join(part.aspects))));
    }
    return first_few(parts, 6);
}

std::string verdict(const Results& results, Escape escape) {
    const Tally total = tally(results);
    std::vector<std::string> counts;
    if (total.broken_jobs > 0)
        counts.push_back(counted(total.broken_jobs, "job") + " not rendered");
    if (total.failed_checks > 0)
        counts.push_back(counted(total.failed_checks, "check") + " failed");
    for (std::size_t status = 0; status < status_names.size(); ++status) {
        const std::size_t count = total.by_status[status];
        if (count > 0) counts.push_back(fmt::format("{} {}", count, status_names[status]));
    }
    const Shard shard = results.shard;
    if (counts.empty())
        counts.emplace_back(shard.count > 1 ? "no cells" : "the suite has no cells");
    if (!results.against.empty()) counts.back() += " against " + escape(results.against);
    if (shard.count == 1) return join(counts);
    return fmt::format("{} in shard {}/{}", join(counts), shard.number, shard.count);
}

std::string describe(const Difference& difference) {
    return fmt::format("{}, by up to {}{}", counted(difference.pixels, "pixel"), difference.largest,
                       difference.outline_moved ? "; the outline moved" : "");
}

std::string describe_causes(const Explanation& explanation) {
    std::vector<std::string> causes;
    for (const std::string& cause : explanation.causes) causes.push_back("the " + cause);
    if (causes.size() < 2) return join(causes) + " changed";
    const std::string last = causes.back();
    causes.pop_back();
    return fmt::format("{} and {} changed", join(causes), last);
}

std::string describe(const CellResult& cell) {
    if (cell.status == Status::unreadable) return cell.message;
    if (cell.status == Status::added) return "it has no golden yet";
    if (cell.status == Status::orphaned) return "the suite no longer makes it";
    const std::string parts = describe_parts(cell.explanation, valid_utf8);
    std::string measures = cell.difference.pixels > 0 ? describe(cell.difference) + "; " : "";
    if (!cell.message.empty()) measures += cell.message + "; ";
    return fmt::format("{}{}{}", measures, describe_causes(cell.explanation),
                       parts.empty() ? "" : ": " + parts);
}

std::string describe(const FileResult& file, Escape escape) {
    if (!file.from.empty()) return escape(file.path) + " renamed from " + escape(file.from);
    return fmt::format("{} {}{}", escape(file.path), file_status_names[std::size_t(file.status)],
                       file.summary.empty() ? "" : ": " + escape(file.summary));
}

std::vector<std::vector<const CheckResult*>> findings_by_rule(const Results& results) {
    std::map<std::tuple<bool, bool, std::string>, std::vector<const CheckResult*>> by_rule;
    for (const CheckResult& found : results.findings) {
        by_rule[{found.severity != "error", found.severity != "warning", found.rule}].push_back(
            &found);
    }
    std::vector<std::vector<const CheckResult*>> groups;
    groups.reserve(by_rule.size());
    for (auto& [key, group] : by_rule) groups.push_back(std::move(group));
    return groups;
}

std::string approve_line(const Results& results, const Path& out) {
    if (!results.against.empty()) return "";
    const auto path_word = [](const std::string& path) {
        return shell_word(path.starts_with('-') ? "./" + path : path);
    };
    return fmt::format("voxrender approve {} --from {}", path_word(results.suite),
                       path_word(out.generic_string()));
}

std::string approve_advice(const Results& results, const Path& out,
                           const std::vector<Failure>& failed, const std::string& words) {
    const std::string line = approve_line(results, out);
    if (line.empty() || failed.empty()) return "";
    const bool orphans = std::ranges::any_of(
        failed, [](Failure failure) { return failure.cell->status == Status::orphaned; });
    return line + words + (orphans ? " --prune" : "");
}

std::vector<std::string> terminal_summary(const Results& results, const Path& out) {
    constexpr std::size_t most_listed = 10;
    std::vector<std::string> lines;
    for (const auto& group : findings_by_rule(results)) {
        for (const CheckResult* finding : group) {
            if (finding->fails && lines.size() < most_listed) lines.push_back(finding->text);
        }
    }
    const std::vector<Failure> failed = failures(results);
    for (std::size_t i = 0; i < std::min(failed.size(), most_listed); ++i) {
        const auto [job, cell] = failed[i];
        lines.push_back(fmt::format("{}: {}: {}", full_name(*job, *cell), status_name(cell->status),
                                    describe(*cell)));
    }
    if (failed.size() > most_listed) {
        lines.push_back(fmt::format("and {} more", failed.size() - most_listed));
    }
    if (passed(results)) return {"passed: " + verdict(results)};
    // Last, where a terminal leaves them in sight.
    for (std::size_t i = 0; i < std::min(results.files.size(), most_listed); ++i)
        lines.push_back(describe(results.files[i], valid_utf8));
    if (results.files.size() > most_listed)
        lines.push_back("and " + counted(results.files.size() - most_listed, "more file"));
    lines.push_back("failed: " + verdict(results));
    lines.push_back("  look at " + (out / report_file).string());
    const std::string advice = approve_advice(results, out, failed);
    if (!advice.empty()) lines.push_back("  accept with: " + advice);
    return lines;
}

void clear_reports(const Path& out) {
    if (out.empty()) return;
    for (const char* name : {results_file, report_file, junit_file, summary_file}) {
        remove_stale(out / name);
    }
    std::ranges::for_each(pictures_in(out), remove_stale);
}

void clear_gallery(const Path& out) {
    if (out.empty()) return;
    remove_stale(out / gallery_file);
    for (const Path& file : entries_of(out / gallery_folder)) {
        if (glob_matches("cells-[0-9]*-[0-9]*.png", file.filename().string())) remove_stale(file);
    }
}

void write_reports(const Results& results, const Path& out) {
    write_file(out / report_file, report_html(results, out));
    write_file(out / junit_file, junit_xml(results));
    write_file(out / summary_file, summary_markdown(results, out));
    write_file(out / results_file, results_json(results));
}

}  // namespace voxrender
