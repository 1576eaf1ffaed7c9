// A stand-in for libcuda.so.1, with the calls that package cuda makes. All work is done at once, on the caller's thread.

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <dlfcn.h>
#include <malloc.h>
#include <mutex>
#include <vector>

#include "threads.h"

#include "instructions.h"

#include "../kernels/kernels.cu"

namespace {

constexpr size_t memoryBytes = 1 << 30;
std::atomic<size_t> usedBytes;

struct Launch {
	Kernel kernel;
	unsigned grid[3], block[3], shared;
	void ***arguments;
};

struct Node {
	Launch launch;
	const void *problems;
	std::vector<size_t> after;
};

using Graph = std::vector<Node>;

void run(const Node &node) {
	fibres::kernel = node.launch.kernel;
	fibres::problems = node.problems;
	gridDim = {node.launch.grid[0], node.launch.grid[1]};
	blockDim = {node.launch.block[0], 1};
	for (blockIdx.y = 0; blockIdx.y < gridDim.y; blockIdx.y++) {
		for (blockIdx.x = 0; blockIdx.x < gridDim.x; blockIdx.x++) fibres::runBlock();
	}
}

// runAfterDependencies runs nothing that a node does not name, so a missing edge gives a wrong result.
void runAfterDependencies(const Graph &graph, size_t k, std::vector<bool> &done) {
	if (done[k]) return;
	for (size_t earlier : graph[k].after) runAfterDependencies(graph, earlier, done);
	run(graph[k]);
	done[k] = true;
}

int give(auto *to, auto value) {
	*to = value;
	return 0;
}

} // namespace

#define DOES_NOTHING(name) \
	int name() { return 0; }

extern "C" {

DOES_NOTHING(cuInit)
DOES_NOTHING(cuDeviceGet)
DOES_NOTHING(cuDevicePrimaryCtxRetain)
DOES_NOTHING(cuModuleLoadData)
DOES_NOTHING(cuFuncSetAttribute)
DOES_NOTHING(cuStreamCreate)
DOES_NOTHING(cuStreamDestroy_v2)
DOES_NOTHING(cuStreamSynchronize)
DOES_NOTHING(cuStreamWaitEvent)
DOES_NOTHING(cuEventCreate)
DOES_NOTHING(cuEventDestroy_v2)
DOES_NOTHING(cuEventRecord)
DOES_NOTHING(cuEventSynchronize)
DOES_NOTHING(cuGraphExecDestroy)

int cuDriverGetVersion(int *version) { return give(version, 12000); }

int cuDeviceGetAttribute(int *capability) { return give(capability, 8); }

int cuDeviceTotalMem_v2(size_t *bytes) { return give(bytes, memoryBytes); }

int cuDeviceGetName(char *name) {
	strcpy(name, "emulator");
	return 0;
}

int cuModuleGetFunction(void **function, void *, const char *name) {
	*function = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
	return *function ? 0 : 500;
}

int cuMemAlloc_v2(void **memory, size_t bytes) {
	if (usedBytes + bytes > memoryBytes) return 2;
	*memory = memset(memalign(256, bytes), 0xff, bytes); // NaN, until it is set
	usedBytes += malloc_usable_size(*memory);
	return 0;
}

int cuMemFree_v2(void *memory) {
	usedBytes -= malloc_usable_size(memory);
	free(memory);
	return 0;
}

int cuMemAllocHost_v2(void **memory, size_t bytes) { return cuMemAlloc_v2(memory, bytes); }

int cuMemFreeHost(void *memory) { return cuMemFree_v2(memory); }

int cuMemsetD32Async(unsigned *words, unsigned value, size_t count) {
	std::fill_n(words, count, value);
	return 0;
}

int cuMemcpyHtoDAsync_v2(void *to, const void *from, size_t bytes) {
	memcpy(to, from, bytes);
	return 0;
}

int cuMemcpyDtoHAsync_v2(void *to, const void *from, size_t bytes) { return cuMemcpyHtoDAsync_v2(to, from, bytes); }

int cuGraphCreate(Graph **graph) { return give(graph, new Graph); }

int cuGraphDestroy(Graph *graph) {
	delete graph;
	return 0;
}

int cuGraphAddKernelNode(size_t *node, Graph *graph, const size_t *after, size_t count, const Launch *launch) {
	graph->push_back({*launch, **launch->arguments, {after, after + count}});
	return give(node, graph->size() - 1);
}

int cuGraphInstantiateWithFlags(Graph **executable, Graph *graph) { return give(executable, graph); }

int cuGraphLaunch(const Graph *graph) {
	static std::mutex mutex;
	std::lock_guard lock(mutex);
	std::vector<bool> done(graph->size());
	for (size_t k = graph->size(); k-- > 0;) runAfterDependencies(*graph, k, done);
	return 0;
}
}
