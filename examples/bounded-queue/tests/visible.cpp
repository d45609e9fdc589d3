#include <cassert>

#include "bounded_queue.h"

static void fill_and_drain_twice(int capacity) {
  BoundedQueue queue(capacity);
  for (int pass = 0; pass < 2; pass++) {
    for (int i = 0; i < capacity; i++) assert(queue.push(100 * pass + i));
    assert(queue.size() == queue.capacity());
    assert(!queue.push(-1));

    std::int32_t value;
    for (int i = 0; i < capacity; i++) assert(queue.pop(value) && value == 100 * pass + i);
    assert(!queue.pop(value));
  }
}

int main() {
  fill_and_drain_twice(8);
  fill_and_drain_twice(16);
  fill_and_drain_twice(32);
}
