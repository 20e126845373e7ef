#include "tests/live/stage.h"
#include "tests/widgets/driver.h"

#include <QPlainTextEdit>
#include <QSettings>

using namespace kc;
using test::Driver;
using test::Stage;

namespace {

/// A window that the Start page has taken to the Live page.
class LiveWindow : public Driver {
public:
    explicit LiveWindow(const Stage& stage) : Driver(stage.workspace())
    {
        settle();
        click("traceProgram");
        settle();
    }

    void run(const std::string& steps)
    {
        shown<QLineEdit>("command")->setText(QString::fromStdString('"' + Stage::app() + "\" " + steps));
        click("run-program");
    }

    QStringList kernels(int index) const { return column(window.findChild<QTableView*>("live-kernels"), index); }

    std::vector<Mark> marks(const QString& chart, Shape shape) const
    {
        const QWidget* card = window.findChild<QWidget*>(chart);
        while (!dynamic_cast<const ui::ChartCard*>(card)) {
            card = card->parentWidget();
        }
        std::vector<Mark> found;
        for (const Series& series : static_cast<const ui::ChartCard*>(card)->figure().series) {
            found.insert(found.end(), series.marks.begin(),
                         series.shape == shape ? series.marks.end() : series.marks.begin());
        }
        return found;
    }
};

} // namespace

class LivePageTest : public QObject {
    Q_OBJECT

    const test::Scratch m_settings;

private slots:
    void initTestCase()
    {
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope,
                           QString::fromStdString(m_settings.file("settings")));
    }

    void kernelsAndProjectionsArriveAndStopKeepsThem()
    {
        constexpr int patience = 30'000;
        const Stage stage;
        LiveWindow live(stage);
        live.watchModels();
        live.shown<QLineEdit>("program-folder")->setText(QString::fromStdString(stage.file("")));
        live.run(R"(say "two words" complain oops scale 4 10 await go fill 3 2000 await never)");
        QTRY_COMPARE_WITH_TIMEOUT(live.kernels(2), QStringList{"10"}, patience);
        QCOMPARE(live.kernels(0), QStringList{"scale"});
        QTRY_COMPARE_WITH_TIMEOUT(live.marks("live-totals", Shape::Bars).size(), live.selection().gpus.size(),
                                  patience);
        QCOMPARE(live.shown<QPlainTextEdit>("program-output")->toPlainText(), "two words\noops\n");
        const double early = live.marks("live-totals", Shape::Bars).front().x;

        stage.write("go", "");
        QTRY_COMPARE_WITH_TIMEOUT(live.kernels(2), (QStringList{"2,000", "10"}), patience);
        QTRY_VERIFY_WITH_TIMEOUT(live.marks("live-totals", Shape::Bars).front().x > 10 * early, patience);
        VERIFY_CONTAINS(live.text("headline").toStdString(), "cuda_app is running: 2,010 launches");
        QVERIFY(!live.shown<QAbstractButton>("run-program")->isEnabled());

        live.click("stop-program");
        live.settle();
        VERIFY_CONTAINS(live.text("headline").toStdString(), "cuda_app was stopped: 2,010 launches");
        const double total = live.marks("live-totals", Shape::Bars).front().x;
        live.open("Program");
        VERIFY_CONTAINS(live.text("detail").toStdString(), "2,010 launches of 2 kernels");
        QCOMPARE(live.marks("totals", Shape::Bars).front().x, total);
    }

    void aFailureShowsAndCountersFillTheRoofline()
    {
        Stage stage;
        stage.set("STANDIN_CUPTI_FAULT", "subscriber");
        stage.installNcu();
        LiveWindow live(stage);
        live.run("scale 1 1 say finished");
        live.settle();
        QCOMPARE(live.text("headline"), "No launch was recorded");
        QCOMPARE(live.shown<QPlainTextEdit>("program-output")->toPlainText(), "finished\n");
        const QList<QLabel*> labels = live.window.findChildren<QLabel*>();
        QVERIFY(std::ranges::any_of(labels, [](const QLabel* label) {
            return label->isVisible() && label->text().contains("already has a subscriber");
        }));

        live.click("counters");
        live.run("");
        live.settle();
        QCOMPARE(live.kernels(0), (QStringList{"gemm", "axpy"}));
        const std::vector<Mark> dots = live.marks("live-roofline", Shape::Dots);
        QCOMPARE(dots.size(), 2U);
        QCOMPARE(dots[0].x, 200.0);    // 4e9 FLOPs on 2e7 bytes
        QCOMPARE(dots[0].y, 10'000.0); // in 400 µs
    }

    void closingTheWindowEndsTheProgramAndKeepsItsLaunches()
    {
        const Stage stage;
        {
            LiveWindow live(stage);
            live.run("scale 4 10 await never");
            QTRY_COMPARE_WITH_TIMEOUT(live.kernels(2), QStringList{"10"}, 30'000);
        }
        VERIFY_CONTAINS(stage.kernelcast({"predict", "--gpu", "h200"}).out, "cuda_app: 10 launches");
    }
};

QTEST_MAIN(LivePageTest)
#include "page_test.moc"
