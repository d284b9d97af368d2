#include "ui/batch/batch_form.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QDir>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>

#include "core/text.h"
#include "io/save.h"
#include "ops/operation.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/dialogs/save_dialog.h"
#include "ui/files/preferences.h"
#include "ui/recipe/shell_command.h"
#include "ui/text.h"
#include "ui/widgets/buttons.h"
#include "ui/widgets/label.h"

namespace lamina::ui {
namespace {

/// As a shell would take it. The window's working folder means nothing to the user, so home stands for it.
std::filesystem::path pathOfTyped(const QString& typed) {
  const QString text = typed == "~" || typed.startsWith("~/") ? QDir::homePath() + typed.mid(1) : typed;
  return text.isEmpty() ? std::filesystem::path() : pathOfText(QDir::home().absoluteFilePath(text));
}

QLayout* lineOf(std::initializer_list<QWidget*> widgets, const QWidget* growing) {
  auto* line = new QHBoxLayout;
  line->setSpacing(6);
  for (QWidget* widget : widgets) line->addWidget(widget, widget == growing ? 1 : 0);
  if (growing == nullptr) line->addStretch();
  return line;
}

QBoxLayout* sectionOf(const QString& title) {
  auto* section = new QVBoxLayout;
  section->setSpacing(6);
  section->addWidget(Label::heading(title));
  return section;
}

}  // namespace

BatchForm::BatchForm() {
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(18);
  column->addLayout(makeRecipeRows());
  column->addLayout(makeInputRows(), 1);
  column->addLayout(makeResultRows());
  presentRecipes({});
}

QCheckBox* BatchForm::makeCheckBox(const QString& name, const QString& text, const QString& tip) {
  auto* box = new QCheckBox(text, this);
  box->setObjectName(name);
  box->setToolTip(plainTip(tip));
  connect(box, &QCheckBox::toggled, this, &BatchForm::edited);
  return box;
}

QLayout* BatchForm::makeRecipeRows() {
  recipe_ = new Picker("recipe", this);
  recipe_->setAccessibleName(tr("Recipe"));
  steps_ = Label::paragraph("steps", theme::kDimText, this);
  QPushButton* choose = dialogButton("choose-recipe", tr("From File…"),
                                     tr("Use a recipe file, or the recipe in a saved result"));
  connect(recipe_, &Picker::activated, this, &BatchForm::edited);
  connect(choose, &QPushButton::clicked, this, [this] {
    askForFile(this, {tr("Choose a Recipe"), recentFolder(), tr("Recipes (*.json);;Saved results (*)")},
               [this](const std::filesystem::path& path) { setRecipeFile(textOfPath(path)); });
  });
  QBoxLayout* section = sectionOf(tr("Recipe"));
  section->addLayout(lineOf({recipe_, choose}, recipe_));
  section->addWidget(steps_);
  filter_warning_ = Label::paragraph("filter-warning", theme::kWarning, this);
  filter_warning_->setText(
      tr("The filter above the table is no part of the recipe. To use it here, press + Step beside it."));
  filter_warning_->hide();
  section->addWidget(filter_warning_);
  return section;
}

QLayout* BatchForm::makeInputRows() {
  inputs_ = new QPlainTextEdit(this);
  inputs_->setObjectName("inputs");
  inputs_->setAccessibleName(tr("Files, folders or patterns"));
  inputs_->setPlaceholderText(
      tr("Drop files or folders here, or type one to a line. A pattern will do, such as ~/data/**/*.czi"));
  inputs_->setWordWrapMode(QTextOption::WrapAnywhere);
  inputs_->setTabChangesFocus(true);
  inputs_->setFrameShape(QFrame::NoFrame);
  // The dialog takes drops, as paths and not as text.
  inputs_->setAcceptDrops(false);
  QPushButton* files = dialogButton("add-files", tr("Add Files…"), {});
  QPushButton* folder = dialogButton("add-folder", tr("Add Folder…"), {});
  QPushButton* clear = dialogButton("clear", tr("Clear"), {});
  recursive_ =
      makeCheckBox("recursive", tr("Include subfolders"), tr("The results get the same subfolders."));
  sequences_ = makeCheckBox(
      "sequences", tr("A folder of pictures is one stack"),
      tr("For slices that are saved one to a file. Zarr and DICOM folders are always one stack."));
  partial_ = makeCheckBox("partial", tr("Use what is whole of damaged files"),
                          tr("Otherwise they are reported, and left out of the tables."));
  read_alike_ = makeCheckBox("read-alike", tr("Use the open stack's axes and voxel size"), {});
  read_alike_->hide();

  connect(inputs_, &QPlainTextEdit::textChanged, this, [this] {
    proposeFolder();
    emit edited();
  });
  connect(clear, &QPushButton::clicked, inputs_, &QPlainTextEdit::clear);
  connect(files, &QPushButton::clicked, this, [this] {
    askForFiles(this, {tr("Add Files"), recentFolder()},
                [this](const QStringList& paths) { addInputs(paths); });
  });
  connect(folder, &QPushButton::clicked, this, [this] {
    askForFolder(this, {tr("Add Folder"), recentFolder()},
                 [this](const std::filesystem::path& path) { addInputs({textOfPath(path)}); });
  });
  QBoxLayout* section = sectionOf(tr("Inputs"));
  section->addWidget(inputs_, 1);
  section->addLayout(lineOf({folder, files, clear}, nullptr));
  for (QCheckBox* box : {recursive_, sequences_, partial_, read_alike_}) section->addWidget(box);
  return section;
}

QLayout* BatchForm::makeResultRows() {
  folder_ = new QLineEdit(this);
  folder_->setObjectName("folder");
  folder_->setAccessibleName(tr("Folder for the results"));
  folder_->setPlaceholderText(folder_->accessibleName());
  folder_->setAcceptDrops(false);
  QPushButton* choose =
      dialogButton("choose-folder", tr("Choose…"), tr("Where the stacks, the tables and the report go"));
  format_ = new Picker("format", this);
  format_->setAccessibleName(tr("Format of the stacks"));
  Picker::Entries formats;
  for (const io::WritableFormat& format : io::writableFormats())
    formats.emplace_back(tr("Tables, and stacks as %1").arg(qString(format.name)), qString(format.suffix));
  formats.emplace(1, tr("Tables only"), "");
  format_->present(formats, formats.front().second);
  compress_ = makeCheckBox("compress", tr("Compress the stacks without loss"), {});
  compress_->setChecked(prefersCompression());

  connect(folder_, &QLineEdit::textEdited, this, [this] { folder_is_chosen_ = true; });
  connect(folder_, &QLineEdit::textChanged, this, &BatchForm::edited);
  connect(choose, &QPushButton::clicked, this, [this] {
    askForFolder(this, {tr("Folder for the Results"), textOfPath(pathOfTyped(folder_->text()).parent_path())},
                 [this](const std::filesystem::path& path) {
                   folder_is_chosen_ = true;
                   folder_->setText(QDir::toNativeSeparators(textOfPath(path)));
                 });
  });
  connect(format_, &Picker::activated, this, [this] {
    compress_->setEnabled(!format_->value().empty());
    emit edited();
  });
  QBoxLayout* section = sectionOf(tr("Results"));
  section->addLayout(lineOf({folder_, choose}, folder_));
  section->addWidget(format_);
  section->addWidget(compress_);
  return section;
}

std::vector<std::filesystem::path> BatchForm::inputs() const {
  std::vector<std::filesystem::path> paths;
  for (const QString& line : inputs_->toPlainText().split('\n')) {
    if (!line.trimmed().isEmpty()) paths.push_back(pathOfTyped(line.trimmed()));
  }
  return paths;
}

BatchChoices BatchForm::choices() const {
  BatchChoices choices{
      {.inputs = inputs(), .recursive = recursive_->isChecked(), .sequences = sequences_->isChecked()},
      {.recipe = current_recipe_,
       .open = read_alike_->isChecked() ? current_reading_ : io::OpenOptions(),
       .folder = pathOfTyped(folder_->text().trimmed()),
       .suffix = format_->value(),
       .compress = compress_->isChecked() && !format_->value().empty()},
      pathOfText(recipe_->currentData().toString())};
  choices.settings.open.allow_partial = choices.settings.open.verify = partial_->isChecked();
  return choices;
}

void BatchForm::warnOfFilter(bool filtered) {
  filter_warning_->setVisible(filtered);
}

void BatchForm::setStack(const QString& title, const Recipe& recipe, const io::OpenOptions& reading) {
  stack_title_ = title;
  presentRecipes(recipe_->currentData().toString());
  const std::vector<std::string> options = readingOptionsOf(reading);
  if (recipe == current_recipe_ && options == readingOptionsOf(current_reading_)) return;
  // What had to be corrected in the stack that the recipe was made on is probably wrong in its fellows too.
  if (read_alike_->isHidden() || options.empty()) read_alike_->setChecked(!options.empty());
  read_alike_->setVisible(!options.empty());
  read_alike_->setToolTip(
      plainTip(tr("In place of what each file says: %1").arg(qString(join(options, " ")))));
  current_recipe_ = recipe;
  current_reading_ = reading;
  emit edited();
}

void BatchForm::addInputs(const QStringList& paths) {
  QStringList lines = inputs_->toPlainText().split('\n', Qt::SkipEmptyParts);
  for (const QString& path : paths) lines << QDir::toNativeSeparators(path);
  lines.removeDuplicates();
  inputs_->setPlainText(lines.join('\n'));
}

void BatchForm::setRecipeFile(const QString& path) {
  recipe_file_ = path;
  presentRecipes(path);
  emit edited();
}

void BatchForm::presentRecipes(const QString& chosen) {
  Picker::Entries entries = {
      {stack_title_.isEmpty() ? tr("The steps in the window") : tr("The steps on %1").arg(stack_title_), ""}};
  if (!recipe_file_.isEmpty()) entries.emplace_back(QFileInfo(recipe_file_).fileName(), recipe_file_);
  recipe_->present(entries, chosen);
}

void BatchForm::describeRecipe(const Recipe& recipe) {
  QStringList titles;
  for (const Step& step : recipe.steps) {
    if (step.enabled) titles << qString(findOperation(step.op).title).replace(' ', QChar::Nbsp);
  }
  steps_->setColour(titles.isEmpty() ? theme::kWarning : theme::kDimText);
  steps_->say(titles.isEmpty() ? tr("It has no steps, so the files would only be converted.")
                               : titles.join("  ›  "));
}

void BatchForm::proposeFolder() {
  if (folder_is_chosen_) return;
  const std::vector<std::filesystem::path> paths = inputs();
  std::filesystem::path folder;
  // By its name alone, since a disk may be slow: up to the first part that is like a file's or a pattern.
  for (const std::filesystem::path& part : paths.empty() ? std::filesystem::path() : paths.front()) {
    const QString name = textOfPath(part);
    if (name.contains('*') || name.contains('?')) break;
    if (folder / part == paths.front() && withoutSuffix(name) != name) break;
    folder /= part;
  }
  folder_->setText(paths.empty() ? "" : QDir::toNativeSeparators(textOfPath(folder / "results")));
}

}  // namespace lamina::ui
