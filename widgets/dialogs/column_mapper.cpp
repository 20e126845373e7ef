#include "widgets/dialogs/column_mapper.h"

#include "core/base/error.h"
#include "core/formats/table/columns.h"
#include "widgets/base/parts.h"
#include "widgets/base/strings.h"
#include "widgets/dialogs/dialog.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QTableWidget>

#include <set>

namespace kc::ui {
namespace {

/// The first row holds a choice for each column, and the file's rows follow.
QTableWidget* previewGrid(const TablePreview& preview)
{
    QStringList meanings{"(ignore)"};
    std::ranges::transform(mappableColumns(), std::back_inserter(meanings), qt);
    auto* grid = new QTableWidget(static_cast<int>(preview.rows.size()) + 1, static_cast<int>(preview.header.size()));
    grid->setEditTriggers(QAbstractItemView::NoEditTriggers);
    grid->setSelectionMode(QAbstractItemView::NoSelection);
    grid->setTabKeyNavigation(false);
    grid->setShowGrid(false);
    grid->verticalHeader()->hide();
    grid->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
    for (std::size_t i = 0; i < preview.header.size(); ++i) {
        const auto column = static_cast<int>(i);
        const QString known = qt(preview.recognised[i]);
        QComboBox* choice = comboBox(
            qt(preview.header[i]),
            known.isEmpty() || meanings.contains(known) ? meanings : meanings + QStringList(known), [](int) {});
        choice->setAccessibleName(choice->objectName());
        choice->setCurrentText(known);
        grid->setHorizontalHeaderItem(column, new QTableWidgetItem(choice->objectName()));
        grid->setCellWidget(0, column, choice);
        for (int row = 1; const std::vector<std::string>& cells : preview.rows) {
            grid->setItem(row++, column, new QTableWidgetItem(i < cells.size() ? qt(cells[i]) : QString()));
        }
    }
    grid->resizeColumnsToContents();
    return grid;
}

std::vector<ColumnMapping> chosenMappings(const QTableWidget& grid, const TablePreview& preview)
{
    std::vector<ColumnMapping> mappings;
    std::set<std::string> given;
    for (std::size_t i = 0; i < preview.header.size(); ++i) {
        const auto* choice = static_cast<const QComboBox*>(grid.cellWidget(0, static_cast<int>(i)));
        const std::string ours = choice->currentText().toStdString();
        if (choice->currentIndex() == 0) {
            if (!preview.recognised[i].empty()) {
                throw Error("\"" + preview.header[i] + "\" is one of our own names, so it cannot be ignored.");
            }
            continue;
        }
        if (!given.insert(meaningOf(ours)->name()).second) {
            throw Error("Two columns are read as " + meaningOf(ours)->name() + ". Choose one.");
        }
        if (ours != preview.recognised[i]) {
            mappings.push_back({ours, preview.header[i]});
        }
    }
    if (!given.contains("kernel") || !given.contains("time_us")) {
        throw Error("Say which columns hold the kernel's name and its time.");
    }
    return mappings;
}

} // namespace

void askColumns(QWidget* parent, const std::string& file, const TablePreview& preview,
                std::function<void(std::vector<ColumnMapping>)> mapped)
{
    constexpr QSize size(860, 440);
    auto* dialog = new Dialog(parent, "Map the columns",
                              qt("The columns of " + file +
                                 " have names of their own. Say what each holds. The name "
                                 "that you choose gives the unit: time_ms is a time in milliseconds."));
    QTableWidget* grid = previewGrid(preview);
    dialog->content().addWidget(grid);
    dialog->addAnswer("Import",
                      [grid, preview, mapped = std::move(mapped)] { mapped(chosenMappings(*grid, preview)); });
    dialog->resize(size);
    dialog->open();
}

} // namespace kc::ui
