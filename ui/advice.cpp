#include "ui/advice.h"

#include <QObject>
#include <QRegularExpression>

namespace lamina::ui {

QString inWindowWords(QString message) {
  if (!message.contains(" --")) return message;
  const QString budget = QObject::tr("Window > Memory Budget");
  const QString voxel_size = QObject::tr("File > Axes and Voxel Size");
  return message.replace("Give it --memory", QObject::tr("Set %1 to").arg(budget))
      .replace(QRegularExpression("(?:start Lamina with a lower|give a smaller) --memory"), "lower " + budget)
      .replace(QRegularExpression("([Ll]ower|[Rr]aise)(?: it with)? --memory"), "\\1 " + budget)
      .replace("use --device cpu", QObject::tr("start Lamina with --device cpu"))
      .replace("(File menu, or --spacing)", QObject::tr("with %1").arg(voxel_size))
      .replace(QRegularExpression("(?:give|correct it with) --spacing"),
               QObject::tr("use %1").arg(voxel_size))
      .replace("with --raw", QObject::tr("with File > Import Raw"));
}

}  // namespace lamina::ui
