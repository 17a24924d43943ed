// Package faults has only tests: every fault in every collective call, on both transports, and what can befall a job's processes.
package faults
