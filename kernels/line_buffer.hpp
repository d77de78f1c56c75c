#pragma once

#include <cstddef>
#include <memory>
#include <new>

namespace evopulse {

// Uninitialised host memory, aligned to cache lines, that only grows.
template <class Item>
class LineBuffer {
 public:
  Item* data() const { return items_.get(); }
  std::size_t capacity() const { return capacity_; }

  // Growing loses the contents.
  Item* reserve(std::size_t count) {
    if (count > capacity_) {
      items_.reset();
      capacity_ = 0;
      items_.reset(static_cast<Item*>(::operator new(count * sizeof(Item), kAlignment)));
      capacity_ = count;
    }
    return data();
  }

 private:
  static constexpr std::align_val_t kAlignment{64};
  struct Free {
    void operator()(Item* items) const { ::operator delete(items, kAlignment); }
  };
  std::unique_ptr<Item, Free> items_;
  std::size_t capacity_ = 0;
};

}  // namespace evopulse
