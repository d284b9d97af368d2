#pragma once

#include <QStringList>
#include <filesystem>
#include <functional>

class QWidget;

// These return at once. The callback runs if a file is chosen while `owner` still exists.
namespace lamina::ui {

struct FileQuestion {
  QString title{};
  /// The folder to start in, or the file to propose.
  QString start{};
  /// As QFileDialog has them: "Recipes (*.json);;All files (*)".
  QString filters{};
};

using FileChosen = std::function<void(const std::filesystem::path& path)>;

void askForFile(QWidget* owner, const FileQuestion& question, const FileChosen& chosen);
void askForFiles(QWidget* owner, const FileQuestion& question,
                 const std::function<void(const QStringList&)>& chosen);
void askForFolder(QWidget* owner, const FileQuestion& question, const FileChosen& chosen);
/// A name with no suffix gets that of the proposed file. If the file exists, the user has agreed to replace
/// it.
void askForNewFile(QWidget* owner, const FileQuestion& question, const FileChosen& chosen);

}  // namespace lamina::ui
