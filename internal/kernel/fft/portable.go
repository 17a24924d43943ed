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
	butterflies := map[int]butterflyKernel{}
	for radix := 1; radix <= 5; radix++ {
		butterflies[radix] = func(dst, src *byte, to, from *int, weights *byte, count, width int, _ uintptr, _ *int, flags int) {
			smallButterflies[F](radix, dst, src, to, from, weights, count, width, flags)
		}
	}
	return kernels{
		vector:      int(unsafe.Sizeof(number[F]{})),
		butterflies: butterflies,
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

// smallButterflies is a butterflyKernel for a radix up to 5. Its numbers stay in variables, which the compiler keeps in registers.
func smallButterflies[F float](radix int, dst, src *byte, to, from *int, weights *byte, count, width, flags int) {
	const sin3, cos5, sin5, cos25, sin25 = 0.86602540378443864676, 0.30901699437494742410, 0.95105651629515357212, -0.80901699437494742410, 0.58778525229247312917
	out, in := newTable[F](dst, to, nil, (radix+1)*count), newTable[F](src, from, nil, (radix+1)*count)
	var w []number[F]
	for n := range count {
		if weights != nil {
			w = numbers[F](weights, radix*count)[radix*n:][:radix]
		}
		i := (radix+1)*n + 1
		for at := 0; at < width; at += int(unsafe.Sizeof(w[0])) {
			a := *in.at(i, at)
			if flags&firstWeighted != 0 {
				a = a.times(w[0])
			}
			switch radix {
			case 1:
				*out.at(i, at) = a
			case 2:
				b := *in.at(i+1, at)
				if w != nil {
					b = b.times(w[1])
				}
				*out.at(i, at), *out.at(i+1, at) = a.plus(b), a.minus(b)
			case 3:
				b, c := *in.at(i+1, at), *in.at(i+2, at)
				if w != nil {
					b, c = b.times(w[1]), c.times(w[2])
				}
				b, c = b.plus(c), b.minus(c).rotated().scaled(sin3)
				even := a.minus(b.scaled(0.5))
				*out.at(i, at), *out.at(i+1, at), *out.at(i+2, at) = a.plus(b), even.plus(c), even.minus(c)
			case 4:
				b, c, d := *in.at(i+1, at), *in.at(i+2, at), *in.at(i+3, at)
				if w != nil {
					b, c, d = b.times(w[1]), c.times(w[2]), d.times(w[3])
				}
				a, b, c, d = a.plus(c), b.plus(d), a.minus(c), b.minus(d).rotated()
				*out.at(i, at), *out.at(i+2, at) = a.plus(b), a.minus(b)
				*out.at(i+1, at), *out.at(i+3, at) = c.plus(d), c.minus(d)
			default:
				b, c, d, e := *in.at(i+1, at), *in.at(i+2, at), *in.at(i+3, at), *in.at(i+4, at)
				if w != nil {
					b, c, d, e = b.times(w[1]), c.times(w[2]), d.times(w[3]), e.times(w[4])
				}
				b, c, d, e = b.plus(e), c.plus(d), c.minus(d).rotated(), b.minus(e).rotated()
				*out.at(i, at) = a.plus(b.plus(c))
				even, odd := a.plus(b.scaled(cos5).plus(c.scaled(cos25))), e.scaled(sin5).plus(d.scaled(sin25))
				*out.at(i+1, at), *out.at(i+4, at) = even.plus(odd), even.minus(odd)
				even, odd = a.plus(b.scaled(cos25).plus(c.scaled(cos5))), e.scaled(sin25).minus(d.scaled(sin5))
				*out.at(i+2, at), *out.at(i+3, at) = even.plus(odd), even.minus(odd)
			}
		}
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
