#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/box.h"

// What passes between Lamina and a worker. The first word says what a message is.
//
//   Lamina  "file" PATH SIZE     the requests that follow are about this file; it has no answer
//           "ask" WORD...        a request, which ends with "done" or "failed"
//   Worker  "ready"              once, when it has started
//           "read" RANGE         an offset and a length; the answer has those bytes as its data
//           "done" WORD...
//           "failed" TEXT        the text of an Error
namespace lamina::io {

struct Message {
  /// None has a NUL in it.
  std::vector<std::string> words{};
  std::string data{};
};

/// Both fail if the other side has gone, and the second also for what is no message.
bool sendMessage(const Message& message, const std::function<bool(std::span<const std::byte>)>& send);
std::optional<Message> receiveMessage(const std::function<bool(std::span<std::byte>)>& receive);

/// A list of numbers as one word, and back.
std::string packNumbers(const std::vector<Index>& numbers);
std::vector<Index> unpackNumbers(std::string_view word);

}  // namespace lamina::io
