package lint

import "testing"

func TestMaskHidesWholeSecrets(t *testing.T) {
	doc := &Document{Secrets: []Secret{{Text: "tulip"}, {Text: "tulip-4471"}, {}}}
	if got, want := doc.Mask("a tulip-4471, a tulip, a rose"), "a "+Masked+", a "+Masked+", a rose"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
