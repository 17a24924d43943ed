// Package scale holds the tests of riffle at its largest: thousands of ranks, and arrays of more than 2^31 elements.
package scale
