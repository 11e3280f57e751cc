#pragma once

namespace store {

class Sink {
 public:
  virtual ~Sink() = default;
  virtual void write(const char* data, int size) = 0;
};

class Ring : public Sink {
 public:
  void write(const char* data, int size) override;

 private:
  void append(const char* data, int size);
  char bytes_[256];
  int used_ = 0;
};

// It has a `write` too, but is no Sink.
class Journal {
 public:
  void write(const char* data, int size);

 private:
  char bytes_[64];
};

}  // namespace store
