package lint

import "testing"

func TestMaskHidesWholeSecretsAndLaterOnes(t *testing.T) {
	doc := &Document{Secrets: []Secret{{Text: "tulip"}, {Text: "tulip-4471"}, {}}}
	if got, want := doc.Mask("a tulip-4471, a tulip, a rose"), "a "+Masked+", a "+Masked+", a rose"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	doc.Secrets = append(doc.Secrets, Secret{Text: "rose"})
	if got := doc.Mask("rose"); got != Masked {
		t.Errorf("a secret that was added later shows: %q", got)
	}
}
