package world

import "github.com/riffle-go/riffle/internal/transport"

// IsProbe reports whether a note belongs to the search for deadlocks. How many of those are sent depends on timing.
func IsProbe(h *transport.Header) bool { return h.Form == formProbe || h.Form == formFinished }
