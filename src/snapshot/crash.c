// Writes the stack of a dying engine to the file `stack` in its channel directory, one frame per line: an offset in
// hexadecimal, a space and the module's path. The tool turns those into source lines.

#include "library.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>
#include <unwind.h>
#ifdef __linux__
#include <link.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#else
#include <mach-o/dyld.h>
#endif

enum { MAX_FRAMES = 256 };

// The tool sends SIGQUIT to ask a hung engine where it is.
static const int FATAL_SIGNALS[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS, SIGQUIT};

static char stack_path[PATH_MAX];
static pid_t watched_process;
static bool exit_is_expected;

typedef struct {
    int file;
    int frames;
} Recording;

// The module that holds `address`, and the address as that module's symbols give it.
static const char *locate(uintptr_t address, uintptr_t *offset) {
    Dl_info info;
#ifdef __linux__
    struct link_map *module;
    if (!dladdr1((void *)address, &info, (void **)&module, RTLD_DL_LINKMAP))
        return NULL;
    *offset = address - module->l_addr;
#else
    if (!dladdr((void *)address, &info))
        return NULL;
    *offset = address - (uintptr_t)info.dli_fbase;
#endif
    return info.dli_fname;
}

static const void *module_of(const void *address) {
    Dl_info info;
    return dladdr(address, &info) ? info.dli_fbase : NULL;
}

static const void *engine_module(void) {
#ifdef __linux__
    return module_of((void *)getauxval(AT_ENTRY));
#else
    return _dyld_get_image_header(0);
#endif
}

// Each frame is written at once, because walking a damaged stack can fault.
static _Unwind_Reason_Code write_frame(struct _Unwind_Context *context, void *argument) {
    Recording *recording = argument;
    int was_interrupted = 0;
    uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted), offset;
    // A return address may already belong to the next line.
    const char *module = locate(address - !was_interrupted, &offset);
    if (module && module_of((void *)address) != module_of(stack_path)) {
        char number[17] = {[16] = ' '};
        for (int digit = 15; digit >= 0; digit--, offset >>= 4)
            number[digit] = "0123456789abcdef"[offset & 15];
        struct iovec line[] = {{number, sizeof number}, {(char *)module, strlen(module)}, {"\n", 1}};
        if (writev(recording->file, line, 3) < 0)
            return _URC_END_OF_STACK;
    }
    return ++recording->frames < MAX_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void record_stack(void) {
    // A process that a test forked is not the engine.
    if (getpid() != watched_process)
        return;
    Recording recording = {open(stack_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600), 0};
    if (recording.file < 0) {
        // Another thread got here first. Let it finish.
        usleep(200 * 1000);
        return;
    }
    _Unwind_Backtrace(write_frame, &recording);
    close(recording.file);
}

// After a call through a bad pointer there is no code to unwind from, so carry on from the caller.
static void undo_wild_call(const siginfo_t *info, ucontext_t *context) {
#if defined(__linux__) && defined(__x86_64__)
    greg_t *registers = context->uc_mcontext.gregs;
    if (registers[REG_RIP] == (greg_t)info->si_addr) {
        registers[REG_RIP] = *(greg_t *)registers[REG_RSP] - 1;
        registers[REG_RSP] += sizeof(greg_t);
    }
#elif defined(__linux__) && defined(__aarch64__)
    if (context->uc_mcontext.pc == (uintptr_t)info->si_addr)
        context->uc_mcontext.pc = context->uc_mcontext.regs[30] - 4;
#endif
}

static void flush_unfinished_line(void) {
    if (ftrylockfile(stdout) == 0) {
        fflush(stdout);
        funlockfile(stdout);
    }
}

static void on_fatal_signal(int number, siginfo_t *info, void *context) {
    if (number == SIGSEGV)
        undo_wild_call(info, context);
    record_stack();
#ifdef __linux__
    // Dumping the core of an engine takes seconds.
    prctl(PR_SET_DUMPABLE, 0);
#endif
    flush_unfinished_line();
    signal(number, SIG_DFL);
    sigset_t only_this;
    sigemptyset(&only_this);
    sigaddset(&only_this, number);
    pthread_sigmask(SIG_UNBLOCK, &only_this, NULL);
    raise(number);
}

#ifdef __GLIBC__
// The static destructors of a running engine crash or hang, which would hide the real cause.
static void on_exit_call(int status, void *unused) {
    if (exit_is_expected || getpid() != watched_process)
        return;
    record_stack();
    flush_unfinished_line();
    _exit(status);
}

void crash_watch_exit(void) { on_exit(on_exit_call, NULL); }

// Exit handlers run newest first, and the engine adds one for each static it constructs. Before them all, exit() runs
// the destructors of its thread's locals, which is a chance to become the newest.
static void on_main_thread_exit(void *unused) { crash_watch_exit(); }

int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *address_in_library);
#else
static void on_exit_call(void) {
    if (!exit_is_expected)
        record_stack();
}

void crash_watch_exit(void) { atexit(on_exit_call); }
#endif

// Sanitizers and runtimes such as .NET rely on their own handlers.
static bool is_replaceable(const struct sigaction *action) {
    return action->sa_handler == SIG_DFL || action->sa_handler == SIG_IGN ||
           module_of((void *)action->sa_handler) == engine_module();
}

static void install_handlers(void) {
    // A stack overflow leaves no room for the handler on the stack itself.
    static char spare_stack[128 * 1024];
    stack_t current;
    if (sigaltstack(NULL, &current) == 0 && (current.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);

    struct sigaction ours = {.sa_sigaction = on_fatal_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK}, theirs;
    sigfillset(&ours.sa_mask);
    for (size_t index = 0; index < sizeof FATAL_SIGNALS / sizeof *FATAL_SIGNALS; index++) {
        if (sigaction(FATAL_SIGNALS[index], NULL, &theirs) == 0 && is_replaceable(&theirs))
            sigaction(FATAL_SIGNALS[index], &ours, NULL);
    }
    crash_watch_exit();
#ifdef __GLIBC__
    __cxa_thread_atexit_impl(on_main_thread_exit, NULL, stack_path);
#endif
}

void crash_watch(void) {
    const char *channel = getenv("GDEXTEST_CHANNEL");
    if (!channel || strlen(channel) + sizeof "/stack" > sizeof stack_path)
        return;
    strcpy(stpcpy(stack_path, channel), "/stack");
    if (!watched_process)
        install_handlers();
    watched_process = getpid();
}

void crash_expect_exit(void) { exit_is_expected = true; }
