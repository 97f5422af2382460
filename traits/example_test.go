package traits_test

import (
	"fmt"

	"github.com/mcpvet/mcpvet/traits"
)

func ExampleOf() {
	for _, name := range []string{"get_commit", "find_and_replace", "mcp__wiki__createPage", "frobnicate"} {
		t := traits.Of(traits.Tool{Name: name})
		fmt.Printf("%s: concurrent %t, confirm %t (%s)\n", name, t.MayRunConcurrently(), t.NeedsConfirmation(), t.ReadOnly.Source)
	}
	// Output:
	// get_commit: concurrent true, confirm false (name)
	// find_and_replace: concurrent false, confirm true (name)
	// mcp__wiki__createPage: concurrent false, confirm false (name)
	// frobnicate: concurrent false, confirm true (default)
}

func ExampleOf_hints() {
	no := false
	t := traits.Of(traits.Tool{Name: "get_token", Hints: traits.Hints{ReadOnly: &no}})
	fmt.Println(t.ReadOnly.Value, t.ReadOnly.Source)
	fmt.Println(t.Destructive.Value, t.Destructive.Source)
	// Output:
	// false annotations
	// true default
}

func ExampleVocabulary() {
	verbs := traits.Vocabulary{Read: []string{"sniff"}, Destructive: []string{"yeet"}}
	fmt.Println(verbs.Of(traits.Tool{Name: "sniff_packets"}).ReadOnly.Evidence)
	fmt.Println(verbs.Of(traits.Tool{Name: "yeet_cluster"}).Destructive.Evidence)
	// Output:
	// the name says "sniff"
	// the name says "yeet"
}

func ExampleIndex() {
	index := traits.NewIndex([]traits.Tool{{Name: "list_pages"}, {Name: "weather", Description: "Returns the forecast."}})
	for _, call := range []string{"weather", "list_secrets"} {
		t, listed := index.Lookup(call)
		fmt.Printf("%s: listed %t, cache %t\n", call, listed, t.MayCache())
	}
	// Output:
	// weather: listed true, cache true
	// list_secrets: listed false, cache false
}

func ExampleWords() {
	fmt.Println(traits.Words("getHTTPStatus_v2"))
	// Output: [get http status v2]
}
