// The name under which CANN offers ListTensorDesc.
#pragma once

#include "kernel_operator.h"
