// Executes machine code on the host's processor, apart from the calling process.
//
// The code owns every register, so it can only come back by an exception. The signal handler takes
// the general registers from its context and resumes at host_leave, which saves the rest.
#include "emu/native/host.h"

#include "emu/native/layout.h"

#include <assert.h>
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

static_assert(offsetof(Registers, vector) == AT_VECTOR, "layout.h");
static_assert(offsetof(Registers, general) == AT_GENERAL, "layout.h");
static_assert(offsetof(Registers, mask) == AT_MASK, "layout.h");
static_assert(offsetof(Registers, flags) == AT_RFLAGS, "layout.h");

enum { TIME_LIMIT_SECONDS = 30, SIGNAL_STACK_BYTES = 1 << 16, PAGE_FAULT_TRAP = 14 };
enum { REMINDER_MICROSECONDS = 10000 };
// Linux gives every process a code segment for each mode.
enum { CODE_SEGMENT_32 = 0x23, CODE_SEGMENT_64 = 0x33, SEGMENT_BITS = 0xFFFF };

// Lies at the bottom of the signal stack, where the handler finds it.
struct Host {
    unsigned level;
    Registers *registers; // NULL unless code is running
    uint64_t stack_pointer;
    Stop stop;
    volatile sig_atomic_t is_late;
};

void host_enter(Registers *registers, unsigned level, uint64_t entry, uint64_t *stack_pointer,
                uint64_t segment);
void host_leave(void);

unsigned register_level(Isa isa) {
    return isa & ISA_AVX512BW  ? REGISTERS_AVX512BW
           : isa & ISA_AVX512F ? REGISTERS_AVX512F
           : isa & ISA_AVX     ? REGISTERS_AVX
                               : REGISTERS_SSE;
}

static void on_exception(int signal, siginfo_t *details, void *context) {
    static const int SLOT[GENERAL_REGISTERS] = {
        REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
        REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
    ucontext_t *interrupted = context;
    greg_t *slots = interrupted->uc_mcontext.gregs;
    Host *host = interrupted->uc_stack.ss_sp;
    if (signal == SIGPROF) {
        host->is_late = true;
        // The child's own code, on its own stack, is left to notice that.
        if (!host->registers || host->stack_pointer == 0 ||
            host->stack_pointer - (uint64_t)slots[REG_RSP] < PAGE_BYTES)
            return;
    }
    if (!host->registers)
        _exit(EXIT_FAILURE);
    for (unsigned i = 0; i < GENERAL_REGISTERS; i++)
        host->registers->general[i] = (uint64_t)slots[SLOT[i]];
    host->registers->flags = (uint64_t)slots[REG_EFL] & modelled_flags();
    host->stop = (Stop){(uint64_t)slots[REG_RIP], signal, slots[REG_TRAPNO] == PAGE_FAULT_TRAP,
                        (uintptr_t)details->si_addr};
    slots[REG_CSGSFS] = (slots[REG_CSGSFS] & ~(greg_t)SEGMENT_BITS) | CODE_SEGMENT_64;
    slots[REG_RIP] = (greg_t)host_leave;
    slots[REG_RSP] = (greg_t)host->stack_pointer;
    slots[REG_RDI] = (greg_t)host->registers;
    slots[REG_RSI] = host->level;
    slots[REG_EFL] &= ~(greg_t)ZYDIS_CPUFLAG_DF;
    host->registers = NULL;
}

static uint64_t swap_canary(uint64_t canary) {
    __asm__ volatile("xchg %0, %%fs:0x28" : "+r"(canary) : : "memory");
    return canary;
}

bool host_runs_32_bit_code(void) {
    bool is_usable;
    __asm__("verr %w1" : "=@ccz"(is_usable) : "r"(CODE_SEGMENT_32));
    return is_usable;
}

Stop host_execute(Host *host, unsigned bits, Registers *registers, uint64_t entry) {
    // A 64-bit process leaves these null, which only its own mode allows.
    if (bits == 32)
        __asm__ volatile("mov %%ss, %%eax; mov %%eax, %%ds; mov %%eax, %%es" : : : "eax");
    host->stack_pointer = 0;
    atomic_signal_fence(memory_order_seq_cst);
    host->registers = registers;
    uint64_t own_canary = swap_canary(STATE_CANARY);
    host_enter(registers, host->level, entry, &host->stack_pointer,
               bits == 32 ? CODE_SEGMENT_32 : CODE_SEGMENT_64);
    swap_canary(own_canary);
    if (bits == 32)
        registers_narrow(registers);
    return host->stop;
}

void host_set_x87(const X87Stack *stack, const Registers *registers) {
    __asm__ volatile("fninit\n.irp n, 0,1,2,3,4,5,6,7\nmovq 8*\\n(%0), %%mm\\n\n.endr\nemms"
                     :
                     : "r"(registers->mmx)
                     : "memory");
    for (unsigned i = stack->depth; i-- > 0;)
        __asm__ volatile("fldl %0" : : "m"(stack->value[i].as_double));
}

static bool x87_is_empty(void) {
    enum { CLASS = 0x4500, EMPTY = 0x4100 };
    uint16_t status;
    __asm__ volatile("fxam; fnstsw %0" : "=a"(status));
    return (status & CLASS) == EMPTY;
}

X87Stack host_take_x87(Registers *registers) {
    X87Stack stack = {0};
    for (; !x87_is_empty(); stack.depth++)
        __asm__ volatile("fstl %0; fstps %1"
                         : "=m"(stack.value[stack.depth].as_double),
                           "=m"(stack.value[stack.depth].as_float));
    __asm__ volatile(".irp n, 0,1,2,3,4,5,6,7\nmovq %%mm\\n, 8*\\n(%0)\n.endr\nemms"
                     :
                     : "r"(registers->mmx)
                     : "memory");
    return stack;
}

void host_allow(Host *host, double seconds) {
    long whole = (long)seconds;
    struct itimerval timer = {.it_interval = {0, REMINDER_MICROSECONDS},
                              .it_value = {whole, (long)((seconds - (double)whole) * 1e6) | 1}};
    setitimer(ITIMER_PROF, &timer, NULL);
    host->is_late = false;
}

bool host_is_late(const Host *host) {
    return host->is_late;
}

static Host *prepare_child(void) {
    static const int EXCEPTIONS[] = {SIGILL, SIGSEGV, SIGBUS, SIGFPE, SIGTRAP, SIGPROF};
    Host *host =
        mmap(NULL, SIGNAL_STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (host == MAP_FAILED ||
        sigaltstack(&(stack_t){.ss_sp = host, .ss_size = SIGNAL_STACK_BYTES}, NULL) != 0)
        return NULL;
    struct sigaction action = {.sa_sigaction = on_exception, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaddset(&action.sa_mask, SIGPROF);
    for (size_t i = 0; i < LENGTH(EXCEPTIONS); i++)
        sigaction(EXCEPTIONS[i], &action, NULL);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    alarm(TIME_LIMIT_SECONDS);
    // The model assumes the default rounding and keeps denormals, whatever the caller has set.
    __builtin_ia32_ldmxcsr(0x1F80);
    return host;
}

bool host_fork(HostWork *work, void *shared, const void *context, Error *error) {
    unsigned level = register_level(isa_of_host());
    pid_t child = fork();
    if (child < 0)
        return FAIL(error, ERROR_SYSTEM, "cannot start a native run: %m");
    if (child == 0) {
        Host *host = prepare_child();
        if (!host)
            _exit(EXIT_FAILURE);
        host->level = level;
        work(host, shared, context);
        _exit(EXIT_SUCCESS);
    }
    int status;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return FAIL(error, ERROR_SYSTEM, "cannot wait for a native run: %m");
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        return FAIL(error, ERROR_TIMEOUT, "a native run took over %d s", TIME_LIMIT_SECONDS);
    return status == 0 || FAIL(error, ERROR_SYSTEM, "the process of a native run died");
}

void *host_share(size_t size) {
    void *shared =
        mmap(NULL, MAXIMUM(size, 1), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return shared == MAP_FAILED ? NULL : shared;
}

void host_unshare(void *shared, size_t size) {
    if (shared)
        munmap(shared, MAXIMUM(size, 1));
}

bool host_map(uint64_t address, uint64_t size) {
    uint64_t slack = address % PAGE_BYTES;
    void *wanted = host_pointer(address - slack);
    return mmap(wanted, size + slack, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0) == wanted;
}

bool host_protect(uint64_t address, uint64_t size, int protection) {
    uint64_t slack = address % PAGE_BYTES;
    return mprotect(host_pointer(address - slack), size + slack, protection) == 0;
}

void host_unmap(uint64_t address, uint64_t size) {
    uint64_t slack = address % PAGE_BYTES;
    munmap(host_pointer(address - slack), size + slack);
}
