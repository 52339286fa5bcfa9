#include "job/plan/subjects.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/folders.h"
#include "core/parallel.h"
#include "core/text.h"
#include "trace/stage.h"

namespace voxrender {
namespace {

constexpr std::size_t max_characters = 20'000;
constexpr std::size_t max_scene_bytes = std::size_t{3} << 29;

std::vector<Path> each_matches(const EachPattern& pattern) {
    if (!pattern.match.empty()) return {pattern.match};
    const Path named = path_value(pattern);
    return is_folder(named) ? models_under(named) : glob_files(pattern.folder, pattern.text);
}

// Their places and files. `axes` gains one for each --each.
std::vector<Subject> list_subjects(const SubjectOptions& options, std::vector<Axis>& axes) {
    std::vector<std::vector<Path>> matches;
    std::vector<std::size_t> counts;
    std::size_t total = 1;
    for (const EachPattern& pattern : options.each) {
        counts.push_back(matches.emplace_back(each_matches(pattern)).size());
        if (counts.back() == 0)
            throw Error(pattern.where, "no file matches " + quote(pattern.text));
        if ((total *= counts.back()) > max_characters) {
            throw Error(pattern.where,
                        fmt::format("the job has at least {} files or combinations of files, and "
                                    "the limit is {}",
                                    total, max_characters));
        }
        axes.push_back({.name = axes.empty() ? "file" : fmt::format("file{}", axes.size() + 1)});
        for (const Path& file : matches.back()) {
            axes.back().values.push_back(
                file.lexically_proximate(pattern.folder).lexically_normal().generic_string());
        }
    }
    std::vector<Subject> subjects;
    for (const std::vector<int>& place : combinations(counts)) {
        subjects.push_back({place, options.character});
        for (std::size_t i = 0; i < place.size(); ++i)
            subjects.back().options.files.push_back(matches[i][place[i]]);
    }
    return subjects;
}

struct Dressed {
    Character character;
    Moves moves;
};

// The default body, if the character is just one of its rig's items.
std::optional<Path> bearer_of(const Character& character) {
    const Piece& piece = character.pieces[0];
    if (character.rigged || character.files.size() > 1 || piece.role.item.empty()) return {};
    const auto assets = assets_folder(piece.path, character.options);
    return assets ? std::optional(*assets / piece.role.rig->body) : std::nullopt;
}

std::string first_pose_with(const FileRole& role, const std::vector<Pose>& poses) {
    const Item& item = *find_named(role.rig->items, role.item);
    for (const Pose& pose : poses) {
        const ItemSet* set = find_named(role.rig->sets, pose.gear.set);
        if (set != nullptr && contains(set->items, item.name) && !pose.gear.stowed &&
            item_sockets(pose.gear, item) == item.drawn)
            return pose.name;
    }
    return rest_pose_name;
}

Dressed dress_subject(const CharacterOptions& options, const SubjectOptions& subject,
                      AssetCache& cache, const Reporter& reporter) {
    const auto dressed_in = [&](const std::vector<Path>& files) {
        return dress(load_files(files, options.hold, options.dress.read, cache, reporter),
                     options.dress, cache, reporter);
    };
    Character character = dressed_in(options.files);
    MoveOptions wanted = options.moves;
    wanted.may_lack = !subject.each.empty();
    if (const auto body = subject.in_hand ? bearer_of(character) : std::nullopt) {
        const FileRole role = character.pieces[0].role;
        character = dressed_in({options.files[0], *body});
        if (wanted.poses.empty() && wanted.clips.empty()) {
            const Moves all = all_moves(character, wanted.table, cache);
            wanted.poses = {glob_literal(first_pose_with(role, all.poses))};
        }
    }
    character = rigged_for(std::move(character), wanted, cache, reporter);
    // Unless told otherwise, a .vox file's own animation plays.
    if (subject.turntable && wanted.poses.empty() && wanted.clips.empty() &&
        options.dress.frame == 0 && find_named(character.clips, file_clip_name) != nullptr) {
        wanted.clips = {file_clip_name};
    }
    Moves moves = choose_moves(character, wanted, cache);
    return {std::move(character), std::move(moves)};
}

// Of the characters that share an output, the longest clip decides how many frames a turn has, and
// every clip is then cut into as many.
void plan_turns(std::vector<Subject>& subjects, const std::vector<Dressed>& dressed,
                const std::vector<Axis>& axes, const SubjectOptions& options,
                const OutputOptions& output) {
    const auto output_of = [&](std::vector<int> place) {
        for (std::size_t axis = 0; axis < place.size(); ++axis) {
            if (!output.splits_by(axes[axis].name)) place[axis] = 0;
        }
        return place;
    };
    std::map<std::vector<int>, double> longest;
    for (std::size_t i = 0; i < subjects.size(); ++i) {
        for (const Clip& clip : dressed[i].moves.clips) {
            double& shared = longest[output_of(subjects[i].place)];
            shared = std::max(shared, clip.seconds > 0 ? clip.seconds : 1 / clip.fps);
        }
    }
    if (options.still && options.must_move && longest.empty()) {
        throw Error("--still", "nothing would move; choose a --clip (voxrender list shows them)");
    }
    double frames = 0;
    for (Subject& subject : subjects) {
        subject.turn =
            plan_turn(subject.options.frames, options.still, longest[output_of(subject.place)]);
        subject.options.frames = {.frames = subject.turn->frames};
        check_cell_count(frames += subject.turn->frames);
    }
}

// A house among the characters cannot walk, but a name that nobody has is a mistake.
void report_lacks(const std::vector<std::map<std::string, Error>>& lacks,
                  const Reporter& reporter) {
    for (const auto& lack : lacks[0]) {
        if (std::ranges::all_of(lacks, [&](auto& own) { return own.contains(lack.first); }))
            throw lack.second;
    }
    for (const auto& own : lacks) {
        for (const auto& [name, error] : own)
            warn(reporter, error.place, "it is drawn without the " + name + ", which it lacks");
    }
}

// What the scenes of a job take, since all are kept until it is drawn.
struct SceneMemory {
    std::mutex mutex;
    std::set<const void*> counted;
    std::size_t bytes = 0;

    template <class Item>
    void count(const std::vector<Item>& items) {
        if (counted.insert(&items).second) bytes += items.capacity() * sizeof(Item);
    }

    void add(const Scene& scene, const Path& file) {
        const std::scoped_lock lock(mutex);
        bytes += sizeof(PosedScene) + scene.parts.capacity() * sizeof(PlacedPart);
        count(*scene.materials);
        std::size_t boxes = 0;
        for (const PlacedPart& placed : scene.parts) {
            boxes += placed.part->shape->boxes.size();
            count(placed.part->shape->boxes);
            count(placed.part->shape->texels);
        }
        if (boxes > max_stage_boxes) {
            throw Error(file, fmt::format("its instances come to {} boxes; the limit is {}", boxes,
                                          max_stage_boxes));
        }
        if (bytes <= max_scene_bytes) return;
        throw Error("voxrender",
                    fmt::format("the job's models and poses take too much memory: the "
                                "limit is {} MiB; ask for fewer files, poses or frames",
                                max_scene_bytes >> 20));
    }
};

}  // namespace

std::vector<Path> models_under(const Path& folder) {
    std::vector<Path> models = files_under(folder);
    std::erase_if(models, std::not_fn(is_model_file));
    if (models.empty()) throw Error(folder, "it holds no .vox, voxel asset or Ashfox model");
    return models;
}

std::vector<Path> named_inputs(const SubjectOptions& options) {
    const CharacterOptions& named = options.character;
    std::vector<Path> files = {named.dress.face, named.dress.rig, named.moves.table, named.palette};
    for (const HeldFile& held : named.hold) files.push_back(held.file);
    for (const EachPattern& pattern : options.each) append(files, each_matches(pattern));
    for (const Path& given : named.files) {
        const bool folder = is_folder(given);
        append(files, folder ? models_under(given) : std::vector{given});
    }
    std::erase(files, Path());
    return files;
}

std::vector<JobOptions> split_job(const JobOptions& job) {
    std::vector<Axis> axes;
    const std::vector<Subject> subjects = list_subjects(job.subject, axes);
    std::vector<JobOptions> jobs(subjects.size(), job);
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        const auto matches = std::span(subjects[i].options.files).last(axes.size());
        for (std::size_t axis = 0; axis < axes.size(); ++axis)
            jobs[i].subject.each[axis].match = matches[axis];
        // Another file may have the clip or the part that this one lacks.
        jobs[i].subject.must_move = jobs[i].camera.must_focus = jobs.size() == 1;
    }
    return jobs;
}

std::vector<Subject> pose_subjects(Plan& plan, const SubjectOptions& options,
                                   const OutputOptions& output, AssetCache& cache,
                                   const Reporter& reporter) {
    if (options.character.files.empty() && options.each.empty()) {
        throw Error("voxrender", "no model to draw: give a FILE, or --each GLOB");
    }
    std::vector<Subject> subjects = list_subjects(options, plan.axes);
    std::set<Path> listed = {""};
    const auto list = [&](std::vector<Path>& inputs, const Path& file) {
        if (listed.insert(file.lexically_normal()).second) inputs.push_back(file);
    };
    for (Subject& subject : subjects)
        list(plan.tables, apply_project_defaults(subject.options).value_or(""));
    plan.first = subjects[0].options;

    // A turn needs every character's clips before any is posed.
    const auto dressed_at = [&](std::size_t i) {
        return dress_subject(subjects[i].options, options, cache, reporter);
    };
    std::vector<Dressed> dressed(options.turntable ? subjects.size() : 0);
    std::vector<std::optional<Error>> failures(subjects.size());
    const auto attempt = [&](std::size_t i, const std::function<void()>& work) {
        try {
            if (!failures[i]) work();
        } catch (const Error& error) {
            if (!options.skips_broken) throw;
            failures[i] = error;
        }
    };
    for_each_index(dressed.size(),
                   [&](std::size_t i) { attempt(i, [&] { dressed[i] = dressed_at(i); }); });
    if (options.turntable) plan_turns(subjects, dressed, plan.axes, options, output);
    SceneMemory memory;
    std::vector<std::map<std::string, Error>> lacks(subjects.size());
    for_each_index(subjects.size(), [&](std::size_t i) {
        Subject& subject = subjects[i];
        attempt(i, [&] {
            const auto [character, moves] =
                options.turntable ? std::move(dressed[i]) : dressed_at(i);
            lacks[i] = moves.lacks;
            subject.posed = std::make_shared<PosedCharacter>(
                pose_character(character, moves, subject.options.frames, cache, reporter));
            check_layer(options.layer, character, *subject.posed, reporter);
        });
        if (failures[i]) return subject.posed.reset();
        for (PosedScene& one : subject.posed->scenes) {
            if (&one != subject.posed->scenes.data()) one.pose.reset();  // For saved cameras.
            memory.add(one.scene, subject.options.files[0]);
        }
    });
    for (std::size_t i = 0, skipped = 0; i < subjects.size(); ++i) {
        const std::optional<Error>& failure = failures[i];
        if (!failure) continue;
        lacks.erase(lacks.begin() + (i - skipped++));
        if (skipped == subjects.size()) throw Error(*failure);
        reporter.report(*failure);
        list(plan.tables, subjects[i].options.files.back());
    }
    plan.whole = std::erase_if(subjects, [](const Subject& one) { return !one.posed; }) == 0;
    report_lacks(lacks, reporter);
    for (const Subject& subject : subjects) {
        for (const Path& file : subject.posed->files) list(plan.files, file);
        for (const Path& table : subject.posed->tables) list(plan.tables, table);
        list(plan.tables, subject.options.palette);
    }
    return subjects;
}

}  // namespace voxrender
