#include "core/jobs/data/gpus.h"
#include "core/jobs/data/import/import.h"
#include "core/jobs/data/measurements.h"
#include "tests/support/json.h"
#include "tests/support/support.h"

#include <future>

using namespace kc;
using test::Printed;

/// Looking after a workspace: by the jobs that the window calls, and by the commands.
class CurationTest : public QObject {
    Q_OBJECT

private slots:
    void init()
    {
        m_scratch.emplace();
        m_workspace.emplace(m_scratch->workspace());
        // A T4 needs 123 µs for 10^9 FLOPs.
        add("gpu,kernel,params,time_us,flops_fp32,grid,stall_barrier\n"
            "T4,fast,n=1,50,1e9,64x2,0.5\nT4,slow,n=2,200,1e9,,\n");
    }

    void measurementsAreListedWithTheTablesColumns()
    {
        const Printed rows = json({"list", "measurements"});
        QCOMPARE(rows.size(), 2U);
        QVERIFY(rows[0]["gpu"] == "Tesla T4" && rows[0]["time_us"] == 50 && rows[0]["stall_barrier"] == 0.5);
        QCOMPARE(rows[0]["grid"], (QJsonArray{64, 2, 1}));
        QVERIFY(rows[1]["grid"].isNull() && rows[1]["bytes"].isNull() && rows[1]["excluded"].isNull());
        VERIFY_CONTAINS(m_scratch->kernelcast({"list", "measurements"}).out, "measured  excluded");
        QCOMPARE(json({"list", "kernels"})[1]["kernel"], "slow");
        QCOMPARE(json({"list", "imports"})[0]["measurements"], 2);
        QCOMPARE(json({"datasets", "list"})[2]["licence"], "MIT");
    }

    void aMissingSecondWordGetsItsChoices()
    {
        const test::CommandResult result = m_scratch->kernelcast({"list", "gpu"});
        QCOMPARE(result.status, 2);
        VERIFY_CONTAINS(result.err, "gpus, kernels, suite, measurements");
    }

    void theAuditCanBeOverruledRowByRow()
    {
        const Printed finding = json({"audit"})[0];
        QVERIFY(finding["kernel"] == "fast" && finding["rule"] == "faster-than-hardware" &&
                finding["excluded"] == true);
        QCOMPARE(json({"audit", "--include", "1", "--exclude", "2"})[0]["excluded"], false);
        add("gpu,kernel,time_us\nA10,later,5\n");
        QCOMPARE(sound(), "fast later ");
        QCOMPARE(m_scratch->kernelcast({"audit", "--reset", "1,99"}).status, 1);
        QCOMPARE(m_scratch->kernelcast({"audit", "--reset", "one"}).status, 2);
        QCOMPARE(sound(), "fast later ");
        json({"audit", "--reset", "1,2"});
        QCOMPARE(sound(), "slow later ");
    }

    void mergingAndRemovingAreAudited()
    {
        add("gpu,kernel,params,time_us,flops_fp32\nT4,other,n=3,200,1e8\nT4,other,n=4,200,1e7\n");
        QVERIFY_THROWS_EXCEPTION(Error, mergeKernels(*m_workspace, {"", "absent"}, {"", "other"}));
        QCOMPARE(sound(), "slow other other ");
        QCOMPARE(m_scratch->kernelcast({"merge", "slow", "other"}).status, 0); // now its time ignores its size
        QCOMPARE(sound(), "");
        removeImport(*m_workspace, 2);
        QCOMPARE(sound(), "slow ");
        QCOMPARE(countMeasurements(*m_workspace), 2U);
    }

    void anOverrideIsAuditedAndCanBeUndone()
    {
        Gpu gpu = Catalogue::builtIn().resolve("T4");
        gpu.fp32Peak *= 4;
        saveGpu(*m_workspace, gpu);
        QCOMPARE(sound(), "fast slow ");
        removeGpu(*m_workspace, gpu.name);
        QCOMPARE(sound(), "slow ");
        QVERIFY_THROWS_EXCEPTION(Error, removeGpu(*m_workspace, gpu.name));
    }

    void aUsersGpuServesEveryCommandUntilRemoved()
    {
        Gpu gpu = Catalogue::builtIn().resolve("A100-SXM4-40GB");
        gpu.name = "Prototype";
        gpu.aliases.clear();
        saveGpu(*m_workspace, gpu);
        QCOMPARE(json({"list", "gpus"}).items().back()["name"], "Prototype");
        VERIFY_CONTAINS(
            m_scratch->kernelcast({"occupancy", "--gpu", "prototype", "--block", "224", "--regs", "92"}).out,
            "2 blocks");
        add("gpu,kernel,time_us\nPrototype,k,5\n");
        VERIFY_CONTAINS(test::errorOf([&] { removeGpu(*m_workspace, gpu.name); }), "has 1 measurement");
        QCOMPARE(m_scratch->kernelcast({"remove", "import", "99"}).status, 1);
        QCOMPARE(m_scratch->kernelcast({"remove", "import", "2"}).out, "Removed runs.csv, with 1 measurement.\n");
        QCOMPARE(m_scratch->kernelcast({"remove", "gpu", "prototype"}).status, 0);
        QVERIFY(!catalogueOf(*m_workspace).find(gpu.name));
    }

    void aGpuThatCouldNotBeReadBackIsNotSaved()
    {
        Gpu gpu = Catalogue::builtIn().resolve("T4");
        gpu.bandwidth = 0;
        VERIFY_CONTAINS(test::errorOf([&] { saveGpu(*m_workspace, gpu); }), "bandwidth_gbps");
        QVERIFY(userGpus(*m_workspace).empty());
    }

    void processesMayCreateAndFillOneWorkspaceAtOnce()
    {
        const test::Scratch folder;
        const std::string common = folder.write("common.csv", "gpu,kernel,time_us\nT4,common,5\n");
        std::vector<std::future<test::CommandResult>> imports;
        for (const std::string name : {"a", "b", "c", "d", "e", "f"}) {
            const std::string own = folder.write(name, "gpu,kernel,time_us\nT4," + name + ",5\n");
            imports.push_back(
                std::async(std::launch::async, [&, own] { return folder.kernelcast({"import", common, own}); }));
        }
        for (auto& import : imports) {
            QCOMPARE(import.get().err, "");
        }
        Workspace copy(folder.write("copy.kcw", test::readFile(folder.workspace())));
        QCOMPARE(countMeasurements(copy), 7U);
    }

private:
    void add(std::string_view table) { importFiles(*m_workspace, std::array{m_scratch->write("runs.csv", table)}); }

    Printed json(std::vector<std::string> arguments) const
    {
        arguments.emplace_back("--json");
        return Printed(m_scratch->kernelcast(arguments).out);
    }

    /// The kernel of each row that is not excluded.
    std::string sound()
    {
        std::string names;
        for (const Measurement& row : loadMeasurements(*m_workspace, {.soundOnly = true})) {
            names += row.kernel.name + ' ';
        }
        return names;
    }

    std::optional<test::Scratch> m_scratch;
    std::optional<Workspace> m_workspace;
};

QTEST_GUILESS_MAIN(CurationTest)
#include "curation_test.moc"
