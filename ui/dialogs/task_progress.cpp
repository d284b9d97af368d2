#include "ui/dialogs/task_progress.h"

#include <QBoxLayout>
#include <QDialog>
#include <QPushButton>

#include "ui/viewer.h"
#include "ui/widgets/label.h"
#include "ui/widgets/progress_bar.h"

namespace lamina::ui {
namespace {

class TaskProgress : public QDialog {
 public:
  TaskProgress(Viewer& viewer, const QString& what, QWidget* parent) : QDialog(parent), viewer_(viewer) {
    setObjectName("task-progress");
    setWindowTitle("Lamina");
    auto* label = new Label("what");
    label->setText(what);
    auto* bar = new ProgressBar;
    bar->setMinimumWidth(360);
    auto* cancel = new QPushButton(tr("Cancel"));
    auto* column = new QVBoxLayout(this);
    column->setSpacing(12);
    column->addWidget(label);
    column->addWidget(bar);
    column->addWidget(cancel, 0, Qt::AlignRight);

    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(&viewer, &Viewer::taskEnded, this, [this] {
      delay_.stop();
      hide();
      deleteLater();
    });
    connect(&viewer, &Viewer::activityChanged, this, [this, bar] {
      if (viewer_.activity().kind == preview::Activity::Kind::Task)
        bar->setFraction(viewer_.activity().fraction);
    });
    connect(&delay_, &QTimer::timeout, this, &QDialog::open);
    delay_.setSingleShot(true);
    delay_.start(200);
  }

  /// The dialog stays until the task has ended.
  void reject() override { viewer_.cancelTask(); }

 private:
  Viewer& viewer_;
  QTimer delay_;
};

}  // namespace

void showTaskProgress(Viewer& viewer, const QString& what, QWidget* window) {
  new TaskProgress(viewer, what, window);
}

}  // namespace lamina::ui
