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

// Mask hides the document's secrets in text, as decoded and as written.
func (d *Document) Mask(text string) string {
	var present []Secret
	for _, secret := range d.Secrets {
		if strings.Contains(text, secret.Text) || strings.Contains(text, secret.Span.Text()) {
			present = append(present, secret)
		}
	}
	return newMasker(present)(text)
}

// newMasker returns a function that hides any number of secrets in one pass over a text.
func newMasker(secrets []Secret) func(string) string {
	if len(secrets) == 0 {
		return func(text string) string { return text }
	}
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
	return strings.NewReplacer(pairs...).Replace
}
