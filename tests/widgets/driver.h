#pragma once

#include "widgets/base/page.h"
#include "widgets/charts/chart_card.h"
#include "widgets/shell/main_window.h"

#include <QAbstractButton>
#include <QAbstractItemModelTester>
#include <QApplication>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QTabBar>
#include <QTableView>
#include <QTest>
#include <QToolButton>

#include <algorithm>

namespace kc::test {

/// Works a real window with the mouse and the keyboard. What it cannot find or do ends the test with an exception.
class Driver {
public:
    explicit Driver(const std::filesystem::path& workspace) : window(workspace)
    {
        window.show();
        require(QTest::qWaitForWindowActive(&window), "the window did not open");
    }

    ui::MainWindow window;

    static void require(bool condition, const QString& failure)
    {
        if (!condition) {
            throw std::runtime_error(failure.toStdString());
        }
    }

    template <typename Widget = QWidget>
    Widget* shown(const QString& name = {}) const
    {
        // findChildren cannot tell classes apart that lack Q_OBJECT.
        for (QWidget* child : window.findChildren<QWidget*>(name)) {
            if (auto* found = dynamic_cast<Widget*>(child); found && found->isVisible()) {
                return found;
            }
        }
        throw std::runtime_error("nothing shows under the name " + name.toStdString());
    }

    QString text(const QString& label) const { return shown<QLabel>(label)->text(); }
    const Selection& selection() { return window.session().selection(); }

    /// Waits for the job that is running, and for the page to follow.
    void settle()
    {
        constexpr int patience = 300'000;
        const auto settled = [this] { return !window.session().busy() && shown<ui::Page>()->settled(); };
        require(QTest::qWaitFor(settled, patience), "the window did not settle");
        QTest::qWait(20); // charts redraw from the event queue
    }

    void click(const QString& button) const
    {
        auto* target = shown<QAbstractButton>(button);
        QTest::mouseClick(target, Qt::LeftButton, {}, {target->height() / 2, target->height() / 2});
    }

    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {})
    {
        window.activateWindow();
        require(QTest::qWaitForWindowActive(&window), "the window is not active");
        QTest::keyClick(&window, key, modifiers);
    }

    static void type(QWidget* field, const QString& text)
    {
        QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClicks(field, text);
    }

    /// Clicks the tab with that title: a page's, or one within the page.
    void open(const QString& title)
    {
        for (QTabBar* bar : window.findChildren<QTabBar*>()) {
            for (int tab = 0; bar->isVisible() && tab < bar->count(); ++tab) {
                if (bar->tabText(tab) == title) {
                    require(bar->visibleRegion().contains(bar->tabRect(tab).center()), title + " is out of sight");
                    QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(tab).center());
                    settle();
                    return;
                }
            }
        }
        require(false, "no tab is called " + title);
    }

    static void clickCell(QAbstractItemView* view, int row, Qt::KeyboardModifiers modifiers = {})
    {
        const QModelIndex cell = view->model()->index(row, 0);
        view->scrollTo(cell);
        QTest::mouseClick(view->viewport(), Qt::LeftButton, modifiers, view->visualRect(cell).center());
    }

    static QStringList column(const QAbstractItemView* view, int column)
    {
        QStringList cells;
        for (int row = 0; row < view->model()->rowCount(); ++row) {
            cells << view->model()->index(row, column).data().toString();
        }
        return cells;
    }

    static QStringList column(const QAbstractItemView* view, const QString& heading)
    {
        for (int section = 0; section < view->model()->columnCount(); ++section) {
            if (view->model()->headerData(section, Qt::Horizontal) == heading) {
                return column(view, section);
            }
        }
        throw std::runtime_error("no column is called " + heading.toStdString());
    }

    /// Pastes a path into the file dialog that is open.
    void chooseFile(const std::filesystem::path& path)
    {
        auto* dialog = shown<QFileDialog>();
        dialog->activateWindow();
        require(QTest::qWaitForWindowActive(dialog), "the file dialog is not active");
        auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
        name->setCompleter(nullptr);
        name->selectAll();
        name->insert(QString::fromStdString(path)); // at once: the dialog would select each folder as it was typed
        QTest::keyClick(name, Qt::Key_Return);
        settle();
    }

    /// Chooses from a card's menu by the entry's mnemonic, and names the file.
    void saveFromMenu(const QWidget* card, Qt::Key mnemonic, const std::filesystem::path& path)
    {
        auto* menu = card->findChild<QMenu*>();
        menu->popup(card->mapToGlobal(QPoint()));
        QTest::keyClick(menu, mnemonic);
        chooseFile(path);
        require(QTest::qWaitFor([&] { return std::filesystem::exists(path); }), "nothing was saved");
    }

    /// Checks every item model of the window from now on.
    void watchModels()
    {
        for (const QAbstractItemView* view : window.findChildren<QAbstractItemView*>()) {
            m_testers.push_back(std::make_unique<QAbstractItemModelTester>(view->model()));
        }
    }

private:
    std::vector<std::unique_ptr<QAbstractItemModelTester>> m_testers;
};

} // namespace kc::test
