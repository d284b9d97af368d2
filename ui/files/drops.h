#pragma once

#include <QDropEvent>
#include <QMimeData>
#include <QUrl>

namespace lamina::ui {

/// Gives the files of a drag, and accepts it if there are any.
inline QStringList acceptFiles(QDropEvent& drag) {
  QStringList paths;
  for (const QUrl& url : drag.mimeData()->urls()) {
    if (url.isLocalFile()) paths << url.toLocalFile();
  }
  // Were a move accepted, the file manager would delete the files.
  drag.setDropAction(Qt::CopyAction);
  drag.setAccepted(!paths.isEmpty());
  return paths;
}

}  // namespace lamina::ui
