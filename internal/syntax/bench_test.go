package syntax

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/mcpvet/mcpvet/internal/workload"
)

// BenchmarkThousandTools reports the time to read the tree, also as a share of the time that encoding/json takes.
func BenchmarkThousandTools(b *testing.B) {
	data := workload.Tools(1000)
	b.ReportAllocs()
	for b.Loop() {
		if doc := Parse("tools.json", data, strict); len(doc.Faults) > 0 {
			b.Fatal(messages(doc))
		}
	}
	start := time.Now()
	for range b.N {
		var decoded any
		if err := json.Unmarshal(data, &decoded); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(time.Since(start)), "decodings")
}
