#include "app/cli/commands.h"
#include "core/text.h"
#include "cpu/host_memory.h"

namespace lamina::cli {

void doctor(Console& console) {
  const std::shared_ptr<Backend> processor = app::startBackend(app::Device::Cpu);
  Facts facts = {{"Lamina", LAMINA_VERSION},
                 {"Processor", processor->description()},
                 {"Memory", formatBytes(cpu::usableMemoryBytes())}};
  for (auto& fact : app::describeCuda()) facts.push_back(std::move(fact));

  const auto available = [](const Backend& backend) {
    return concat("available, with ", formatBytes(backend.defaultBudgetBytes()), " of working memory");
  };
  facts.emplace_back("--device cpu", available(*processor));
  std::shared_ptr<Backend> chosen = processor;
  try {
    chosen = app::startGpu();
    facts.emplace_back("--device cuda", available(*chosen));
  } catch (const Error& error) {
    facts.emplace_back("--device cuda", concat("not available. ", error.what()));
  }
  facts.emplace_back("--device auto", concat(chosen->name(), " (", chosen->description(), ")"));
  console.printFacts(facts);
}

}  // namespace lamina::cli
