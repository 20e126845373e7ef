#include "core/jobs/advise/variant.h"

#include "app/commands/advise/advise.h"
#include "core/base/text.h"
#include "core/domain/gpu_names.h"
#include "core/jobs/advise/families.h"
#include "core/jobs/advise/json.h"
#include "core/system/save_file.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace kc {
namespace {

struct VariantValues {
    VariantRequest request;
    std::vector<std::string> params;
    std::optional<ModelKind> model;
    std::string header;
};

void printChoices(const VariantAdvice& advice)
{
    TextTable table(
        {"GPU", "Size", "Fastest", ">Time", "Next", ">Margin", "Basis", advice.byScale ? "PaddlePaddle" : ""});
    for (const GpuVariants& gpu : advice.gpus) {
        for (std::size_t i = 0; i < gpu.choices.size(); ++i) {
            const Choice& choice = gpu.choices[i];
            const Alternative* const best = choice.best();
            table.add({shortGpuName(gpu.gpu), gpu.params[i], best ? best->name : "none",
                       best ? formatTime(*choice.timeOf(*best)) : "", choice.margin ? choice.ranking[1].name : "",
                       choice.margin ? fmt::format("{:.0f}%", 100 * *choice.margin) : "", describeBasis(choice),
                       std::string(advice.byScale ? paddleChoice(advice.sizes[i]) : "")});
        }
    }
    table.print();
}

void printCosts(const GpuVariants& gpu)
{
    const auto shown = [](std::optional<double> value, auto format) { return value ? format(*value) : std::string(); };
    TextTable table(
        {"Variant", ">Launches", ">Bytes moved", ">DRAM traffic", ">L2 traffic", ">Registers", ">Occupancy"});
    for (const VariantCost& cost : gpu.costs.back()) {
        table.add({cost.name, shown(cost.launches, formatNumber), shown(cost.bytes, formatBytes),
                   shown(cost.dramBytes, formatBytes), shown(cost.l2Bytes, formatBytes),
                   shown(cost.registers, formatNumber),
                   shown(cost.occupancy, [](double share) { return fmt::format("{:.0f}%", 100 * share); })});
    }
    table.print();
}

void printVariantAdvice(const VariantAdvice& advice)
{
    printChoices(advice);
    if (!advice.axis.empty()) {
        TextTable table({"GPU", "Fastest as " + describeAxis(advice) + " grows"});
        for (const GpuVariants& gpu : advice.gpus) {
            table.add({shortGpuName(gpu.gpu), describeCrossovers(gpu)});
        }
        if (advice.byScale) {
            table.add({"PaddlePaddle's rule", describePaddleRule()});
        }
        printLine();
        table.print();
    }
    const GpuVariants& first = advice.gpus.front();
    printLine(fmt::format("\nOn {}{}{}:\n{}.\n{}\n", shortGpuName(first.gpu), first.params.back().empty() ? "" : " at ",
                          first.params.back(), describeVerdict(first.choices.back()), first.choices.back().reason));
    printCosts(first);
}

void runVariantAdvice(VariantValues values, const Invocation& invocation)
{
    values.request.params = join(values.params, " ");
    values.request.model = values.model.value_or(defaultModel);
    Workspace workspace = invocation.openWorkspace();
    const VariantAdvice advice = adviseVariant(workspace, values.request, invocation.progress);
    if (!values.header.empty()) {
        saveFile(values.header, [&](const TextWriter& write) { write(dispatchHeader(advice)); });
    }
    if (invocation.json) {
        printJson(toJson(advice));
    } else {
        printVariantAdvice(advice);
    }
    for (const std::string& note : advice.notes) {
        printMessage(note);
    }
}

} // namespace

void addVariantAdvice(Options& advise)
{
    Options command = advise.command("variant", "The fastest of several kernels on each GPU at each size");
    command.example("advise variant --family transpose --gpu l4");
    auto& values = command.values<VariantValues>();
    VariantRequest& request = values.request;
    command.text("--family", request.family, "NAME",
                 "transpose, matmul, reduction, histogram, convolution, winograd, batch_norm, bilinear or aliasing");
    command.texts("--kernel", request.kernels, "NAME", "An alternative of your own: measured, or kept by analyze");
    command.texts("--param", values.params, "NAME=VALUES", "The sizes, as in n=256,1024 (default: every known one)");
    command.texts("--gpu", request.gpus, "NAME", "A GPU to choose for (default: all); the first is explained");
    command.choice("--model", values.model, "The model (default: hybrid)");
    command.choice("--cache", request.conditions.cache, "The caches at launch");
    command.choice("--timer", request.conditions.timer, "What is timed");
    command.flag("--any-precision", request.anyPrecision, "Include the family's FP64 and tensor-core kernels");
    command.text("--header", values.header, "FILE", "Write the choice as a C++ dispatch header");
    command.run([&values](Invocation& invocation) { runVariantAdvice(values, invocation); });
}

} // namespace kc
