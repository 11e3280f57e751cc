module Probe {
  port Tick(count: U32)

  passive component Timer {
    output port tickOut: [2] Tick
  }

  passive component Valve {
    sync input port pulse: Tick
    sync input port purge: Tick
  }
}
