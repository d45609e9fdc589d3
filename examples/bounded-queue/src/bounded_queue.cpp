#include "bounded_queue.h"

BoundedQueue::BoundedQueue(std::size_t capacity)
    : capacity_(capacity), slots_(new std::int32_t[capacity]) {}

BoundedQueue::~BoundedQueue() { delete[] slots_; }

bool BoundedQueue::push(std::int32_t value) {
  if (size() == capacity_) return false;
  slots_[tail_] = value;
  tail_ = (tail_ + 1) % capacity_;
  return true;
}

bool BoundedQueue::pop(std::int32_t& value) {
  if (size() == 0) return false;
  value = slots_[head_];
  head_ = (head_ + 1) % capacity_;
  return true;
}

std::size_t BoundedQueue::size() const {
  return (tail_ + capacity_ - head_) % capacity_;
}

std::size_t BoundedQueue::capacity() const { return capacity_; }
