#include "ui/workspace/welcome.h"

#include <QAction>
#include <QBoxLayout>
#include <QDir>
#include <QEvent>

#include "ui/files/file_actions.h"
#include "ui/files/preferences.h"
#include "ui/text.h"
#include "ui/viewer.h"
#include "ui/widgets/buttons.h"
#include "ui/widgets/label.h"

namespace lamina::ui {
namespace {

constexpr int kWelcomeWidth = 420;
constexpr qsizetype kRecentInWelcome = 6;

QLayout* recentRow(const QStringList& paths, FileActions& files) {
  const QFileInfo file(paths.front());
  QToolButton* button =
      flatButton("recent-file", theme::Icon::File, plainTip(QDir::toNativeSeparators(file.filePath())));
  QString name = button->fontMetrics().elidedText(file.fileName(), Qt::ElideMiddle, kWelcomeWidth / 2);
  if (paths.size() > 1) name += QWidget::tr(" and %1 more").arg(paths.size() - 1);
  addCaption(*button, name.replace("&", "&&"));
  QObject::connect(button, &QToolButton::clicked, &files,
                   [&files, paths] { emit files.openRequested(paths); });
  auto* folder = new Label("folder", theme::kDimText);
  folder->setText(file.dir().dirName());
  folder->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  auto* row = new QHBoxLayout;
  row->addWidget(button);
  row->addWidget(folder, 1);
  return row;
}

}  // namespace

Welcome::Welcome(const Viewer& viewer, const Opener& opener, FileActions& files, QWidget* canvas)
    : QWidget(canvas), viewer_(viewer), opener_(opener), files_(files) {
  setObjectName("welcome");
  setAutoFillBackground(true);
  setBackgroundRole(QPalette::Base);
  setAttribute(Qt::WA_NoMousePropagation);
  setCursor(Qt::ArrowCursor);
  new QVBoxLayout(this);
  hide();
  canvas->installEventFilter(this);
  connect(&viewer, &Viewer::datasetChanged, this, &Welcome::refresh);
  connect(&opener, &Opener::progressed, this, &Welcome::refresh);
  QTimer::singleShot(0, this, &Welcome::refresh);
}

void Welcome::refresh() {
  const bool wanted = viewer_.dataset() == nullptr && !opener_.busy();
  if (wanted && isHidden()) {
    delete std::exchange(contents_, makeContents());
    static_cast<QBoxLayout*>(layout())->addWidget(contents_, 0, Qt::AlignCenter);
    resize(parentWidget()->size());
  }
  setVisible(wanted);
}

QWidget* Welcome::makeContents() {
  auto* logo = new QLabel;
  logo->setPixmap(theme::icon(theme::Icon::Lamina).pixmap({56, 56}, devicePixelRatioF()));
  Label* headline = Label::heading(tr("Drop a stack here"));
  QFont large = headline->font();
  large.setPointSizeF(large.pointSizeF() * 1.6);
  headline->setFont(large);
  auto* detail = new Label("detail", theme::kDimText);
  detail->setText(tr("A file, a folder of slices or a project will do."));

  auto* ways = new QHBoxLayout;
  ways->setSpacing(8);
  for (QAction* action : files_.openingActions()) {
    QToolButton* button = textButton("way-in", action->iconText(), action->toolTip());
    button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    button->setMinimumHeight(34);
    connect(button, &QToolButton::clicked, action, &QAction::trigger);
    ways->addWidget(button);
  }

  auto* contents = new QWidget;
  contents->setFixedWidth(kWelcomeWidth);
  auto* column = new QVBoxLayout(contents);
  column->setSpacing(4);
  for (QLabel* label : std::initializer_list<QLabel*>{logo, headline, detail}) {
    label->setAlignment(Qt::AlignCenter);
    column->addWidget(label);
  }
  column->addSpacing(18);
  column->addLayout(ways);
  column->addSpacing(14);
  for (const QStringList& paths : recentFiles().mid(0, kRecentInWelcome))
    column->addLayout(recentRow(paths, files_));
  auto* hint = new Label("hint", theme::kDimText);
  hint->setText(tr("Ctrl+K finds any command.   F1 lists the keys."));
  hint->setAlignment(Qt::AlignCenter);
  column->addSpacing(14);
  column->addWidget(hint);
  return contents;
}

bool Welcome::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Resize) resize(parentWidget()->size());
  return false;
}

}  // namespace lamina::ui
