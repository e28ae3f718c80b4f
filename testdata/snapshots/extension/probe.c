// An extension that does, while it loads, whatever the macro it was compiled with says.

#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    int minimum_level;
    void *userdata;
    void (*initialize)(void *, int), (*deinitialize)(void *, int);
} Initialization;

static volatile int hits;

static void count_hit(int number) {
    hits += number == SIGUSR1; // counted
}

#ifdef DEAF_THREAD
static void *sleep_for_ever(void *unused) {
    for (;;)
        pause();
    return unused;
}
#endif

static void do_nothing(void *userdata, int level) { (void)userdata, (void)level; }

unsigned char probe_init(void *get_proc_address, void *library, Initialization *initialization) {
    (void)get_proc_address, (void)library;
    *initialization = (Initialization){2, NULL, do_nothing, do_nothing};
    signal(SIGUSR1, count_hit); // boot
#if defined(SHARED_MEMORY)
    mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
#elif defined(PIPE)
    int ends[2];
    return pipe(ends) == 0;
#elif defined(THREAD_ID)
    pthread_kill(pthread_self(), 0);
#elif defined(DEAF_THREAD)
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_create(&(pthread_t){0}, NULL, sleep_for_ever, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
#endif
    return 1;
}
