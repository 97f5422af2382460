package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpvet/mcpvet/lint/tree"
)

// Secret is a credential that a document holds.
type Secret struct {
	Span tree.Span
	Text string
}

// Masked stands in for a secret wherever one would be shown.
const Masked = "********"

// masker replaces so many secrets in one pass over a text.
type masker struct {
	*strings.Replacer
	secrets int
}

// Mask hides the document's secrets in text, as decoded and as written.
func (d *Document) Mask(text string) string {
	if len(d.Secrets) == 0 {
		return text
	}
	m := d.masker.Load()
	if m == nil || m.secrets != len(d.Secrets) {
		m = newMasker(d.Secrets)
		d.masker.Store(m)
	}
	return m.Replace(text)
}

func newMasker(secrets []Secret) *masker {
	var forms, pairs []string
	for _, secret := range secrets {
		forms = append(forms, secret.Text, secret.Span.Text())
	}
	// Longest first, or a secret that begins another would leave the other's tail.
	slices.SortFunc(forms, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, form := range forms {
		if form != "" {
			pairs = append(pairs, form, Masked)
		}
	}
	return &masker{strings.NewReplacer(pairs...), len(secrets)}
}
