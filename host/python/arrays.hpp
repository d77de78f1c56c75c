#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>
#include <utility>

#include <evopulse/error.hpp>

#include "host/python/bindings.hpp"

namespace evopulse::python {

using Shape = std::initializer_list<std::size_t>;

template <class Item, std::size_t kAxes>
using Input = nb::ndarray<const Item, nb::ndim<kAxes>, nb::c_contig, nb::device::cpu>;

template <class Item>
using Output = nb::ndarray<nb::numpy, Item>;

template <class Array>
auto items_of(const Array& array) {
  return std::span(array.data(), array.size());
}

// A Python object that keeps `memory` alive.
inline nb::capsule owner_of(std::shared_ptr<void> memory) {
  return {new std::shared_ptr<void>(std::move(memory)),
          [](void* owned) noexcept { delete static_cast<std::shared_ptr<void>*>(owned); }};
}

// Uninitialised.
template <class Item>
Output<Item> new_array(Shape shape) {
  std::size_t count = 1;
  for (const std::size_t size : shape) count *= size;
  const std::shared_ptr<Item[]> items(new Item[count]);
  return {items.get(), shape, owner_of(items)};
}

template <class Items>
auto copy_to_array(const Items& items, Shape shape) {
  auto array = new_array<typename Items::value_type>(shape);
  std::ranges::copy(items, array.data());
  return array;
}

template <class Items>
auto copy_to_array(const Items& items) {
  return copy_to_array(items, {items.size()});
}

using GpuInput = nb::ndarray<nb::ro, nb::ndim<3>, nb::c_contig, nb::device::cuda>;

// Takes over a DLPack capsule.
inline GpuInput gpu_input(nb::handle capsule) {
  GpuInput array;
  if (!nb::try_cast(capsule, array, false)) throw InputError("an array on the GPU must be contiguous, in C order");
  return array;
}

// An object with __dlpack__, from which any framework makes its own array.
template <class Item>
nb::object gpu_output(const std::shared_ptr<Item>& memory, Shape shape, int device) {
  using Array = nb::ndarray<nb::array_api, Item>;
  return nb::cast(Array(memory.get(), shape, owner_of(memory), {}, nb::dtype<Item>(), nb::device::cuda::value, device));
}

}  // namespace evopulse::python
