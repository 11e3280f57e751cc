module Probe {
  instance timer: Timer base id 0x100
  instance valve: Valve base id 0x200

  topology Flight {
    instance timer
    instance valve

    connections Ticks {
    }
  }
}
