#include "widgets/charts/chart_export.h"

#include "core/base/error.h"
#include "core/present/table_export.h"
#include "widgets/base/files.h"
#include "widgets/charts/plot.h"

#include <QBuffer>
#include <QPdfWriter>
#include <QSvgGenerator>

namespace kc::ui {
namespace {

constexpr int screenDotsPerInch = 96;

void prepare(Plot& plot, const Figure& figure, QSize size)
{
    plot.setFigure(figure, lightTheme());
    plot.setViewport({QPoint(), size});
    plot.fitLabels();
}

void paintVectors(QPaintDevice& device, const Figure& figure, QSize size)
{
    Plot plot(Plot::Title::Drawn);
    prepare(plot, figure, size);
    QCPPainter painter(&device);
    painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNonCosmetic);
    plot.toPainter(&painter, size.width(), size.height());
}

QByteArray svgOf(const Figure& figure, QSize size)
{
    QBuffer buffer;
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    generator.setTitle("Kernelcast chart");
    generator.setDescription({});
    generator.setResolution(screenDotsPerInch);
    generator.setSize(size);
    generator.setViewBox(QRect(QPoint(), size));
    paintVectors(generator, figure, size);
    return buffer.data();
}

QByteArray pdfOf(const Figure& figure, QSize size)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setResolution(screenDotsPerInch);
    writer.setPageSize(QPageSize(QSizeF(size) / screenDotsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
    writer.setPageMargins({});
    paintVectors(writer, figure, size);
    return buffer.data();
}

} // namespace

int heightFor(const Figure& figure, int least)
{
    constexpr int rowHeight = 19;
    constexpr int axesAndLegend = 80;
    constexpr int slantedNames = 44;
    const int rows = figure.y.numbered ? 0 : static_cast<int>(figure.y.categories.size());
    const int columnNames = figure.x.categories.empty() || figure.x.numbered ? 0 : slantedNames;
    return std::max(least, rows * rowHeight + columnNames + axesAndLegend);
}

QImage imageOf(const Figure& figure, QSize size)
{
    Plot plot(Plot::Title::Drawn);
    prepare(plot, figure, size);
    return plot.toPixmap(size.width(), size.height(), 2).toImage();
}

QByteArray pngOf(const QImage& image)
{
    QBuffer buffer;
    image.save(&buffer, "PNG");
    return buffer.data();
}

void saveFigure(const Figure& figure, QSize size, const QString& path)
{
    const QString suffix = fileSuffix(path);
    if (suffix == "png") {
        saveFile(path, pngOf(imageOf(figure, size)));
    } else if (suffix == "svg") {
        saveFile(path, svgOf(figure, size));
    } else if (suffix == "pdf") {
        saveFile(path, pdfOf(figure, size));
    } else if (suffix == "csv") {
        const Table data = dataOf(figure);
        saveFile(path, QByteArray::fromStdString(delimitedText(data, arrange(data, {}), ',')));
    } else {
        throw Error(path.toStdString() + ": end the name in .png, .svg, .pdf or .csv.");
    }
}

} // namespace kc::ui
