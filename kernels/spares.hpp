#pragma once

#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace evopulse {

// Working memory that threads borrow in turn, where making it anew would be dear.
template <class Item>
class Spares {
 public:
  // Calls `use` with a spare item, or with one from `make`. If `use` throws, the item is dropped.
  template <class Make, class Use>
  void lend(const Make& make, const Use& use) {
    std::unique_lock lock(*mutex_);
    Item item = items_.empty() ? make() : take_last();
    lock.unlock();
    use(item);
    lock.lock();
    items_.push_back(std::move(item));
  }

 private:
  Item take_last() {
    Item item = std::move(items_.back());
    items_.pop_back();
    return item;
  }

  std::unique_ptr<std::mutex> mutex_ = std::make_unique<std::mutex>();  // so that it can move
  std::vector<Item> items_;
};

}  // namespace evopulse
