#include "core/base/error.h"
#include "core/base/text.h"
#include "kernels/runner/checks.h"
#include "kernels/runner/supervisor.h"
#include "kernels/suite/suite.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <iterator>

namespace {

using namespace kc;
using namespace kc::runner;

enum RunnerStatus { AllDone = 0, SomeFailed = 1, Misused = 2, NoGpu = 3 };

constexpr std::string_view usage =
    R"(Times CUDA kernels on this machine's GPUs, and writes JSON lines that `kernelcast import` reads.
`kernelcast bench` gives it a plan on standard input. By hand:

  --list            describe the GPUs
  --calibrate       measure their sustained rates
  --suite           time every kernel of the suite, at each of its sizes
  --kernel NAME     time one kernel; may be repeated
  --params TEXT     the one size for the last --kernel, as in "rows=512 cols=512"
  --device N        use this GPU; may be repeated (default: the first of each model)
  --check           test the runner on this machine instead: outputs, peak bandwidth, repeatability
  --version

Example: kernelcast-runner --calibrate --suite > node17.jsonl
Exit status: 0 done, 1 a case failed, 2 wrong usage, 3 no usable GPU.
)";

void addSizesOf(const suite::Kernel& kernel, Plan& plan)
{
    for (const std::string& params : kernel.sizes) {
        plan.tasks.push_back(Task::suite(kernel.name, params));
    }
}

void applyOption(std::string_view option, const std::string& value, Plan& plan)
{
    constexpr double mostDevices = 1000;
    const double number = parseNumber(value).value_or(-1);
    if (option == "--kernel") {
        addSizesOf(suite::kernelNamed(value), plan);
    } else if (option == "--params" && !plan.tasks.empty() && plan.tasks.back().kind == TaskKind::Suite) {
        const suite::Kernel& kernel = suite::kernelNamed(plan.tasks.back().name.kernel);
        checkParams(kernel, value);
        std::erase_if(plan.tasks, [&](const Task& task) {
            return task.name.kernel == kernel.name && std::ranges::count(kernel.sizes, task.name.params) > 0;
        });
        plan.tasks.push_back(Task::suite(kernel.name, value));
    } else if (option == "--device" && number >= 0 && number < mostDevices && number == static_cast<int>(number)) {
        plan.devices.push_back(static_cast<int>(number));
    } else {
        throw Error(fmt::format("{} {} is not understood.", option, value));
    }
}

Plan planOfArguments(std::span<const std::string> arguments)
{
    Plan plan;
    try {
        for (auto word = arguments.begin(); word != arguments.end(); ++word) {
            if (*word == "--calibrate") {
                plan.tasks.push_back(Task::calibration());
            } else if (*word == "--suite") {
                std::ranges::for_each(suite::kernels(), [&](const suite::Kernel& one) { addSizesOf(one, plan); });
            } else if (*word != "--list" && *word != "--check") {
                const std::string& option = *word;
                applyOption(option, word + 1 == arguments.end() ? "" : *++word, plan);
            }
        }
    } catch (const Error& error) {
        throw UsageError(error.what() + std::string(" See --help."));
    }
    return plan;
}

RunnerStatus stream(const Plan& plan)
{
    RunnerStatus status = AllDone;
    supervise(plan, [&](const Event& event) {
        fmt::print(stdout, "{}\n", formatEvent(event));
        if (std::fflush(stdout) != 0) {
            throw Error("The results cannot be written.");
        }
        if (const auto* const failure = std::get_if<Failure>(&event)) {
            fmt::print(stderr, "kernelcast-runner: {}: {}\n", failure->task.text(), failure->message);
            status = std::max(status, SomeFailed);
        } else if (const auto* const unusable = std::get_if<Unusable>(&event)) {
            fmt::print(stderr, "kernelcast-runner: {}\n", unusable->message);
            status = NoGpu;
        }
    });
    return status;
}

RunnerStatus runRunner(std::span<const std::string> arguments)
{
    const auto has = [&](std::string_view flag) { return std::ranges::count(arguments, flag) > 0; };
    if (has("--help") || has("-h") || (arguments.empty() && isatty(STDIN_FILENO) != 0)) {
        fmt::print(stdout, "{}", usage);
        return arguments.empty() ? Misused : AllDone;
    }
    if (has("--version")) {
        fmt::print(stdout, "kernelcast-runner {}\n", KERNELCAST_VERSION);
        return AllDone;
    }
    if (has("--check")) {
        const Verdict verdict = runChecks(planOfArguments(arguments));
        return verdict == Verdict::Skipped ? NoGpu : (verdict == Verdict::Passed ? AllDone : SomeFailed);
    }
    return stream(arguments.empty() ? parsePlan(std::string(std::istreambuf_iterator<char>(std::cin), {}))
                                    : planOfArguments(arguments));
}

} // namespace

int main(int argc, char** argv)
{
    try {
        return runRunner(std::vector<std::string>(argv + 1, argv + argc));
    } catch (const std::exception& error) {
        std::cerr << "kernelcast-runner: " << error.what() << '\n';
        return dynamic_cast<const UsageError*>(&error) != nullptr ? Misused : SomeFailed;
    }
}
