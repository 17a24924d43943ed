// Package endurance has only tests: every pattern under seeded delays, and thousands of plans that must leave nothing behind.
package endurance
