package fft

import "github.com/riffle-go/riffle/internal/kernel/isa"

func assembled(level isa.Level, float int) kernels {
	if level == isa.AVX512 {
		return zmmKernels(float)
	}
	return ymmKernels(float)
}

func ymmKernels(float int) kernels {
	k := kernels{
		vector:   32,
		gather:   map[int]turner{4: {gather4YMM, gatherShort4YMM}, 8: {gather8YMM, gatherShort8YMM}, 16: {gather16YMM, gatherShort16YMM}},
		scatter:  map[int]turner{4: {scatter4YMM, scatterShort4YMM}, 8: {scatter8YMM, scatterShort8YMM}, 16: {scatter16YMM, scatterShort16YMM}},
		copyRows: copyRowsYMM,
	}
	if float == 4 {
		k.odd, k.mix, k.product, k.butterflies = oddF32YMM, mixF32YMM, productF32YMM, map[int]butterflyKernel{
			1: radix1F32YMM, 2: radix2F32YMM, 3: radix3F32YMM, 4: radix4F32YMM, 5: radix5F32YMM, 6: radix6F32YMM,
			8: radix8F32YMM, 10: radix10F32YMM,
		}
	} else {
		k.odd, k.mix, k.product, k.butterflies = oddF64YMM, mixF64YMM, productF64YMM, map[int]butterflyKernel{
			1: radix1F64YMM, 2: radix2F64YMM, 3: radix3F64YMM, 4: radix4F64YMM, 5: radix5F64YMM, 6: radix6F64YMM,
			8: radix8F64YMM, 10: radix10F64YMM,
		}
	}
	return k
}

func zmmKernels(float int) kernels {
	k := kernels{
		vector:   64,
		gather:   map[int]turner{4: {gather4ZMM, gatherShort4ZMM}, 8: {gather8ZMM, gatherShort8ZMM}, 16: {gather16ZMM, gatherShort16ZMM}},
		scatter:  map[int]turner{4: {scatter4ZMM, scatterShort4ZMM}, 8: {scatter8ZMM, scatterShort8ZMM}, 16: {scatter16ZMM, scatterShort16ZMM}},
		copyRows: copyRowsZMM,
	}
	if float == 4 {
		k.odd, k.mix, k.product, k.butterflies = oddF32ZMM, mixF32ZMM, productF32ZMM, map[int]butterflyKernel{
			1: radix1F32ZMM, 2: radix2F32ZMM, 3: radix3F32ZMM, 4: radix4F32ZMM, 5: radix5F32ZMM, 6: radix6F32ZMM,
			7: radix7F32ZMM, 8: radix8F32ZMM, 9: radix9F32ZMM, 10: radix10F32ZMM, 12: radix12F32ZMM,
			15: radix15F32ZMM, 16: radix16F32ZMM, 20: radix20F32ZMM,
		}
	} else {
		k.odd, k.mix, k.product, k.butterflies = oddF64ZMM, mixF64ZMM, productF64ZMM, map[int]butterflyKernel{
			1: radix1F64ZMM, 2: radix2F64ZMM, 3: radix3F64ZMM, 4: radix4F64ZMM, 5: radix5F64ZMM, 6: radix6F64ZMM,
			7: radix7F64ZMM, 8: radix8F64ZMM, 9: radix9F64ZMM, 10: radix10F64ZMM, 12: radix12F64ZMM,
			15: radix15F64ZMM, 16: radix16F64ZMM, 20: radix20F64ZMM,
		}
	}
	return k
}
