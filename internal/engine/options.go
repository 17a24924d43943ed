package engine

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/riffle-go/riffle/internal/compress"
	"github.com/riffle-go/riffle/internal/stats"
	"github.com/riffle-go/riffle/internal/tuning"
	"github.com/riffle-go/riffle/internal/world"
)

// Option is an argument that trails a plan's constructor: a [Method], a [Discovery], an [Effort], a [Label], or a [Setting].
type Option interface{ option() }

// Setting is an option of the pattern whose settings are an S or, for [Settings], of every pattern.
type Setting[S any] func(*S)

func (Setting[S]) option() {}

const methodVar = "RIFFLE_METHOD"

// fewRanks is the most on which a rank may as well talk to every other.
const fewRanks = 64

// Settings are the options that every pattern takes. All ranks must have the same.
type Settings struct {
	Method       Method
	Discovery    Discovery
	Compression  compress.Mode
	Scratch      int  // the most bytes of buffers for one operation
	Capped       bool // Scratch is set
	Effort       Effort
	Store        *tuning.Store // this rank's own
	label        stats.Label   // this rank's own
	methodChosen bool          // by an option
}

func (s Settings) String() string {
	text := "method " + s.Method.String()
	if s.Discovery != 0 {
		text += ", discovery " + s.Discovery.String()
	}
	if s.compressed() {
		text += ", compression " + s.Compression.String()
	}
	if s.Capped {
		text += fmt.Sprint(", scratch limit ", s.Scratch)
	}
	if s.Effort > TuneNone {
		text += fmt.Sprint(", effort ", s.Effort)
		if s.methodChosen {
			text += " for that method"
		}
	}
	if s.Store != nil {
		text += ", remembered"
	}
	return text
}

func (s *Settings) compressed() bool { return s.Compression != compress.Mode{} }

// Apply applies the options of a call that makes no plan.
func Apply[S any, O ~func(*S)](s *S, options []O) error {
	for _, option := range options {
		if option == nil {
			return errors.New("an option is nil")
		}
		option(s)
	}
	return nil
}

// Settle applies options: the pattern's own to own, and the rest to the settings that it returns.
func Settle[S any](options []Option, own *S) (Settings, error) {
	var s Settings
	for _, option := range options {
		switch option := option.(type) {
		case Setting[Settings]:
			option(&s)
		case Setting[S]:
			option(own)
		case Method:
			s.Method, s.methodChosen = option, true
		case Label:
			option.apply(&s.label)
		case Effort:
			s.Effort = option
		case Discovery:
			s.Discovery = option
		default:
			return s, errors.New("an option is nil or belongs to another package")
		}
	}
	if name := os.Getenv(methodVar); !s.methodChosen && name != "" {
		i := slices.IndexFunc(recipes[:], func(r recipe) bool { return strings.EqualFold(r.name, name) })
		if i < 0 {
			return s, fmt.Errorf("%s is %q, want one of %v", methodVar, name, Methods())
		}
		s.Method = Method(i)
	}
	switch {
	case int(s.Method) >= len(recipes):
		return s, fmt.Errorf("the method is %v, want one of %v", s.Method, Methods())
	case s.Discovery > CrystalRouter:
		return s, fmt.Errorf("the discovery is %v, want DenseCounts, NBX or CrystalRouter", s.Discovery)
	case s.Effort > TuneKernels:
		return s, fmt.Errorf("the effort is %d, want TuneNone, TuneMethods or TuneKernels", s.Effort)
	case s.Capped && s.Scratch < leastScratch:
		return s, fmt.Errorf("the scratch limit is %d bytes, want %d or more", s.Scratch, leastScratch)
	}
	return s, s.Compression.Check()
}

// ForSetUp returns the option that gives a pattern's own short-lived plans these settings, less tuning and compression.
// Such plans send a little to any number of ranks, so on many the crystal router keeps their messages to log P.
func (s Settings) ForSetUp(ranks int) Option {
	if s.Method == Auto && ranks > fewRanks {
		s.Method = Crystal
	}
	return Setting[Settings](func(to *Settings) {
		*to = Settings{Method: s.Method, Discovery: s.Discovery, Scratch: s.Scratch, Capped: s.Capped, methodChosen: true}
	})
}

// RefuseLossy returns an error if the compression is lossy, which would spoil what is named.
func (s Settings) RefuseLossy(what string) error {
	if s.Compression.Lossy() {
		return fmt.Errorf("the compression is %v, but %s must arrive exactly: want Lossless or none", s.Compression, what)
	}
	return nil
}

// CheckElement returns an error if the compression does not suit an element type.
func (s Settings) CheckElement(id world.TypeID) error {
	if !s.Compression.Lossy() || isFloat(id.Kind()) {
		return nil
	}
	return s.RefuseLossy("elements of " + id.String())
}

func isFloat(kind reflect.Kind) bool { return kind >= reflect.Float32 && kind <= reflect.Complex128 }
