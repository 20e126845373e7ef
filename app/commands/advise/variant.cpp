

#include "core/present/advice/variant.h"

#include "app/commands/advise/advise.h"
#include "core/base/text.h"
#include "core/jobs/data/export.h"
#include "core/present/advice/dispatch_header.h"
#include "core/present/json/advice.h"

#include <nlohmann/json.hpp>

namespace kc {
namespace {

struct VariantValues {
    VariantRequest request;
    std::vector<std::string> params;
    std::optional<ModelKind> model;
    std::string header;
};

void runVariantAdvice(VariantValues values, const Invocation& invocation)
{
    values.request.params = join(values.params, " ");
    values.request.model = values.model.value_or(defaultModel);
    Workspace workspace = invocation.openWorkspace();
    const VariantAdvice advice = adviseVariant(workspace, values.request, invocation.progress);
    if (!values.header.empty()) {
        exportText(values.header, dispatchHeader(advice));
    }
    if (invocation.json) {
        printJson(toJson(advice));
    } else {
        const AdviceView view = variantView(advice);
        print({view.answer, view.tables.at(0), advice.axis.empty() ? Table() : view.tables.at(1), view.tables.at(2)});
    }
    printMessages(advice.notes);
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
