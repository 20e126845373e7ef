#include "widgets/shell/main_window.h"

#include "widgets/base/parts.h"
#include "widgets/base/strings.h"
#include "widgets/dialogs/importing.h"
#include "widgets/pages/pages.h"
#include "widgets/shell/banner.h"
#include "widgets/shell/picker.h"
#include "widgets/shell/preferences.h"

#include <QBoxLayout>
#include <QDropEvent>
#include <QFileInfo>
#include <QLabel>
#include <QMimeData>
#include <QProgressBar>
#include <QSplitter>
#include <QStackedWidget>
#include <QStatusBar>
#include <QTabBar>
#include <QToolButton>

namespace kc::ui {
namespace {

std::vector<std::filesystem::path> droppedFiles(const QDropEvent& event)
{
    std::vector<std::filesystem::path> files;
    for (const QUrl& url : event.mimeData()->urls()) {
        if (url.isLocalFile()) {
            files.emplace_back(url.toLocalFile().toStdString());
        }
    }
    return files;
}

} // namespace

MainWindow::MainWindow(const std::filesystem::path& workspace)
    : m_picker(new Picker(m_session)), m_splitter(new QSplitter), m_tabs(new QTabBar), m_pages(new QStackedWidget)
{
    constexpr QSize usualSize(1366, 768);
    constexpr int pickerWidth = 272;
    setWindowTitle("Kernelcast");
    setWindowIcon(QIcon(":/icons/kernelcast.svg"));
    setAcceptDrops(true);
    m_splitter->setHandleWidth(1);
    m_splitter->addWidget(m_picker);
    m_splitter->addWidget(newPageArea());
    m_splitter->setStretchFactor(1, 1);
    m_splitter->setChildrenCollapsible(false);
    m_splitter->setSizes({pickerWidth, usualSize.width() - pickerWidth});
    setCentralWidget(m_splitter);
    addStatusBar();
    m_session.open(workspace); // it is read while the pages are made, and arrives from the event loop
    // Only now: Qt styles every widget anew each time that one above it gets a parent.
    for (const auto newPage : pageMakers) {
        Page* page = newPage(m_session);
        m_pages->addWidget(page);
        m_tabs->addTab(page->objectName());
    }
    // A hidden tab bar does not tell its layout that it has grown, and sizing the splitter measured it while empty.
    m_tabs->updateGeometry();
    addFileMenu();
    addViewMenu();
    addHelpMenu();
    resize(usualSize);
    restoreGeometry(savedLayout("geometry"));
    m_splitter->restoreState(savedLayout("splitter"));

    connect(&m_session, &Session::pageRequested, this, &MainWindow::showPage);
    connect(&m_session, &Session::overviewChanged, this, &MainWindow::followWorkspace);
    m_tabs->setFocus();
}

MainWindow::~MainWindow()
{
    // The pages refer to the session, which would otherwise go before them.
    m_session.stop();
    delete takeCentralWidget();
}

QWidget* MainWindow::newPageArea()
{
    m_tabs->setObjectName("pages");
    m_tabs->setExpanding(false);
    connect(m_tabs, &QTabBar::currentChanged, m_pages, &QStackedWidget::setCurrentIndex);
    auto* bar = new QFrame;
    bar->setObjectName("pageBar");
    auto* barLayout = new QHBoxLayout(bar);
    barLayout->setContentsMargins(gap / 3, 0, 0, 0);
    barLayout->addWidget(m_tabs);

    auto* errors = new Banner("error");
    auto* warnings = new Banner("warning");
    connect(&m_session, &Session::failed, errors, &Banner::add);
    connect(&m_session, &Session::warned, warnings, &Banner::add);
    QWidget* area = columnOf({{bar, 0}, {errors, 0}, {warnings, 0}, {m_pages}});
    area->layout()->setSpacing(0);
    return area;
}

void MainWindow::addStatusBar()
{
    constexpr int barSteps = 1000;
    constexpr int barWidth = 200;
    QLabel* status = plainLabel({}, "muted");
    status->setObjectName("status");
    status->setIndent(gap);
    status->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* bar = new QProgressBar;
    bar->setObjectName("progress");
    bar->setRange(0, barSteps);
    bar->setTextVisible(false);
    bar->setFixedWidth(barWidth);
    auto* stop = new QToolButton;
    stop->setObjectName("stop");
    stop->setText("Stop");
    stop->setShortcut(Qt::Key_Escape);
    stop->setToolTip("Stop the job (Esc). Only measurements already taken are kept.");
    status->setMinimumHeight(2 * gap);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addWidget(status, 1);
    statusBar()->addPermanentWidget(bar);
    statusBar()->addPermanentWidget(stop);

    connect(stop, &QToolButton::clicked, &m_session, &Session::stop);
    connect(&m_session, &Session::reported, status, &QLabel::setText);
    connect(&m_session, &Session::busyChanged, this, [bar, stop](bool busy) {
        bar->setValue(0);
        bar->setVisible(busy);
        stop->setVisible(busy);
    });
    connect(&m_session, &Session::advanced, this, [status, bar](const QString& stage, double fraction) {
        bar->setValue(static_cast<int>(fraction * barSteps));
        if (!stage.isEmpty()) {
            status->setText(stage + "…");
        }
    });
}

void MainWindow::showPage(const QString& title)
{
    m_tabs->setCurrentIndex(m_pages->indexOf(m_pages->findChild<Page*>(title)));
    m_tabs->setFocus();
}

void MainWindow::followWorkspace()
{
    if (m_shownFile == m_session.file()) {
        return;
    }
    m_shownFile = m_session.file();
    const QFileInfo file(qt(m_shownFile.string()));
    setWindowTitle(file.fileName() + " – Kernelcast");
    rememberWorkspace(file.absoluteFilePath());
    showPage(answeringPage(m_session.overview()));
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    m_session.stop();
    saveLayout("geometry", saveGeometry());
    saveLayout("splitter", m_splitter->saveState());
    QMainWindow::closeEvent(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    event->setAccepted(!droppedFiles(*event).empty());
}

void MainWindow::dropEvent(QDropEvent* event)
{
    const std::vector<std::filesystem::path> files = droppedFiles(*event);
    if (files.size() == 1 && files.front().extension() == ".kcw") {
        m_session.open(files.front());
    } else if (m_session.isOpen()) {
        importInto(m_session, this, files);
    }
    // A move would tell the file manager to delete the files.
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

} // namespace kc::ui
