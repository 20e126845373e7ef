#include "core/ptx/observe/tracing.h"
#include "tests/support/support.h"

#include <QSize>

#include <algorithm>
#include <bit>

using namespace kc;

namespace {

constexpr int styleCount = 512;
constexpr int styleThreads = 128;

struct StyleInputs {
    std::vector<double> floats;
    std::vector<double> integers;

    double x(int i) const { return floats.at(static_cast<std::size_t>(i % styleCount)); }
    int k(int i) const { return static_cast<int>(integers.at(static_cast<std::size_t>(i % styleCount))); }
};

template <typename Term>
double sumFrom(int first, int end, Term term)
{
    double sum = 0;
    for (int j = first; j < end; ++j) {
        sum += static_cast<double>(term(j));
    }
    return sum;
}

/// Over the group of `size` threads that i is in.
template <typename Term>
double sumInGroup(int i, int size, Term term)
{
    return sumFrom(i / size * size, i / size * size + size, term);
}

double sortedInBlock(const StyleInputs& in, int i)
{
    const auto first = in.floats.begin() + (i - i % styleThreads);
    std::vector<double> keys(first, first + styleThreads);
    std::ranges::sort(keys);
    return keys.at(static_cast<std::size_t>(i % styleThreads));
}

double fragmentProduct(const StyleInputs& in, int i)
{
    return sumFrom(0, 16,
                   [&](int j) { return in.k(i % styleThreads / 8 * 16 + j) % 8 * (in.k(256 + i % 8 * 16 + j) % 8); });
}

double singleLibm(const StyleInputs& in, int i)
{
    const auto v = static_cast<float>(in.x(i));
    return std::sin(v * 1e6F) + std::exp(v) + std::log(v + 2) + std::atan2(v, 0.5F) + std::tanh(v) + std::erf(v) +
           std::pow(v + 2, v) + std::fmod(v * 10, 3.0F) + std::sqrt(v + 1) + std::floor(v * 5) + std::round(v * 7) +
           std::cbrt(v);
}

double doubleLibm(const StyleInputs& in, int i)
{
    const double v = in.x(i);
    return std::pow(v + 2, v * 3) + std::cos(v * 1e12) + std::exp(v) + std::log1p(v + 1) + std::asin(v) +
           std::lgamma(v + 2) + std::hypot(v, 2.0) + 1 / std::sqrt(v + 2);
}

double votes(const StyleInputs& in, int i)
{
    return sumInGroup(i, 32, [&](int j) { return in.k(j) % 2 + (in.k(j) % 4 == in.k(i) % 4 ? 100 : 0); }) +
           10000 * sumInGroup(i, styleThreads, [&](int j) { return in.k(j) % 3 == 0; }) +
           std::min(0.5, sumInGroup(i, 32, [&](int j) { return in.k(j) < 8; }));
}

double coalescedGroup(const StyleInputs& in, int i)
{
    int last = i | 31;
    while (last > i && in.k(last) % 3 != 0) {
        --last;
    }
    return in.k(i) % 3 != 0 ? 0 : sumFrom(i & ~31, i, [&](int j) { return in.k(j) % 3 == 0; }) + 100 * in.k(last);
}

double collatz(const StyleInputs& in, int i)
{
    double steps = 0.5;
    for (std::int64_t v = in.k(i) + 1; v != 1; ++steps) {
        v = v % 2 == 0 ? v / 2 : 3 * v + 1;
    }
    return steps;
}

double atomicKinds(const StyleInputs& in, int i)
{
    int least = styleCount;
    std::uint64_t bits = 0;
    for (int j = i - i % styleThreads; j / styleThreads == i / styleThreads; ++j) {
        least = std::min(least, in.k(j) - 500);
        bits ^= std::uint64_t{1} << in.k(j) % 40;
    }
    return static_cast<double>(bits) + least;
}

double wideIntegers(const StyleInputs& in, int i)
{
    __extension__ using Int128 = __int128;
    const std::int64_t v = (in.k(i) - 300) * 0x123456789ABCLL;
    const int firstSet = in.k(i) == 0 ? 0 : std::countr_zero(static_cast<unsigned>(in.k(i))) + 1;
    return static_cast<double>(v / (in.k(i) + 1) % 1000 + (Int128{v} * v >> 70) +
                               std::countl_zero(static_cast<std::uint64_t>(v)) + firstSet);
}

double switchAndBytes(const StyleInputs& in, int i)
{
    const auto [x, y, z, w] = std::bit_cast<std::array<std::int8_t, 4>>(static_cast<float>(in.x(i)));
    const std::array<int, 7> cases{x, y * z, x * x + y * y + z * z + w * w + 1, std::min(w, x), std::min(w, x), 0, 0};
    return cases.at(static_cast<std::size_t>(in.k(i) % 7));
}

template <typename Element>
double pick(std::initializer_list<Element> choices, int k)
{
    return std::data(choices)[static_cast<std::size_t>(k) % choices.size()];
}

struct Style {
    const char* kernel;
    double (*expected)(const StyleInputs&, int);
    double tolerance = 0;
};

using In = const StyleInputs&;

const std::vector<Style> styles{
    {"gridStride", [](In in, int i) { return in.x(in.k(i)); }},
    {"vectorLoads", [](In in, int i) { return in.x(i ^ 3); }},
    {"cubReduce", [](In in, int i) { return sumInGroup(i, styleThreads, [&](int j) { return in.x(j); }); }, 1e-5},
    {"cubScan", [](In in, int i) { return 0x1p30 * sumFrom(i - i % styleThreads, i, [&](int j) { return in.k(j); }); }},
    {"cubSort", sortedInBlock},
    {"cubWarpScan", [](In in, int i) { return sumFrom(i & ~7, i + 1, [&](int j) { return in.x(j); }); }, 1e-14},
    {"bitonicSort", sortedInBlock},
    {"unrolled<float, 3>", [](In in, int i) { return std::pow(in.x(i) + in.x(i + 1) + in.x(i + 2), 2); }, 1e-5},
    {"tiles::unrolled<double,5u>",
     [](In in, int i) { return std::pow(sumFrom(i, i + 5, [&](int j) { return in.x(j); }), 2); }, 1e-13},
    {"structArgument", [](In in, int i) { return in.x(styleCount - 1 - i) + in.k(i); }, 1e-4},
    {"structsByValue", [](In in, int i) { return in.x(i) > 0 ? -in.k(i) % 100 + in.x(i) - in.k(i) : 3; }},
    {"singleLibm", singleLibm, 1e-5},
    {"doubleLibm", doubleLibm, 1e-13},
    {"halfPairs",
     [](In in, int i) {
         return 1001.0 * (in.k(i) % 16) * (in.k(i) % 5) + (in.k(i) % 16 > 3 ? 1000 : 0) + (in.k(i) % 5 > 3 ? 1 : 0);
     }},
    {"bfloats", [](In in, int i) { return in.k(i) % 12 * (in.k(i) % 12 - 1.0); }},
    {"votes", votes},
    {"coalescedGroup", coalescedGroup},
    {"collatz", collatz},
    {"recursion", [](In in, int i) { return pick({0, 1, 1, 2, 3, 5, 8, 13, 21, 34}, in.k(i)); }},
    {"virtualCalls", [](In in, int i) { return in.x(i) * in.x(i) * pick({0.5, 1.0}, in.k(i)); }, 1e-7},
    {"localArray",
     [](In in, int i) { return sumFrom(i, i + 40, [&](int j) { return in.k(j) % 16 == in.k(i) % 16; }); }},
    {"moduleVariables",
     [](In in, int i) { return pick({1.0, -2.0, 0.5, 3.0}, in.k(i)) * pick({12, 300, -7}, in.k(i)); }},
    {"genericPointers", [](In in, int i) { return in.x(i) * pick({1, 2, -1}, in.k(i)); }},
    {"spinLock", [](In in, int i) { return sumInGroup(i, styleThreads, [&](int j) { return in.k(j); }); }},
    {"atomicKinds", atomicKinds},
    {"wideIntegers", wideIntegers},
    {"switchAndBytes", switchAndBytes},
    {"asyncCopy", [](In in, int i) { return in.x(i ^ (styleThreads - 1)); }},
    {"wmmaColumns", fragmentProduct},
    {"inlineMma", fragmentProduct},
};

} // namespace

Q_DECLARE_METATYPE(const ptx::Module*)

class StylesTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        for (const std::string target : {"sm_80", "sm_120"}) {
            if (const std::string file = "styles_" + target + ".ptx"; std::filesystem::exists(file)) {
                m_modules.push_back(ptx::parseModule(test::readFile(file), file));
            }
        }
        if (m_modules.empty()) {
            QSKIP("nvcc was not found when the build was configured");
        }
    }

    void kernelsComputeWhatTheHostDoes_data()
    {
        QTest::addColumn<const ptx::Module*>("module");
        QTest::addColumn<std::size_t>("index");
        for (const ptx::Module& module : m_modules) {
            for (std::size_t i = 0; i < styles.size(); ++i) {
                QTest::addRow("%s for sm_%d", styles[i].kernel, module.target) << &module << i;
            }
        }
    }

    void kernelsComputeWhatTheHostDoes()
    {
        QFETCH(const ptx::Module*, module);
        QFETCH(std::size_t, index);
        const Style& style = styles[index];
        const LaunchPlan plan{.buffers = {{"x", ElementType::F32, styleCount, Fill::Random, -1, 1},
                                          {"k", ElementType::I32, styleCount},
                                          {"out", ElementType::F64, styleCount, Fill::Zeros}}};
        ptx::Device device(*module, plan);
        const StyleInputs inputs{device.read("x"), device.read("k")};
        const Dim3 grid{index == 0 ? 3 : styleCount / styleThreads};
        const KernelLaunch launch{
            style.kernel, grid, {styleThreads}, {"x", "k", "out", Scalar::of(ElementType::I32, styleCount)}, 512};
        QCOMPARE(QString::fromStdString(test::errorOf([&] { device.run(launch); })), "");
        for (int i = 0; const double value : device.read("out")) {
            const double expected = style.expected(inputs, i++);
            COMPARE_NEAR(value, expected, style.tolerance);
        }
    }

    /// The figures are those of the RTX A4500 reports in Nsight Compute 2026.1's extras/samples: the sums of
    /// l1tex__t_sectors_pipe_lsu_mem_global_op_{ld,st}, of l1tex__data_pipe_lsu_wavefronts_mem_shared_op_{ld,st}, and
    /// l1tex__data_bank_conflicts_pipe_lsu_mem_shared.
    void countsMatchRealHardware_data()
    {
        QTest::addColumn<QString>("kernel");
        QTest::addColumn<QSize>("grid");
        QTest::addColumn<double>("sectors");
        QTest::addColumn<double>("wavefronts");
        QTest::addColumn<double>("conflicts");
        QTest::newRow("transposeCoalesced")
            << "turnTiles<0>" << QSize(256, 256) << 16777216.0 << 69544080.0 << 65011712.0;
        QTest::newRow("transposeNoBankConflicts")
            << "turnTiles<1>" << QSize(256, 256) << 16777216.0 << 4196050.0 << 0.0;
        QTest::newRow("addConstDouble") << "shiftRecords<1>" << QSize(12288, 1) << 1572864.0 << 0.0 << 0.0;
        QTest::newRow("addConstDouble3") << "shiftRecords<3>" << QSize(4096, 1) << 4718592.0 << 0.0 << 0.0;
    }

    void countsMatchRealHardware()
    {
        QFETCH(QString, kernel);
        QFETCH(QSize, grid);
        QFETCH(double, sectors);
        QFETCH(double, wavefronts);
        QFETCH(double, conflicts);
        const LaunchPlan plan{{},
                              {{"in", ElementType::F32, 1 << 26}, {"out", ElementType::F32, 1 << 26}},
                              {{kernel.toStdString(),
                                {grid.width(), grid.height()},
                                grid.height() > 1 ? Dim3{32, 8} : Dim3{256},
                                {"in", "out", Scalar::of(ElementType::I32, 8192)}}}};
        const Counts counts = ptx::tracePlan(m_modules.front(), plan).front().counts;
        using enum Count;
        COMPARE_NEAR(counts[Sectors], sectors, 0.01 * sectors);
        COMPARE_NEAR(counts[Wavefronts], wavefronts, 0.01 * wavefronts);
        COMPARE_NEAR(counts[Wavefronts] - counts[IdealWavefronts], conflicts, 0.01 * conflicts);
    }

    void ambiguousNameListsItsCandidates()
    {
        const std::string message = test::errorOf([&] { m_modules.front().kernel("unrolled"); });
        VERIFY_CONTAINS(message, "tiles::unrolled<float, 3u>");
        VERIFY_CONTAINS(message, "tiles::unrolled<double, 5u>");
        QCOMPARE(&m_modules.front().kernel("_Z7collatzPKfPKiPdi"), &m_modules.front().kernel("collatz"));
    }

private:
    std::vector<ptx::Module> m_modules;
};

QTEST_APPLESS_MAIN(StylesTest)
#include "styles_test.moc"
