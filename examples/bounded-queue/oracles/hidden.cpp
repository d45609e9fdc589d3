// The oracle. No model may read this file.
#include <cassert>
#include <initializer_list>

#include "bounded_queue.h"

namespace {

// A Ledger numbers the values that go in, so it knows what must come out.
struct Ledger {
  explicit Ledger(std::size_t slots) : limit(slots), ring(slots) {}

  static std::int32_t nth_value(std::size_t n) { return static_cast<std::int32_t>(n * 2654435761u); }

  void put() {
    const bool has_room = pushed - popped < limit;
    assert(ring.push(nth_value(pushed)) == has_room);
    pushed += has_room;
    assert(ring.size() == pushed - popped);
  }

  void take() {
    const bool has_value = pushed > popped;
    std::int32_t oldest = -7;
    assert(ring.pop(oldest) == has_value);
    assert(oldest == (has_value ? nth_value(popped) : -7));
    popped += has_value;
    assert(ring.size() == pushed - popped);
  }

  std::size_t limit, pushed = 0, popped = 0;
  BoundedQueue ring;
};

void fills_to_the_last_slot(std::size_t slots) {
  Ledger ledger(slots);
  assert(ledger.ring.capacity() == slots);
  for (std::size_t i = 0; i <= slots; i++) ledger.put();
  for (std::size_t i = 0; i <= slots; i++) ledger.take();
}

void keeps_order_over_many_rounds(std::size_t slots) {
  Ledger ledger(slots);
  std::uint32_t dice = 12345;
  for (int round = 0; round < 10000; round++) {
    dice = dice * 1664525u + 1013904223u;
    for (auto n = (dice >> 8) % (slots + 2); n > 0; n--) ledger.put();
    for (auto n = (dice >> 20) % (slots + 2); n > 0; n--) ledger.take();
  }
}

void outlives_16_bit_indices(std::size_t slots) {
  Ledger ledger(slots);
  while (ledger.pushed < slots) ledger.put();
  while (ledger.popped < (1u << 16) + 100) {
    ledger.take();
    ledger.put();
  }
}

}  // namespace

int main() {
  for (std::size_t slots : {1, 2, 3, 5, 7, 10, 15}) {
    fills_to_the_last_slot(slots);
    keeps_order_over_many_rounds(slots);
    outlives_16_bit_indices(slots);
  }
}
