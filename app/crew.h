#pragma once

#include "app/devices.h"
#include "pipeline/batch/crew.h"

namespace lamina::app {

/// Every card of this machine unless `device` is Cpu, and its processor unless `device` is Cuda.
batch::Crew crewFor(Device device);

}  // namespace lamina::app
