#pragma once

#include <cstddef>
#include <cstdint>

// A first-in-first-out queue of fixed capacity, kept in a ring buffer.
class BoundedQueue {
 public:
  // The capacity is 1 or more.
  explicit BoundedQueue(std::size_t capacity);
  ~BoundedQueue();
  BoundedQueue(const BoundedQueue&) = delete;
  BoundedQueue& operator=(const BoundedQueue&) = delete;

  // Adds a value. Returns false, and changes nothing, if the queue is full.
  bool push(std::int32_t value);
  // Takes the oldest value. Returns false, and changes nothing, if there is none.
  bool pop(std::int32_t& value);

  std::size_t size() const;
  std::size_t capacity() const;

 private:
  std::size_t capacity_;
  std::int32_t* slots_;
  std::size_t head_ = 0;
  std::size_t tail_ = 0;
};
