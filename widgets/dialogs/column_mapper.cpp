#include "widgets/dialogs/column_mapper.h"

#include "widgets/base/parts.h"
#include "widgets/base/strings.h"
#include "widgets/dialogs/dialog.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QTableWidget>

namespace kc::ui {
namespace {

/// The first row holds a choice for each column, and the file's rows follow.
QTableWidget* previewGrid(const UnmappedTable& table)
{
    const TablePreview& preview = table.preview;
    QStringList meanings{"(ignore)"};
    std::ranges::transform(table.meanings, std::back_inserter(meanings), qt);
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

std::vector<std::string> chosenMeanings(const QTableWidget& grid)
{
    std::vector<std::string> meanings;
    for (int column = 0; column < grid.columnCount(); ++column) {
        const auto* choice = static_cast<const QComboBox*>(grid.cellWidget(0, column));
        meanings.push_back(choice->currentIndex() == 0 ? "" : choice->currentText().toStdString());
    }
    return meanings;
}

} // namespace

void askColumns(QWidget* parent, const UnmappedTable& table, std::function<void(std::vector<ColumnMapping>)> mapped)
{
    constexpr QSize size(860, 440);
    auto* dialog = new Dialog(parent, "Map the columns",
                              qt("The columns of " + table.file.filename().string() +
                                 " have names of their own. Say what each holds. The name "
                                 "that you choose gives the unit: time_ms is a time in milliseconds."));
    QTableWidget* grid = previewGrid(table);
    dialog->content().addWidget(grid);
    dialog->addAnswer("Import", [grid, preview = table.preview, mapped = std::move(mapped)] {
        mapped(mappingsFor(preview, chosenMeanings(*grid)));
    });
    dialog->resize(size);
    dialog->open();
}

} // namespace kc::ui
