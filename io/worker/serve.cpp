#include "io/worker/serve.h"

#include <cstdlib>
#include <iostream>

#include "io/file_error.h"
#include "io/process.h"

namespace lamina::io {
namespace {

constexpr double kBaseCpuS = 0.4;
constexpr Index kBaseMemoryBytes = Index{64} << 20;
/// Far above what the libraries need for a byte of a sound file.
constexpr double kCpuSPerByte = 1e-6;
constexpr Index kMemoryPerByte = 32;

// Once Lamina has gone there is nothing to do, and the libraries are not trusted to tidy up.
void tellLamina(const Message& message) {
  if (!sendMessage(message, sendToParent)) std::_Exit(0);
}

Message hearLamina() {
  std::optional<Message> message = receiveMessage(receiveFromParent);
  if (!message) std::_Exit(0);
  return std::move(*message);
}

Message outcomeOf(const Answerer& answer, const std::vector<std::string>& request) {
  try {
    Message outcome = answer(request);
    outcome.words.insert(outcome.words.begin(), "done");
    return outcome;
  } catch (const Error& failure) {
    return {{"failed", failure.what()}};
  }
}

}  // namespace

std::string ServedFile::read(Index offset, Index bytes) {
  if (offset < 0 || offset >= size_ || bytes <= 0) return {};
  bytes = std::min(bytes, size_ - offset);
  credit(offset, bytes);
  tellLamina({{"read", packNumbers({offset, bytes})}});
  return hearLamina().data;
}

void ServedFile::credit(std::size_t place, Index bytes) {
  if (places_read_.insert(place).second) allow(kCpuSPerByte * bytes, kMemoryPerByte * bytes);
}

void ServedFile::allow(double cpu_s, Index memory_bytes) {
  cpu_s_ += cpu_s;
  memory_bytes_ += memory_bytes;
  // To set the limits takes as long as a small request does, so a little more is not worth it.
  if (cpu_s_ < 1.25 * set_cpu_s_ && memory_bytes_ < set_memory_bytes_ + set_memory_bytes_ / 4) return;
  set_cpu_s_ = cpu_s_;
  set_memory_bytes_ = memory_bytes_;
  limitThisProgram(cpu_s_, memory_bytes_);
}

void ServedFile::beginRequest() {
  places_read_.clear();
  cpu_s_ = set_cpu_s_ = 0;
  memory_bytes_ = set_memory_bytes_ = 0;
  allow(kBaseCpuS, kBaseMemoryBytes);
}

int serve(const std::function<Answerer(ServedFile& file)>& open) {
  if (!sendMessage({{"ready"}}, sendToParent)) {
    std::cerr << "This program is a part of Lamina, which starts it when it is needed.\n";
    return 2;
  }
  std::optional<ServedFile> file;
  Answerer answer;
  for (;;) {
    const std::vector<std::string> words = hearLamina().words;
    if (file) file->beginRequest();
    if (words.at(0) == "file") {
      answer = nullptr;
      answer = open(file.emplace(pathFromUtf8(words.at(1)), unpackNumbers(words.at(2)).at(0)));
    } else {
      tellLamina(outcomeOf(answer, {words.begin() + 1, words.end()}));
    }
  }
}

}  // namespace lamina::io
