// Global memory, as the host sees it.
#pragma once

#include <cstdint>
#include <optional>

namespace emu {

// Null when the chip's memory, or this machine's, is full.
void* allocate_device(uint64_t bytes);

// False when `pointer` is not the start of a live allocation.
bool free_device(void* pointer);

uint64_t device_bytes_in_use();

// How many bytes lie from `pointer` to the end of its allocation; none if it is not device memory.
std::optional<uint64_t> device_bytes_from(const void* pointer);

// Copies between any mix of host and device memory. The caller has checked the bounds.
void copy_memory(void* dst, const void* src, uint64_t bytes);
void fill_memory(void* dst, uint8_t value, uint64_t bytes);

// Says that the host has written these device bytes itself, or may do so at any time.
void mark_host_written(void* pointer, uint64_t bytes);

}  // namespace emu
