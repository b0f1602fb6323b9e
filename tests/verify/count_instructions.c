/* A plugin for qemu-aarch64 that counts the instructions of a program with one thread. Each time
   the program calls getppid, the count so far is written to the file that GAMECORE_COUNT names. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { GETPPID = 173 };

/* Distributions ship no header for these. */
size_t qemu_plugin_tb_n_insns(const void *block);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*call)(uint64_t, void *));
void qemu_plugin_register_vcpu_tb_exec_cb(void *block, void (*call)(unsigned, void *), int, void *);
void qemu_plugin_register_vcpu_syscall_ret_cb(
    uint64_t id, void (*call)(uint64_t, unsigned, int64_t, int64_t));

int qemu_plugin_version = 1; /* QEMU 7 and 8 */
static unsigned long long executed;

static void on_run(unsigned cpu, void *length) { executed += (size_t)length; }

static void on_translation(uint64_t id, void *block) {
    qemu_plugin_register_vcpu_tb_exec_cb(block, on_run, 0, (void *)qemu_plugin_tb_n_insns(block));
}

static void on_system_call(uint64_t id, unsigned cpu, int64_t number, int64_t result) {
    FILE *file = number == GETPPID ? fopen(getenv("GAMECORE_COUNT"), "w") : NULL;
    if (file) {
        fprintf(file, "%llu\n", executed);
        fclose(file);
    }
}

int qemu_plugin_install(uint64_t id, const void *info, int count, char **arguments) {
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
    qemu_plugin_register_vcpu_syscall_ret_cb(id, on_system_call);
    return 0;
}
