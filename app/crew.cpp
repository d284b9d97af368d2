#include "app/crew.h"

namespace lamina::app {

batch::Crew crewFor(Device device) {
  batch::Crew crew;
  const int cards = device == Device::Cpu ? 0 : countGpus();
  for (int card = 0; card < cards; ++card) crew.cards.emplace_back([card] { return startGpuNumber(card); });
  if (device != Device::Cuda) {
    crew.processor = [] { return startBackend(Device::Cpu); };
  } else if (cards == 0) {
    // It will say why there is none.
    crew.cards.emplace_back([] { return startBackend(Device::Cuda); });
  }
  return crew;
}

}  // namespace lamina::app
