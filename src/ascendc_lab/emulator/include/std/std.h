// AscendC::Std, the small standard library of device code.
#pragma once
