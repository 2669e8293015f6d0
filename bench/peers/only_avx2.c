// Hides AVX-512, AVX-VNNI and AMX from a program that has no switch for that.
//
//     cc -O2 -shared -fPIC bench/peers/only_avx2.c -o only_avx2.so
//     LD_PRELOAD=$PWD/only_avx2.so COMMAND
//
// It makes the instruction CPUID trap, and answers in its place. That takes `cpuid_fault` in
// /proc/cpuinfo.
#define _GNU_SOURCE
#include <asm/prctl.h>
#include <cpuid.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

static long AllowCpuid(long allowed) { return syscall(SYS_arch_prctl, ARCH_SET_CPUID, allowed); }

static void Answer(int number, siginfo_t* info, void* context) {
  greg_t* registers = ((ucontext_t*)context)->uc_mcontext.gregs;
  if (info->si_code != SI_KERNEL || memcmp((void*)registers[REG_RIP], "\x0f\xa2", 2) != 0) {
    signal(number, SIG_DFL);  // A real fault, which now happens again.
    return;
  }
  const unsigned leaf = registers[REG_RAX], part = registers[REG_RCX];
  unsigned a, b, c, d;
  AllowCpuid(1);
  __cpuid_count(leaf, part, a, b, c, d);
  AllowCpuid(0);
  if (leaf == 7 && part == 0) {
    b &= ~(bit_AVX512F | bit_AVX512DQ | bit_AVX512CD | bit_AVX512BW | bit_AVX512VL);
    c = d = 0;
  } else if (leaf == 7) {
    a = b = c = d = 0;
  }
  registers[REG_RAX] = a;
  registers[REG_RBX] = b;
  registers[REG_RCX] = c;
  registers[REG_RDX] = d;
  registers[REG_RIP] += 2;
}

__attribute__((constructor)) static void Start(void) {
  const struct sigaction action = {.sa_sigaction = Answer, .sa_flags = SA_SIGINFO};
  if (sigaction(SIGSEGV, &action, NULL) != 0 || AllowCpuid(0) != 0) {
    perror("only_avx2");
    exit(1);
  }
}
