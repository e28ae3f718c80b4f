// What the kernel knows about a thread that started during the boot.

#include <gdextest/assert.h>
#include <gdextest/registry.h>

#include <future>
#include <sched.h>
#include <string>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <thread>
#include <unistd.h>

namespace {

struct Findings {
    bool has_robust_list = false;
    bool knows_its_cpu = true;
    std::string name;
};

Findings examine_this_thread() {
    Findings findings;
    void *list = nullptr;
    size_t size = 0;
    syscall(SYS_get_robust_list, 0, &list, &size);
    findings.has_robust_list = list != nullptr;

    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        cpu_set_t only;
        CPU_ZERO(&only);
        CPU_SET(cpu, &only);
        if (CPU_ISSET(cpu, &allowed) && sched_setaffinity(0, sizeof only, &only) == 0)
            findings.knows_its_cpu &= sched_getcpu() == cpu;
    }
    sched_setaffinity(0, sizeof allowed, &allowed);

    char name[16];
    prctl(PR_GET_NAME, name);
    findings.name = name;
    return findings;
}

struct Boot {
    pid_t pid = getpid();
    std::promise<void> go;
    std::promise<Findings> findings;

    Boot() {
        std::thread([this] {
            prctl(PR_SET_NAME, "from boot");
            go.get_future().wait();
            findings.set_value(examine_this_thread());
        }).detach();
    }
} &boot = *new Boot;

} // namespace

GDEX_TEST(kernel, is_a_clone) { GDEX_EXPECT_NE(boot.pid, getpid()); }

GDEX_TEST(kernel, main_thread) {
    Findings findings = examine_this_thread();
    GDEX_EXPECT_TRUE(findings.has_robust_list);
    GDEX_EXPECT_TRUE(findings.knows_its_cpu);
}

GDEX_TEST(kernel, boot_thread) {
    boot.go.set_value();
    Findings findings = boot.findings.get_future().get();
    GDEX_EXPECT_TRUE(findings.has_robust_list);
    GDEX_EXPECT_TRUE(findings.knows_its_cpu);
    GDEX_EXPECT_EQ(findings.name, "from boot");
}
