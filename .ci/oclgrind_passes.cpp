// A clang plugin for Oclgrind, which interprets kernels. It takes local variables out of memory, and so saves half
// of the instructions. Clang's own optimisation levels would bring in intrinsics that Oclgrind does not know.
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/PassPlugin.h>

static void add_passes(llvm::PassBuilder &builder) {
    builder.registerOptimizerLastEPCallback([&builder](llvm::ModulePassManager &passes, llvm::OptimizationLevel) {
        llvm::cantFail(builder.parsePassPipeline(passes, "function(sroa,early-cse,simplifycfg)"));
    });
}

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "oclgrind_passes", "1", add_passes};
}
