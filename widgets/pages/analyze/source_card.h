#pragma once

#include "widgets/base/parts.h"

#include <span>

class QPlainTextEdit;

namespace kc::ui {

/// A text box in a fixed-width font. `name` is the object's name.
QPlainTextEdit* codeBox(const QString& name, const QString& placeholder);

/// Sorts a box's lines into the kernel's arguments and the values of variables. Those that start with # are comments.
void sortArguments(const QPlainTextEdit& box, std::vector<std::string>& arguments, std::vector<std::string>& variables);

/// Asks for a CUDA or PTX file.
void askForSource(QWidget* parent, std::function<void(const QString&)> chosen);

/// Shows a source file with its line numbers, and marks some of its lines.
class SourceCard : public Card {
public:
    SourceCard();

    void setSource(const QString& title, const std::string& text);
    /// Lines count from 1; one that the file lacks is ignored. The first is scrolled into view.
    void mark(std::span<const int> lines);
    void reveal(int line);

private:
    QPlainTextEdit* m_view;
};

} // namespace kc::ui
