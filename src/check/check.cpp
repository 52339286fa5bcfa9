#include "check/check.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "check/poses.h"
#include "check/subject.h"
#include "core/folders.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "core/text.h"

namespace voxrender {
namespace {

namespace fs = std::filesystem;

// A file whose names are mostly wrong follows no rig, and yet was evidently meant to.
bool is_meant_for(const Model& file, const Rig& rig) {
    if (file.has_front) return false;  // It stands by itself, on joints of its own.
    std::set<std::string> names;
    for (const RigPart& part : rig.parts) names.insert(lower_case(part.name));
    const std::size_t fitting = std::ranges::count_if(file.parts, [&](const Part& object) {
        return rig.canvas == object.grid->size || names.contains(lower_case(object.name));
    });
    return 2 * fitting > file.parts.size();
}

// A weapon is still a weapon when all of it is hidden.
FileRole role_of(Model file, const Path& path, const std::shared_ptr<const Rig>& rig) {
    if (std::ranges::all_of(file.parts, &Part::hidden)) {
        for (Part& part : file.parts) part.hidden = false;
    }
    return classify_file(file, path, rig);
}

struct SolvedMoves {
    Moves moves;
    std::vector<SolvedPose> poses;
};

// The same for characters whose poses work out the same, as all outfits on one template do.
std::string moves_key(const Character& character, const MoveOptions& asked) {
    const Skeleton& skeleton = character.skeleton;
    std::string key = fmt::format(
        "moves {}\n{}\n{}\n{}\n{}\n{} {}\n", skeleton.rig->name, skeleton.rig->file.string(),
        asked.table.string(), join(asked.poses), join(asked.clips), character.has_body,
        character.clips.empty() && !skeleton.rig->fit ? "" : character.name);
    const auto add = [&key](glm::dvec3 point) {
        key += fmt::format(" {} {} {}", point.x, point.y, point.z);
    };
    add(skeleton.from_rig[3]);
    for (std::size_t i = 0; i < skeleton.joints.size(); ++i) {
        const Joint& joint = skeleton.joints[i];
        key += fmt::format("\n{} {}", joint.name, joint.parent.value_or(0));
        add(joint.pivot);
        const RigPart* part = find_named(skeleton.rig->parts, joint.name);
        if (part != nullptr && part->worn) continue;
        const Extent box = rest_box(skeleton, i);
        add(box.low);
        add(box.high);
    }
    return key;
}

struct TrialOutcome {
    CheckReport report;
    CheckedPoses checked;  // Kept for a body that skins will be tried on.
};

struct Checker {
    const CheckOptions& options;
    const Reporter& reporter;
    AssetCache& cache;
    std::map<Path, CharacterOptions> projects;  // By folder.
    std::vector<CheckSubject> subjects;
    std::map<Path, std::size_t> by_path;  // Their places, by absolute path.
    CheckReport report;
    std::set<std::string> said;  // The findings of whole characters, which a skin need not repeat.
    std::map<const CheckSubject*, CheckedPoses> bodies_checked;

    const CharacterOptions& project_of(const Path& file) {
        const auto [project, is_new] = projects.try_emplace(file.parent_path(), options.character);
        if (!is_new) return project->second;
        CharacterOptions& own = project->second;
        own.files = {file};
        own.moves.whole_table = true;
        if (const auto table = apply_project_defaults(own)) report.inputs.push_back(*table);
        // A fault in the rig is the run's, not one file's.
        if (const auto rig = cache.rig(own.dress.rig)) {
            std::ignore = limits_of(rig);
            if (!rig->file.empty()) report.inputs.push_back(rig->file);
        }
        return own;
    }

    [[nodiscard]] std::shared_ptr<const Limits> limits_of(
        const std::shared_ptr<const Rig>& rig) const {
        if (rig->fit) return std::make_shared<Limits>(read_limits(rig));
        return cache.get<Limits>(fmt::format("limits {}\n{}", rig->name, rig->file.string()),
                                 [&] { return read_limits(rig); });
    }

    void list_subjects() {
        const auto add = [&](const Path& path, bool from_folder) {
            const auto [place, is_new] =
                by_path.emplace(fs::absolute(path).lexically_normal(), subjects.size());
            if (is_new) {
                subjects.push_back({path, &project_of(path)});
                report.inputs.push_back(path);
            }
            subjects[place->second].from_folder |= from_folder;
        };
        for (const Path& path : options.paths) {
            std::error_code failure;
            if (!fs::is_directory(path, failure)) {
                if (path != "-" && !fs::exists(path, failure) && !failure) {
                    throw Error(path, "there is no such file or folder");
                }
                add(path, false);
                continue;
            }
            std::vector<Path> models = files_under(path);
            std::erase_if(models, [](const Path& file) { return !is_model_file(file); });
            if (models.empty()) throw Error(path, "there is no model in it to check");
            for (const Path& model : models) add(model.lexically_normal(), true);
        }
    }

    [[nodiscard]] std::vector<Finding> about_file(const Path& path, const std::string& rule,
                                                  const std::string& message) const {
        const Severity severity = severity_of(rule, options.severities, {});
        if (severity == Severity::off) return {};
        return {{.file = path.string(),
                 .rule = rule,
                 .severity = severity,
                 .message = join(split_list(message, '\n'), "; ")}};
    }

    void apply_rules(CheckSubject& subject, const Model& file) const {
        const FileRole role = role_of(file, subject.path, cache.rig(subject.options->dress.rig));
        if (role.kind == FileKind::scene && !is_meant_for(file, *role.rig)) return;
        const std::shared_ptr<const Limits> limits = limits_of(role.rig);
        const Judge judge{*limits, options.severities, options.wants_exhibits};
        Inspection inspection{judge, subject.path, file, role};
        open_objects(inspection);
        if (role.kind == FileKind::item) {
            check_item(inspection);
        } else {
            check_objects(inspection);
            check_parts(inspection);
            check_facing(inspection);
        }
        check_pieces(inspection);
        check_surfaces(inspection);
        std::ranges::move(inspection.findings, std::back_inserter(subject.findings));
        subject.rig = role.rig;
        subject.is_piece = role.kind != FileKind::scene;
        subject.supplies = {role.item};
        for (const Object& object : inspection.objects) subject.supplies.push_back(object.name());
        subject.has_body =
            role.kind == FileKind::rigged &&
            std::ranges::any_of(subject.supplies, [&](const std::string& name) {
                return is_trunk_or_limb(find_named(role.rig->parts, name), *role.rig);
            });
        subject.is_body = subject.has_body && is_default_body(subject.path, *role.rig);
    }

    void check_file(CheckSubject& subject) const {
        const auto add = [&](const std::string& rule, const std::string& message) {
            std::ranges::move(about_file(subject.path, rule, message),
                              std::back_inserter(subject.findings));
        };
        const Reporter listener{.report = [&](const Diagnostic& heard) {
            if (heard.severity == Severity::warning) add("damaged-file", heard.text);
        }};
        try {
            within_memory(subject.path.string(), [&] {
                apply_rules(subject,
                            read_model(subject.path, subject.options->dress.read, listener));
            });
            subject.readable = true;
        } catch (const Error& error) {
            const bool has_place = to_string(error.place) != subject.path.string();
            add("unreadable-file", has_place ? placed_text(error) : error.text);
        }
    }

    [[nodiscard]] const CheckSubject* subject_at(const Path& path) const {
        const auto found = by_path.find(fs::absolute(path).lexically_normal());
        return found == by_path.end() ? nullptr : &subjects[found->second];
    }

    // A hat or a weapon alone is tried on the default body. Empty if there is none.
    [[nodiscard]] static std::vector<Path> files_to_wear(const Trial& trial) {
        std::vector<Path> files(trial.files.size());
        std::ranges::transform(trial.files, files.begin(), &CheckSubject::path);
        if (std::ranges::any_of(trial.files, &CheckSubject::has_body)) return files;
        const auto rigged =
            std::ranges::find_if(trial.files, [](auto* file) { return !!file->rig; });
        const auto assets = assets_folder(files[0], trial.files[0]->options->dress);
        if (rigged == trial.files.end() || !assets) return {};
        files.insert(files.begin(), *assets / (*rigged)->rig->body);
        return fs::is_regular_file(files[0]) ? files : std::vector<Path>();
    }

    // The last of them that supplies the object, or else the body that wears it.
    [[nodiscard]] Path file_to_blame(const std::vector<Path>& files,
                                     const std::string& object) const {
        Path supplier;
        Path wearer = files[0];
        for (const Path& file : files) {
            const CheckSubject* subject = subject_at(file);
            if (subject != nullptr && contains(subject->supplies, object)) supplier = file;
            if (subject != nullptr && subject->has_body) wearer = file;
        }
        return supplier.empty() ? wearer : supplier;
    }

    [[nodiscard]] TrialOutcome try_character(const Trial& trial) const {
        const CharacterOptions& asked = *trial.files[0]->options;
        const auto skipped = [&](const std::string& why) {
            const CheckSubject& subject = trial.tried != nullptr ? *trial.tried : *trial.files[0];
            return TrialOutcome{{about_file(subject.path, "poses-skipped", why)}};
        };
        // What loading warns of in the checked files, the rules have said better.
        const Reporter quieter{.report = [&](const Diagnostic& heard) {
            const bool said_better =
                heard.severity == Severity::warning && subject_at(heard.place.file) != nullptr;
            if (!said_better) reporter.report(heard);
        }};
        std::vector<Path> files = files_to_wear(trial);
        const bool needs_fit = files.empty();
        for (std::size_t i = 0; needs_fit && i < trial.files.size(); ++i)
            files.push_back(trial.files[i]->path);
        try {
            const Character character =
                rigged_for(dress(load_files(files, asked.hold, asked.dress.read, cache, quieter),
                                 asked.dress, cache, quieter),
                           asked.moves, cache, quieter);
            if (needs_fit && !character.skeleton.rig->fit) {
                return skipped(
                    "it is no body of a rig, and none was found to wear it, so no poses are "
                    "checked");
            }
            const auto solved = cache.get<SolvedMoves>(moves_key(character, asked.moves), [&] {
                SolvedMoves made{choose_moves(character, asked.moves, cache)};
                for (const Pose& pose : made.moves.poses)
                    made.poses.push_back(solve_pose(character.skeleton, pose));
                return made;
            });
            PosedCharacter posed = pose_character(character, solved->moves, asked.frames, cache,
                                                  quieter, solved->poses);
            const std::shared_ptr<const Limits> limits = limits_of(character.skeleton.rig);
            const CheckedPoses none;
            const auto body = bodies_checked.find(subject_at(files[0]));
            const bool is_skin = trial.tried != nullptr && body != bodies_checked.end();
            CheckedPoses checked = check_poses(
                {*limits, options.severities, options.wants_exhibits}, character, solved->moves,
                std::move(posed.scenes), is_skin ? body->second : none, cache);
            CheckReport outcome{std::move(checked.findings), posed.files};
            for (Finding& finding : outcome.findings) {
                if (finding.file.empty())
                    finding.file = file_to_blame(files, finding.object).string();
            }
            append(outcome.inputs, posed.tables);
            for (const PosedScene& one : checked.scenes) outcome.poses.emplace(one.name, one.frame);
            return {outcome, trial.tried == nullptr ? std::move(checked) : CheckedPoses()};
        } catch (const Error& error) {
            const CheckSubject* culprit = subject_at(error.place.file);
            if (culprit == nullptr || culprit->readable) throw;
            return skipped("its poses are not checked, as " + error.place.file + " cannot be read");
        }
    }

    void record(const Trial& trial, CheckReport& outcome) {
        for (Finding& finding : outcome.findings) {
            if (trial.tried == nullptr) {
                said.insert(finding_line(finding));
            } else if (said.contains(finding_line(finding))) {
                continue;
            } else if (finding.file != trial.tried->path) {
                finding.message += ", with " + trial.tried->path.string();
            }
            report.findings.push_back(std::move(finding));
        }
        append(report.inputs, outcome.inputs);
        report.poses.merge(outcome.poses);
    }

    void pose_all(const std::vector<Trial>& trials) {
        std::vector<TrialOutcome> outcomes(trials.size());
        for_each_index(trials.size(),
                       [&](std::size_t i) { outcomes[i] = try_character(trials[i]); });
        for (std::size_t i = 0; i < trials.size(); ++i) {
            record(trials[i], outcomes[i].report);
            if (trials[i].tried == nullptr)
                bodies_checked[trials[i].files[0]] = std::move(outcomes[i].checked);
        }
    }

    [[nodiscard]] bool has_roles() const {
        const std::string& rig = options.character.dress.rig;
        return rig == guessed_rig_name || (!rig.empty() && cache.rig(rig)->has_roles);
    }

    // Files that are named are posed only on request, or with a rig that has no rules for files.
    void check_characters() {
        const MoveOptions& asked = options.character.moves;
        const bool requested = !asked.poses.empty() || !asked.clips.empty() || !asked.table.empty();
        const std::vector<Trial> bodies = folder_bodies(subjects);
        const std::size_t first_worn = report.inputs.size();
        pose_all(bodies);
        const auto skins = folder_skins(subjects, std::span(report.inputs).subspan(first_worn));
        pose_all(skins);
        std::vector<const CheckSubject*> named;
        for (const Path& path : options.paths) {
            if (const CheckSubject* file = subject_at(path); file && (requested || has_roles()))
                named.push_back(file);
        }
        if (requested && bodies.empty() && skins.empty() && named.empty()) {
            throw Error(options.paths[0],
                        "it has no default body to pose; name the files of a character instead");
        }
        pose_all(named_characters(named));
    }
};

}  // namespace

std::vector<Option> check_options(CheckOptions& options) {
    const auto set_rules = [&options](const OptionValue& value) {
        for (const std::string& setting : split_list(value.text)) {
            const Names sides = split_list(setting, '=');
            if (sides.size() != 2) {
                throw Error(value.where, quote(setting) +
                                             " is not RULE=SEVERITY, as in "
                                             "quad-budget=off or hat-band=error");
            }
            set_severity(options.severities, sides[0], sides[1], value.where);
        }
    };
    std::vector<Option> all = {
        flag_option("strict", "Fail on warnings too", options.strict),
        repeating({"rule", "RULE=SEVERITY,...",
                   "Make rules off, note, warning or error; RULE may be a glob", set_rules}),
        flag_option("no-poses", "Check only the files", options.no_poses)};
    append(all, character_options(options.character));
    return all;
}

CheckReport run_checks(const CheckOptions& options, const Reporter& reporter) {
    AssetCache cache;
    Checker checker{options, reporter, cache};
    checker.list_subjects();
    std::atomic<std::size_t> done = 0;
    for_each_index(checker.subjects.size(), [&](std::size_t i) {
        checker.check_file(checker.subjects[i]);
        reporter.progress(++done, checker.subjects.size());
    });
    CheckReport& report = checker.report;
    for (const CheckSubject& subject : checker.subjects) {
        append(report.findings, subject.findings);
        ++report.files;
        if (subject.readable && !subject.rig && !checker.has_roles()) ++report.plain_files;
    }
    if (!options.no_poses) checker.check_characters();
    return std::move(report);
}

std::string check_summary(const CheckReport& report) {
    std::string text = counted(report.files, "file");
    if (report.plain_files > 0) text += fmt::format(" ({} of no rig)", report.plain_files);
    if (!report.poses.empty()) text += " and " + counted(report.poses.size(), "pose");
    return text + ": " + count_findings(report.findings);
}

}  // namespace voxrender
