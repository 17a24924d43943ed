package fft

import "unsafe"

type float interface{ float32 | float64 }

// number is a complex number of either precision. It is the portable kernels' whole vector.
type number[F float] struct{ re, im F }

func (x number[F]) plus(y number[F]) number[F]  { return number[F]{x.re + y.re, x.im + y.im} }
func (x number[F]) minus(y number[F]) number[F] { return number[F]{x.re - y.re, x.im - y.im} }
func (x number[F]) scaled(f F) number[F]        { return number[F]{x.re * f, x.im * f} }

func (x number[F]) conj() number[F] { return number[F]{x.re, -x.im} }

// rotated returns -i·x.
func (x number[F]) rotated() number[F] { return number[F]{x.im, -x.re} }

func (x number[F]) times(y number[F]) number[F] {
	return number[F]{x.re*y.re - x.im*y.im, x.re*y.im + x.im*y.re}
}

func portable[F float]() kernels {
	return kernels{
		vector:      int(unsafe.Sizeof(number[F]{})),
		butterflies: map[int]butterflyKernel{1: portableButterflies(1, radix1[F]), 2: portableButterflies(2, radix2[F]), 4: portableButterflies(4, radix4[F])},
		odd:         odd[F],
		mix:         mix[F],
		product:     product[F],
	}
}

// table is a step's rows on one side, and their weights if it has any.
type table[F float] struct {
	base    unsafe.Pointer
	offsets []int
	weights []number[F]
}

func newTable[F float](base *byte, offsets *int, weights *byte, n int) table[F] {
	t := table[F]{base: unsafe.Pointer(base), offsets: unsafe.Slice(offsets, n)}
	if weights != nil {
		t.weights = numbers[F](weights, n)
	}
	return t
}

func numbers[F float](p *byte, n int) []number[F] {
	return unsafe.Slice((*number[F])(unsafe.Pointer(p)), n)
}

// at may leave the base's allocation, for a piece in another array. The sheet keeps that alive, and has been checked.
//
//go:nocheckptr
func (t *table[F]) at(i, column int) *number[F] {
	return (*number[F])(unsafe.Add(t.base, t.offsets[i]+column))
}

// butterfly returns one butterfly's part of a table that has strides.
func (t *table[F]) butterfly(i, radix int) table[F] {
	b := table[F]{base: t.base, offsets: t.offsets[i*(radix+1)+1:][:radix]}
	if t.weights != nil {
		b.weights = t.weights[i*radix:][:radix]
	}
	return b
}

// row returns a row and its weight.
func (t *table[F]) row(i, width int) ([]number[F], number[F]) {
	weight := number[F]{re: 1}
	if t.weights != nil {
		weight = t.weights[i]
	}
	return unsafe.Slice(t.at(i, 0), width/int(unsafe.Sizeof(weight))), weight
}

// portableButterflies returns the kernel that calls do for each butterfly.
func portableButterflies[F float](radix int, do func(out, in table[F], width int)) butterflyKernel {
	return func(dst, src *byte, to, from *int, weights *byte, count, width int, _ uintptr, _ *int, _ int) {
		out, in := newTable[F](dst, to, nil, (radix+1)*count), newTable[F](src, from, nil, (radix+1)*count)
		if weights != nil {
			in.weights = numbers[F](weights, radix*count)
		}
		for i := range count {
			do(out.butterfly(i, radix), in.butterfly(i, radix), width)
		}
	}
}

func radix1[F float](out, in table[F], width int) {
	y, _ := out.row(0, width)
	x, w := in.row(0, width)
	if in.weights == nil {
		copy(y, x)
		return
	}
	for lane := range x {
		y[lane] = x[lane].times(w)
	}
}

func radix2[F float](out, in table[F], width int) {
	x0, w0 := in.row(0, width)
	x1, w1 := in.row(1, width)
	y0, _ := out.row(0, width)
	y1, _ := out.row(1, width)
	for lane := range x0 {
		a, b := x0[lane].times(w0), x1[lane].times(w1)
		y0[lane], y1[lane] = a.plus(b), a.minus(b)
	}
}

func radix4[F float](out, in table[F], width int) {
	var x, y [4][]number[F]
	var w [4]number[F]
	for j := range x {
		x[j], w[j] = in.row(j, width)
		y[j], _ = out.row(j, width)
	}
	for lane := range x[0] {
		a, b, c, d := x[0][lane], x[1][lane], x[2][lane], x[3][lane]
		if in.weights != nil {
			a, b, c, d = a.times(w[0]), b.times(w[1]), c.times(w[2]), d.times(w[3])
		}
		a, b, c, d = a.plus(c), b.plus(d), a.minus(c), b.minus(d).rotated()
		y[0][lane], y[1][lane], y[2][lane], y[3][lane] = a.plus(b), c.plus(d), a.minus(b), c.minus(d)
	}
}

func odd[F float](dst, src *byte, to, from *int, weights *byte, count, width int, _ uintptr, _ *int, _ int, radix int, circle, room *byte) {
	out, in := newTable[F](dst, to, nil, radix*count), newTable[F](src, from, weights, radix*count)
	half, x := radix/2, numbers[F](room, radix)
	angles := numbers[F](circle, (half+outputPairs-1)/outputPairs*outputPairs*half)
	for i := 0; i < radix*count; i += radix {
		for column := 0; column < width; column += int(unsafe.Sizeof(x[0])) {
			for j := range x {
				if x[j] = *in.at(i+j, column); weights != nil {
					x[j] = x[j].times(in.weights[i+j])
				}
			}
			total := x[0]
			for j := 1; j <= half; j++ {
				x[j], x[radix-j] = x[j].plus(x[radix-j]), x[j].minus(x[radix-j]).rotated()
				total = total.plus(x[j])
			}
			*out.at(i, column) = total
			for k := range half {
				cosines, sines := x[0], number[F]{}
				for j := range half {
					angle := angles[(k/outputPairs*half+j)*outputPairs+k%outputPairs]
					cosines, sines = cosines.plus(x[1+j].scaled(angle.re)), sines.plus(x[radix-1-j].scaled(angle.im))
				}
				*out.at(i+1+k, column), *out.at(i+radix-1-k, column) = cosines.plus(sines), cosines.minus(sines)
			}
		}
	}
}

func mix[F float](dst, src *byte, to, from *int, weights *byte, count, width int, _ uintptr, _ *int, _ int, dstStep, srcStep int) {
	out, in := newTable[F](dst, to, nil, count), newTable[F](src, from, nil, 2*count)
	factors := numbers[F](weights, 4*count)
	for i := range count {
		f := factors[4*i:][:4]
		for lane := range width / int(unsafe.Sizeof(f[0])) {
			x, y := *in.at(2*i, lane*srcStep), *in.at(2*i+1, lane*srcStep)
			*out.at(i, lane*dstStep) = number[F]{
				x.re*f[0].re + x.im*f[1].re + (y.re*f[2].re + y.im*f[3].re),
				x.im*f[0].im + x.re*f[1].im + (y.im*f[2].im + y.re*f[3].im),
			}
		}
	}
}

func product[F float](dst, x, y *byte, bytes int) {
	n := bytes / int(unsafe.Sizeof(number[F]{}))
	products, a, b := numbers[F](dst, n), numbers[F](x, n), numbers[F](y, n)
	for i := range products {
		products[i] = a[i].times(b[i])
	}
}

// turnAny is [turnItems] for items of 4, 8 or 16 bytes.
func turnAny(item int, tile, data unsafe.Pointer, lines []int, points, pitch, step int, scatter bool) {
	switch item {
	case 4:
		turnItems[float32](tile, data, lines, points, pitch, step, scatter)
	case 8:
		turnItems[[2]float32](tile, data, lines, points, pitch, step, scatter)
	default:
		turnItems[complex128](tile, data, lines, points, pitch, step, scatter)
	}
}

// turnItems is a turnKernel for any strides, one item at a time.
func turnItems[T any](tile, data unsafe.Pointer, lines []int, points, pitch, step int, scatter bool) {
	for i := range points {
		row, at := unsafe.Slice((*T)(unsafe.Add(tile, i*pitch)), len(lines)), unsafe.Add(data, i*step)
		if !scatter {
			for lane, line := range lines {
				row[lane] = *(*T)(unsafe.Add(at, line))
			}
			continue
		}
		for lane := len(lines) - 1; lane >= 0; lane-- {
			*(*T)(unsafe.Add(at, lines[lane])) = row[lane]
		}
	}
}
