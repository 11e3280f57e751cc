// Edits to a model change the stubs that untouched C++ is resolved against.
import type { Program } from "./variants.ts";

export const FPRIME: Program = {
  "Ports/Ports.fpp": "port Tick(count: «U32¦F32»)\nconstant LIMIT = «1¦BASE»\n«constant BASE = 2¦»\n",
  "Timer/Timer.fpp":
    "passive component Timer {\n  output port tickOut: [LIMIT] Tick\n  «¦output port spareOut: Tick»\n}\n",
  "Timer/Timer.cpp": `#include "Timer/TimerComponentAc.hpp"
struct Timer : TimerComponentBase {
  void fire() { tickOut_out(0, 1); spareOut_out(0, 1); }
};
`,
  "Valve/Valve.fpp": "passive component Valve {\n  sync input port pulse: Tick\n  sync input port purge: Tick\n}\n",
  "Valve/Valve.cpp": `#include "Valve/ValveComponentAc.hpp"
struct Valve : ValveComponentBase {
  void pulse_handler(FwIndexType port, U32 count) {}
  «void purge_handler(FwIndexType port, U32 count) {}¦»
};
`,
  "Valve/Spare.cpp": `«¦#include "Valve/ValveComponentAc.hpp"
struct Spare : ValveComponentBase { void pulse_handler(FwIndexType port, U32 count) {} };»`,
  "Top/topology.fpp": `instance timer: Timer base id 1
instance valve: Valve base id 2
topology Probe {
  instance timer
  instance valve
  connections Clock { timer.tickOut -> valve.«pulse¦purge» }
}
`,
};
