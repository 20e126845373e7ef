#include "widgets/dialogs/data_edits.h"

#include "core/jobs/data/gpus.h"
#include "core/present/data/imports.h"
#include "core/present/messages.h"
#include "widgets/base/parts.h"
#include "widgets/base/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace kc::ui {

void overruleRows(Session& session, std::vector<MeasurementId> rows, Verdict verdict)
{
    if (rows.empty()) {
        emit session.warned("Select the measurements first.");
        return;
    }
    std::ranges::sort(rows);
    rows.erase(std::ranges::unique(rows).begin(), rows.end());
    session.change("Updating", [rows = std::move(rows), verdict](Job& job) {
        overrule(job.workspace(), rows, verdict);
        return didTo("Updated", rows.size(), "measurement");
    });
}

void askToRemoveImport(Session& session, QWidget* parent, const Import& import)
{
    const std::string what = describe(import);
    confirm(parent, qt("Remove " + what + ", from this workspace? The file itself stays."), "Remove",
            [&session, id = import.id, what] {
                session.change("Removing the import", [id, what](Job& job) {
                    removeImport(job.workspace(), id, job.progress());
                    return "Removed " + what + ".";
                });
            });
}

void askToMergeKernels(Session& session, QWidget* parent, const KernelSummary& one, const KernelSummary& another)
{
    const bool firstStays = one.measurements >= another.measurements;
    const KernelId kept = (firstStays ? one : another).kernel;
    const KernelId other = (firstStays ? another : one).kernel;
    const std::string question =
        fmt::format("The rows of {} will take the name {}, and count as evidence for it. To undo this you would have "
                    "to remove their import and import it again.",
                    other.path(), kept.path());
    confirm(parent, qt(question), "Declare the same", [&session, kept, other] {
        session.change("Merging the kernels", [kept, other](Job& job) {
            mergeKernels(job.workspace(), kept, other, job.progress());
            return other.path() + " is now " + kept.path() + ".";
        });
    });
}

void askToRemoveGpu(Session& session, QWidget* parent, const std::string& name)
{
    confirm(parent, qt("Forget your figures for " + name + "? A built-in GPU goes back to its datasheet."), "Forget",
            [&session, name] {
                session.change("Removing the GPU", [name](Job& job) {
                    removeGpu(job.workspace(), name);
                    return "Forgot your figures for " + name + ".";
                });
            });
}

} // namespace kc::ui
