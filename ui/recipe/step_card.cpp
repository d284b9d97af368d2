#include "ui/recipe/step_card.h"

#include <QBoxLayout>
#include <QTimer>

#include "core/text.h"
#include "ui/advice.h"
#include "ui/forms/argument_rules.h"
#include "ui/forms/routing_form.h"
#include "ui/forms/step_form.h"
#include "ui/recipe/step_names.h"
#include "ui/recipe/step_text.h"
#include "ui/text.h"
#include "ui/widgets/label.h"

namespace lamina::ui {
namespace {

constexpr int kProgressDelayMs = 200;

}  // namespace

StepCard::StepCard(RecipeDocument& document, Listener listener, QWidget* parent)
    : Card(parent),
      document_(document),
      cancel_(flatButton("cancel", theme::Icon::Close, tr("Stop this step"), &header())),
      rerun_(flatButton("rerun", theme::Icon::Play, tr("Run this step again"), &header())),
      table_(
          flatButton("show-table", theme::Icon::Table, tr("Show the table that this step makes"), &header())),
      fold_(flatButton("fold", theme::Icon::Folded,
                       tr("Change this step, and go on watching the selected one"), &header())),
      switch_(new Switch(&header())),
      value_(new Label("found", theme::kAccentText, &header())),
      time_(new Label("time", theme::kDimText, &header())),
      progress_delay_(new QTimer(this)) {
  QToolButton* more = flatButton("more", theme::Icon::Dots, tr("Duplicate, move or delete"), &header());
  switch_->setObjectName("enabled");
  switch_->setToolTip(tr("Switch this step on or off"));
  switch_->setAccessibleName(switch_->toolTip());

  value_->setToolTip(tr("What the step found in the stack"));

  time_->setToolTip(tr("How long the step took, or how far it has come"));
  for (QWidget* button : std::initializer_list<QWidget*>{cancel_, rerun_, table_, fold_, switch_, more}) {
    titleLine().addWidget(button);
  }
  subtitleLine().addWidget(value_);
  subtitleLine().addWidget(time_);
  progress_delay_->setSingleShot(true);

  connect(progress_delay_, &QTimer::timeout, this, &StepCard::presentProgress);
  connect(cancel_, &QAbstractButton::clicked, this, std::move(listener.cancel));
  connect(rerun_, &QAbstractButton::clicked, this, std::move(listener.rerun));
  connect(table_, &QAbstractButton::clicked, this, [this, table = std::move(listener.table)] {
    document_.select(index_);
    table();
  });
  connect(more, &QAbstractButton::clicked, this, [this, more, menu = std::move(listener.menu)] {
    const QPoint position = more->mapToGlobal(more->rect().bottomLeft());
    document_.select(index_);
    menu(position);
  });
  connect(fold_, &QAbstractButton::clicked, this, [this] {
    unfolded_ = !unfolded_;
    fold_->setIcon(theme::icon(unfolded_ ? theme::Icon::Unfolded : theme::Icon::Folded));
    present(index_);
  });
  connect(switch_, &QAbstractButton::clicked, this, [this] { document_.toggleStep(index_); });
}

void StepCard::present(int index) {
  index_ = index;
  const Step step = document_.step(index);
  const StepStatus status = document_.status().steps.at(index);
  const Operation& operation = operationOf(step);
  const bool selected = index == document_.selected();

  std::string failure = step.enabled ? describeProblem(document_.recipe(), index) : "";
  if (failure.empty()) failure = status.failure;
  const std::string settings = describeSettings(step);
  const std::string count =
      status.spots ? describeCount(static_cast<std::size_t>(*status.spots), "spot") : describeObjects(status);
  setFace({.number = index + 1,
           .title = QString::fromStdString(operation.title),
           .subtitle = qString(settings.empty() ? count : settings),
           .selected = selected,
           .idle = index > document_.selected(),
           .switched_off = !step.enabled,
           .failed = !failure.empty()});
  header().setToolTip(plainTip(QString::fromStdString(operation.help) + "\n" +
                               tr("Click to see the stack after this step. Drag to move it.")));
  switch_->setChecked(step.enabled);
  table_->setVisible(status.has_table);
  fold_->setVisible(!selected);

  std::vector<std::string> notes = status.notes;
  if (const std::string guesses = describeGuesses(operation, step.arguments, status);
      selected && !guesses.empty())
    notes.insert(notes.begin(), guesses);
  if (status.values.size() > 1) notes.insert(notes.begin(), describeValues(status));
  value_->say(status.values.size() == 1 ? QString::fromStdString(describeValues(status)) : QString());
  // Above the slider that is being dragged, nothing may change its height.
  if (!document_.isDragging() || index >= document_.selected()) {
    setMessages(inWindowWords(QString::fromStdString(failure)),
                inWindowWords(QString::fromStdString(join(notes, "\n"))));
  }
  if (!document_.isDragging()) setCounting(status.counts && failure.empty() && !settings.empty());
  setCount(count.empty() ? "…" : qString(count), status.outdated || count.empty());
  if (status.progress && !running_) progress_delay_->start(kProgressDelayMs);
  running_ = status.progress.has_value();
  presentProgress();

  if (!selected && !unfolded_) return closeForm();
  if (body_ == nullptr) openForm();
  const FormContext context = formContext();
  form_->present(step.arguments, context);
  routing_->present(step, context);
  body_->show();
}

void StepCard::presentProgress() {
  const StepStatus& status = document_.status().steps.at(index_);
  const std::optional<double> progress = progress_delay_->isActive() ? std::nullopt : status.progress;
  setProgress(progress);
  cancel_->setVisible(progress.has_value());
  rerun_->setVisible(status.cancelled && !status.progress);
  if (progress) {
    time_->say(*progress > 0 ? tr("%1%").arg(static_cast<int>(*progress * 100)) : tr("Working…"));
  } else if (status.cancelled) {
    time_->say(tr("Stopped"));
  } else if (!document_.step(index_).enabled) {
    time_->say(tr("Off"));
  } else {
    time_->say(status.seconds ? QString::fromStdString(describeSeconds(*status.seconds)) : QString());
  }
}

void StepCard::retire() {
  progress_delay_->stop();
  closeForm();
  hide();
}

void StepCard::focusForm() {
  if (body_ == nullptr) return;
  for (QWidget* widget : body_->findChildren<QWidget*>()) {
    if (!widget->isVisible() || !widget->isEnabled() || (widget->focusPolicy() & Qt::TabFocus) == 0) continue;
    return widget->setFocus(Qt::TabFocusReason);
  }
}

void StepCard::openForm() {
  body_ = new QWidget(this);
  body_->setObjectName("form");
  const auto edit_arguments = [this](const ArgumentTexts& arguments, const QString& what) {
    Step step = document_.step(index_);
    step.arguments = arguments;
    change(step, what);
  };
  const auto drag = [this](bool dragging) { dragging ? document_.beginDrag() : document_.endDrag(); };
  form_ = new StepForm(operationOf(document_.step(index_)), {edit_arguments, drag}, body_);
  routing_ = new RoutingForm([this](const Step& step, const QString& what) { change(step, what); }, body_);

  auto* layout = new QVBoxLayout(body_);
  layout->setContentsMargins(0, 10, 0, 0);
  layout->setSpacing(8);
  layout->addWidget(form_);
  layout->addWidget(routing_);
  addBody(body_);
}

void StepCard::closeForm() {
  QWidget* body = std::exchange(body_, nullptr);
  if (body == nullptr) return;
  // One of its own handlers may be what closes it.
  body->hide();
  body->setObjectName({});
  body->deleteLater();
}

FormContext StepCard::formContext() const {
  const RecipeStatus& status = document_.status();
  FormContext context{status.steps.at(index_),
                      {{std::string(kSourceName), tr("Source").toStdString(), status.source}}};
  const std::vector<std::string> names = resultNames(document_.recipe());
  for (int i = 0; i < index_; ++i) {
    const Step& step = document_.step(i);
    const std::string title = concat(i + 1, "  ", step.name.empty() ? operationOf(step).title : step.name);
    context.earlier.push_back({names[i], title, status.steps[i].result});
  }
  return context;
}

void StepCard::change(const Step& step, const QString& what) {
  if (body_ == nullptr) return;
  if (step.name != document_.step(index_).name) checkStepName(document_.recipe(), index_, step.name);
  const QString title = QString::fromStdString(operationOf(step).title);
  document_.changeStep(index_, step, tr("Change %1: %2").arg(title, what));
}

}  // namespace lamina::ui
