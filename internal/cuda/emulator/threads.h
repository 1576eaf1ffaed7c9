// Runs a block of a kernel on the CPU. Each of its threads is a fibre, which runs until a barrier and then
// hands over to the next. So every thread of a warp, or of the block, must meet the same barriers.

#include <csetjmp>
#include <cstring>
#include <ucontext.h>

struct Index {
	unsigned x, y;
};
static Index threadIdx, blockIdx, blockDim, gridDim;

using Kernel = void (*)(const void *);

namespace fibres {

constexpr unsigned most = 512, host = most, stackBytes = 256 << 10;
static jmp_buf places[most + 1];
static Kernel kernel;
static const void *problems;

static void switchTo(unsigned next) {
	if (_setjmp(places[threadIdx.x])) return;
	threadIdx.x = next;
	_longjmp(places[next], 1);
}

static void serve() {
	switchTo(host);
	for (;;) {
		kernel(problems);
		switchTo(threadIdx.x + 1 < blockDim.x ? threadIdx.x + 1 : host);
	}
}

static void start(unsigned thread) {
	ucontext_t context;
	getcontext(&context);
	context.uc_stack = {new char[stackBytes], 0, stackBytes};
	makecontext(&context, serve, 0);
	threadIdx.x = thread;
	if (!_setjmp(places[host])) setcontext(&context);
}

static void runBlock() {
	static unsigned started;
	for (; started < blockDim.x; started++) start(started);
	threadIdx.x = host;
	switchTo(0);
}

} // namespace fibres

static void __syncthreads() { fibres::switchTo((threadIdx.x + 1) % blockDim.x); }

static void __syncwarp() { fibres::switchTo(threadIdx.x / 32 * 32 + (threadIdx.x + 1) % 32); }

// acrossWarp lets each lane work out a result from the values of all 32.
template <class T, class F> static void acrossWarp(const T &own, F use) {
	static T values[32];
	values[threadIdx.x % 32] = own;
	__syncwarp();
	use(values, threadIdx.x % 32);
	__syncwarp();
}
