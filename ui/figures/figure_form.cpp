#include "ui/figures/figure_form.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>

#include "core/text.h"
#include "ui/figures/chip_row.h"
#include "ui/figures/sweep_field.h"
#include "ui/text.h"
#include "ui/widgets/buttons.h"

namespace lamina::ui {
namespace {

/// All but a button share the width.
QLayout* controlsInRow(std::initializer_list<QWidget*> controls) {
  auto* row = new QHBoxLayout;
  row->setSpacing(4);
  for (QWidget* control : controls)
    row->addWidget(control, qobject_cast<QToolButton*>(control) != nullptr ? 0 : 1);
  return row;
}

Index stepOfPanels(const figure::Layout& layout) {
  for (const figure::Panel& panel : layout.panels) {
    if (panel.stop != layout.panels.front().stop) return panel.stop - layout.panels.front().stop;
  }
  return 1;
}

int columnsOfPanels(const figure::Layout& layout) {
  return static_cast<int>(std::ranges::count_if(
      layout.panels, [&](const figure::Panel& panel) { return panel.y == layout.panels.front().y; }));
}

}  // namespace

FigureForm::FigureForm(FigureChoices& choices, const figure::Figure& on_show, const StackInfo& info,
                       std::function<void()> edited)
    : choices_(choices),
      on_show_(on_show),
      info_(info),
      edited_(std::move(edited)),
      form_(new QFormLayout(this)) {
  form_->setContentsMargins({});
  form_->setHorizontalSpacing(12);
  form_->setVerticalSpacing(12);
  form_->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
  addViewRows();
  if (info_.shape.z > 1 || info_.shape.t > 1) {
    QSpinBox* columns =
        makeNumber("columns", tr("The panels in a row"), {1, 1000}, choices_.columns, columnsOfPanels);
    columns->setSuffix(tr(" across"));
    addSweepRow(tr("Montage"), choices_.montage, columns);
    QSpinBox* rate = makeNumber("rate", tr("Frames a second"), {1, 241}, choices_.frames_per_second,
                                [this](const figure::Layout&) { return choices_.frames_per_second; });
    rate->setSuffix(tr(" fps"));
    addSweepRow(tr("Movie"), choices_.movie, rate);
  }
  addMarkRows();
  addSizeRows();
}

void FigureForm::present(const figure::Layout& layout) {
  for (const auto& presenter : presenters_) presenter(layout);
}

void FigureForm::addViewRows() {
  if (info_.shape.z > 1) {
    auto* projections =
        new ChipRow({{"as-shown", tr("As shown"), tr("The view that the window has")},
                     {"max", tr("Max"), tr("Maximum projection, all the way through the volume")},
                     {"mean", tr("Mean"), tr("Mean projection")},
                     {"min", tr("Min"), tr("Minimum projection")}},
                    [this](int index) {
                      choices_.projection.reset();
                      if (index > 0) choices_.projection = static_cast<views::SlabMethod>(index - 1);
                      edited_();
                    });
    presenters_.emplace_back([this, projections](const figure::Layout&) {
      projections->setCurrent(choices_.projection ? static_cast<int>(*choices_.projection) + 1 : 0);
    });
    form_->addRow(tr("Projection"), projections);
  }
  if (on_show_.region) {
    form_->addRow(tr("Area"),
                  makeTick("in-view", tr("Only the part in &view"),
                           tr("Leave out what the window is zoomed past"), choices_.only_in_view));
  }
  if (info_.shape.c > 1) {
    form_->addRow(tr("Channels"),
                  makeTick("apart", tr("Si&de by side"),
                           tr("A panel for each channel, and one for their blend"), choices_.side_by_side));
  }
}

void FigureForm::addMarkRows() {
  Marks& marks = choices_.marks;
  auto* column = new QVBoxLayout;
  column->setSpacing(6);
  QCheckBox* scale_bar = makeTick("scale-bar", tr("Scale &bar"),
                                  tr("In pixels, if the stack has no voxel size"), marks.scale_bar);
  column->addLayout(controlsInRow({scale_bar, makeBarLength()}));
  column->addWidget(
      makeTick("colour-bar", tr("C&olour bar"), tr("Each channel's colours and limits"), marks.colour_bar));
  if (info_.shape.t > 1)
    column->addWidget(makeTick("time-stamp", tr("&Time stamp"), tr("The time since the first time point"),
                               marks.time_stamp));
  if (info_.shape.c > 1 || info_.shape.z > 1) {
    column->addWidget(makeTick("captions", tr("C&aptions"),
                               tr("The channels that have names, and the depth in a montage or a movie"),
                               marks.captions));
  }
  form_->addRow(tr("Marks"), column);
}

QLineEdit* FigureForm::makeBarLength() {
  auto* field = new QLineEdit;
  field->setObjectName("bar-length");
  field->setPlaceholderText(tr("Round length"));
  field->setToolTip(tr("The bar's length, such as 20 µm. Leave it empty for a round one that suits."));
  field->setAccessibleName(tr("Length of the scale bar"));
  connect(field, &QLineEdit::textEdited, this, [this](const QString& text) {
    const std::string typed = text.trimmed().replace(',', '.').toStdString();
    const Calibration& known = info_.calibration;
    const std::string_view unit = known.spacing.x && known.unit ? nameOf(*known.unit) : "px";
    choices_.marks.bar_length = parseLength(parseNumber(typed) ? concat(typed, unit) : typed);
    edited_();
  });
  presenters_.emplace_back([this, field](const figure::Layout&) {
    const std::optional<Length>& length = choices_.marks.bar_length;
    field->setEnabled(choices_.marks.scale_bar);
    if (!field->isModified()) field->setText(length ? qString(formatLength(*length)) : QString());
  });
  return field;
}

void FigureForm::addSweepRow(const QString& label, std::optional<figure::Sweep>& sweep, QWidget* extra) {
  const bool is_movie = &sweep == &choices_.movie;
  std::optional<figure::Sweep>& other = is_movie ? choices_.montage : choices_.movie;
  auto* field =
      new SweepField(is_movie ? "movie" : "montage", extra, [this, &sweep, &other](const auto& chosen) {
        sweep = chosen;
        // A volume that turns has no plane to move, and one course cannot serve both.
        const auto is_time = [](const figure::Sweep& one) { return one.course == figure::Course::Time; };
        if (sweep && other && is_time(*sweep) == is_time(*other)) other.reset();
        edited_();
      });
  presenters_.emplace_back([this, field, is_movie, &sweep](const figure::Layout& layout) {
    const views::Cut cut = choices_.appliedTo(on_show_, info_).sight.cut;
    std::array<Index, 3> lengths{};
    for (std::size_t course = 0; course < lengths.size(); ++course)
      lengths[course] = figure::lengthOf(static_cast<figure::Course>(course), cut, info_.shape);
    const Index between_frames = layout.frames.size() > 1 ? layout.frames[1] - layout.frames[0] : 1;
    field->present(sweep, lengths, is_movie ? between_frames : stepOfPanels(layout));
  });
  form_->addRow(label, field);
}

void FigureForm::addSizeRows() {
  const Range sides{16, figure::kLongestSide + 1};
  QSpinBox* width = makeNumber("width", tr("Width in pixels. The height follows."), sides, choices_.width,
                               [](const figure::Layout& layout) { return layout.width; });
  QSpinBox* height = makeNumber("height", tr("Height in pixels. The width follows."), sides, choices_.height,
                                [](const figure::Layout& layout) { return layout.height; });
  QSpinBox* text =
      makeNumber("text-size", tr("The size of the letters, in pixels"), {6, 1001}, choices_.text_size,
                 [](const figure::Layout& layout) { return layout.text_size; });
  width->setPrefix(tr("width "));
  height->setPrefix(tr("height "));
  text->setPrefix(tr("text "));
  QToolButton* reset = textButton("usual-size", tr("Reset"), tr("Choose sizes that suit the stack"));
  reset->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Preferred);
  connect(reset, &QToolButton::clicked, this, [this] {
    choices_.width = choices_.height = choices_.text_size = choices_.columns = 0;
    edited_();
  });
  auto* grid = new QGridLayout;
  grid->setSpacing(4);
  grid->addWidget(width, 0, 0);
  grid->addWidget(height, 0, 1);
  grid->addWidget(text, 1, 0);
  grid->addWidget(reset, 1, 1);
  for (const int half : {0, 1}) grid->setColumnStretch(half, 1);
  form_->addRow(tr("Size"), grid);
}

QCheckBox* FigureForm::makeTick(const QString& name, const QString& text, const QString& tip, bool& choice) {
  auto* tick = new QCheckBox(text);
  tick->setObjectName(name);
  tick->setToolTip(tip);
  tick->setChecked(choice);
  connect(tick, &QCheckBox::toggled, this, [this, &choice](bool on) {
    choice = on;
    edited_();
  });
  return tick;
}

QSpinBox* FigureForm::makeNumber(const QString& name, const QString& tip, Range range, int& choice,
                                 std::function<int(const figure::Layout&)> in_use) {
  auto* box = new QSpinBox;
  box->setObjectName(name);
  box->setToolTip(tip);
  box->setAccessibleName(tip);
  box->setKeyboardTracking(false);
  box->setRange(static_cast<int>(range.begin), static_cast<int>(range.end - 1));
  connect(box, &QSpinBox::valueChanged, this, [this, &choice](int value) {
    // One side gives the other.
    if (&choice == &choices_.width || &choice == &choices_.height) choices_.width = choices_.height = 0;
    choice = value;
    edited_();
  });
  presenters_.emplace_back([box, &choice, in_use = std::move(in_use)](const figure::Layout& layout) {
    const QSignalBlocker quiet(box);
    box->setValue(choice > 0 ? choice : in_use(layout));
  });
  return box;
}

}  // namespace lamina::ui
