#include "widgets/pages/bench/form.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/jobs/data/suite.h"
#include "core/jobs/measure/bench/tasks.h"
#include "core/present/messages.h"
#include "widgets/base/parts.h"
#include "widgets/base/strings.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>

namespace kc::ui {
namespace {

enum KernelChoice { WholeSuite, TickedKernels, NoKernel, FirstNamedKernel };

const QString usualDevices = "The first of each model";

QStringList benchKernelChoices()
{
    QStringList choices{"The whole suite", "Those ticked", "None"};
    for (const TracedKernel& kernel : suiteKernels()) {
        choices << qt(kernel.id.name);
    }
    return choices;
}

QLineEdit* freeField(const QString& name, const QString& placeholder, const QString& tip)
{
    QLineEdit* const made = field(name, placeholder, [](const std::string&) { return true; });
    made->setToolTip(plainTip(tip));
    return made;
}

} // namespace

BenchForm::BenchForm(Session& session, const std::function<void(bool resume)>& run)
    : m_session(session),
      m_via(freeField("via", "this machine; or ssh host; or srun --gres=gpu:1",
                      "A command that runs the runner elsewhere. Several, parted by semicolons, run at once.")),
      m_runner(freeField("runner", "same path as here", "Where kernelcast-runner is on the other machine.")),
      m_devices(comboBox("devices", {usualDevices}, [](int) {})),
      m_kernels(comboBox("benchKernels", benchKernelChoices(), [](int) {})),
      m_sizes(freeField("sizes", "each kernel's own; or n=1024,4096", "Values for the kernels' parameters.")),
      m_calibrate(checkBox("Calibrate", "calibrate", true))
{
    setProperty("role", "card");
    m_devices->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_calibrate->setToolTip("Measures bandwidths and rates. A GPU that the catalogue lacks is added.");
    const auto addButton = [&](QBoxLayout& row, QPushButton* made) {
        session.disableWhileBusy(made);
        row.addWidget(made);
        return made;
    };

    auto* where = new QHBoxLayout;
    addCaptioned(*where, "Where", m_via);
    addCaptioned(*where, "Runner", m_runner);
    addCaptioned(*where, "GPUs", m_devices);
    where->setStretchFactor(m_via, 2);
    where->setStretchFactor(m_runner, 1);
    addButton(*where, button("Find GPUs", "findGpus", [this] { findDevices(); }));

    auto* what = new QHBoxLayout;
    addCaptioned(*what, "Kernels", m_kernels);
    addCaptioned(*what, "Sizes", m_sizes);
    what->setStretchFactor(m_sizes, 1);
    what->addWidget(m_calibrate);
    addButton(*what, button("Resume", "resume", [run] {
        run(true);
    }))->setToolTip("Runs only what the workspace does not yet have from that GPU.");
    addButton(*what, button("Run", "run", [run] { run(false); }, "primary"));

    auto* rows = new QVBoxLayout(this);
    rows->setContentsMargins(gap, gap, gap, gap);
    rows->addLayout(where);
    rows->addLayout(what);
}

Launchers BenchForm::launchers() const
{
    Launchers chosen{.runner = m_runner->text().trimmed().toStdString()};
    for (const QString& command : m_via->text().split(';')) {
        if (!command.trimmed().isEmpty()) {
            chosen.commands.push_back(command.trimmed().toStdString());
        }
    }
    return chosen;
}

std::vector<runner::Task> BenchForm::tasks() const
{
    const int choice = m_kernels->currentIndex();
    std::vector<std::string> names(choice >= FirstNamedKernel ? 1 : 0, m_kernels->currentText().toStdString());
    for (const KernelId& kernel : m_session.selection().kernels) {
        if (choice == TickedKernels && kernel.program == suiteProgram) {
            names.push_back(kernel.name);
        }
    }
    if (choice == TickedKernels && names.empty()) {
        throw Error("No kernel of the suite is ticked. Tick some in the list on the left.");
    }
    std::vector<runner::Task> chosen(m_calibrate->isChecked() ? 1 : 0, runner::Task::calibration());
    if (choice != NoKernel) {
        std::ranges::move(suiteTasks(names, std::array{m_sizes->text().toStdString()}), std::back_inserter(chosen));
    }
    if (chosen.empty()) {
        throw Error("Choose some kernels, or tick Calibrate.");
    }
    return chosen;
}

BenchRequest BenchForm::request() const
{
    return {.launchers = launchers(),
            .plan = {.devices = m_ordinals.at(static_cast<std::size_t>(m_devices->currentIndex())), .tasks = tasks()},
            .model = m_session.selection().model};
}

void BenchForm::findDevices()
{
    const auto find = [request = BenchRequest{launchers()}](Job& job) {
        return bench(job.workspace(), request, job.progress());
    };
    m_session.run("Looking for GPUs", find, [this](const BenchLog& log) { offerDevices(log); });
}

void BenchForm::offerDevices(const BenchLog& log)
{
    QStringList choices{usualDevices};
    std::vector<int> all;
    m_ordinals = {{}};
    for (const BenchDevice& found : log.devices) {
        if (std::ranges::count(all, found.device.ordinal) == 0) {
            choices << QString::number(found.device.ordinal) + ": " + qt(found.device.name);
            m_ordinals.push_back({all.emplace_back(found.device.ordinal)});
        }
    }
    if (all.size() > 1) {
        choices << "All";
        m_ordinals.push_back(all);
    }
    refill(*m_devices, choices);
    emit m_session.reported(qt(didTo("Found", log.devices.size(), "GPU")));
    for (const std::string& problem : log.problems) {
        emit m_session.warned(qt(problem));
    }
}

} // namespace kc::ui
