#include "flight/Valve/ValveComponentAc.hpp"

namespace Probe {

class Valve : public ValveComponentBase {
  void pulse_handler(FwIndexType portNum, U32 count) override {
    FW_ASSERT(count < 1000, count);
  }

  void purge_handler(FwIndexType portNum, U32 count) override {
    FW_ASSERT(count == 0, count);
  }
};

}  // namespace Probe
