#include "core/jobs/data/datasets.h"

#include "core/base/text.h"
#include "core/formats/datasets/hecbench.h"
#include "core/hardware/catalogue.h"
#include "core/hardware/gpu_json.h"
#include "core/jobs/data/manifest.h"
#include "core/jobs/data/sample.h"
#include "core/system/sha256.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace kc {
namespace {

constexpr std::string_view publishersHost = "https://raw.githubusercontent.com";

const PublishedSet& publishedSetNamed(Workspace& workspace, const std::string& name)
{
    const auto set = std::ranges::find(publishedSets(), name, &DataSet::name);
    if (set == publishedSets().end()) {
        std::vector<std::string> names;
        std::ranges::transform(listDataSets(workspace), std::back_inserter(names), &DataSet::name);
        throw UsageError(
            fmt::format(R"("{}" is not a data set.{} There are: {}.)", name, suggestion(name, names), join(names)));
    }
    return *set;
}

std::string baseUrlOf(const DataSetRequest& request)
{
    const char* chosen = request.baseUrl.empty() ? std::getenv("KERNELCAST_DATASETS_URL") : request.baseUrl.c_str();
    const std::string base(chosen && *chosen ? chosen : publishersHost);
    return base.ends_with('/') ? base : base + '/';
}

/// Gives the folder that then holds the set's files.
std::filesystem::path downloadSet(const PublishedSet& set, const DataSetRequest& request, const Progress& progress)
{
    const std::filesystem::path folder = (request.cache.empty() ? cacheFolder() : request.cache) / set.name;
    std::uint64_t done = 0;
    for (const PublishedFile& file : set.files) {
        const auto share = [&set](std::uint64_t bytes) {
            return static_cast<double>(bytes) / static_cast<double>(set.bytes);
        };
        try {
            download(fmt::format("{}{}/{}/{}", baseUrlOf(request), file.repository, file.commit, file.path),
                     file.fingerprint, folder / file.path,
                     progress.between(share(done), share(done + file.fingerprint.bytes)));
        } catch (const Error& error) {
            throw Error(fmt::format("{} Nothing was added; `datasets add {} --from DIR` reads a local copy.",
                                    error.what(), set.name));
        }
        done += file.fingerprint.bytes;
    }
    return folder;
}

void checkCopy(const PublishedSet& set, const std::filesystem::path& folder, const Progress& progress)
{
    for (const PublishedFile& file : set.files) {
        progress.check();
        if (const std::optional<std::string> fault = discrepancy(folder / file.path, file.fingerprint)) {
            throw Error(fmt::format("{}: the file {}, so nothing was added. The folder must hold the files of {} as "
                                    "published, under their paths in the repository. `import` reads any other file.",
                                    (folder / file.path).string(), *fault, set.name));
        }
    }
}

/// Only the sustained rates of a GPU file: the rest describes its authors' own cards, not the products.
ImportSource calibrationsIn(const std::filesystem::path& path, const PublishedFile& file)
{
    const auto read = [path, bytes = file.fingerprint.bytes](Sink& sink, const Progress& /*progress*/) {
        const std::string text = Input(path).rest(bytes);
        for (const Calibration& calibration : parseGpus(text, path.filename(), Catalogue::builtIn()).calibrations) {
            sink.calibrate(calibration);
        }
    };
    return {{.file = path, .format = "GPU calibrations", .sha256 = file.fingerprint.sha256}, read};
}

/// Its two files make one import.
ImportSource hecbenchIn(const std::filesystem::path& folder, const PublishedFile& times, const PublishedFile& counters)
{
    const auto read = [=](Sink& sink, const Progress& progress) {
        Input counterInput(folder / counters.path, progress.between(0, 0.5));
        Input timeInput(folder / times.path, progress.between(0.5, 1));
        readHecbench(timeInput, counterInput, sink);
    };
    const std::string digest = sha256Of(times.fingerprint.sha256 + counters.fingerprint.sha256);
    return {{.file = folder / times.path, .format = "gpuFLOPBench tables", .sha256 = digest}, read};
}

std::size_t importCountOf(const PublishedSet& set)
{
    return set.name == "hecbench" ? 1 : set.files.size();
}

std::vector<ImportSource> sourcesOfSet(const PublishedSet& set, const std::filesystem::path& folder)
{
    if (set.name == "hecbench") {
        return {hecbenchIn(folder, set.files.at(0), set.files.at(1))};
    }
    std::vector<ImportSource> sources;
    for (const PublishedFile& file : set.files) {
        const std::filesystem::path path = folder / file.path;
        sources.push_back(path.extension() == ".json" ? calibrationsIn(path, file) : sourceOfFile(path));
    }
    return sources;
}

} // namespace

std::vector<DataSet> listDataSets(Workspace& workspace)
{
    const std::vector<Import> imports = listImports(workspace);
    std::vector<DataSet> sets;
    for (const PublishedSet& set : publishedSets()) {
        sets.push_back(static_cast<const DataSet&>(set));
        sets.back().added =
            std::cmp_greater_equal(std::ranges::count(imports, set.name, &Import::dataSet), importCountOf(set));
    }
    sets.push_back(sampleSet());
    sets.back().added = std::ranges::count(imports, sampleSet().name, &Import::dataSet) != 0;
    return sets;
}

DataSetSummary addDataSet(Workspace& workspace, const DataSetRequest& request, const Progress& progress)
{
    if (request.name == sampleSet().name) {
        return addSample(workspace, progress);
    }
    const PublishedSet& set = publishedSetNamed(workspace, request.name);
    const double downloadShare = request.from.empty() ? 0.5 : 0;
    std::filesystem::path folder = request.from;
    if (folder.empty()) {
        folder = downloadSet(set, request, progress.between(0, downloadShare).part("Downloading " + set.name, 0, 1));
    } else {
        checkCopy(set, folder, progress);
    }
    const std::vector<ImportSource> sources = sourcesOfSet(set, folder);

    Transaction transaction(workspace, progress);
    DataSetSummary summary = importSources(workspace, sources, {}, progress.between(downloadShare, 1));
    // A file that was imported earlier by hand also becomes part of the set, under its published name.
    for (std::size_t i = 0; i < sources.size(); ++i) {
        Import& record = summary.files.at(i).record;
        record.file = sources[i].record.file;
        record.dataSet = set.name;
        updateImport(workspace, record);
    }
    transaction.commit();
    return summary;
}

} // namespace kc
