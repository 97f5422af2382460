package lint

import (
	"strconv"
	"strings"
	"testing"

	"github.com/mcpvet/mcpvet/lint/tree"
)

func TestAFloodIsCutAndHidesNoError(t *testing.T) {
	flood := &Rule{Name: "flood", Severity: Info, Document: func(pass *Pass) {
		for i := range 2 * maxFindings {
			pass.Report(Finding{Message: strconv.Itoa(i)})
		}
		pass.Report(Finding{Severity: Error, Message: "late"})
	}}
	findings := (&Linter{Rules: []*Rule{flood}}).Check(&Document{Kind: ToolList, File: &tree.File{}})
	if first, last := findings[0], findings[len(findings)-1]; len(findings) != maxFindings+2 || first.Message != "late" || !strings.Contains(last.Message, "left out") {
		t.Errorf("%d findings, from %q to %q", len(findings), first.Message, last.Message)
	}
}
