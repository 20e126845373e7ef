#include "core/jobs/data/datasets.h"
#include "core/store/measurements.h"
#include "core/system/download.h"
#include "tests/support/loopback_server.h"
#include "tests/support/support.h"

using namespace kc;
using Server = test::LoopbackServer;

namespace {

/// The first example of FIPS 180-2.
const Fingerprint abc{3, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"};

Server::Handler always(const std::string& response)
{
    return [response](const std::string&) { return response; };
}

} // namespace

class DownloadTest : public QObject {
    Q_OBJECT

private slots:
    void init()
    {
        // No request may leave this machine.
        qputenv("no_proxy", "*");
        m_scratch.emplace();
        m_file = m_scratch->file("cache/file");
    }

    void aFileIsFetchedOnceAndAgainIfItsCopyIsSpoilt()
    {
        const Server server(always(Server::response("abc")));
        double done = 0;
        download(server.url(), abc, m_file, Progress({.advance = [&](auto&, double share) { done = share; }}, {}));
        download(server.url(), abc, m_file);
        QCOMPARE(done, 1.0);
        QCOMPARE(server.targets().size(), 1U);
        m_scratch->write("cache/file", "abd");
        download(server.url(), abc, m_file);
        QCOMPARE(test::readFile(m_file), "abc");
    }

    void redirectsAreFollowed()
    {
        const Server mirror(always(Server::response("abc")));
        const Server server(always(Server::response("moved", "302 Found\r\nLocation: " + mirror.url() + "/new")));
        download(server.url() + "/old", abc, m_file);
        QCOMPARE(mirror.targets(), std::vector<std::string>{"/new"});
    }

    void theProxyIsUsedExceptForExemptHosts()
    {
        const Server origin(always(Server::response("abc")));
        const Server proxy(always(Server::response("abc")));
        qputenv("no_proxy", "");
        qputenv("http_proxy", proxy.url().c_str());
        download(origin.url() + "/file", abc, m_file);
        QCOMPARE(proxy.targets(), std::vector{origin.url() + "/file"});
        QVERIFY(origin.targets().empty());

        qputenv("no_proxy", "localhost,127.0.0.1");
        download(origin.url() + "/file", abc, m_scratch->file("direct"));
        QCOMPARE(origin.targets().size(), 1U);
    }

    void aBadDownloadIsExplainedAndLeavesNoFile()
    {
        const auto faultOf = [this](const std::string& response) {
            const Server server(always(response));
            return test::errorOf([&] { download(server.url(), abc, m_file); });
        };
        VERIFY_CONTAINS(faultOf(Server::response("abd")), "is altered");
        VERIFY_CONTAINS(faultOf(Server::response("ab")), "is cut short, at 2 of 3 bytes");
        VERIFY_CONTAINS(faultOf(Server::response(std::string(100'000, 'a'))), "is longer");
        VERIFY_CONTAINS(faultOf("HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\nab"), "the download failed");
        VERIFY_CONTAINS(faultOf(Server::response("no such page", "404 Not Found")), "HTTP status 404");
        VERIFY_CONTAINS(faultOf(Server::response("", "302 Found\r\nLocation: /again")), "redirects");
        const std::string local = "file://" + m_scratch->write("local", "abc").string();
        VERIFY_CONTAINS(test::errorOf([&] { download(local, abc, m_file); }), "not an HTTP or HTTPS address");
        QVERIFY(!std::filesystem::exists(m_file));
    }

    void aSilentServerCanBeGivenUpOn()
    {
        std::stop_source stop;
        const Server server([&stop](const std::string&) {
            stop.request_stop();
            return std::string();
        });
        QVERIFY_THROWS_EXCEPTION(Cancelled, download(server.url(), abc, m_file, Progress({}, stop.get_token())));
        QVERIFY(!std::filesystem::exists(m_file));
    }

    void offlineNothingIsAdded()
    {
        const std::string closed = Server(always("")).url();
        Workspace workspace(m_scratch->workspace());
        const std::string message = test::errorOf([&] { addDataSet(workspace, {"study", {}, closed, m_file}); });
        VERIFY_CONTAINS(message, "Connection refused");
        VERIFY_CONTAINS(message, "--from DIR");
        QVERIFY(listImports(workspace).empty());
    }

    void aSetIsAddedWholeOrNotAtAll()
    {
        SKIP_WITHOUT_REFERENCE_FILES();
        const std::string pinned = "/Debdeep23/test1/f808e854be31a5c7963855a04b207420be4b9684/";
        bool tamper = true;
        const Server server([&](const std::string& target) {
            if (!target.starts_with(pinned)) {
                return Server::response("", "404 Not Found");
            }
            std::string body = test::readFile(test::referenceFile("datasets/study") / target.substr(pinned.size()));
            return Server::response(tamper && target.ends_with("titanx_final.csv") ? body.replace(0, 1, "K") : body);
        });
        Workspace workspace(m_scratch->workspace());
        const DataSetRequest request{"study", {}, server.url(), m_file};
        const std::string message = test::errorOf([&] { addDataSet(workspace, request); });
        VERIFY_CONTAINS(message, "is altered");
        QVERIFY(listImports(workspace).empty());

        tamper = false;
        QCOMPARE(addDataSet(workspace, request).imported, 243U);
        QCOMPARE(server.targets().size(), 6U); // five files, of which only the last was fetched again
    }

private:
    std::optional<test::Scratch> m_scratch;
    std::filesystem::path m_file;
};

QTEST_GUILESS_MAIN(DownloadTest)
#include "download_test.moc"
