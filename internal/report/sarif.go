package report

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/mcpvet/mcpvet/internal/baseline"
	"github.com/mcpvet/mcpvet/internal/display"
	"github.com/mcpvet/mcpvet/internal/version"
	"github.com/mcpvet/mcpvet/lint"
	"github.com/mcpvet/mcpvet/lint/tree"
)

func (r *Report) writeSARIF(w io.Writer) error {
	driver := sarif.NewToolComponent().WithName("mcpvet").WithVersion(version.String())
	ruleIndex := map[string]int{}
	for n, rule := range r.Rules {
		ruleIndex[rule.Name] = n
		driver.AddRule(sarif.NewReportingDescriptor().WithID(rule.Name).
			WithShortDescription(sarif.NewMultiformatMessageString().WithText(rule.Summary)).
			WithHelp(sarif.NewMultiformatMessageString().WithText(rule.Doc).WithMarkdown(rule.Doc)).
			WithDefaultConfiguration(sarif.NewReportingConfiguration().WithLevel(sarifLevel(rule.Severity))))
	}
	run := sarif.NewRun().WithTool(sarif.NewTool().WithDriver(driver)).WithColumnKind("unicodeCodePoints").
		AddInvocation(sarif.NewInvocation().WithExecutionSuccessful(!r.Incomplete))
	seen := map[baseline.Key]int{}
	for _, i := range r.items {
		key := baseline.KeyOf(i.doc, i.Finding, display.Path(r.Dir, i.Span.File.Path))
		seen[key]++
		result := r.sarifResult(i).WithRuleIndex(ruleIndex[i.Rule])
		result.PartialFingerprints = map[string]string{"mcpvet/v1": fmt.Sprintf("%.16x:%d", sha256.Sum256(fmt.Appendf(nil, "%q", key)), seen[key])}
		run.Results = append(run.Results, result)
	}
	log := sarif.NewReport()
	log.AddRun(run)
	return display.JSON(w, log)
}

func (r *Report) sarifResult(i item) *sarif.Result {
	result := sarif.NewResult().WithRuleID(i.Rule).WithLevel(sarifLevel(i.Severity)).
		WithMessage(sarifMessage(i.fullMessage())).AddLocation(r.sarifLocation(i.Span))
	for n, related := range i.related() {
		result.AddRelatedLocation(r.sarifLocation(related.Span).WithID(n).WithMessage(sarifMessage(display.Text(related.Message))))
	}
	for _, fix := range i.offers() {
		if !slices.ContainsFunc(fix.edits, func(edit lint.Edit) bool { return !fitForSARIF(i.doc, edit) }) {
			result.Fixes = append(result.Fixes, r.sarifFix(fix))
		}
	}
	return result
}

// fitForSARIF refuses an edit that would copy a secret into the report, or that has no line and column.
func fitForSARIF(doc *lint.Document, edit lint.Edit) bool {
	// An edit that rewrites a secret may hold it in a form that no mask knows.
	return mask(doc, edit.Text) == edit.Text && doc.Mask(edit.Span.Text()) == edit.Span.Text() && !strings.HasPrefix(edit.Span.Text(), byteOrderMark)
}

func (r *Report) sarifFix(fix offer) *sarif.Fix {
	result := sarif.NewFix().WithDescription(sarifMessage(display.Text(fix.Title)))
	changes := map[*tree.File]*sarif.ArtifactChange{}
	for _, edit := range fix.edits {
		at := r.sarifLocation(edit.Span).PhysicalLocation
		if changes[edit.Span.File] == nil {
			changes[edit.Span.File] = sarif.NewArtifactChange().WithArtifactLocation(at.ArtifactLocation)
			result.AddArtifactChange(changes[edit.Span.File])
		}
		changes[edit.Span.File].AddReplacement(sarif.NewReplacement().WithDeletedRegion(at.Region).
			WithInsertedContent(sarif.NewArtifactContent().WithText(edit.Text)))
	}
	return result
}

func (r *Report) sarifLocation(span tree.Span) *sarif.Location {
	at := r.place(span)
	uri := url.URL{Path: at.File}
	if filepath.IsAbs(at.File) {
		uri = url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(at.File, "/")}
	}
	return sarif.NewLocation().WithPhysicalLocation(sarif.NewPhysicalLocation().
		WithArtifactLocation(sarif.NewArtifactLocation().WithURI(uri.String())).
		WithRegion(sarif.NewRegion().WithStartLine(at.Line).WithStartColumn(at.Column).WithEndLine(at.EndLine).WithEndColumn(at.EndColumn)))
}

// sarifMessage escapes brackets, which SARIF reads as links.
func sarifMessage(text string) *sarif.Message {
	return sarif.NewMessage().WithText(strings.ReplaceAll(text, "](", `\](`))
}

func sarifLevel(level lint.Severity) string {
	if level == lint.Info {
		return "note"
	}
	return max(level, lint.Warning).String()
}
