#include "ui/batch/batch_dialog.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QClipboard>
#include <QDesktopServices>
#include <QDropEvent>
#include <QGuiApplication>
#include <QMessageBox>
#include <QPushButton>
#include <QScreen>
#include <QTimer>
#include <QUrl>

#include "ui/batch/batch_form.h"
#include "ui/batch/batch_list.h"
#include "ui/files/drops.h"
#include "ui/text.h"
#include "ui/widgets/buttons.h"
#include "ui/widgets/label.h"
#include "ui/widgets/progress_bar.h"

namespace lamina::ui {

struct BatchDialog::Preview {
  std::optional<Recipe> recipe{};
  batch::Batch batch{};
  batch::Report report{};
  /// Why it cannot run.
  QString obstacle{};
  /// The obstacle is files that may be replaced.
  bool would_replace = false;

  static Preview of(const BatchChoices& choices, const Job& job) {
    Preview preview;
    try {
      const batch::Settings settings = choices.resolved();
      preview.recipe = settings.recipe;
      if (choices.selection.inputs.empty() || settings.folder.empty()) return preview;
      preview.batch = batch::planBatch(choices.selection, settings, job);
      preview.report = reportOn(preview.batch);
      preview.would_replace = true;
      checkFolder(preview.batch);
      preview.would_replace = false;
    } catch (const Error& error) {
      preview.obstacle = inDialogWords(error.what());
    }
    return preview;
  }
};

BatchDialog::BatchDialog(CrewFactory make_crew, QWidget* window)
    : QDialog(window),
      make_crew_(std::move(make_crew)),
      form_(new BatchForm),
      list_(new BatchList),
      details_(Label::paragraph("details", theme::kText, this)),
      notes_(Label::paragraph("notes", theme::kWarning, this)),
      obstacle_(Label::paragraph("obstacle", theme::kError, this)),
      replace_(new QCheckBox(tr("Replace existing files"), this)),
      bar_(new ProgressBar),
      verdict_(new Label("verdict")),
      copy_(dialogButton("copy", tr("Copy Command"), tr("Copy the lamina-cli command that does the same"))),
      open_table_(dialogButton("open-table", tr("Open Table"),
                               tr("Open the table of all files in your spreadsheet program"))),
      open_folder_(
          dialogButton("open-folder", tr("Open Folder"), tr("Show the stacks, the tables and the report"))),
      close_(dialogButton("close", tr("Close"), {})),
      run_(dialogButton("run", tr("&Run"), {})),
      pause_(new QTimer(this)) {
  setObjectName("batch");
  setWindowTitle(tr("Batch"));
  setAcceptDrops(true);
  replace_->setObjectName("replace");
  pause_->setSingleShot(true);
  pause_->setInterval(250);
  layOut();
  followRunner();

  const auto open_outside = [](const std::filesystem::path& path) {
    QDesktopServices::openUrl(QUrl::fromLocalFile(textOfPath(path)));
  };
  connect(form_, &BatchForm::edited, this, &BatchDialog::previewSoon);
  connect(pause_, &QTimer::timeout, this, &BatchDialog::preview);
  connect(&previewing_, &Errand::failed, obstacle_, &Label::say);
  connect(&previewing_, &Errand::progressed, this, [this] {
    if (previewing_.busy() && previewing_.fraction() > 0)
      say(tr("Looking at the files… %1%").arg(qRound(100 * previewing_.fraction())), theme::kDimText);
  });
  connect(replace_, &QCheckBox::toggled, this, &BatchDialog::enableControls);
  connect(list_, &BatchList::itemSelectionChanged, this,
          [this] { details_->say(list_->detailsOfSelected()); });
  connect(list_, &BatchList::itemActivated, this, [this] {
    if (const QString path = list_->stackOfSelected(); !path.isEmpty()) emit openRequested({path});
  });
  connect(copy_, &QPushButton::clicked, this, [this] {
    QGuiApplication::clipboard()->setText(qString(commandFor(choices())));
    say(tr("Copied the command."), theme::kDimText);
  });
  connect(open_table_, &QPushButton::clicked, this,
          [this, open_outside] { open_outside(folder_ / batch::kTableName); });
  connect(open_folder_, &QPushButton::clicked, this, [this, open_outside] { open_outside(folder_); });
  connect(close_, &QPushButton::clicked, this, &BatchDialog::reject);
  connect(run_, &QPushButton::clicked, this, &BatchDialog::runOrStop);
  enableControls();
}

void BatchDialog::layOut() {
  form_->setFixedWidth(std::max(340, 48 * fontMetrics().averageCharWidth()));
  run_->setMinimumWidth(14 * fontMetrics().averageCharWidth());
  auto* files = new QVBoxLayout;
  files->setSpacing(8);
  files->addWidget(list_, 1);
  for (QWidget* line : std::initializer_list<QWidget*>{details_, notes_, obstacle_, replace_, bar_})
    files->addWidget(line);
  auto* middle = new QHBoxLayout;
  middle->setSpacing(18);
  middle->addWidget(form_);
  middle->addLayout(files, 1);
  auto* bottom = new QHBoxLayout;
  bottom->setSpacing(6);
  bottom->addWidget(verdict_, 1);
  for (QPushButton* button : {open_table_, open_folder_, copy_, close_, run_}) bottom->addWidget(button);
  auto* column = new QVBoxLayout(this);
  column->setSpacing(14);
  column->addLayout(middle, 1);
  column->addLayout(bottom);
  for (QWidget* later : std::initializer_list<QWidget*>{replace_, bar_, open_table_, open_folder_})
    later->hide();
  resize(QSize(1080, 600).boundedTo(screen()->availableSize() - QSize(32, 64)));
}

void BatchDialog::followRunner() {
  connect(&runner_, &BatchRunner::planned, this, &BatchDialog::showPlan);
  connect(&runner_, &BatchRunner::itemStarted, list_, &BatchList::showWorking);
  connect(&runner_, &BatchRunner::itemFinished, list_, &BatchList::showFinished);
  connect(&runner_, &BatchRunner::advanced, this, &BatchDialog::showProgress);
  connect(&runner_, &BatchRunner::warned, this, [this](const QString& warning) { addNote(warning); });
  connect(&runner_, &BatchRunner::gathered, this, &BatchDialog::showReport);
  connect(&runner_, &BatchRunner::failed, obstacle_, &Label::say);
  connect(&runner_, &BatchRunner::ended, this, [this] {
    if (!bar_->isHidden()) say(tr("The batch has stopped."), theme::kText);
    bar_->hide();
    list_->showStopped();
    enableControls();
    emit runningChanged(false);
  });
}

bool BatchDialog::idle() const {
  return !pause_->isActive() && !previewing_.busy() && !runner_.busy();
}

BatchChoices BatchDialog::choices() const {
  BatchChoices choices = form_->choices();
  choices.settings.overwrite = replace_->isChecked();
  return choices;
}

void BatchDialog::previewSoon() {
  if (running() || !isVisible()) return;
  previewing_.cancel();
  // The consent was for other files.
  replace_->setChecked(false);
  pause_->start();
}

void BatchDialog::preview() {
  previewing_.start([this, choices = form_->choices()](const Job& job) -> Errand::Finish {
    return [this, preview = Preview::of(choices, job)] { showPreview(preview); };
  });
}

void BatchDialog::showPreview(const Preview& preview) {
  if (preview.recipe) form_->describeRecipe(*preview.recipe);
  showPlan(preview.batch, preview.report);
  obstacle_->say(preview.obstacle);
  replace_->setVisible(preview.would_replace);
  can_run_ = !preview.batch.items.empty() && (preview.obstacle.isEmpty() || preview.would_replace);
  enableControls();
  if (!can_run_) {
    const QString wanted = choices().selection.inputs.empty() ? tr("Add the files to work on.")
                                                              : tr("Choose a folder for the results.");
    return say(preview.obstacle.isEmpty() ? wanted : QString(), theme::kDimText);
  }

  const Index done = preview.report.counts.done;
  const Index unreadable = std::ranges::count_if(
      preview.batch.items, [](const batch::Item& item) { return !item.failure.empty(); });
  const Index due = std::ssize(preview.batch.items) - done - unreadable;
  QStringList parts = {due == 0   ? tr("Nothing to do")
                       : due == 1 ? tr("1 stack to do")
                                  : tr("%L1 stacks to do").arg(due)};
  if (done > 0) parts << tr("%L1 up to date").arg(done);
  if (unreadable > 0) parts << tr("%L1 unreadable").arg(unreadable);
  say(parts.join(", ") + '.', theme::kText);
  list_->selectFirstFailure();
}

void BatchDialog::showPlan(const batch::Batch& batch, const batch::Report& report) {
  folder_ = batch.settings.folder;
  list_->present(batch, report);
  notes_->say({});
  for (const std::string& note : batch.notes) addNote(inDialogWords(note));
  open_table_->hide();
  open_folder_->setVisible(!running() && report.counts.done > 0);
}

void BatchDialog::showProgress(const batch::Progress& progress) {
  bar_->setFraction(progress.fraction);
  if (runner_.stopping()) return;
  if (progress.finished == progress.total) return say(tr("Writing the tables…"), theme::kText);
  const QString count = tr("%L1 of %L2 finished").arg(progress.finished).arg(progress.total);
  say(count + (progress.seconds_left ? ", " + qString(batch::describeTimeLeft(*progress.seconds_left)) : "") +
          '.',
      theme::kText);
}

void BatchDialog::showReport(const batch::Report& report) {
  bar_->hide();
  for (const std::string& warning : report.warnings) addNote(inDialogWords(warning));
  const QString counts = qString(describe(report.counts));
  say(report.counts.pending > 0 ? tr("Stopped: %1. Run does the rest.").arg(counts)
                                : tr("Finished: %1.").arg(counts),
      report.complete() ? theme::kGood : theme::kWarning);
  open_table_->setVisible(report.has_table);
  open_folder_->show();
  list_->selectFirstFailure();
}

void BatchDialog::runOrStop() {
  if (running()) {
    runner_.stop();
    say(tr("Stopping…"), theme::kText);
  } else {
    pause_->stop();
    previewing_.cancel();
    runner_.start(choices(), make_crew_);
    replace_->setChecked(false);
    replace_->hide();
    obstacle_->say({});
    bar_->setFraction(0);
    bar_->show();
    say(tr("Looking at the files…"), theme::kText);
    emit runningChanged(true);
  }
  enableControls();
}

void BatchDialog::addNote(const QString& note) {
  // A card that is too small gives a warning for every file.
  constexpr qsizetype kMostNotes = 4;
  const QStringList all = notes_->text().split('\n', Qt::SkipEmptyParts) << note;
  notes_->say(all.last(std::min(kMostNotes, all.size())).join('\n'));
}

void BatchDialog::say(const QString& text, const QColor& colour) {
  verdict_->setColour(colour);
  verdict_->setText(text);
}

void BatchDialog::enableControls() {
  const bool has_consent = replace_->isHidden() || replace_->isChecked();
  form_->setEnabled(!running());
  copy_->setEnabled(can_run_ && !running());
  close_->setEnabled(!running());
  run_->setEnabled(running() ? !runner_.stopping() : can_run_ && has_consent);
  run_->setText(running() ? tr("&Stop") : tr("&Run"));
  run_->setIcon(theme::icon(running() ? theme::Icon::Pause : theme::Icon::Play));
  run_->setToolTip(running() ? tr("What is done is kept") : tr("Do what is missing or outdated"));
}

void BatchDialog::askToStop(const std::function<void()>& then) {
  auto* question = new QMessageBox(QMessageBox::NoIcon, tr("Stop the Batch?"),
                                   tr("The batch is still running."), QMessageBox::NoButton, this);
  question->setObjectName("stop-batch");
  question->setInformativeText(tr("If you stop it, what is done is kept, and the next run does the rest."));
  question->setAttribute(Qt::WA_DeleteOnClose);
  QPushButton* stop = question->addButton(tr("&Stop"), QMessageBox::DestructiveRole);
  stop->setObjectName("stop");
  question->setDefaultButton(question->addButton(tr("&Carry On"), QMessageBox::RejectRole));
  connect(stop, &QPushButton::clicked, this, [this, then] {
    if (!running()) return QTimer::singleShot(0, this, then);
    connect(&runner_, &BatchRunner::ended, this, then, Qt::SingleShotConnection);
    runOrStop();
  });
  question->open();
}

void BatchDialog::reject() {
  if (running()) return askToStop([this] { reject(); });
  pause_->stop();
  previewing_.cancel();
  QDialog::reject();
}

void BatchDialog::showEvent(QShowEvent* event) {
  QDialog::showEvent(event);
  if (!event->spontaneous() && !running()) preview();
}

void BatchDialog::dragEnterEvent(QDragEnterEvent* event) {
  if (!running()) acceptFiles(*event);
}

void BatchDialog::dropEvent(QDropEvent* event) {
  QStringList paths = acceptFiles(*event);
  const auto is_recipe = [](const QString& path) { return path.endsWith(".json", Qt::CaseInsensitive); };
  if (const auto recipe = std::ranges::find_if(paths, is_recipe); recipe != paths.end())
    form_->setRecipeFile(*recipe);
  paths.removeIf(is_recipe);
  form_->addInputs(paths);
}

}  // namespace lamina::ui
