#include "ui/panels/header_bar.h"

#include <QHBoxLayout>
#include <QToolButton>

#include "core/text.h"
#include "ui/canvas/slice_view.h"
#include "ui/files/file_actions.h"
#include "ui/widgets/label.h"
#include "ui/text.h"
#include "ui/theme/theme.h"
#include "ui/commands/view_actions.h"
#include "ui/widgets/buttons.h"

namespace lamina::ui {

HeaderBar::HeaderBar(const Viewer& viewer, const SliceView& view, const FileActions& files,
                     const ViewActions& actions) {
  Label* name = Label::heading({});
  name->setObjectName("stack-name");
  name->setMaximumWidth(320);
  auto* facts = new Label("stack-facts", theme::kDimText);
  facts->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  auto* zoom = new Label("zoom");
  zoom->setAlignment(Qt::AlignCenter);
  zoom->setFixedWidth(fontMetrics().horizontalAdvance("88888%"));
  zoom->setToolTip(tr("At 100%, each voxel is one pixel of the screen"));
  QToolButton* compare = flatButton(actions.compareAction());
  compare->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);

  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(6, 4, 6, 4);
  row->setSpacing(2);
  row->addWidget(flatButton(files.openAction()));
  row->addWidget(flatButton(files.saveAction()));
  row->addSpacing(10);
  row->addWidget(name);
  row->addSpacing(10);
  row->addWidget(facts, 1);
  row->addWidget(compare);
  row->addSpacing(12);
  row->addWidget(flatButton(actions.zoomOutAction()));
  row->addWidget(zoom);
  for (QAction* action : {actions.zoomInAction(), actions.fitAction(), actions.actualSizeAction()}) {
    row->addWidget(flatButton(action));
  }

  connect(&viewer, &Viewer::datasetChanged, this, [&viewer, name] {
    name->setText(qString(viewer.dataset()->name));
    name->setToolTip(plainTip(qString(concat(viewer.dataset()->name, "\n", viewer.dataset()->format))));
  });
  connect(&view, &SliceView::viewportChanged, this, [&viewer, &view, facts, zoom] {
    if (viewer.dataset() == nullptr) return;
    facts->setText(qString(describe(viewer.info())).replace(", ", "  ·  ").replace(" x ", " × "));
    facts->setToolTip(plainTip(facts->text()));
    const double percent = view.viewport().zoom * 100;
    zoom->setText(QString::number(percent, 'f', percent < 10 ? 1 : 0) + "%");
  });
}

}  // namespace lamina::ui
