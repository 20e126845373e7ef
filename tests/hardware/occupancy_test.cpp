#include "core/hardware/architectures.h"
#include "core/hardware/occupancy.h"
#include "core/hardware/occupancy_sweep.h"
#include "tests/support/json.h"
#include "tests/support/support.h"

#include <fmt/core.h>

#include <random>

#if __has_include(<cuda_occupancy.h>)
#include <cuda_occupancy.h>
#define HAVE_NVIDIAS_CALCULATOR
#endif

using namespace kc;

namespace {

#ifdef HAVE_NVIDIAS_CALCULATOR
/// `carveoutPercent` is the preference that a program would set; -1 is none.
cudaOccResult askNvidia(const Architecture& architecture, const BlockDemand& block, int carveoutPercent)
{
    cudaOccDeviceProp device;
    device.computeMajor = architecture.capability / 10;
    device.computeMinor = architecture.capability % 10;
    device.maxThreadsPerBlock = 1024;
    device.maxThreadsPerMultiprocessor = architecture.maxThreadsPerSm;
    device.regsPerBlock = device.regsPerMultiprocessor = 65536;
    device.warpSize = 32;
    device.sharedMemPerBlock = 49152;
    device.sharedMemPerMultiprocessor = static_cast<std::size_t>(architecture.smemPerSm);
    device.numSms = 1;
    device.sharedMemPerBlockOptin = static_cast<std::size_t>(architecture.maxSmemPerBlock);
    device.reservedSharedMemPerBlock = architecture.capability >= 80 ? 1024 : 0;

    cudaOccFuncAttributes function;
    function.maxThreadsPerBlock = 1024;
    function.numRegs = block.registers;
    function.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
    function.maxDynamicSharedSizeBytes = device.sharedMemPerBlockOptin;
    cudaOccDeviceState state;
    state.carveoutConfig = carveoutPercent;

    cudaOccResult result{};
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &function, &state, block.threads,
                                                static_cast<std::size_t>(block.smemBytes)) != CUDA_OCC_SUCCESS) {
        result.activeBlocksPerMultiprocessor = -1;
    }
    return result;
}
#endif

} // namespace

class OccupancyTest : public QObject {
    Q_OBJECT

private slots:
    void registersRoundUpPerWarpAndScheduler()
    {
        // 65,536 / (92 × 224) would be 3.
        const Occupancy occupancy = occupancyOf(architectureFor("8.0"), {224, 92});
        QCOMPARE(occupancy.blocksPerSm, 2);
        QCOMPARE(occupancy.fraction, 14.0 / 64);
        QCOMPARE(occupancy.limiters(), std::vector{Limiter::Registers});
    }

    void everyLimiterThatBindsIsNamed()
    {
        QCOMPARE(occupancyOf(architectureFor("sm_70"), {64, 32}).limiters(),
                 (std::vector{Limiter::Warps, Limiter::Registers, Limiter::Blocks}));
    }

    void oneByteTooManyCannotLaunch()
    {
        const Architecture& ampere = architectureFor("8.6");
        QCOMPARE(occupancyOf(ampere, {128, 32, 101376}).blocksPerSm, 1);
        QVERIFY(!whyCannotLaunch(ampere, {128, 32, 101376}));
        QCOMPARE(occupancyOf(ampere, {128, 32, 101377}).blocksPerSm, 0);
        VERIFY_CONTAINS(whyCannotLaunch(ampere, {128, 32, 101377}).value(), "cannot launch: 101377 bytes");
    }

    void eachObstacleIsExplained()
    {
        const Architecture& turing = architectureFor("7.5");
        constexpr int huge = std::numeric_limits<int>::max();
        VERIFY_CONTAINS(whyCannotLaunch(turing, {1025, 8}).value(), "1025 threads");
        VERIFY_CONTAINS(whyCannotLaunch(turing, {32, 256}).value(), "256 registers a thread");
        VERIFY_CONTAINS(whyCannotLaunch(turing, {1024, 206}).value(), "1024 threads of 206 registers");
        QCOMPARE(occupancyOf(turing, {huge, huge, huge, huge}).blocksPerSm, 0);
        VERIFY_CONTAINS(test::errorOf([] { architectureFor("4.2"); }), "8.6");
    }

    void agreesWithNsightCompute()
    {
        SKIP_WITHOUT_REFERENCE_FILES();
        const auto launches = test::jsonObjects(test::readFile(test::referenceFile("profiles/occupancy-oracle.json")));
        QCOMPARE(launches.size(), 61U);
        for (const QJsonObject& launch : launches) {
            const auto whole = [&launch](const char* key) { return launch[key].toInt(); };
            const BlockDemand block{whole("block_size"), whole("registers_per_thread"),
                                    whole("static_smem_bytes") + whole("dynamic_smem_bytes"),
                                    whole("smem_config_bytes")};
            const Occupancy occupancy = occupancyOf(architectureFor(launch["cc"].toString().toStdString()), block);
            COMPARE_NEAR(100 * occupancy.fraction, launch["theoretical_occupancy_pct"].toDouble(), 0.006);
            QCOMPARE(occupancy.limits[Limiter::Warps], whole("limit_warps"));
            QCOMPARE(occupancy.limits[Limiter::Registers], whole("limit_registers"));
            QCOMPARE(occupancy.limits[Limiter::Blocks], whole("limit_sm"));
            QCOMPARE(occupancy.blocksPerSm, std::min({whole("limit_warps"), whole("limit_registers"), whole("limit_sm"),
                                                      whole("limit_smem")}));
        }
    }

    void agreesWithNvidiasCalculator()
    {
#ifdef HAVE_NVIDIAS_CALCULATOR
        std::mt19937 random(1);
        const auto upTo = [&random](int most) { return std::uniform_int_distribution(0, most)(random); };
        for (const Architecture& architecture : architectures()) {
            for (int trial = 0; trial < 20'000; ++trial) {
                const int smem = upTo(architecture.maxSmemPerBlock + 2048) >> upTo(12);
                BlockDemand block{1 + (upTo(1056) >> upTo(3)), upTo(architecture.maxRegistersPerThread), smem};
                const int percent = architecture.capability >= 70 && trial % 2 == 0 ? upTo(100) : -1;
                if (percent >= 0) {
                    block.carveout = architecture.smemPerSm * percent / 100;
                }
                const int ours = occupancyOf(architecture, block).blocksPerSm;
                const int theirs = askNvidia(architecture, block, percent).activeBlocksPerMultiprocessor;
                // The calculator rejects as an input error what no carve-out holds.
                const bool rejected = theirs < 0 && smem > architecture.maxSmemPerBlock;
                if (ours != (rejected ? 0 : theirs)) {
                    QFAIL(fmt::format("cc {}, {} threads, {} registers, {} bytes, carve-out {}%: {} blocks, not {}",
                                      architecture.capability, block.threads, block.registers, smem, percent, ours,
                                      theirs)
                              .c_str());
                }
            }
        }
#else
        QSKIP("The CUDA Toolkit's cuda_occupancy.h is not installed");
#endif
    }

    void theBestBlockSizeFillsTheSm()
    {
        // Capability 8.6 holds 1,536 threads: one block of 1,024, but two of 768.
        QCOMPARE(bestBlockSize(architectureFor("8.6"), {1024, 32})->threads, 768);
        QVERIFY(!bestBlockSize(architectureFor("8.6"), {256, 32, 101377}));
    }
};

QTEST_APPLESS_MAIN(OccupancyTest)
#include "occupancy_test.moc"
