// APIs that a kernel cannot use here, so that the error names them.
#pragma once

#include "emu/dtype.h"

namespace AscendC {

#define EMU_REFUSE(Name, reason)                                             \
    template <typename T = void, auto... flags, typename... Arguments>       \
    void Name(const Arguments&...) {                                         \
        static_assert(emu::never<T, Arguments...>, "[unsupported] " reason); \
    }
#define EMU_NOT_EMULATED(Name) EMU_REFUSE(Name, "The emulator has no " #Name ".")
#define EMU_NOT_ON_A2(Name, advice) EMU_REFUSE(Name, "A2 has no " #Name ". " advice)

EMU_NOT_EMULATED(CheckLocalMemoryIA)
EMU_NOT_EMULATED(CreateCubeResGroup)
EMU_NOT_EMULATED(GetHcclContext)
EMU_NOT_EMULATED(GetProgramCounter)
EMU_NOT_EMULATED(GetStoreAtomicConfig)
EMU_NOT_EMULATED(LoadImageToLocal)
EMU_NOT_EMULATED(SetAippFunctions)

EMU_NOT_ON_A2(Subs, "Use Adds with the negated scalar.")
EMU_NOT_ON_A2(Divs, "Use Muls with the reciprocal, or Duplicate and Div.")
EMU_NOT_ON_A2(Neg, "Use Muls with -1.")
EMU_NOT_ON_A2(Ands, "Use Duplicate and And.")
EMU_NOT_ON_A2(Ors, "Use Duplicate and Or.")
EMU_NOT_ON_A2(Scatter, "Use Gather with the inverse offsets, or SetValue.")

EMU_NOT_ON_A2(BroadCastVecToMM, "Give Mmad a bias.")
EMU_NOT_ON_A2(Conv2D, "Use LoadData with LoadData3DParamsV2, then Mmad.")
EMU_NOT_ON_A2(DataCopyL1ToUB, "Pass the data through GM.")
EMU_NOT_ON_A2(LoadDataUnzip, "Use LoadData on uncompressed data.")
EMU_NOT_ON_A2(LoadDataWithStride, "Use LoadData.")
EMU_NOT_ON_A2(LoadUnzipIndex, "Use LoadData on uncompressed data.")
EMU_NOT_ON_A2(MmadMx, "Use Mmad.")
EMU_NOT_ON_A2(SetFixPipeAddr, "Do the element-wise step on a vector core.")
EMU_NOT_ON_A2(SetFixPipeClipRelu, "Use Mins on a vector core.")

#undef EMU_REFUSE
#undef EMU_NOT_EMULATED
#undef EMU_NOT_ON_A2

}  // namespace AscendC
