#include "widgets/dialogs/data_sets.h"

#include "core/jobs/data/sample.h"
#include "core/present/data/imports.h"
#include "widgets/base/parts.h"
#include "widgets/base/strings.h"
#include "widgets/dialogs/dialog.h"
#include "widgets/dialogs/importing.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QLabel>
#include <QPushButton>
#include <QStandardPaths>

namespace kc::ui {
namespace {

void addDataSetTo(Session& session, const DataSetRequest& request)
{
    session.change(
        qt("Adding " + request.name),
        [request](Job& job) { return importStatus(addDataSet(job.workspace(), request, job.progress())); },
        [&session] { emit session.pageRequested("Predict"); });
}

void askDataSetFolder(Session& session, QWidget* parent, const std::string& name)
{
    auto* chooser = new QFileDialog(parent, qt("The folder that holds " + name));
    chooser->setAttribute(Qt::WA_DeleteOnClose);
    chooser->setFileMode(QFileDialog::Directory);
    QObject::connect(chooser, &QFileDialog::fileSelected, &session,
                     [&session, name](const QString& folder) { addDataSetTo(session, {name, folder.toStdString()}); });
    chooser->open();
}

Card* dataSetCard(Session& session, Dialog* dialog, const DataSet& set)
{
    auto* card = new Card(qt(set.name));
    card->content().addWidget(paragraph(qt(set.description + ".")));
    card->content().addWidget(paragraph(qt(creditLine(set) + "\n" + set.url), "muted"));
    if (set.added) {
        card->header().addWidget(plainLabel("In this workspace", "muted"));
        return card;
    }
    card->header().addWidget(button("From a folder…", qt(set.name + "Folder"), [&session, dialog, name = set.name] {
        dialog->accept();
        askDataSetFolder(session, dialog->parentWidget(), name);
    }));
    const QString download = qt("Download " + downloadSize(set));
    card->header().addWidget(button(download, qt(set.name + "Download"), [&session, dialog, name = set.name] {
        dialog->accept();
        addDataSetTo(session, {name});
    }));
    return card;
}

} // namespace

void offerDataSets(Session& session, QWidget* parent)
{
    const auto list = [](Job& job) { return listDataSets(job.workspace()); };
    session.run("Listing the data sets", list, [&session, parent](const std::vector<DataSet>& sets) {
        constexpr int width = 680;
        auto* dialog =
            new Dialog(parent, "Public measurements", "These come from their publishers, under their terms.");
        dialog->setMinimumWidth(width);
        for (const DataSet& set : sets) {
            if (set.bytes > 0) {
                dialog->content().addWidget(dataSetCard(session, dialog, set));
            }
        }
        emit session.reported({});
        dialog->open();
    });
}

void openSample(Session& session)
{
    const std::filesystem::path data =
        QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation).toStdString();
    const auto make = [file = data / "kernelcast" / "sample.kcw"](Job& job) {
        Workspace workspace(file);
        addSample(workspace, job.progress());
        return file;
    };
    session.run("Making the sample", make, [&session](const std::filesystem::path& file) {
        session.open(file);
        emit session.pageRequested("Predict");
    });
}

} // namespace kc::ui
