// Tiling that a graph may run on the device. Here it always runs on the host.
#pragma once

#include "register/op_impl_registry.h"
