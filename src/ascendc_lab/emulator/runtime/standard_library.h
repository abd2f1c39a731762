// The standard headers that most of the runtime uses. Parsing them once saves a quarter of its
// build. Each file still includes what it needs.
#pragma once

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>
