#include "core/base/text.h"
#include "core/formats/formats.h"
#include "core/jobs/data/import/import.h"
#include "core/system/process.h"
#include "core/system/programs.h"
#include "core/system/sha256.h"

#include <fmt/core.h>

namespace kc {
namespace {

/// Of the unpacked content, so that packing a file does not make it new.
std::string contentHash(const std::filesystem::path& file, const Progress& progress)
{
    ByteStream bytes(file);
    Sha256 hash;
    for (std::string_view block = bytes.next(); !block.empty(); block = bytes.next()) {
        hash.add(block);
        progress.advance(bytes.fraction());
    }
    return hash.hex();
}

std::string programNamedBy(const std::filesystem::path& file)
{
    return std::string(trim((file.extension() == ".gz" ? file.stem() : file.filename()).stem().string()));
}

const Format& formatOfFile(const std::filesystem::path& file, const ReadOptions& options, const Progress& progress)
{
    if (std::error_code ignored; std::filesystem::is_other(file, ignored)) {
        throw Error(file.string() + ": it is a pipe or a device, which cannot be read twice. Save it to a file first.");
    }
    Input input(file, progress, options.encodingOf(file));
    const Format& format = detectFormat(input, options);
    if (!format.read && !input.plainFile()) {
        input.fail("Nsight Compute cannot open a packed report. Unpack it with gunzip first.");
    }
    return format;
}

/// The report's layout is private to Nsight Compute, which needs no GPU to print it.
std::string rawPageOf(const std::filesystem::path& report, const Progress& progress)
{
    const std::optional<std::filesystem::path> ncu = findCudaProgram("ncu");
    if (!ncu) {
        throw AbsentError(fmt::format("{0}: reading this report needs Nsight Compute, and `ncu` is not on the PATH. "
                                      "Install it, or where it is installed run `ncu --import {0} --page raw --csv "
                                      "--print-units base > report.csv` and import that.",
                                      report.string()));
    }
    ProcessResult result = runProcess({.program = *ncu,
                                       .arguments = {"--import", std::filesystem::absolute(report), "--page", "raw",
                                                     "--csv", "--print-units", "base"},
                                       .timeout = std::chrono::hours(1)},
                                      progress);
    if (result.status != 0) {
        constexpr std::size_t longest = 400;
        throw Error(
            fmt::format("{}: {} could not read it: {}. A report needs the version that wrote it, or a newer one.",
                        report.string(), ncu->string(), excerpt(trim(result.out + result.err), longest)));
    }
    return std::move(result.out);
}

} // namespace

ImportSource sourceOfFile(const std::filesystem::path& file, const ReadOptions& options, const Progress& progress)
{
    const Progress detecting = progress.between(0, 0);
    const Format& format = formatOfFile(file, options, detecting);
    const auto input = std::make_shared<std::optional<Input>>();
    const auto read = [=, &format](Sink& sink, const Progress& reading) {
        if (format.read) {
            format.read(input->emplace(file, reading, options.encodingOf(file)), options, sink);
        } else {
            formats::ncuRawCsv.read(input->emplace(file.string(), rawPageOf(file, reading), reading), options, sink);
        }
        if (const std::string& doubt = (*input)->doubt(); !doubt.empty()) {
            reading.warn(
                fmt::format("{}: {} If that is wrong, remove this import and give the file's --encoding, such as "
                            "Windows-1251 or Shift_JIS.",
                            file.string(), doubt));
        }
        input->reset();
    };
    // What a profile says of its GPU is about the whole file, not about the line being read.
    const auto place = [=, &format] { return *input && !format.profile ? (*input)->place() : file.string(); };
    return {{.file = file.string(), .format = std::string(format.name), .sha256 = contentHash(file, progress)},
            read,
            place,
            format.profile ? programNamedBy(file) : ""};
}

} // namespace kc
