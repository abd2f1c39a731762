// Tiling structures of the high-level vector APIs, shared by host and kernel.
#pragma once
