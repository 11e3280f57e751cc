#include <memory>

#include "flight/Store/Ring.hpp"

class Uplink {
 public:
  void receive(const char* frame, int size) {
    ++frames_;
  }

 private:
  std::unique_ptr<store::Sink> archive_;
  int frames_ = 0;
};
