#include "io/worker/message.h"

#include <array>
#include <cstring>

#include "core/text.h"

#include "io/limits.h"
#include "io/words.h"

namespace lamina::io {

// The lengths of the words and of the data come first. Each word ends with a NUL.
bool sendMessage(const Message& message, const std::function<bool(std::span<const std::byte>)>& send) {
  std::array<Index, 2> lengths{};
  std::string front(sizeof(lengths), '\0');
  for (const std::string& word : message.words) front.append(word).push_back('\0');
  lengths = {std::ssize(front) - Index{sizeof(lengths)}, std::ssize(message.data)};
  std::memcpy(front.data(), lengths.data(), sizeof(lengths));
  // Each piece that is sent wakes the other side.
  constexpr std::size_t kMostCopiedBytes = 1 << 15;
  if (message.data.size() <= kMostCopiedBytes) return send(std::as_bytes(std::span(front += message.data)));
  return send(std::as_bytes(std::span(front))) && send(std::as_bytes(std::span(message.data)));
}

std::optional<Message> receiveMessage(const std::function<bool(std::span<std::byte>)>& receive) {
  constexpr std::uint64_t kMostDataBytes = std::uint64_t{1} << 32;
  std::array<std::uint64_t, 2> lengths{};
  if (!receive(std::as_writable_bytes(std::span(lengths))) || lengths[0] > kMaxMetadataBytes ||
      lengths[1] > kMostDataBytes) {
    return std::nullopt;
  }
  std::string words(lengths[0], '\0');
  Message message{.data = std::string(lengths[1], '\0')};
  if (!receive(std::as_writable_bytes(std::span(words))) ||
      !receive(std::as_writable_bytes(std::span(message.data)))) {
    return std::nullopt;
  }
  for (std::size_t at = 0; at < words.size(); at += message.words.back().size() + 1)
    message.words.emplace_back(&words[at]);
  return message;
}

std::string packNumbers(const std::vector<Index>& numbers) {
  std::string word;
  for (const Index number : numbers) word += concat(number, " ");
  return word;
}

std::vector<Index> unpackNumbers(std::string_view word) {
  return lengthsOf(wordsOf(word));
}

}  // namespace lamina::io
