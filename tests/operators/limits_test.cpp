// Seeded properties of the embedded models, over the whole catalogue.

#include "core/hardware/gpu_json.h"
#include "core/jobs/predict/predict.h"
#include "core/operators/call.h"
#include "tests/support/support.h"
#include "tests/support/world.h"

#include <fmt/core.h>

using namespace kc;
using namespace kc::test;

namespace {

class Dice {
public:
    /// Even in its logarithm.
    double between(double low, double high)
    {
        return low * std::pow(high / low, static_cast<double>(m_random()) / std::mt19937::max());
    }
    double size(double most) { return std::floor(between(1, most)); }
    bool coin() { return m_random() % 2 == 0; }

    template <typename Range>
    const auto& oneOf(const Range& range)
    {
        return range[m_random() % range.size()];
    }

private:
    std::mt19937 m_random{1}; // NOLINT(cert-msc32-c,cert-msc51-cpp): the same cases at every run
};

std::string anyShape(Operator op, Dice& dice)
{
    const auto sizes = [&](auto... most) { return std::array{dice.size(most)...}; };
    const auto [a, b, c, d, e] = sizes(16384, 16384, 16384, 16, 8);
    const double groups = dice.coin() ? 1 : dice.size(64);
    switch (op) {
    case Operator::Gemm:
        return fmt::format("m={} n={} k={} batch={}", a, b, c, dice.coin() ? 1 : e);
    case Operator::Attention:
        return fmt::format("batch={} heads={} kv_heads={} head_dim=128 seq_q={} seq_kv={} causal={:d}", d, e * 4, e,
                           dice.coin() ? 1 : a, b, dice.coin());
    case Operator::Conv2d:
        return fmt::format("batch={} c={} h=56 w=56 k={} r=3 s=3 pad=1 groups={} nchw={:d}", d, groups * e, groups * d,
                           groups, dice.coin());
    default:
        return fmt::format("rows={} cols={}", a, b);
    }
}

Conditions anyConditions(Dice& dice)
{
    return {.cache = dice.oneOf(valuesOf<CacheState>()), .timer = dice.oneOf(valuesOf<Timer>())};
}

Case anyOperator(Dice& dice)
{
    const Operator op = dice.oneOf(valuesOf<Operator>());
    return {.params = anyShape(op, dice),
            .work = {.dtype = dice.oneOf(valuesOf<DataType>())},
            .conditions = anyConditions(dice),
            .op = op};
}

Case anyKernel(Dice& dice)
{
    const Bytes bytes = dice.between(1e5, 1e9);
    Case subject{.launch = {.grid = Dim3{std::llround(dice.size(1e5))}, .block = Dim3{256}, .registers = 32},
                 .work = {.bytes = bytes, .workingSet = bytes / dice.between(1, 4)},
                 .conditions = anyConditions(dice)};
    (dice.coin() ? subject.work.flopsFp32 : subject.work.flopsTensor) = bytes * dice.between(0.01, 300);
    return subject;
}

/// Kernels and operators on up to three GPUs: with counts, with counters, as bare times, and under a library's name.
std::vector<Measurement> anyRuns(Dice& dice)
{
    std::vector<Measurement> rows;
    for (int kernel = 0; kernel < 60; ++kernel) {
        Case subject = kernel % 5 == 4 ? anyOperator(dice) : anyKernel(dice);
        subject.kernel = {"app", fmt::format("{}{}",
                                             kernel % 10 == 2   ? "at::native::k"
                                             : kernel % 10 == 7 ? "ampere_sgemm_"
                                                                : "k",
                                             kernel)};
        subject.params = subject.op ? subject.params : "n=1";
        if (subject.op) {
            subject.work.dtype = DataType::Fp16;
            subject.launch.block = dice.coin() ? std::optional(Dim3{128}) : std::nullopt;
            addOperatorWork(subject);
        }
        for (const char* name : {"rtx 3080", "a100-sxm4-40gb", "h100 sxm"}) {
            const Gpu& gpu = gpuNamed(name);
            Measurement row{subject};
            row.gpu = gpu.name;
            row.time = (3 + *subject.work.bytes / gpu.bandwidth / 1e3 + *subject.work.flops() / gpu.fp32Peak / 1e3) *
                       dice.between(1, 4);
            if (kernel % 5 == 1) {
                row.work.dramBytes = std::exchange(row.work.bytes, std::nullopt);
                row.work.l2Bytes = *row.work.dramBytes * dice.between(1, 4);
                row.work.instructions = row.work.flops();
                row.conditions.clock = gpu.baseClock;
            } else if (kernel % 5 == 2) {
                row.work = {};
                row.conditions.timer = Timer::Profiler;
            }
            if (dice.coin() || rows.empty() || rows.back().kernel != row.kernel) {
                rows.push_back(row);
            }
        }
    }
    return rows;
}

/// As a user would define it, with one figure raised and its power limit left as it is.
Gpu improved(const Gpu& gpu, const char* key, double value)
{
    const std::string json = fmt::format(R"({{"name": "Improved", "like": "{}", "{}": {}}})", gpu.name, key, value);
    return parseGpus(json, "improved.json", Catalogue::builtIn()).gpus.front();
}

std::string label(const Prediction& prediction)
{
    const Case& subject = prediction.subject;
    return fmt::format("{} {} {} on {}, {}: {} µs", subject.op ? operatorLabel(subject) : "", subject.kernel.name,
                       subject.params, subject.gpu, describe(subject.conditions),
                       prediction.estimate ? prediction.estimate->time : 0);
}

} // namespace

class LimitsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<int>("model");
        QTest::newRow("physical") << static_cast<int>(ModelKind::Physical);
        QTest::newRow("hybrid") << static_cast<int>(ModelKind::Hybrid);
    }

    void init()
    {
        QFETCH_GLOBAL(const int, model);
        m_dice = {};
        m_runs = anyRuns(m_dice);
        Workspace workspace(m_scratch.workspace());
        m_predictor.emplace(workspace, static_cast<ModelKind>(model), m_runs);
    }

    void noTimeBeatsThePeaks()
    {
        int checked = 0;
        for (const Gpu& gpu : Catalogue::builtIn().gpus()) {
            for (int i = 0; i < 25; ++i) {
                const Prediction prediction = m_predictor->predict(anyQuestion(), gpu);
                if (!prediction.estimate) {
                    continue;
                }
                const Work& work = prediction.subject.work;
                const double fastestPipe = std::max(gpu.fp32Peak, gpu.fp16Peak.value_or(0));
                const double least =
                    std::max({work.flopsFp32.value_or(0) / gpu.fp32Peak, work.flopsFp64.value_or(0) / gpu.fp64Peak,
                              work.flopsTensor.value_or(0) / gpu.tensorPeaks[work.tensorType()].value_or(fastestPipe),
                              (work.workingSet.value_or(0) - gpu.l2Size) / gpu.bandwidth}) /
                    1e3;
                QVERIFY2(prediction.estimate->low >= least * (1 - 1e-9), label(prediction).c_str());
                ++checked;
            }
        }
        QVERIFY(checked > 3000);
    }

    void aBetterGpuIsNeverSlower()
    {
        int checked = 0;
        for (const Gpu& gpu : Catalogue::builtIn().gpus()) {
            const double factor = m_dice.between(1.02, 2);
            const std::array<std::pair<const char*, double>, 4> figures{
                {{"bandwidth_gbps", gpu.bandwidth * factor},
                 {"l2_kib", gpu.l2Size / kibibyte * factor},
                 {"sms", std::ceil(gpu.sms * factor)},
                 {"boost_clock_mhz", gpu.boostClock * std::sqrt(factor)}}};
            for (const auto& [key, value] : figures) {
                const Gpu better = improved(gpu, key, value);
                for (int i = 0; i < 12; ++i) {
                    const Case subject = anyQuestion();
                    const Prediction before = m_predictor->predict(subject, gpu);
                    const Prediction after = m_predictor->predict(subject, better);
                    if (before.estimate && after.bound != Resource::Power) {
                        QVERIFY2(
                            after.estimate->time <= before.estimate->time * (1 + 1e-9),
                            fmt::format("{}; with {} {}: {}", label(before), key, value, after.estimate->time).c_str());
                        ++checked;
                    }
                }
            }
        }
        QVERIFY(checked > 6000);
    }

    /// An H200 is an H100 with faster memory.
    void aFasterSiblingIsNeverSlower()
    {
        std::erase_if(m_runs, [](const Measurement& row) { return row.gpu == gpuNamed("h100 sxm").name; });
        QFETCH_GLOBAL(const int, model);
        Workspace workspace(m_scratch.workspace());
        const Predictor predictor(workspace, static_cast<ModelKind>(model), m_runs);
        for (int i = 0; i < 500; ++i) {
            const Case subject = anyQuestion();
            const Prediction older = predictor.predict(subject, gpuNamed("h100 sxm"));
            const Prediction newer = predictor.predict(subject, gpuNamed("h200"));
            QVERIFY2(!older.estimate || newer.estimate->time <= older.estimate->time * (1 + 1e-9),
                     label(older).c_str());
        }
    }

private:
    /// A typed operator, a typed kernel, or one that has runs.
    Case anyQuestion()
    {
        if (m_dice.coin()) {
            return m_dice.coin() ? anyOperator(m_dice) : anyKernel(m_dice);
        }
        const Measurement& run = m_dice.oneOf(m_runs);
        return {.kernel = run.kernel, .params = run.params};
    }

    Scratch m_scratch;
    Dice m_dice;
    std::vector<Measurement> m_runs;
    std::optional<Predictor> m_predictor;
};

QTEST_GUILESS_MAIN(LimitsTest)
#include "limits_test.moc"
