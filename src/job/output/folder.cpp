#include "job/output/folder.h"

#include <algorithm>
#include <atomic>
#include <new>

#include "core/memory.h"
#include "core/parallel.h"
#include "job/output/outputs.h"
#include "job/plan/subjects.h"

namespace voxrender {
namespace {

namespace fs = std::filesystem;

// The placeholder stays, so that the job fills in the name and braces in it are no pattern.
Path mirrored(const Path& pattern, const Path& model) {
    if (pattern.empty()) return {};
    const Path folder = pattern.parent_path() / model.parent_path();
    // For the same reason, a folder with braces in its name has to be there first.
    std::error_code unwritable;  // Writing will say why.
    if (model.parent_path().string().find('{') != std::string::npos)
        fs::create_directories(folder, unwritable);
    return folder / pattern.filename();
}

bool is_folder_job(const std::vector<Path>& files) {
    return files.size() == 1 && is_folder(files[0]);
}

// With its other placeholders as they are.
Path plain_picture(const JobOptions& job) {
    std::string path = job.output.picture.string();
    const std::string_view placeholder = "{file}";
    for (std::size_t at = path.size();
         at > 0 && (at = path.rfind(placeholder, at - 1)) != std::string::npos;)
        path.replace(at, placeholder.size(),
                     safe_file_name(job.subject.character.files[0].stem().string()));
    return path;
}

// What the jobs of one command share.
struct Batch {
    const InputsFound& found;
    AssetCache cache;
    OutputFiles files;

    // Returns whether every model was drawn.
    bool run(JobOptions job, const std::string& owner, const Reporter& reporter) {
        job.subject.skips_broken = job.camera.fit_each && job.subject.character.files.empty();
        const Plan plan = plan_job(job, cache, reporter);
        std::ranges::for_each(plan.files, found);
        std::ranges::for_each(plan.tables, found);
        run_plan(plan, job, files, owner, reporter);
        return plan.whole;
    }
};

// The last good picture is kept, as after any failure, but among many it could pass for new.
void warn_of_old_picture(const JobOptions& job, const Reporter& reporter) {
    const Path picture = plain_picture(job);
    for (const Path& old : {picture, page_path(picture, 0, 2)}) {
        if (!path_exists(old)) continue;
        return warn(reporter, old, "it is left from an earlier run, since its model failed");
    }
}

bool run_folder(const JobOptions& options, Batch& batch, const Reporter& reporter) {
    const Path& folder = options.subject.character.files.at(0);
    const std::vector<Path> models = models_under(folder);
    batch.files.protect(models);
    std::vector<JobOptions> jobs;
    for (const Path& model : models) {
        JobOptions job = options;
        job.subject.character.files = {model};
        job.output.picture = mirrored(options.output.picture, model.lexically_relative(folder));
        job.output.atlas = mirrored(options.output.atlas, model.lexically_relative(folder));
        try {
            // In order, so that it is not a race which of two models gets a name.
            batch.files.claim(std::array{plain_picture(job)}, model.string());
            jobs.push_back(std::move(job));
        } catch (const Error& error) {
            reporter.report(error);
        }
    }

    std::atomic<std::size_t> done = 0;
    std::atomic<std::size_t> drawn = 0;
    const auto draw = [&](const JobOptions& job, bool alone) {
        const std::string model = job.subject.character.files[0].string();
        const auto run = [&] { batch.run(job, model, {.report = reporter.report}); };
        try {
            alone ? within_memory(model, run) : run();
            ++drawn;
        } catch (const Error& error) {
            reporter.report(error);
            warn_of_old_picture(job, reporter);
        } catch (const std::bad_alloc&) {
            return false;  // Another model may be the one that took the memory.
        }
        reporter.progress(++done, jobs.size());
        return true;
    };
    std::vector<char> ended(jobs.size());
    for_each_index(jobs.size(), [&](std::size_t i) { ended[i] = char(draw(jobs[i], false)); });
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        if (ended[i] == 0) draw(jobs[i], true);
    }
    return drawn == models.size();
}

}  // namespace

void settle_output(JobOptions& job) {
    Path& out = job.output.picture;
    const bool to_folder = !out.has_extension() || is_folder(out);
    const bool of_folder = is_folder_job(job.subject.character.files);
    if (of_folder && !job.output.splits_by("file")) {
        if (!to_folder) {
            throw Error(out,
                        "a folder of models makes a picture for each: name a folder, or a pattern "
                        "such as 'out/{file}.png'; for one picture of them all, use --each");
        }
        out /= is_animated(job) ? "{file}.webp" : "{file}.png";
    } else if (!of_folder && to_folder && job.subject.turntable && !job.output.splits_by("frame")) {
        out /= "{frame}.png";
    }
    check_job(job);
    const Path& atlas = job.output.atlas;
    if (of_folder && !atlas.empty() && !OutputOptions{atlas}.splits_by("file"))
        throw Error(atlas, "with a folder of models, --atlas needs {file} in its name");
}

bool run_job(const JobOptions& job, const Reporter& reporter, const InputsFound& found) {
    const std::vector<Path>& files = job.subject.character.files;
    Batch batch{found};
    bool whole = true;
    if (is_folder_job(files)) {
        whole = run_folder(job, batch, reporter);
    } else {
        const Path& named = files.empty() ? job.output.picture : files[0];
        within_memory(named.string(), [&] { whole = batch.run(job, "", reporter); });
    }
    batch.files.set_aside_stale(reporter);
    return whole;
}

}  // namespace voxrender
