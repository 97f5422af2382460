package traits

import (
	"strings"
	"sync"
)

// A phrase gives verbs another effect when a particle follows them at once, or when one of the objects ends the name.
type phrase struct {
	effect                    effect
	verbs, particles, objects string
}

var phrases = []phrase{
	{unknown, "pull merge", "request requests", ""}, // a thing, and no verb
	{sets, "resolve", "issue ticket alert incident comment conflict thread case finding", ""},
	{reads, "resolve", "", "id ids name names symbol definition reference address domain hostname dns url uri path handle username identifier location"},
	{reads, "ask", "", "docs documentation"},
	{reads, "make send", "", "get"},
	{derives, "generate build create", "", `report summary diagram explanation yaml json sql query command commands snippet manifest regex uuid hash
		chart outline suggestions recommendations insights`},
	{derives, "build", "", "url uri"},
	{derives, "trace", "", "call calls chain dependencies lineage flow"},
	{derives, "scan", "", "keys secrets pii links accessibility"},

	{adds, "snapshot", "", "volume disk vm instance database cluster"},
	{adds, "list", "", "sale"},
	{adds, "ping", "", "user users channel"},
	{acts, "convert", "", "lead draft"},
	{acts, "show", "", "layer window toast"},
	{acts, "recall", "", "message email mail"},
	{acts, "check", "in out off", "box checkbox"},
	{acts, "sign log", "in out up off", ""},
	{acts, "extract", "", "archive zip tar method function variable constant interface component"},
	{sets, "restore", "", "trash bin deleted archived trashed"},
	{sets, "stop end", "", `watch watching search recording trace tracing profiling profiler capture playback music timer typing stream streaming
		listening monitoring tracking preview animation`},

	// These lose what was there.
	{disrupts, "edit move copy save put update modify patch rename", "", "file files many all"},
	{disrupts, "format", "", "disk drive partition volume"},
	{disrupts, "force", "push reconnect", ""},
	{disrupts, "roll", "back", ""},
	{disrupts, "power", "off down cycle", ""},
	{removes, "shut tear take", "down", ""},
	{removes, "close", "", "account position positions"},
	{removes, "end disconnect", "", "session sessions call meeting client user account subscription"},
	// These spend.
	{disrupts, "place", "", "order orders bet bets bid trade"},
	{disrupts, "send submit broadcast make", "", "payment payout transaction tx funds money tokens coins trade"},
	{disrupts, "swap bridge", "", "token tokens coins assets"},
	{disrupts, "create submit", "market limit", ""},
}

type indexedPhrase struct {
	effect             effect
	particles, objects []string
}

var phrasesByVerb = sync.OnceValue(func() map[string][]indexedPhrase {
	index := make(map[string][]indexedPhrase, 64)
	for _, p := range phrases {
		indexed := indexedPhrase{p.effect, strings.Fields(p.particles), strings.Fields(p.objects)}
		for verb := range strings.FieldsSeq(p.verbs) {
			index[verb] = append(index[verb], indexed)
		}
	}
	return index
})

// joinPhrase gives the first verb of a name the sense that it has with its particle or object.
func (v Vocabulary) joinPhrase(terms []term, opening *opening) {
	for i := 0; i+1 < len(terms); i++ {
		t, next, last := &terms[i], terms[i+1].word, terms[len(terms)-1].word
		// "check_in_stock": "Check whether…"
		if _, own := v.ownSense(t.word); own || t.effect == reads && t.role >= either && opening.effect == reads && (opening.asks || !opening.opensWith(t.word)) {
			return
		}
		for _, p := range lookUp(phrasesByVerb(), t.word) {
			with := next
			if !among(next, p.particles) {
				if with = last; !among(last, p.objects) {
					continue
				}
			}
			if p.effect == unknown {
				t.sense, terms[i+1].sense = sense{}, sense{}
				break
			}
			if p.effect.writes() || !t.effect.writes() {
				if t.effect == reads && opening.effect == reads { // it has the same verb, in the same sense
					opening.reading = reading{}
				}
				*t = term{t.word + " " + with, sense{p.effect, max(t.role, either)}}
				return
			}
		}
		if t.role >= either {
			return
		}
	}
}

// harmlessPhrase returns the effect of a description's verb, where its object shows that it changes nothing: "Build the URL of a page".
func harmlessPhrase(verb string, rest []string) effect {
	for _, p := range lookUp(phrasesByVerb(), verb) {
		for _, word := range rest[:min(len(rest), 4)] {
			if among(word, prepositions) || among(word, subordinators) {
				break
			}
			if p.effect.writes() && among(word, p.particles) {
				return unknown
			}
			if !p.effect.writes() && among(word, p.objects) {
				return p.effect
			}
		}
	}
	return unknown
}
