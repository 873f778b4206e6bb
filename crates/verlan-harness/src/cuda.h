// Enough of CUDA to run a kernel on the CPU. The threads of a block take turns, and each gives way wherever CUDA would
// make it wait. So all that have not finished must make the same such calls, in the same order.
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <ucontext.h>

#define __device__
#define __global__
#define __constant__
#define __shared__

struct Extent { unsigned x, y, z; };
struct Thread { ucontext_t context; bool is_done; unsigned word; char stack[1 << 17]; };
static Extent threadIdx, blockIdx, blockDim, gridDim;
static ucontext_t scheduler;
static Thread threads[128];
static unsigned current, thread_count;

static void __syncthreads() { swapcontext(&threads[current].context, &scheduler); }
static void __syncwarp(unsigned = ~0u) { __syncthreads(); }
static void __threadfence() {}
static void __threadfence_block() {}
static int __ffs(unsigned bits) { return __builtin_ffs(bits); }

// Each lane offers a word. Gives the lanes whose words pass a test.
template <class F> unsigned lanes_where(unsigned word, F passes)
{
    threads[current].word = word;
    __syncwarp();
    unsigned lanes = 0, first = current / 32 * 32;
    for (unsigned lane = 0; lane < 32 && first + lane < thread_count; lane++)
        if (!threads[first + lane].is_done && passes(threads[first + lane].word, lane))
            lanes |= 1u << lane;
    __syncwarp();
    return lanes;
}

static unsigned __activemask() { return lanes_where(0, [](unsigned, unsigned) { return true; }); }
static unsigned __ballot_sync(unsigned, bool holds) { return lanes_where(holds, [](unsigned word, unsigned) { return word; }); }
static bool __any_sync(unsigned lanes, bool holds) { return __ballot_sync(lanes, holds); }
static bool __all_sync(unsigned lanes, bool holds) { return !__ballot_sync(lanes, !holds); }
static unsigned __match_any_sync(unsigned, unsigned own) { return lanes_where(own, [=](unsigned word, unsigned) { return word == own; }); }
static unsigned __shfl_sync(unsigned, unsigned own, unsigned source)
{
    lanes_where(own, [&](unsigned word, unsigned lane) { return lane == source && (own = word); });
    return own;
}

template <class T> T atomicExch(T* place, T value) { T old = *place; *place = value; return old; }
template <class T> T atomicAdd(T* place, T value) { return atomicExch(place, T(*place + value)); }
template <class T> T atomicCAS(T* place, T expected, T value) { return atomicExch(place, *place == expected ? value : *place); }

static void run_block(void (*kernel)())
{
    static void (*start)();
    start = kernel;
    for (unsigned index = 0; index < thread_count; index++) {
        Thread& thread = threads[index];
        thread.is_done = false;
        getcontext(&thread.context);
        thread.context.uc_stack = {thread.stack, 0, sizeof thread.stack};
        thread.context.uc_link = &scheduler;
        makecontext(&thread.context, [] { start(), threads[current].is_done = true; }, 0);
    }
    for (bool any_ran = true; any_ran;)
        for (any_ran = false, current = 0; current < thread_count; current++)
            if (!threads[current].is_done) {
                threadIdx = {current % blockDim.x, current / blockDim.x % blockDim.y, current / blockDim.x / blockDim.y};
                any_ran = true;
                swapcontext(&scheduler, &threads[current].context);
            }
}

static void launch(void (*kernel)(), Extent grid, Extent block)
{
    gridDim = grid, blockDim = block, thread_count = block.x * block.y * block.z;
    for (unsigned index = 0; index < grid.x * grid.y * grid.z; index++) {
        blockIdx = {index % grid.x, index / grid.x % grid.y, index / grid.x / grid.y};
        run_block(kernel);
    }
}

