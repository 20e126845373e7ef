#include "core/base/error.h"
#include "core/jobs/advise/families.h"
#include "core/present/advice/placement.h"
#include "core/present/advice/split.h"
#include "core/present/advice/variant.h"
#include "widgets/base/strings.h"
#include "widgets/pages/advice/tab.h"
#include "widgets/pages/pages.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>
#include <QTabWidget>

namespace kc::ui {
namespace {

/// The GPUs, the model and the cache are the scene's. Without a family, so are the kernels.
AdviceView readVariants(const Scene& scene, VariantRequest request, Job& job)
{
    const Selection& selection = scene.selection;
    request.gpus = selection.gpus;
    request.model = selection.model;
    request.conditions.cache = selection.cache;
    for (const KernelId& kernel : request.family.empty() ? selection.kernels : std::vector<KernelId>()) {
        if (kernel != KernelId() && request.kernels.size() < Selection::mostKernels) {
            request.kernels.push_back(kernel.path());
        }
    }
    if (request.gpus.empty() || (request.family.empty() && request.kernels.size() < 2)) {
        return noVariantView(request.gpus.empty() ? tickAGpu : "Tick two kernels or more that do the same work.");
    }
    try {
        return variantView(adviseVariant(job.workspace(), request, job.progress()), selection);
    } catch (const Error& error) {
        return noVariantView(error.what());
    }
}

/// It asks for a profile of the CPU if there is none.
AdviceView readSplit(const Scene& scene, SplitRequest request, const std::vector<SplitAdvice>& runs, Job& job)
{
    request.gpus = scene.selection.gpus;
    request.model = scene.selection.model;
    if (request.gpus.empty() || !hasCpuProfile(request.kernel)) {
        return noSplitView(
            request.gpus.empty() ? tickAGpu : "Press Profile the CPU. It takes a few seconds, best on an idle machine.",
            runs);
    }
    try {
        return splitView(adviseSplit(job.workspace(), request, job.progress()), runs, scene.selection);
    } catch (const Error& error) {
        return noSplitView(error.what(), runs);
    }
}

class VariantTab : public AdviceTab {
public:
    VariantTab(Session& session, const std::function<void()>& changed)
        : AdviceTab(session, "variant", 2, {"Fastest", "Crossovers", "Costs"}, changed),
          m_family(comboBox("family", {}, [changed](int) { changed(); })),
          m_sizes(enteredField("variant-sizes", "Every known size, or n=256,1024")),
          m_anyPrecision(checkBox("Other precisions too", "any-precision", false, changed))
    {
        for (const Family& family : variantFamilies()) {
            m_family->addItem(qt(family.name), qt(family.name));
        }
        m_family->addItem("The ticked kernels");
        m_family->setCurrentText("transpose");
        addCaptioned(controls(), "Family", m_family);
        addCaptioned(controls(), "Sizes", m_sizes);
        controls().addWidget(m_anyPrecision);
        controls().addStretch();
        offerExport("Save a dispatch header…", "dispatch", "C++ header (*.h)");
    }

    Reading reading() const override
    {
        const VariantRequest request{.family = m_family->currentData().toString().toStdString(),
                                     .params = m_sizes->text().toStdString(),
                                     .anyPrecision = m_anyPrecision->isChecked()};
        return [request](const Scene& scene, Job& job) { return readVariants(scene, request, job); };
    }

private:
    QComboBox* m_family;
    QLineEdit* m_sizes;
    QCheckBox* m_anyPrecision;
};

class SplitTab : public AdviceTab {
public:
    SplitTab(Session& session, const std::function<void()>& changed)
        : AdviceTab(session, "split", 2, {"Predicted", "Measured"}, changed),
          m_kernel(comboBox("divisible", {}, [changed](int) { changed(); })),
          m_size(enteredField("split-size", "The largest, or n=1024"))
    {
        for (const std::string& name : divisibleKernels()) {
            m_kernel->addItem(qt(name));
        }
        addCaptioned(controls(), "Kernel", m_kernel);
        addCaptioned(controls(), "Size", m_size);
        QPushButton* const profile = button("Profile the CPU", "profile-cpu", [this] { profileTheCpu(); }, "primary");
        session.disableWhileBusy(profile);
        controls().addWidget(profile);
        for (const TrialKind kind : valuesOf<TrialKind>()) {
            const QString name = qt(nameOf(kind));
            QPushButton* const run = button("Run a " + name, "run-" + name, [this, kind] { tryOut(kind); });
            run->setToolTip("On this machine's CPU and GPU");
            session.disableWhileBusy(run);
            controls().addWidget(run);
        }
        controls().addStretch();
    }

    Reading reading() const override
    {
        return [asked = request(), runs = m_runs](const Scene& scene, Job& job) {
            return readSplit(scene, asked, runs, job);
        };
    }

private:
    SplitRequest request() const { return {m_kernel->currentText().toStdString(), m_size->text().toStdString()}; }

    void profileTheCpu()
    {
        session().run(
            "Profiling the CPU",
            [kernel = request().kernel](Job& job) { return renewCpuProfile(kernel, job.progress()); },
            [this](const CpuProfile& profile) {
                emit session().reported(qt(describe(profile)));
                changed();
            });
    }

    void tryOut(TrialKind kind)
    {
        SplitRequest asked = request();
        asked.model = session().selection().model;
        session().run(
            "Running a " + qt(nameOf(kind)),
            [asked, kind](Job& job) { return adviseAndRun(job.workspace(), asked, {kind}, job.progress()); },
            [this](SplitAdvice advice) {
                emit session().reported(qt(describeRun(*advice.run)));
                m_runs.insert(m_runs.begin(), std::move(advice));
                showTable(1);
                changed();
            });
    }

    QComboBox* m_kernel;
    QLineEdit* m_size;
    std::vector<SplitAdvice> m_runs; ///< the latest first
};

class AdvicePage : public Page {
public:
    explicit AdvicePage(Session& session) : Page(session, "Advice")
    {
        const auto changed = [this] { invalidate(); };
        m_tabs->addTab(new VariantTab(session, changed), "Which variant");
        m_tabs->addTab(newLaunchTab(session, changed), "Which launch");
        m_tabs->addTab(new SplitTab(session, changed), "CPU and GPU");
        connect(m_tabs, &QTabWidget::currentChanged, this, changed);
        body().addWidget(m_tabs, 1);
    }

    /// The tabs outlive the rest of the page, and must not call on it as they go.
    ~AdvicePage() override
    {
        for (QObject* const child : m_tabs->findChildren<QLineEdit*>()) {
            child->blockSignals(true);
        }
        m_tabs->blockSignals(true);
    }

private:
    void refresh() override
    {
        auto* const tab = static_cast<AdviceTab*>(m_tabs->currentWidget());
        load(tab->reading(), [this, tab](AdviceView view) {
            setAnswer(view.answer);
            tab->showView(std::move(view));
        });
    }

    QTabWidget* m_tabs = new QTabWidget;
};

} // namespace

Page* newAdvicePage(Session& session)
{
    return new AdvicePage(session);
}

} // namespace kc::ui
