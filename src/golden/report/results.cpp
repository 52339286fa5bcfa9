#include "golden/report/results.h"

#include <algorithm>

namespace voxrender {

Tally tally(const Results& results) {
    Tally total;
    for (const JobResult& job : results.jobs) {
        for (const CellResult& cell : job.cells) ++total.by_status[std::size_t(cell.status)];
        total.cells += job.cells.size();
        total.broken_jobs += job.error.empty() ? 0 : 1;
    }
    total.failed_checks = std::ranges::count(results.findings, true, &CheckResult::fails);
    total.broken_checks =
        std::ranges::count(results.findings, broken_check_rule, &CheckResult::rule);
    return total;
}

bool passed(const Results& results) {
    const Tally total = tally(results);
    return total.of(Status::same) == total.cells && total.broken_jobs == 0 &&
           total.failed_checks == 0 && (total.cells > 0 || results.shard.count > 1);
}

std::vector<Failure> failures(const Results& results) {
    std::vector<Failure> found;
    for (const JobResult& job : results.jobs) {
        for (const CellResult& cell : job.cells) {
            if (cell.status != Status::same) found.push_back({&job, &cell});
        }
    }
    std::ranges::stable_sort(found, [](Failure first, Failure second) {
        return std::pair(first.cell->status, second.cell->difference.pixels) <
               std::pair(second.cell->status, first.cell->difference.pixels);
    });
    return found;
}

std::map<std::string, std::vector<Failure>> failures_by_file(const std::vector<Failure>& failed) {
    std::map<std::string, std::vector<Failure>> found;
    for (const Failure failure : failed) {
        for (const std::string& file : failure.cell->files) found[file].push_back(failure);
    }
    return found;
}

}  // namespace voxrender
