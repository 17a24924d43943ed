//go:build !linux

package doctor

func allowedCPUs() []int { return nil }

func examinePages([]byte, bool) Pages { return Pages{} }
