#include "ui/panels/header_bar.h"

#include <QHBoxLayout>
#include <QToolButton>

#include "core/text.h"
#include "ui/canvas/slice_view.h"
#include "ui/commands/view_actions.h"
#include "ui/files/file_actions.h"
#include "ui/text.h"
#include "ui/theme/theme.h"
#include "ui/widgets/buttons.h"
#include "ui/widgets/label.h"

namespace lamina::ui {

namespace {

/// Hidden unless the file has several series.
QWidget* makeSeriesPicker(Viewer& viewer) {
  auto* picker = new Picker("series", nullptr);
  picker->setToolTip(QWidget::tr("The file holds several series"));
  picker->setFocusPolicy(Qt::TabFocus);
  picker->setMinimumContentsLength(24);
  picker->setMaxVisibleItems(20);
  picker->hide();
  QObject::connect(picker, &QComboBox::activated, &viewer,
                   [&viewer](int index) { viewer.moveTo(Axis::Series, index); });
  QObject::connect(&viewer, &Viewer::changed, picker,
                   [&viewer, picker] { picker->setCurrentIndex(static_cast<int>(viewer.view().series)); });
  QObject::connect(&viewer, &Viewer::datasetChanged, picker, [&viewer, picker] {
    Picker::Entries entries;
    for (const io::Series& series : viewer.dataset()->series) {
      const std::string name = series.name.empty() ? concat("Series ", entries.size()) : series.name;
      entries.emplace_back(qString(name) + "  ·  " + withTimesSigns(describe(series.source->info().shape)),
                           QString());
    }
    picker->present(entries, {});
    picker->setVisible(entries.size() > 1);
  });
  return picker;
}

}  // namespace

HeaderBar::HeaderBar(Viewer& viewer, const SliceView& view, const FileActions& files,
                     const ViewActions& actions, QAction* export_figure) {
  Label* name = Label::heading({});
  name->setObjectName("stack-name");
  name->setMaximumWidth(260);
  auto* facts = new Label("stack-facts", theme::kDimText);
  facts->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  auto* zoom = new Label("zoom");
  zoom->setAlignment(Qt::AlignCenter);
  zoom->setFixedWidth(fontMetrics().horizontalAdvance("88888%"));
  zoom->setToolTip(tr("At 100%, each voxel is one pixel of the screen"));
  const auto button = [](QAction* action) {
    QToolButton* made = flatButton(action);
    made->setMinimumSize(30, 28);
    return made;
  };
  QToolButton* compare = button(actions.compareAction());
  QToolButton* upward = button(actions.upwardAction());
  upward->setObjectName("y-upward");
  upward->hide();
  captioned_ = {upward, compare};

  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(6, 4, 6, 4);
  row->setSpacing(2);
  for (QAction* action : {files.openAction(), files.saveAction(), export_figure, files.infoAction()})
    row->addWidget(button(action));
  row->addSpacing(10);
  row->addWidget(name);
  row->addSpacing(6);
  row->addWidget(makeSeriesPicker(viewer));
  row->addSpacing(6);
  row->addWidget(facts, 1);
  row->addWidget(upward);
  row->addWidget(compare);
  row->addSpacing(12);
  row->addWidget(button(actions.zoomOutAction()));
  row->addWidget(zoom);
  for (QAction* action : {actions.zoomInAction(), actions.fitAction(), actions.actualSizeAction()}) {
    row->addWidget(button(action));
  }

  connect(&viewer, &Viewer::datasetChanged, this, [&viewer, name] {
    name->setText(qString(viewer.dataset()->name));
    // The list of series takes its place.
    name->setVisible(viewer.dataset()->series.size() == 1);
    name->setToolTip(plainTip(qString(concat(viewer.dataset()->name, "\n", viewer.dataset()->format))));
  });
  connect(&viewer, &Viewer::changed, this, [&viewer, upward] {
    upward->setVisible(viewer.view().sight.y_upward || countsRowsUpward(viewer));
  });
  connect(&view, &SliceView::viewportChanged, this, [&viewer, &view, facts, zoom] {
    if (viewer.dataset() == nullptr) return;
    const QString all = withTimesSigns(describe(viewer.info()));
    facts->setText(
        QString(all).replace(" channels", " ch").replace(" time points", " frames").replace(", ", " · "));
    facts->setToolTip(plainTip(all));
    const double percent = view.zoom() * 100;
    zoom->setText(QString::number(percent, 'f', percent < 10 ? 1 : 0) + "%");
  });
}

void HeaderBar::resizeEvent(QResizeEvent* /*event*/) {
  const bool roomy = width() >= 115 * fontMetrics().averageCharWidth();
  for (QToolButton* button : captioned_)
    button->setToolButtonStyle(roomy ? Qt::ToolButtonTextBesideIcon : Qt::ToolButtonIconOnly);
}

}  // namespace lamina::ui
