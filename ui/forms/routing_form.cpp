#include "ui/forms/routing_form.h"

#include <QBoxLayout>
#include <QGridLayout>
#include <algorithm>

#include "core/error.h"
#include "pipeline/step_settings.h"
#include "ui/forms/argument_rules.h"
#include "ui/theme/theme.h"

namespace lamina::ui {
namespace {

constexpr Index kMostChannelChips = 12;

}  // namespace

RoutingForm::RoutingForm(Edit edit, QWidget* parent)
    : QWidget(parent),
      edit_(std::move(edit)),
      chip_row_(new FormRow("channel-chips", {}, this)),
      chip_grid_(new QGridLayout),
      list_row_(new FormRow("channel-list", tr("The channels that this step changes, such as 0,2"), this)),
      channel_list_(new ValueEdit("value", *list_row_,
                                  [this](const std::string& text) {
                                    setChannels(makeStep(step_.op, {{"channels", text}}).channels);
                                  })),
      fold_(flatButton("fold", theme::Icon::Folded,
                       tr("Take an earlier result as the input, or name this step's result"), this)),
      input_row_(new FormRow("from", tr("What this step works on"), this)),
      inputs_(new Picker("value", input_row_)),
      name_row_(new FormRow("as", tr("What later steps call this step's result"), this)),
      name_(new ValueEdit("value", *name_row_, [this](const std::string& text) {
        Step step = step_;
        step.name = text;
        edit_(step, tr("Name"));
      })) {
  chip_grid_->setSpacing(3);
  chip_row_->addLine()->addLayout(chip_grid_);
  channel_list_->setPlaceholderText(tr("All"));
  list_row_->addLine(tr("Channels"))->addWidget(channel_list_, 1);
  addCaption(*fold_, tr("Input and name"));
  theme::dim(*fold_);
  input_row_->addLine(tr("Input"))->addWidget(inputs_, 1);
  name_->setPlaceholderText(tr("None"));
  name_row_->addLine(tr("Name"))->addWidget(name_, 1);

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(6);
  for (QWidget* row : std::initializer_list<QWidget*>{chip_row_, list_row_, fold_, input_row_, name_row_}) {
    layout->addWidget(row);
  }
  setUnfolded(false);

  connect(fold_, &QAbstractButton::clicked, this, [this] { setUnfolded(input_row_->isHidden()); });
  connect(inputs_, &QComboBox::activated, this, [this] {
    Step step = step_;
    step.from = inputs_->value();
    input_row_->attempt([&] { edit_(step, tr("Input")); });
  });
}

void RoutingForm::present(const Step& step, const FormContext& context) {
  if (step.from != step_.from || step.name != step_.name) setUnfolded(true);
  step_ = step;
  presentChannels(context.status);
  inputs_->present(Picker::Entries{{tr("The step before"), ""}} + entriesFor(context.earlier, step.from),
                   QString::fromStdString(step.from));
  name_->present(step.name);
}

void RoutingForm::presentChannels(const StepStatus& status) {
  const StackInfo input = status.input.value_or(StackInfo());
  const Index count = input.shape.c;
  if (status.result) can_limit_channels_ = operationOf(step_).canLimitChannels(input, *status.result);
  const bool offered = !step_.channels.empty() || (count > 1 && can_limit_channels_);
  const bool as_chips = count > 1 && count <= kMostChannelChips &&
                        std::ranges::all_of(step_.channels, [count](Index c) { return c < count; });
  if (as_chips) createChips(input);
  for (Index c = 0; c < std::ssize(chips_); ++c) {
    chips_[c]->setChecked(step_.channels.empty() || std::ranges::count(step_.channels, c) > 0);
  }
  channel_list_->present(formatChannels(step_.channels));
  chip_row_->setVisible(offered && as_chips);
  list_row_->setVisible(offered && !as_chips);
}

void RoutingForm::createChips(const StackInfo& input) {
  if (std::ssize(chips_) == input.shape.c && chip_channels_ == input.channels) return;
  chip_channels_ = input.channels;
  qDeleteAll(std::exchange(chips_, {}));
  const int columns = input.shape.c == 2 || input.shape.c == 4 ? 2 : 3;
  for (int c = 0; c < input.shape.c; ++c) {
    const QString title = channelTitle(input, c);
    auto* chip = new Chip(title, tr("Whether this step changes the channel: %1").arg(title), chip_row_);
    chip->setObjectName(QString::number(c));
    chip->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    if (const std::optional<ColourMap> colours = input.channel(c).colours) {
      chip->setDot(QColor(colours->back().red, colours->back().green, colours->back().blue));
    }
    connect(chip, &QAbstractButton::clicked, this,
            [this, c] { chip_row_->attempt([&] { toggleChannel(c); }); });
    chip_grid_->addWidget(chip, c / columns, c % columns);
    chips_.push_back(chip);
  }
}

void RoutingForm::toggleChannel(Index channel) {
  std::vector<Index> channels;
  for (Index c = 0; c < std::ssize(chips_); ++c) {
    if (chips_[c]->isChecked() != (c == channel)) channels.push_back(c);
  }
  if (channels.empty()) throw UsageError("A step needs a channel. To change none, switch it off.");
  if (channels.size() == chips_.size()) channels.clear();
  setChannels(std::move(channels));
}

void RoutingForm::setChannels(std::vector<Index> channels) {
  Step step = step_;
  step.channels = std::move(channels);
  edit_(step, tr("Channels"));
}

void RoutingForm::setUnfolded(bool unfolded) {
  fold_->setIcon(theme::icon(unfolded ? theme::Icon::Unfolded : theme::Icon::Folded));
  input_row_->setVisible(unfolded);
  name_row_->setVisible(unfolded);
}

}  // namespace lamina::ui
