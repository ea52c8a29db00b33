// Runs numbered tasks on several threads, and delivers their results in order.
#include "support/threads/parallel.h"

#include "support/array.h"
#include "support/threads/thread.h"

#include <sched.h>
#include <string.h>

enum { SLOTS_PER_THREAD = 256 };

// Task i keeps its result in slot i modulo slot_count until it is delivered.
typedef struct {
    const Parallel *tasks;
    pthread_mutex_t lock;
    pthread_cond_t slot_freed;
    size_t slot_count, claimed, delivered;
    char *results;
    bool *ready;
    bool failed;
    Error *error;
} Pool;

static void *result_of(const Pool *pool, size_t index) {
    return pool->results + index % pool->slot_count * pool->tasks->result_size;
}

static void deliver_ready(Pool *pool) {
    const Parallel *tasks = pool->tasks;
    for (; pool->ready[pool->delivered % pool->slot_count]; pool->delivered++) {
        void *result = result_of(pool, pool->delivered);
        if (!pool->failed)
            pool->failed = !tasks->deliver(tasks->context, pool->delivered, result, pool->error);
        if (tasks->release)
            tasks->release(result);
        pool->ready[pool->delivered % pool->slot_count] = false;
    }
}

// Holds the lock, except while working.
static void work_until_done(Pool *pool, void *worker) {
    const Parallel *tasks = pool->tasks;
    while (!pool->failed && pool->claimed < tasks->count) {
        if (pool->claimed - pool->delivered == pool->slot_count) {
            pthread_cond_wait(&pool->slot_freed, &pool->lock);
            continue;
        }
        size_t index = pool->claimed++;
        pthread_mutex_unlock(&pool->lock);
        memset(result_of(pool, index), 0, tasks->result_size);
        tasks->work(tasks->context, worker, index, result_of(pool, index));
        pthread_mutex_lock(&pool->lock);
        pool->ready[index % pool->slot_count] = true;
        deliver_ready(pool);
        pthread_cond_broadcast(&pool->slot_freed);
    }
}

static void *run_thread(void *argument) {
    Pool *pool = argument;
    const Parallel *tasks = pool->tasks;
    Error error;
    void *worker = tasks->start ? tasks->start(tasks->context, &error) : NULL;
    pthread_mutex_lock(&pool->lock);
    if (tasks->start && !worker && !pool->failed) {
        pool->failed = true;
        *pool->error = error;
    }
    work_until_done(pool, worker);
    pthread_mutex_unlock(&pool->lock);
    if (worker && tasks->stop)
        tasks->stop(worker);
    return NULL;
}

// The caller's thread works too, so a thread that cannot be created only costs time.
static void run_threads(Pool *pool, pthread_t *helpers, size_t wanted) {
    size_t started = 0;
    Error ignored;
    while (started < wanted &&
           thread_start(&helpers[started], DEEP_STACK_BYTES, run_thread, pool, &ignored))
        started++;
    run_thread(pool);
    for (size_t i = 0; i < started; i++)
        pthread_join(helpers[i], NULL);
}

bool parallel_run(const Parallel *tasks, Error *error) {
    if (tasks->count == 0)
        return true;
    size_t threads = MINIMUM(MAXIMUM(tasks->threads, 1), tasks->count);
    Pool pool = {.tasks = tasks,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .slot_freed = PTHREAD_COND_INITIALIZER,
                 .slot_count = threads == 1 ? 1 : MINIMUM(threads * SLOTS_PER_THREAD, tasks->count),
                 .error = error};
    pool.results = calloc(pool.slot_count, MAXIMUM(tasks->result_size, 1));
    pool.ready = calloc(pool.slot_count, sizeof *pool.ready);
    pthread_t *helpers = calloc(threads, sizeof *helpers);
    if (pool.results && pool.ready && helpers)
        run_threads(&pool, helpers, threads - 1);
    else
        pool.failed = !FAIL_OUT_OF_MEMORY(error);
    free(helpers);
    free(pool.ready);
    free(pool.results);
    return !pool.failed;
}

unsigned parallel_processors(void) {
    cpu_set_t set;
    return sched_getaffinity(0, sizeof set, &set) == 0 ? (unsigned)CPU_COUNT(&set) : 1;
}
