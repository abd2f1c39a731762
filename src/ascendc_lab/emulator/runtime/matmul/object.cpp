// The calls of a Matmul object, passed on to its Client.
#include "core/launch.h"
#include "cube/rules.h"
#include "matmul/client.h"

namespace emu::mm {
namespace {

struct Clients : State {
    void at_kernel_end() override {
        for (auto& client : all) client->end();
    }

    std::vector<std::unique_ptr<Client>> all;
};

// Null on a core where the object does nothing.
Client* make_client(const Spec& spec) {
    const LaunchInfo& launch = launch_info();
    if (!launch.cube_cores_per_block) {
        setup_fault(say("Matmul needs a cube core, and this kernel runs on vector cores alone"),
                    say("declare it __mix__(1, 2), or __cube__ with ASCENDC_CUBE_ONLY defined"));
    }
    if (spec.fixed.cfg.enableMixDualMaster && launch.is_mix())
        unsupported(say("enableMixDualMaster in a mix kernel"));
    if (!spec.cube_only && !launch.is_mix()) {
        Finding("matmul-setup", say("Matmul is in MIX mode, where vector cores drive it, and this "
                                    "kernel has none"))
            .fix(say("put #define ASCENDC_CUBE_ONLY before #include \"lib/matmul_intf.h\""))
            .warning();
    }
    const bool on_cube = core().type == CoreType::Cube;
    if (launch.is_mix() && on_cube != spec.cube_only) return nullptr;
    auto& all = core().state<Clients>().all;
    all.push_back(std::make_unique<Client>(spec, on_cube ? core() : sibling(CoreType::Cube)));
    return all.back().get();
}

void require(bool enabled, const char* option) {
    if (enabled) return;
    setup_fault(say("the MatmulConfig's {} rules this call out", option),
                say("leave {} at its default", option));
}

void check_atomic(const Output& output) {
    if (output.atomic > 3) {
        invalid_argument(say("enAtomic is {}", output.atomic),
                         say("pass 0 for none, 1 to add, 2 for the maximum or 3 for the minimum"));
    }
    if (output.atomic && output.tensor.memory != Memory::GM)
        unsupported(say("enAtomic for a result in UB"));
}

}  // namespace

bool has_client() { return !core().state<Clients>().all.empty(); }

Client* Object::client() const {
    if (client_) return client_;
    if (launch_info().is_mix() && (core().type == CoreType::Cube) != spec_->cube_only)
        return nullptr;
    setup_fault(say("this Matmul object is used before it is registered"),
                say("call REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), object, &tiling) first"));
}

bool Object::emu_register(const void* workspace, const TCubeTiling* tiling) {
    client_ = make_client(*spec_);
    sub_block_ = core().sub_block;
    if (!client_) return !spec_->cube_only;
    if (!workspace && core().type == CoreType::Vector) {
        setup_fault(say("MIX mode passes its messages through the system workspace, which is null"),
                    say("pass GetSysWorkSpacePtr()"));
    }
    client_->init(tiling);
    return false;
}

void Object::Init(const TCubeTiling* tiling, AscendC::TPipe*, Site site) {
    Call call("Init", site);
    if (!client_ && spec_->cube_only) client_ = make_client(*spec_);
    if (Client* c = client()) c->init(tiling);
}

void Object::SetOrgShape(int m, int n, int ka, int kb, int kc, Site site) {
    Call call("SetOrgShape", site);
    require(spec_->fixed.cfg.enableSetOrgShape, "enableSetOrgShape");
    if (Client* c = client()) c->set_whole({m, n, ka, kb, kc});
}

void Object::SetSingleShape(int m, int n, int k, Site site) {
    Call call("SetSingleShape", site);
    SetTail(m, n, k);
}

void Object::SetTail(int m, int n, int k, Site site) {
    Call call("SetTail", site);
    require(spec_->fixed.cfg.enableSetTail, "enableSetTail");
    if (Client* c = client()) c->set_share(m, n, k);
}

void Object::DisableBias(Site site) {
    Call call("DisableBias", site);
    if (Client* c = client()) c->set_bias(nullptr);
}

void Object::SetQuantScalar(uint64_t scale, Site site) {
    Call call("SetQuantScalar", site);
    require(spec_->fixed.cfg.enableQuantVector, "enableQuantVector");
    if (Client* c = client()) c->amend().scale = scale, c->amend().scales.reset();
}

void Object::SetHF32(bool enable, int32_t transMode, Site site) {
    Call call("SetHF32", site);
    if (!spec_->cube_only) unsupported(say("SetHF32 in MIX mode"));
    if (transMode != 0 && transMode != 1)
        warn_of_rule("invalid-argument", say("transMode = {}", transMode), say("use 0 or 1"));
    const Hf32 mode{enable, transMode ? Hf32::Ties::AwayFromZero : Hf32::Ties::ToEven};
    if (Client* c = client()) c->amend().hf32 = mode;
}

void Object::SetBatchNum(int32_t batchA, int32_t batchB, Site site) {
    Call call("SetBatchNum", site);
    if (!spec_->cube_only) unsupported(say("SetBatchNum in MIX mode"));
    if (Client* c = client()) c->batch_a = batchA, c->batch_b = batchB;
}

void Object::SetUserDefInfo(uint64_t tilingPtr, Site site) {
    Call call("SetUserDefInfo", site);
    if (Client* c = client()) c->amend().user_info = tilingPtr;
}

void Object::SetSelfDefineData(uint64_t dataPtr, Site site) {
    Call call("SetSelfDefineData", site);
    require(spec_->fixed.cfg.enableSetDefineData, "enableSetDefineData");
    if (!spec_->fixed.cfg.enableReuse) unsupported(say("SetSelfDefineData without enableReuse"));
    if (Client* c = client()) c->amend().user_data = dataPtr;
}

void Object::WaitIterateAll(Site site) {
    Call call("WaitIterateAll", site);
    if (Client* c = client()) c->wait_for_result();
}

void Object::WaitIterateBatch(Site site) {
    Call call("WaitIterateBatch", site);
    if (Client* c = client()) c->wait_for_result();
}

void Object::WaitGetTensorC(Site site) {
    Call call("WaitGetTensorC", site);
    if (Client* c = client()) c->wait_for_block();
}

void Object::End(Site site) {
    Call call("End", site);
    if (Client* c = client()) c->end();
}

void Object::set_a(const Tensor& a, bool transposed) {
    if (Client* c = client()) c->set_input(Side::A, a, transposed);
}

void Object::set_b(const Tensor& b, bool transposed) {
    if (Client* c = client()) c->set_input(Side::B, b, transposed);
}

void Object::set_bias(const Tensor& bias) {
    require(spec_->fixed.cfg.enableSetBias, "enableSetBias");
    if (Client* c = client()) c->set_bias(&bias);
}

void Object::set_scales(const Tensor& scales) {
    require(spec_->fixed.cfg.enableQuantVector, "enableQuantVector");
    if (scales.memory != Memory::GM) unsupported(say("SetQuantVector with a LocalTensor"));
    if (Client* c = client()) c->amend().scales = scales, c->amend().scale.reset();
}

void Object::set_sparse_index(const Tensor& index) {
    if (Client* c = client()) c->amend().sparse_index = index;
}

void Object::set_workspace(const Tensor& workspace) {
    if (Client* c = client()) c->workspace = workspace;
}

bool Object::iterate(bool sync, bool partial_sum, const Tensor* own_l0c) {
    require(spec_->fixed.cfg.iterateMode & ITERATE_MODE_NORMAL, "iterateMode");
    Client* c = client();
    return c && c->iterate(sync, partial_sum, own_l0c);
}

void Object::get_block(const Output& output, const Tensor* also_local) {
    require(spec_->fixed.cfg.enableGetTensorC, "enableGetTensorC");
    check_atomic(output);
    if (Client* c = client()) c->get_block(output, also_local);
}

Tensor Object::get_block_in_workspace() {
    Client* c = client();
    return c ? c->get_block_in_workspace() : Tensor{};
}

void Object::iterate_all(const Output& output, bool will_wait, bool fake) {
    require(spec_->fixed.cfg.iterateMode & ITERATE_MODE_ALL, "iterateMode");
    // A fake call only keeps the two vector cores' counts equal.
    if (fake && spec_->fixed.cfg.doIBShareNorm) return;
    check_atomic(output);
    if (Client* c = client()) c->iterate_all(output, will_wait);
}

void Object::iterate_batch(const Output& output, Batches batches, bool will_wait) {
    require(spec_->fixed.cfg.iterateMode & (ITERATE_MODE_BATCH | ITERATE_MODE_N_BATCH),
            "iterateMode");
    check_atomic(output);
    if (Client* c = client()) c->iterate_batch(output, batches, will_wait);
}

Tensor Object::get_batch(const Tensor* local, uint32_t batch_a, uint32_t batch_b) {
    Client* c = client();
    return c ? c->get_batch(local, std::max(batch_a, batch_b)) : Tensor{};
}

}  // namespace emu::mm
