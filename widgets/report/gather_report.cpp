#include "core/jobs/data/datasets.h"
#include "core/jobs/predict/program.h"
#include "core/store/evaluations.h"
#include "widgets/report/report.h"
#include "widgets/views/data_view.h"
#include "widgets/views/errors_view.h"
#include "widgets/views/occupancy_view.h"
#include "widgets/views/predict_view.h"
#include "widgets/views/program_view.h"
#include "widgets/views/roofline_view.h"

#include <QDateTime>

#include <fmt/core.h>

#include <algorithm>

namespace kc::ui {
namespace {

constexpr int lowChart = 170;
constexpr int usualChart = 300;
constexpr int tallChart = 420;

std::string sentencesOf(const Answer& answer)
{
    return answer.headline + ". " + answer.detail;
}

/// A page is too narrow for every column.
Table withoutColumns(Table table, std::initializer_list<std::string_view> headings)
{
    std::erase_if(table.columns,
                  [&](const TableColumn& column) { return std::ranges::count(headings, column.heading) > 0; });
    return table;
}

ReportSection predictionSection(const Scene& scene, Job& job)
{
    ReportSection section{"Predictions"};
    const std::vector<KernelId> kernels = scene.kernels();
    for (const KernelId& kernel : kernels) {
        Scene one = scene;
        one.selection.pick({.kernel = kernel});
        PredictView view = predictView(one, job);
        const bool inFocus = kernel == scene.selection.kernel;
        section.blocks.emplace_back(Subheading{KernelId{kernel.program, kernelLabel(kernel)}.path()});
        section.blocks.emplace_back(sentencesOf(view.answer));
        view.table.title = view.ranking.title;
        if (inFocus) {
            section.blocks.insert(section.blocks.end(),
                                  {Illustration{view.ranking, lowChart}, view.table,
                                   Illustration{view.resources, lowChart},
                                   Illustration{sizeFigure(one, job), usualChart}, view.evidence});
        } else {
            section.blocks.emplace_back(view.table);
            section.blocks.emplace_back(view.warned ? view.evidence : Table());
        }
    }
    if (scene.selection.kernels.size() > kernels.size()) {
        section.blocks.emplace_back(fmt::format("Only the first {} of the chosen kernels are shown.", kernels.size()));
    }
    return section;
}

/// The whole program's time also leads the summary, in place of one kernel's.
void addProgram(Report& report, const Scene& scene, Job& job)
{
    const ProgramRequest request{.gpus = scene.selection.gpus, .model = scene.selection.model};
    const ProgramView view = programView(projectProgram(job.workspace(), request, job.progress()), scene.selection);
    const ReportSection section{
        "The whole program",
        false,
        {sentencesOf(view.answer), Illustration{view.totals, lowChart}, view.totalsTable, view.kernels}};
    report.simulated |= view.answer.simulated;
    report.sections.front().blocks.front() = view.answer.headline + ".";
    report.sections.insert(report.sections.begin() + 1, section);
}

ReportSection limitSection(const Scene& scene, Job& job)
{
    const RooflineView roofs = rooflineView(scene, {}, job);
    return {"Roofline and occupancy",
            true,
            {sentencesOf(roofs.answer), Illustration{roofs.roofline, tallChart},
             Illustration{roofs.bandwidth, lowChart}, Illustration{occupancyGrid(scene, false, job), lowChart}}};
}

ReportSection errorSection(const std::optional<EvaluationRun>& run, const ErrorsView& errors)
{
    if (!run) {
        return {"Errors", false, {"The models have not been evaluated on this workspace."}};
    }
    const auto narrow = [](const Table& table) { return withoutColumns(table, {"±10%", "±50%", "MAE", "RMSE"}); };
    return {"Errors",
            false,
            {runLabel(*run) + ". " + sentencesOf(errors.answer), narrow(errors.overall), errors.modelsByGpu,
             narrow(errors.byGpu), Illustration{errors.scatter, usualChart},
             Illustration{errors.distribution, lowChart}, Illustration{errors.transfers, usualChart},
             narrow(errors.byKernel)}};
}

ReportSection exclusionSection(std::vector<AuditEntry> findings, const Overview& overview, Job& job)
{
    // Keeps each row's gravest finding, which comes first.
    std::erase_if(findings, [](const AuditEntry& finding) { return !finding.excluded || finding.excludedByUser; });
    findings.erase(std::ranges::unique(findings, {}, &AuditEntry::measurement).begin(), findings.end());
    const std::size_t excluded = overview.measurements() - countMeasurements(job.workspace(), {.soundOnly = true});
    const std::string sentence = fmt::format("Left out of training and evidence: {} by the audit, and {} by the user.",
                                             countOfThings(findings.size(), "row"),
                                             countOfThings(excluded - std::min(excluded, findings.size()), "row"));
    return {"Exclusions", false, {sentence, exclusionsTable(findings, overview)}};
}

ReportSection methodSection(const Scene& scene)
{
    constexpr Per<ModelKind, std::string_view> methods{{
        "scales a measured time by the two GPUs' roofline and occupancy",
        "is a random forest over the kernel's work, a measured time and the two GPUs' datasheets",
        "adds a launch overhead to a smooth maximum of the time that each resource needs, and corrects that by the "
        "kernel's measured runs, weighted by how like the target their GPU and size are",
        "takes a physical estimate from the time that each resource needs and from the kernel's measured runs, and "
        "corrects it with boosted trees, as far as cross-validation shows that they help",
        "copies a measured time",
        "scales a measured time by DRAM bandwidth",
    }};
    const ModelKind kind = scene.selection.model;
    const ModelInfo* model = scene.overview().findModel(nameOf(kind));
    const std::string fitted =
        model ? fmt::format("It was trained on {} of this workspace at {}{}.", countOfThings(model->rows, "row"),
                            displayDate(model->trainedAt),
                            scene.overview().isStale(*model) ? ", and the data have changed since" : "")
              : "It was not trained on this workspace, so it is the built-in one.";
    return {"Method",
            false,
            {fmt::format("Predictions come from the {} model, which {}. {}", nameOf(kind), methods[kind], fitted),
             "A time is a prediction unless it is called measured. Its interval should hold the true time in 9 cases "
             "of 10; \"In interval\" says how often it did.",
             "Each experiment hides rows from training and evidence: every row of one GPU (new-gpu), each kernel's "
             "largest size (new-size), or whole kernels (new-kernel). A replication instead follows the study's own "
             "protocol. MAPE is the mean absolute error as a share of the measured time, and bias is the median of "
             "predicted over measured. The models copy and bandwidth are plain baselines."}};
}

ReportSection creditSection(const Overview& overview, Job& job)
{
    ReportSection section{"Data and credits"};
    for (const DataSet& set : listDataSets(job.workspace())) {
        if (std::ranges::count(overview.imports, set.name, &Import::dataSet) > 0) {
            section.blocks.emplace_back(
                fmt::format("{}: {}. {} {}", set.name, set.description, creditLine(set), set.url));
        }
    }
    section.blocks.emplace_back("GPU figures come from the datasheets and device reports that the catalogue cites.");
    section.blocks.emplace_back(importsTable(overview));
    return section;
}

} // namespace

Report gatherReport(const Scene& scene, Job& job)
{
    const Overview& overview = scene.overview();
    const std::vector<AuditEntry> findings = loadFindings(job.workspace(), job.progress());
    const std::optional<EvaluationRun> run =
        overview.evaluations.empty() ? std::nullopt : std::optional(overview.evaluations.back());
    const ErrorsView errors = run ? errorsView(*run, loadOutcomes(job.workspace(), run->id, job.progress()),
                                               {.model = std::string(nameOf(scene.selection.model))}, scene.selection)
                                  : unevaluatedView();
    const Answer prediction = predictView(scene, job).answer;
    const Answer data = dataAnswer(overview, findings);
    const std::string now = QDateTime::currentDateTimeUtc().toString(Qt::ISODate).toStdString();

    Report report{job.workspace().file().filename().string() + ", " + displayDate(now),
                  prediction.simulated || data.simulated || errors.answer.simulated,
                  {{"Summary", false, {prediction.headline + ".", errors.answer.headline + ".", sentencesOf(data)}},
                   predictionSection(scene, job),
                   limitSection(scene, job),
                   errorSection(run, errors),
                   exclusionSection(findings, overview, job),
                   methodSection(scene),
                   creditSection(overview, job)}};
    if (overview.endsInTrace() && !scene.selection.gpus.empty()) {
        addProgram(report, scene, job);
    }
    return report;
}

} // namespace kc::ui
