// Each job runs in a child process, again and again, with a fault at each of its writes to the disk in turn.

#include "core/jobs/data/import/import.h"
#include "core/jobs/predict/train.h"
#include "core/store/database.h"
#include "core/store/measurements.h"
#include "core/store/schema.h"
#include "tests/support/support.h"

#include <fmt/core.h>
#include <sqlite3.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

using namespace kc;
namespace fs = std::filesystem;

namespace {

enum class Fault { Kill, FullDisk };
enum Ending { Finished, FinishedDespiteFault, Refused, Wrong, Killed };
using Job = std::function<void(const fs::path& workspace)>;

Fault plannedFault = Fault::Kill;
int writesLeft = 0;

ssize_t faultyWrite(int file, const void* bytes, std::size_t count, off64_t offset)
{
    if (--writesLeft >= 0) {
        return pwrite64(file, bytes, count, offset);
    }
    if (plannedFault == Fault::Kill) {
        [[maybe_unused]] const ssize_t torn = pwrite64(file, bytes, count / 2, offset);
        std::raise(SIGKILL);
    }
    errno = ENOSPC;
    return -1;
}

Ending runWithFault(const Job& job, const fs::path& workspace, Fault fault, int soundWrites)
{
    const pid_t child = fork();
    if (child == 0) {
        alarm(60); // a child that hangs fails the test
        plannedFault = fault;
        writesLeft = soundWrites;
        sqlite3_vfs* system = sqlite3_vfs_find(nullptr);
        for (const char* call : {"pwrite", "pwrite64"}) {
            system->xSetSystemCall(system, call, reinterpret_cast<sqlite3_syscall_ptr>(faultyWrite));
        }
        const std::string message = test::errorOf([&] { job(workspace); });
        if (message.empty()) {
            _exit(writesLeft >= 0 ? Finished : FinishedDespiteFault);
        }
        _exit(message.find("space") != std::string::npos && message.find("nothing was changed") != std::string::npos
                  ? Refused
                  : Wrong);
    }
    int status = 0;
    waitpid(child, &status, 0);
    if (WIFSIGNALED(status)) {
        return WTERMSIG(status) == SIGKILL ? Killed : Wrong;
    }
    return static_cast<Ending>(WEXITSTATUS(status));
}

/// Sums up the workspace, whatever its format version.
std::string stateOf(const fs::path& workspace)
{
    Database database(workspace);
    Statement query(database, "SELECT printf('%s, format %d, %d rows taking %f, %d imports, %d findings, models %s', "
                              "(SELECT * FROM pragma_integrity_check), (SELECT * FROM pragma_user_version), count(*), "
                              "sum(time_us), (SELECT count(*) FROM imports), (SELECT count(*) FROM findings), "
                              "(SELECT group_concat(name || row_count || crc32) FROM models)) FROM measurements");
    query.next();
    return query.text(0);
}

std::string tableOf(std::string_view kernel, int rows)
{
    std::string table = "gpu,kernel,params,time_us,std_us,bytes\n";
    for (int i = 1; i <= rows; ++i) {
        table += fmt::format("{},{},n={},{},1,{}e6\n", i % 2 == 0 ? "T4" : "A10", kernel, i, 4 * i, i);
    }
    return table;
}

} // namespace

Q_DECLARE_METATYPE(Fault)

class FaultsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<Fault>("fault");
        QTest::newRow("kill -9") << Fault::Kill;
        QTest::newRow("full disk") << Fault::FullDisk;
    }

    void initTestCase()
    {
        Workspace workspace(m_scratch.workspace());
        importFiles(workspace, std::array{m_scratch.write("first.csv", tableOf("first", 20))});
        saveModel(workspace, {.name = "physical", .rows = 1}, "an earlier model");
    }

    void anImportIsAllOrNothing()
    {
        const std::array files{m_scratch.write("a.csv", tableOf("a", 150)), m_scratch.write("b.csv", tableOf("b", 50))};
        survives([&files](const fs::path& file) {
            Workspace workspace(file);
            workspace.database().execute("PRAGMA cache_size = 16"); // spills to the disk, as a large import does
            importFiles(workspace, files);
        });
    }

    /// Not the forest: Dlib's pool of threads does not survive a fork.
    void aTrainingStoresAllItsModelsOrNone()
    {
        survives([](const fs::path& file) {
            Workspace workspace(file);
            train(workspace, {.models = {ModelKind::Analytical, ModelKind::Physical}});
        });
    }

    void aMigrationIsAllOrNothing()
    {
        std::vector steps(migrationSteps().begin(), migrationSteps().end());
        steps.emplace_back("ALTER TABLE imports ADD COLUMN note TEXT; UPDATE measurements SET time_us = 2 * time_us");
        survives([&steps](const fs::path& file) {
            Database database(file);
            migrate(database, steps);
        });
    }

    void aHalfMadeWorkspaceOpens()
    {
        QFETCH_GLOBAL(Fault, fault);
        int writes = 0;
        for (Ending ending = Killed; ending != Finished; writes += 3) {
            const test::Scratch folder;
            ending = runWithFault([](const fs::path& file) { const Workspace made(file); }, folder.workspace(), fault,
                                  writes);
            QVERIFY(ending != Wrong);
            Workspace workspace(folder.workspace());
            QCOMPARE(countMeasurements(workspace), 0U);
        }
        QVERIFY(writes > 10);
    }

private:
    /// After each fault the workspace must be as it was before the job or as it is after it, and fit for another try.
    void survives(const Job& job) const
    {
        QFETCH_GLOBAL(Fault, fault);
        const std::string original = test::readFile(m_scratch.workspace());
        const std::string before = stateOf(m_scratch.workspace());
        const fs::path unharmed = m_scratch.write("unharmed.kcw", original);
        job(unharmed);
        const std::string after = stateOf(unharmed);
        QVERIFY(before.starts_with("ok") && after.starts_with("ok") && before != after);

        int undone = 0;
        Ending ending = Killed;
        for (int writes = 0; ending != Finished; writes += 3) {
            const test::Scratch folder;
            const fs::path file = folder.write("test.kcw", original);
            ending = runWithFault(job, file, fault, writes);
            QVERIFY(ending != Wrong && (ending != Killed || fault == Fault::Kill));
            const std::string state = stateOf(file);
            const bool unchanged = ending == Refused || (ending == Killed && state == before);
            QCOMPARE(state, unchanged ? before : after);
            if (unchanged) {
                ++undone;
                job(file);
                QCOMPARE(stateOf(file), after);
            }
        }
        QVERIFY(undone > 1);
    }

    test::Scratch m_scratch;
};

QTEST_APPLESS_MAIN(FaultsTest)
#include "faults_test.moc"
