package riffle_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/riffle-go/riffle/internal/ranktest"
)

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	link, heading := regexp.MustCompile(`\]\(([^):#, ]*\.\w+|\.\./[\w/]+|LICENSE)?(#[\w-]+)?\)`), regexp.MustCompile(`(?m)^#+ (.*?)\r?$`)
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, page := range append(Must(filepath.Glob("docs/*.md")), "README.md") {
		for _, l := range link.FindAllStringSubmatch(string(Must(os.ReadFile(page))), -1) {
			target, anchor := page, l[2]
			if l[1] != "" {
				target = filepath.Join(filepath.Dir(page), l[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(string(Must(os.ReadFile(target))), -1), func(h []string) bool {
				return "#"+strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == anchor
			}) {
				t.Errorf("%s: %s has no heading %s", page, target, anchor)
			}
		}
	}
}
