#include "check/rules.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "core/unicode.h"

namespace voxrender {
namespace {

struct Rule {
    std::string_view name;
    Severity severity;
};

// Errors are what the game cannot load. What it loads and shows badly is a warning.
// Users' rigs and suites hold these names, so they never change.
const std::vector<Rule> rules = {
    {"unreadable-file", Severity::error},    {"damaged-file", Severity::warning},
    {"unknown-object", Severity::error},     {"unnamed-object", Severity::error},
    {"repeated-object", Severity::error},    {"empty-object", Severity::error},
    {"hidden-object", Severity::warning},    {"missing-object", Severity::warning},
    {"nameless-piece", Severity::warning},   {"unsplit-model", Severity::note},
    {"canvas-size", Severity::error},        {"object-moved", Severity::error},
    {"object-turned", Severity::warning},    {"out-of-range", Severity::warning},
    {"wrong-part", Severity::warning},       {"body-height", Severity::warning},
    {"limb-length", Severity::warning},      {"joint-cap", Severity::warning},
    {"stray-voxels", Severity::warning},     {"cut-apart", Severity::warning},
    {"built-backwards", Severity::warning},  {"slot-unused", Severity::note},
    {"slot-misused", Severity::warning},     {"slot-lookalike", Severity::warning},
    {"stray-marker", Severity::warning},     {"hat-band", Severity::warning},
    {"coincident-faces", Severity::warning}, {"quad-budget", Severity::warning},
    {"marker-count", Severity::error},       {"marker-adrift", Severity::warning},
    {"weapon-size", Severity::warning},      {"weapon-direction", Severity::warning},
    {"under-floor", Severity::warning},      {"above-floor", Severity::warning},
    {"joint-hole", Severity::warning},       {"joint-limit", Severity::warning},
    {"through-body", Severity::warning},     {"buried-part", Severity::warning},
    {"out-of-reach", Severity::warning},     {"poses-skipped", Severity::note},
};

const Names severity_names = {"off", "note", "warning", "error"};

}  // namespace

const std::string& severity_name(Severity severity) {
    return severity_names[static_cast<std::size_t>(severity)];
}

void set_severity(Severities& severities, const std::string& glob, const std::string& severity,
                  const Place& where) {
    const auto chosen = Severity(choice_value({severity, where}, "severity", severity_names));
    bool matched = false;
    for (const std::string& name : names_of(rules)) {
        if (!glob_matches(glob, name)) continue;
        severities[name] = chosen;
        matched = true;
    }
    if (!matched) throw Error(where, unknown_name("rule", glob, names_of(rules)));
}

Severity severity_of(const std::string& rule, const Severities& user, const Severities& rig) {
    if (user.contains(rule)) return user.at(rule);
    return rig.contains(rule) ? rig.at(rule) : rules.at(index_named(rules, rule)).severity;
}

std::string finding_line(const Finding& finding) {
    return printable(fmt::format(
        "{}{}: {}: {}{} [{}]", finding.file,
        finding.line == 0 ? "" : fmt::format(":{}", finding.line), severity_name(finding.severity),
        finding.object.empty() ? "" : finding.object + ": ", finding.message, finding.rule));
}

std::string count_findings(const std::vector<Finding>& findings) {
    Names counts;
    for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
        const auto count = std::ranges::count(findings, severity, &Finding::severity);
        if (count > 0) counts.push_back(counted(count, severity_name(severity)));
    }
    return counts.empty() ? "no findings" : join(counts);
}

}  // namespace voxrender
