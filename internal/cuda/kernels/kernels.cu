// Every kernel takes an array of problems, and blockIdx.y picks one. Each problem's struct mirrors the Go
// type of the same name. No kernel uses an atomic sum, so a run repeats bit for bit.

#ifndef EMULATED
#include "instructions.cuh"
#endif

#define KERNEL(name, Problem, ...)                                                                  \
	extern "C" __global__ void __launch_bounds__(__VA_ARGS__) name(const Problem *__restrict__ all) { \
		all[blockIdx.y].run();                                                                        \
	}

#include "matrix.cuh"
#include "reduce.cuh"

#include "attention.cuh"
#include "elementwise.cuh"
#include "loss_cellwise.cuh"
#include "loss_denoising.cuh"
#include "normalise.cuh"
#include "optimiser.cuh"
#include "product.cuh"
#include "product_exact.cuh"
#include "product_rounded.cuh"
#include "sums.cuh"
