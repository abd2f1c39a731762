// Moves a kernel test's data to and from files.
#pragma once

#include <cstddef>
#include <string>

// Sets `fileSize`. False, with the reason on stderr, if the file is missing or does not fit.
bool ReadFile(const std::string& filePath, size_t& fileSize, void* buffer, size_t bufferSize);
bool ReadFile(const std::string& filePath, const size_t& fileSize, void* buffer, size_t bufferSize);
bool WriteFile(const std::string& filePath, const void* buffer, size_t size);
