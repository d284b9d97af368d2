#include "ui/commands/command_search.h"

#include <algorithm>

#include "core/text.h"

namespace lamina::ui {
namespace {

/// From the best to the worst.
enum class Fit : std::uint8_t { Whole, Start, WordStarts, Inside, Context, Misspelt, None };

/// In lower case, with single spaces in place of all punctuation.
QString searchForm(const QString& text) {
  QString words = text.toLower();
  for (QChar& letter : words) {
    if (!letter.isLetterOrNumber()) letter = ' ';
  }
  return words.simplified();
}

bool startsWordsOf(const QString& text, const QStringList& words) {
  return std::ranges::all_of(words, [&](const QString& word) { return (' ' + text).contains(' ' + word); });
}

Fit fitOf(const QString& name, const QString& query) {
  if (name == query) return Fit::Whole;
  if (name.startsWith(query)) return Fit::Start;
  if (startsWordsOf(name, query.split(' '))) return Fit::WordStarts;
  if (QString(name).remove(' ').contains(QString(query).remove(' '))) return Fit::Inside;
  std::vector<std::string> candidates = {name.toStdString()};
  for (const QString& word : name.split(' ')) candidates.push_back(word.toStdString());
  return nearestMatch(query.toStdString(), candidates) ? Fit::Misspelt : Fit::None;
}

}  // namespace

std::vector<SearchHit> searchCommands(const std::vector<Searchable>& commands, const QString& query) {
  const QString wanted = searchForm(query);
  std::vector<std::pair<Fit, SearchHit>> found;
  for (int i = 0; i < std::ssize(commands); ++i) {
    const Searchable& command = commands[i];
    std::pair<Fit, SearchHit> best = {fitOf(searchForm(command.title), wanted), {i}};
    for (const QString& name : command.other_names) {
      if (const Fit fit = fitOf(searchForm(name), wanted); fit < best.first) best = {fit, {i, name}};
    }
    const QString everything = command.title + ' ' + command.other_names.join(' ') + ' ' + command.context;
    if (best.first > Fit::Context && startsWordsOf(searchForm(everything), wanted.split(' '))) {
      best = {Fit::Context, {i}};
    }
    if (best.first != Fit::None) found.push_back(best);
  }
  std::ranges::stable_sort(found, {}, [](const auto& entry) {
    return std::pair(entry.first, !entry.second.other_name.isEmpty());
  });

  std::vector<SearchHit> hits;
  for (const auto& [fit, hit] : found) {
    if (fit != Fit::Misspelt || found.front().first == Fit::Misspelt) hits.push_back(hit);
  }
  return hits;
}

}  // namespace lamina::ui
