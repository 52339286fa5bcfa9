// summary.md. It has lists and no tables, so that it also reads as plain text.
#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"
#include "golden/escape.h"
#include "golden/report/reports.h"

namespace voxrender {
namespace {

constexpr std::size_t most_summary_items = 40;

// The first `most` items as a list, and how many more the report has.
std::string bullets(std::vector<std::string> items, std::size_t most, const char* indent = "") {
    if (items.size() > most + 1) {
        items[most] = fmt::format("and {} more, in the report", items.size() - most);
        items.resize(most + 1);
    }
    std::string list;
    for (const std::string& item : items) list += fmt::format("\n{}- {}", indent, item);
    return list;
}

std::string summary_section(const std::string& title, std::vector<std::string> items) {
    if (items.empty()) return "";
    return fmt::format("\n### {}\n{}\n", title, bullets(std::move(items), most_summary_items));
}

// "164 cells: 160 in `poses`, 4 in `colors`"
std::string cells_by_job(const std::vector<Failure>& failed) {
    if (failed.empty()) return "no cell";
    std::map<const JobResult*, std::size_t> counts;
    for (const Failure failure : failed) ++counts[failure.job];
    std::vector<std::string> jobs;
    jobs.reserve(counts.size());
    for (const auto& [job, count] : counts)
        jobs.push_back(fmt::format("{} in {}", count, markdown_code(job->name)));
    if (jobs.size() == 1)
        return counted(failed.size(), "cell") + " in " + markdown_code(failed[0].job->name);
    return counted(failed.size(), "cell") + ": " + first_few(jobs, 6);
}

std::string file_item(const Results& results, const Path& out, const FileResult& file,
                      std::vector<Failure> cells) {
    const Names lines = mapped(file.lines, markdown_code);
    std::vector<std::string> advice = {"It explains " + cells_by_job(cells) + '.'};
    const std::size_t shared =
        std::erase_if(cells, [](Failure failure) { return failure.cell->files.size() > 1; });
    if (shared > 0) advice[0] += fmt::format(" Another file also changed {} of them.", shared);
    const std::string word = (file.path.starts_with('-') ? "=" : " ") + shell_word(file.path);
    const std::string command = approve_advice(results, out, cells, " --file" + word);
    if (!command.empty()) advice.push_back("Accept it: " + markdown_code(command));
    return describe(file, markdown_code) + bullets(lines, 6, "  ") + bullets(advice, 2, "  ");
}

// One for each kind of change: the cells of one job that changed in the same parts.
std::vector<std::string> cell_items(const std::vector<Failure>& failed) {
    struct Kind {
        Failure worst;
        std::vector<std::string> cells;
    };
    std::vector<Kind> kinds;
    std::map<std::string, std::size_t> numbers;
    for (const Failure failure : failed) {
        const CellResult& cell = *failure.cell;
        const std::string key =
            join({failure.job->name, status_name(cell.status),
                  describe_parts(cell.explanation, valid_utf8), describe_causes(cell.explanation)});
        const auto [entry, added] = numbers.emplace(key, kinds.size());
        if (added) kinds.push_back({failure});
        kinds[entry->second].cells.push_back(markdown_code(cell.name));
    }
    std::vector<std::string> items;
    for (const auto& [worst, cells] : kinds) {
        const CellResult& cell = *worst.cell;
        std::string item = fmt::format("{}: {} {}", markdown_code(worst.job->name), cells.size(),
                                       status_name(cell.status));
        if (cell.difference.pixels > 0)
            item += ", by up to " + counted(cell.difference.pixels, "pixel");
        if (cell.status == Status::changed) item += "; " + describe_causes(cell.explanation);
        if (!cell.explanation.parts.empty())
            item += ": " + describe_parts(cell.explanation, markdown_code);
        if (!cell.message.empty()) item += "; " + markdown_code(cell.message);
        items.push_back(item + "\n  - " + first_few(cells, 3));
    }
    return items;
}

// One for each error, however many jobs it stopped.
std::vector<std::string> broken_items(const Results& results) {
    std::map<std::string, std::vector<std::string>> jobs_by_error;
    for (const JobResult& job : results.jobs) {
        if (!job.error.empty()) jobs_by_error[job.error].push_back(markdown_code(job.name));
    }
    std::vector<std::string> items;
    items.reserve(jobs_by_error.size());
    for (const auto& [error, jobs] : jobs_by_error) {
        std::vector<std::string> lines = split_list(error, '\n');
        for (std::string& line : lines) line = markdown_code(line);
        items.push_back(first_few(jobs, 6) + bullets(lines, 6, "  "));
    }
    return items;
}

std::string rule_item(const std::vector<const CheckResult*>& group) {
    const Names lines =
        mapped(group, [](const CheckResult* found) { return markdown_code(found->text); });
    return fmt::format("{}: {}{}", markdown_code(group[0]->rule),
                       counted(group.size(), group[0]->severity), bullets(lines, 3, "  "));
}

}  // namespace

std::string summary_markdown(const Results& results, const Path& out) {
    const std::vector<Failure> failed = failures(results);
    auto by_file = failures_by_file(failed);
    std::vector<std::string> files(results.files.size());
    for (std::size_t i = 0; i < std::min(files.size(), most_summary_items + 1); ++i)
        files[i] = file_item(results, out, results.files[i], by_file[results.files[i].path]);
    const Names rules = mapped(findings_by_rule(results), rule_item);

    std::string markdown =
        fmt::format("## Golden images {}: {}\n", passed(results) ? "passed" : "failed",
                    verdict(results, markdown_code));
    markdown += summary_section(counted(files.size(), "file") + " changed", files);
    markdown += summary_section(counted(tally(results).broken_jobs, "job") + " not rendered",
                                broken_items(results));
    markdown += summary_section("Cells, worst first", cell_items(failed));
    if (!failed.empty()) markdown += "\nThe pictures are in `report.html`.\n";
    if (const std::string advice = approve_advice(results, out, failed); !advice.empty()) {
        markdown += "To accept all of it:\n\n";
        for (const std::string& line : split_list(advice, '\n')) markdown += "    " + line + '\n';
    }
    return markdown +
           summary_section("Checks: " + counted(results.findings.size(), "finding"), rules);
}

}  // namespace voxrender
