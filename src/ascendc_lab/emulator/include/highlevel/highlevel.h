// The high-level vector APIs, which are built from basic instructions.
#pragma once
