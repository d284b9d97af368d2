#pragma once

#include <QStringList>
#include <vector>

namespace lamina::ui {

/// What a command can be found by.
struct Searchable {
  QString title{};
  QStringList other_names{};
  /// Its menu and its help, which count least.
  QString context{};
};

struct SearchHit {
  int index = 0;
  /// The other name that it was found by, if not by its title.
  QString other_name{};
};

/// The commands that have every word of `query`, the best first. If none has, those with a name that it may
/// be a misspelling of. An empty query finds all, in order.
std::vector<SearchHit> searchCommands(const std::vector<Searchable>& commands, const QString& query);

}  // namespace lamina::ui
