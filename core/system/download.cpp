#include "core/system/download.h"

#include "core/base/error.h"
#include "core/system/sha256.h"

#include <QEventLoop>
#include <QNetworkAccessManager>
#include <QNetworkProxy>
#include <QNetworkReply>
#include <QSaveFile>
#include <QStandardPaths>
#include <QTimer>

#include <fmt/core.h>

namespace kc {
namespace {

constexpr int longestSilenceMs = 30'000;
constexpr int stopCheckMs = 50;

/// Qt's default sends no local address through the proxy; as with curl, that is for `no_proxy` to say.
class SystemProxy : public QNetworkProxyFactory {
public:
    QList<QNetworkProxy> queryProxy(const QNetworkProxyQuery& query) override
    {
        const bool none = qgetenv("no_proxy") == "*"; // a form that libproxy does not know
        return none ? QList{QNetworkProxy(QNetworkProxy::NoProxy)} : systemProxyForQuery(query);
    }
};

std::optional<std::string> sizeDiscrepancy(std::uint64_t bytes, const Fingerprint& expected)
{
    if (bytes == expected.bytes) {
        return std::nullopt;
    }
    return bytes < expected.bytes ? fmt::format("is cut short, at {} of {} bytes", bytes, expected.bytes)
                                  : fmt::format("is longer than the published {} bytes", expected.bytes);
}

std::optional<std::string> digestDiscrepancy(const std::string& sha256, const Fingerprint& expected)
{
    return sha256 == expected.sha256 ? std::nullopt
                                     : std::optional<std::string>("is altered: its SHA-256 is not the published one");
}

std::string causeOfFailure(const QNetworkReply& reply)
{
    constexpr int firstErrorStatus = 400;
    const int status = reply.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
    if (status >= firstErrorStatus) {
        return fmt::format("the server answered with HTTP status {}", status);
    }
    if (reply.error() == QNetworkReply::OperationCanceledError) {
        return fmt::format("no answer for {} s", longestSilenceMs / 1000);
    }
    return reply.errorString().toStdString();
}

/// The body, or its start if it runs past `mostBytes`.
std::string fetch(const std::string& url, std::uint64_t mostBytes, const Progress& progress)
{
    QNetworkRequest request(QUrl(QString::fromStdString(url)));
    if (request.url().scheme() != "http" && request.url().scheme() != "https") {
        throw Error(url + ": this is not an HTTP or HTTPS address.");
    }
    request.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::NoLessSafeRedirectPolicy);
    request.setTransferTimeout(longestSilenceMs);

    QNetworkAccessManager manager;
    manager.setProxyFactory(new SystemProxy);
    const std::unique_ptr<QNetworkReply> reply(manager.get(request));
    // The loop is left for each report, so that Cancelled is never thrown through Qt.
    QEventLoop loop;
    QTimer ticks;
    QObject::connect(&ticks, &QTimer::timeout, &loop, &QEventLoop::quit);
    QObject::connect(reply.get(), &QNetworkReply::finished, &loop, &QEventLoop::quit);
    ticks.start(stopCheckMs);

    std::string body;
    while (!reply->isFinished() && body.size() <= mostBytes) {
        loop.exec();
        body += reply->isReadable() ? reply->readAll().toStdString() : "";
        progress.advance(body.size(), mostBytes);
    }
    if (reply->error() != QNetworkReply::NoError) {
        throw Error(
            fmt::format("{}: the download failed: {}. Check the network and the proxy.", url, causeOfFailure(*reply)));
    }
    return body;
}

void saveWhole(const std::filesystem::path& file, const std::string& content)
{
    std::error_code reportedByOpen;
    std::filesystem::create_directories(file.parent_path(), reportedByOpen);
    QSaveFile output(QString::fromStdString(file));
    if (!output.open(QIODevice::WriteOnly) || output.write(content.data(), std::ssize(content)) < 0 ||
        !output.commit()) {
        throw Error(fmt::format("{}: it cannot be saved: {}.", file.string(), output.errorString().toStdString()));
    }
}

} // namespace

std::optional<std::string> discrepancy(const std::filesystem::path& file, const Fingerprint& expected)
{
    std::error_code error;
    const std::uintmax_t bytes = std::filesystem::file_size(file, error);
    if (error) {
        return "is missing";
    }
    const std::optional<std::string> wrongSize = sizeDiscrepancy(bytes, expected);
    return wrongSize ? wrongSize : digestDiscrepancy(sha256OfFile(file), expected);
}

void download(const std::string& url, const Fingerprint& expected, const std::filesystem::path& file,
              const Progress& progress)
{
    if (!discrepancy(file, expected)) {
        return;
    }
    const std::string body = fetch(url, expected.bytes, progress);
    for (const auto& fault : {sizeDiscrepancy(body.size(), expected), digestDiscrepancy(sha256Of(body), expected)}) {
        if (fault) {
            throw Error(fmt::format("{}: the download {}, so it was discarded. Try again.", url, *fault));
        }
    }
    saveWhole(file, body);
}

std::filesystem::path cacheFolder()
{
    return std::filesystem::path(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation).toStdString()) /
           "kernelcast";
}

} // namespace kc
