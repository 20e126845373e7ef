#include "widgets/dialogs/gpu_editor.h"

#include "core/base/text.h"
#include "core/jobs/data/gpus.h"
#include "widgets/base/strings.h"
#include "widgets/dialogs/dialog.h"

#include <QBoxLayout>
#include <QFormLayout>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLineEdit>

namespace kc::ui {
namespace {

/// A caption, and the key of a GPU file that it stands for.
constexpr auto gpuFields = std::to_array<std::pair<const char*, const char*>>({
    {"Name", "name"},
    {"Compute capability", "cc"},
    {"SMs", "sms"},
    {"Base clock (MHz)", "base_clock_mhz"},
    {"Boost clock (MHz)", "boost_clock_mhz"},
    {"Memory (GiB)", "memory_gib"},
    {"DRAM bandwidth (GB/s)", "bandwidth_gbps"},
    {"L2 (KiB)", "l2_kib"},
    {"Power limit (W)", "power_w"},
    {"FP32 peak (GFLOP/s)", "fp32_gflops"},
    {"FP64 peak (GFLOP/s)", "fp64_gflops"},
    {"FP16 peak (GFLOP/s)", "fp16_gflops"},
    {"Dense tensor peak (GFLOP/s)", "tensor_gflops"},
});

/// The edits as a GPU file, so that they are checked, and the peaks derived, exactly as a file's would be.
Gpu editedGpu(const QDialog& dialog, const std::string& original, const Catalogue& catalogue)
{
    QJsonObject entry{{"like", qt(original)}};
    for (const QLineEdit* edit : dialog.findChildren<QLineEdit*>()) {
        const QString key = edit->objectName();
        const std::optional<double> number = parseNumber(edit->text().trimmed().toStdString());
        if (edit->isModified() || key == "name") {
            entry[key] = number && key != "name" && key != "cc" ? QJsonValue(*number) : QJsonValue(edit->text());
        }
    }
    return gpuOfDatasheet(QJsonDocument(entry).toJson().toStdString(), catalogue);
}

} // namespace

void editGpu(Session& session, QWidget* parent, const Gpu& gpu)
{
    auto* dialog = new Dialog(parent, "Edit a GPU",
                              "Keep the name to override this GPU in this workspace, or change it to add another. "
                              "Peaks that you leave alone follow SMs × clock.");
    const QJsonObject figures = QJsonDocument::fromJson(QByteArray::fromStdString(datasheetOf(gpu))).object();
    auto* form = new QFormLayout;
    for (const auto& [caption, key] : gpuFields) {
        const QJsonValue value = figures[key];
        auto* edit = new QLineEdit(value.isDouble() ? qt(formatNumber(value.toDouble())) : value.toString());
        edit->setObjectName(key);
        form->addRow(caption, edit);
    }
    dialog->content().addLayout(form);
    dialog->addAnswer("Save", [&session, dialog, original = gpu.name] {
        session.change("Saving the GPU",
                       [edited = editedGpu(*dialog, original, session.overview().catalogue)](Job& job) {
                           saveGpu(job.workspace(), edited);
                           return "Saved " + edited.name + ".";
                       });
    });
    dialog->open();
}

} // namespace kc::ui
