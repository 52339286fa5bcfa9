// voxrender check: what would go wrong with these files in the game.
#include "check/check.h"

#include <fmt/core.h>

#include <algorithm>

#include "check/exhibit.h"
#include "cli/command.h"
#include "cli/terminal.h"
#include "core/json.h"
#include "core/text.h"
#include "core/unicode.h"
#include "image/image_file.h"

namespace voxrender {
namespace {

struct CheckArguments {
    CheckOptions check;
    bool json = false;
    bool github = false;
    Path out;
};

std::string finding_json(const Finding& finding) {
    Json voxels = Json::array();
    for (const glm::ivec3 voxel : finding.voxels) voxels += {voxel.x, voxel.y, voxel.z};
    return json_text({{"file", finding.file},
                      {"object", finding.object},
                      {"rule", finding.rule},
                      {"severity", severity_name(finding.severity)},
                      {"message", finding.message},
                      {"pose", finding.pose},
                      {"line", finding.line},
                      {"voxels", voxels}});
}

// A workflow command ends at a line break, and a property at a comma or a colon too.
std::string workflow_text(std::string_view text, std::string_view special) {
    std::string escaped;
    for (const char letter : text) {
        if (letter == '%' || std::iscntrl(static_cast<unsigned char>(letter)) != 0 ||
            special.find(letter) != std::string_view::npos) {
            escaped += fmt::format("%{:02X}", letter);
        } else {
            escaped += letter;
        }
    }
    return printable(escaped);
}

std::string annotation(const Finding& finding) {
    const std::string object = finding.object.empty() ? "" : finding.object + ": ";
    return fmt::format(
        "::{} file={},{}title={}::{}",
        finding.severity == Severity::note ? "notice" : severity_name(finding.severity),
        workflow_text(Path(finding.file).lexically_normal().generic_string(), ",:"),
        finding.line == 0 ? "" : fmt::format("line={},", finding.line), finding.rule,
        workflow_text(object + finding.message, ""));
}

void print_findings(const CheckArguments& given, const std::vector<Finding>& findings) {
    std::vector<std::string> objects;
    for (const Finding& finding : findings) {
        if (given.json) {
            objects.push_back("\n  " + finding_json(finding));
            continue;
        }
        print_line(finding_line(finding));
        if (given.github) fmt::print("{}\n", annotation(finding));
    }
    if (given.json) {
        print_lines(fmt::format("{{\"findings\": [{}{}]}}\n", join(objects, ","),
                                objects.empty() ? "" : "\n"));
    }
    std::fflush(stdout);  // In a log of both streams, the summary comes last.
}

int run_check(CheckArguments& given, const Reporter& reporter) {
    if (given.json && given.github) throw Error("--github", "choose it or --json, not both");
    given.check.wants_exhibits = !given.out.empty();
    if (!given.out.empty()) check_image_format(given.out);
    const CheckReport report = run_checks(given.check, reporter);
    print_findings(given, report.findings);
    const std::string summary = "Checked " + check_summary(report);
    print_status(summary);
    if (!given.out.empty()) {
        protect_inputs(given.out, report.inputs);
        write_image(given.out, draw_findings(report.findings, summary));
    }
    const auto is_failure = [&](const Finding& one) { return fails(one, given.check.strict); };
    return std::ranges::any_of(report.findings, is_failure) ? exit_findings : exit_fine;
}

}  // namespace

Command check_command() {
    const auto given = std::make_shared<CheckArguments>();
    std::vector<Option> options = {
        argument("PATH...", "Models, or folders of them", given->check.paths),
        path_option("out", "FILE", "A picture of the findings", given->out),
        flag_option("json", "Print the findings as JSON", given->json),
        flag_option("github", "Print a GitHub Actions annotation for each too", given->github)};
    append(options, check_options(given->check));
    return {
        "check",
        "Find what would go wrong in the game, in files and in poses",
        {"check art", "check hero.vox --clip walk -o findings.png", "check art --strict --json"},
        options,
        [given](const Reporter& reporter) { return run_check(*given, reporter); }};
}

}  // namespace voxrender
