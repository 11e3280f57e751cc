#include "flight/Store/Ring.hpp"

#include <cstring>

namespace store {

void Ring::write(const char* data, int size) {
  append(data, size);
}

void Ring::append(const char* data, int size) {
  std::memcpy(bytes_ + used_, data, size);
  used_ += size;
}

void Journal::write(const char* data, int size) {
  std::memcpy(bytes_, data, size);
}

}  // namespace store
