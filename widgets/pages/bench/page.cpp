#include "core/base/error.h"
#include "core/present/measure/bench.h"
#include "core/present/measure/bench_tables.h"
#include "widgets/base/strings.h"
#include "widgets/charts/chart_card.h"
#include "widgets/pages/bench/form.h"
#include "widgets/pages/pages.h"
#include "widgets/tables/table_card.h"

#include <QBoxLayout>
#include <QTabWidget>

namespace kc::ui {
namespace {

/// The latest log of a run. The job's thread posts it, and the page collects it on a timer.
class BenchPost {
public:
    void post(const BenchLog& log)
    {
        const std::scoped_lock lock(m_mutex);
        m_log = log;
    }

    std::optional<BenchLog> collect()
    {
        const std::scoped_lock lock(m_mutex);
        return std::exchange(m_log, {});
    }

private:
    std::mutex m_mutex;
    std::optional<BenchLog> m_log;
};

class BenchPage : public Page {
public:
    explicit BenchPage(Session& session)
        : Page(session, "Benchmark"), m_form(new BenchForm(session, [this](bool resume) { start(resume); })),
          m_bySize(new ChartCard(session, "benchSizes")), m_agreement(new ChartCard(session, "benchAgreement")),
          m_sensors{new ChartCard(session, "clocks", sensorHeight), new ChartCard(session, "power", sensorHeight),
                    new ChartCard(session, "temperature", sensorHeight)},
          m_results(new TableCard(session, "benchResults", TableCard::Filter::Offered)),
          m_rates(new TableCard(session, "calibration")), m_failures(new TableCard(session, "benchFailures")),
          m_tabs(new QTabWidget)
    {
        m_tabs->addTab(m_results, "Results");
        m_tabs->addTab(rowOf({{m_sensors[0]}, {m_sensors[1]}, {m_sensors[2]}}), "Sensors");
        m_tabs->addTab(m_rates, "Calibration");
        m_tabs->addTab(m_failures, "Failures");
        body().addWidget(m_form);
        body().addWidget(rowOf({{m_bySize}, {m_agreement}}), 1);
        body().addWidget(m_tabs, 1);

        m_pace.setInterval(std::chrono::milliseconds(200));
        connect(&m_pace, &QTimer::timeout, this, &BenchPage::collect);
        connect(&session, &Session::busyChanged, this, [this](bool busy) {
            if (!busy && m_pace.isActive()) {
                m_pace.stop();
                collect();
                invalidate();
            }
        });
    }

protected:
    void followWorkspace() override
    {
        if (std::exchange(m_file, session().file()) != session().file()) {
            m_log = {};
        }
        invalidate();
    }

    void refresh() override
    {
        const Selection& selection = session().selection();
        setAnswer(benchAnswer(m_log, m_pace.isActive()));
        m_bySize->setFigure(benchSizeFigure(m_log, selection));
        m_agreement->setFigure(benchAgreementFigure(m_log, selection));
        for (std::size_t i = 0; Figure & figure : sensorFigures(m_log, selection)) {
            m_sensors.at(i++)->setFigure(std::move(figure));
        }
        m_results->setTable(benchTable({m_log.rows.rbegin(), m_log.rows.rend()}, selection));
        m_rates->setTable(calibrationTable(m_log.calibrations));
        m_failures->setTable(benchFailureTable(m_log));
        m_tabs->setTabText(m_tabs->indexOf(m_failures),
                           m_log.failures.empty() ? "Failures" : QString("Failures (%1)").arg(m_log.failures.size()));
    }

private:
    static constexpr int sensorHeight = 120;

    void start(bool resume)
    {
        BenchRequest request;
        try {
            request = m_form->request();
        } catch (const Error& error) {
            emit session().failed(error.what());
            return;
        }
        request.resume = resume;
        m_log = {};
        m_post = std::make_shared<BenchPost>();
        session().change("Benchmarking", [request, post = m_post](Job& job) {
            const BenchLog log =
                bench(job.workspace(), request, job.progress(), [&](const BenchLog& now) { post->post(now); });
            post->post(log);
            for (const std::string& problem : log.problems) {
                job.progress().warn(problem);
            }
            return describe(log);
        });
        m_pace.start();
        invalidate();
    }

    /// That gives each a colour. One that is new to the catalogue has to wait for the run's end.
    void tickGpus(std::span<const BenchDevice> devices)
    {
        for (const BenchDevice& device : devices) {
            if (session().overview().catalogue.find(device.gpu) != nullptr) {
                session().select([&](Selection& selection) { selection.tick(device.gpu, true); });
            }
        }
    }

    void collect()
    {
        if (std::optional<BenchLog> log = m_post->collect()) {
            const std::size_t known = std::min(m_log.devices.size(), log->devices.size());
            m_log = std::move(*log);
            tickGpus(std::span(m_log.devices).subspan(known));
            invalidate();
        }
    }

    BenchForm* m_form;
    ChartCard* m_bySize;
    ChartCard* m_agreement;
    std::array<ChartCard*, 3> m_sensors;
    TableCard* m_results;
    TableCard* m_rates;
    TableCard* m_failures;
    QTabWidget* m_tabs;

    std::filesystem::path m_file;
    BenchLog m_log;
    std::shared_ptr<BenchPost> m_post;
    QTimer m_pace; ///< runs as long as the job does
};

} // namespace

Page* newBenchPage(Session& session)
{
    return new BenchPage(session);
}

} // namespace kc::ui
