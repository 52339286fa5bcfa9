// The commands that work on a suite: init, test, merge, approve, store and run.
#include <fmt/core.h>

#include "cli/command.h"
#include "cli/terminal.h"
#include "core/text.h"
#include "golden/approve.h"
#include "golden/escape.h"
#include "golden/gallery.h"
#include "golden/report/reports.h"
#include "golden/suite/starter.h"
#include "golden/test.h"

namespace voxrender {
namespace {

// Each command fills in those that it has.
struct SuiteArguments {
    Path suite;
    std::vector<Path> shards;
    TestOptions test;
    ApproveOptions approve;
    Isa isa = Isa::best;
};

Option suite_option(Path& target) {
    return argument("SUITE", "The suite's TOML file", target);
}

Option out_folder_option(const std::string& help, Path& target) {
    return required(path_option("out", "DIR", help, target));
}

Option jobs_option(std::vector<std::string>& target) {
    return list_option("job", "GLOB,...", "Only these jobs", target);
}

Shard shard_value(const OptionValue& value) {
    const std::vector<std::string> numbers = split_list(value.text, '/');
    if (numbers.size() != 2) {
        throw Error(value.where,
                    quote(value.text) + " is not I/N, such as 1/4 for the first of four");
    }
    const int count = whole_value({numbers[1], value.where}, 1, 10'000);
    return {whole_value({numbers[0], value.where}, 1, count), count};
}

// Prints the verdict, and returns its exit status.
int conclude(const Results& results, const Path& out) {
    for (const std::string& line : terminal_summary(results, out)) print_status(line);
    const Tally total = tally(results);
    if (total.broken_jobs + total.broken_checks > 0) return exit_error;
    return passed(results) ? exit_fine : exit_findings;
}

void print_approval(const Approval& approval, const ApproveOptions& options) {
    if (options.dry_run) {
        for (const std::string& cell : approval.accepted) print_line("approve " + cell);
        for (const std::string& cell : approval.pruned) print_line("prune " + cell);
        for (const Path& file : approval.files.written) print_line("write " + file.string());
        for (const Path& file : approval.files.deleted) print_line("delete " + file.string());
    }
    std::string text = fmt::format("{}{} approved", options.dry_run ? "dry run: " : "",
                                   counted(approval.accepted.size(), "cell"));
    if (options.prune) text += fmt::format(", {} pruned", approval.pruned.size());
    text += fmt::format("; {} {}", counted(approval.files.written.size(), "file"),
                        options.dry_run ? "would be written" : "written");
    if (!approval.files.deleted.empty()) {
        text += fmt::format(", {} deleted", approval.files.deleted.size());
    }
    if (approval.shared > 0) {
        text += fmt::format("\n  left {} that also changed through something else",
                            counted(approval.shared, "cell"));
    }
    if (approval.orphans_kept > 0 && !options.prune) {
        text += fmt::format("\n  kept {}, which only --prune deletes",
                            counted(approval.orphans_kept, "orphaned golden"));
    }
    print_status(text);
}

}  // namespace

Command init_command() {
    const auto assets = std::make_shared<Path>();
    const auto suite = std::make_shared<Path>("suite.toml");
    return {"init",
            "Write a starter suite for a folder of assets",
            {"init art"},
            {argument("DIR", "The folder of models", *assets),
             path_option("out", "SUITE", "The file to write (suite.toml)", *suite)},
            [assets, suite](const Reporter&) {
                const std::size_t jobs = write_starter_suite(*assets, *suite);
                print_status(fmt::format("wrote {} with {}\n  next: voxrender test {} --out report",
                                         suite->string(), counted(jobs, "job"),
                                         shell_word(suite->generic_string())));
                return exit_fine;
            }};
}

Command test_command() {
    const auto given = std::make_shared<SuiteArguments>();
    TestOptions& test = given->test;
    return {
        .name = "test",
        .summary = "Compare a suite's cells with their goldens",
        .examples = {"test suite.toml --out report", "test suite.toml --against main --out report",
                     "test suite.toml --shard 1/2 --out first"},
        .options = {suite_option(given->suite),
                    out_folder_option("Where the report and the changed pictures go", test.out),
                    jobs_option(test.jobs),
                    {"against", "REV",
                     "Compare with the suite as git has it at REV, not with goldens",
                     [&test](const OptionValue& value) {
                         if (value.text.empty()) throw Error(value.where, "the revision is empty");
                         test.against = value.text;
                     }},
                    {"shard", "I/N", "Only share I of N, counted from 1; `merge` joins the results",
                     [&test](const OptionValue& value) { test.shard = shard_value(value); }}},
        .run =
            [given, &test](const Reporter& reporter) {
                return conclude(test_suite(read_suite(given->suite, given->isa), test, reporter),
                                test.out);
            },
        .clear_stale = [&test] { clear_reports(test.out); },
        .isa = &given->isa};
}

Command merge_command() {
    const auto given = std::make_shared<SuiteArguments>();
    std::vector<Path>& shards = given->shards;
    Path& out = given->test.out;
    return {.name = "merge",
            .summary = "Join the shards of a test into one report",
            .examples = {"merge first second --out report"},
            .options = {argument("SHARD...", "The output folder of each `test --shard`", shards),
                        out_folder_option("Where the whole report goes", out)},
            .run = [given, &out](
                       const Reporter&) { return conclude(merge_shards(given->shards, out), out); },
            .clear_stale =
                [&shards, &out] {
                    if (!is_one_of(out, shards)) clear_reports(out);
                }};
}

Command approve_command() {
    const auto given = std::make_shared<SuiteArguments>();
    ApproveOptions& options = given->approve;
    return {
        "approve",
        "Make a test's pictures the goldens",
        {"approve suite.toml --from report", "approve suite.toml --from report --file art/hero.vox",
         "approve suite.toml --from report --prune --dry-run"},
        {suite_option(given->suite),
         argument("[GLOB...]", "Only these jobs or cells, as in 'poses/katana/*'",
                  [&options](const OptionValue& value) { options.globs.push_back(value.text); }),
         required(
             path_option("from", "DIR", "The folder that `test` or `merge` wrote", options.from)),
         repeating({"file", "PATH",
                    "Only the cells that changed through this file alone, or these files",
                    [&options](const OptionValue& value) { options.files.push_back(value.text); }}),
         flag_option("prune", "Also delete the goldens that the suite no longer makes",
                     options.prune),
         flag_option("dry-run", "List what would change, and change nothing", options.dry_run)},
        [given, &options](const Reporter& reporter) {
            print_approval(approve(read_suite(given->suite), options, reporter), options);
            return exit_fine;
        }};
}

Command store_command() {
    const auto suite = std::make_shared<Path>();
    const auto store = std::make_shared<std::size_t>();
    const auto choose = [store](const OptionValue& value) {
        *store = choice_value(value, "store", store_names);
    };
    return {"store",
            "Keep a suite's goldens as sources or as images",
            {"store suite.toml images"},
            {suite_option(*suite), argument("sources|images", "Where they go", choose)},
            [suite, store](const Reporter& reporter) {
                const FileChanges files = change_store(read_suite(*suite), Store(*store), reporter);
                print_status(fmt::format("the goldens are kept as {}; {} written, {} deleted",
                                         store_names[*store], counted(files.written.size(), "file"),
                                         files.deleted.size()));
                return exit_fine;
            }};
}

Command run_command() {
    const auto given = std::make_shared<SuiteArguments>();
    Path& out = given->test.out;
    return {.name = "run",
            .summary = "Render a suite's jobs, with a gallery page",
            .examples = {"run suite.toml --out gallery"},
            .options = {suite_option(given->suite),
                        out_folder_option("Where the pictures and index.html go", out),
                        jobs_option(given->test.jobs)},
            .run =
                [given, &out](const Reporter& reporter) {
                    const Gallery gallery = run_suite(read_suite(given->suite, given->isa),
                                                      given->test.jobs, out, reporter);
                    print_status("wrote " + counted(gallery.files, "file") + ": look at " +
                                 (out / gallery_file).string());
                    return gallery.broken_jobs > 0 ? exit_error : exit_fine;
                },
            .clear_stale = [&out] { clear_gallery(out); },
            .isa = &given->isa};
}

}  // namespace voxrender
