// A plugin for qemu that counts the instructions which the guest runs. When the guest calls
// `getppid`, it prints the count since the last such call. instructions.py builds and uses it.
//
// Distributions ship no header for plugins, so the few functions of version 1 are declared here.

#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>

enum { kGetppidOnAarch64 = 173, kAdd = 0 };

size_t qemu_plugin_tb_n_insns(void* block);
void qemu_plugin_register_vcpu_tb_exec_inline(void* block, int op, void* sum, uint64_t amount);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*on_block)(uint64_t, void*));
void qemu_plugin_register_vcpu_syscall_cb(uint64_t id, void (*on_call)(uint64_t, unsigned, int64_t));

int qemu_plugin_version = 1;
static uint64_t count;

static void on_block(uint64_t id, void* block) {
  qemu_plugin_register_vcpu_tb_exec_inline(block, kAdd, &count, qemu_plugin_tb_n_insns(block));
}

static void on_call(uint64_t id, unsigned cpu, int64_t number) {
  if (number != kGetppidOnAarch64) return;
  fprintf(stderr, "instructions %" PRIu64 "\n", count);
  count = 0;
}

int qemu_plugin_install(uint64_t id, void* info, int argc, char** argv) {
  qemu_plugin_register_vcpu_tb_trans_cb(id, on_block);
  qemu_plugin_register_vcpu_syscall_cb(id, on_call);
  return 0;
}
