package world

import (
	"slices"

	"github.com/mcpvet/mcpvet/analyzer/internal/eval"
)

// Record implements [eval.World].
func (w *World) Record(depth int) func() func(*eval.Site) {
	start := len(w.deeds)
	return func() func(*eval.Site) {
		deeds := slices.Clone(w.deeds[start:])
		return func(root *eval.Site) {
			for _, d := range deeds[:min(len(deeds), maxReplayed)] {
				w.note(deed{moved(d.site, depth, root), d.apply})
			}
		}
	}
}

// deed is something that a handler does at a site, which may be nil.
type deed struct {
	site  *eval.Site
	apply func(*eval.Site)
}

// maxReplayed bounds the deeds of one call, which would double with each level of helpers that call another twice.
const maxReplayed = 256

func (w *World) note(d deed) {
	if w.conduct != nil {
		w.deeds = append(w.deeds, d)
		d.apply(d.site)
	}
}

// moved returns the site with root in place of its caller at a depth.
func moved(site *eval.Site, depth int, root *eval.Site) *eval.Site {
	if site == nil {
		return nil
	}
	if site.Depth <= depth {
		return root
	}
	below := *site
	below.Caller = moved(site.Caller, depth, root)
	below.Depth = below.Caller.Depth + 1
	return &below
}
