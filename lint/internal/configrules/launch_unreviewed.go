package configrules

import (
	"github.com/mcpvet/mcpvet/internal/cmdline"
	"github.com/mcpvet/mcpvet/internal/secret"
	"github.com/mcpvet/mcpvet/lint"
)

func launchUnreviewed() *lint.Rule {
	config := claudeExample(`"notes": {"command": "node", "args": ["tools/notes.js"]}`)
	return &lint.Rule{
		Name:     "launch-unreviewed",
		Severity: lint.Info,
		Pinned:   true,
		Summary:  "a server in a repository's config that you have not reviewed",
		Doc: "A repository's config names a process to start with your rights, and anyone may have written it. " +
			"Read the launch, then record it with `mcpvet trust` or the editor's action; `launch-changed` tells you when it changes.\n\n" +
			"The rule runs only in the editor and with `-user`. A repository's settings, comments and baseline cannot silence it. " +
			"It warns, and does not stop a host from starting the server.",
		Bad:  config,
		Good: config + "-- $ mcpvet trust .mcp.json --\n-- $ mcpvet check -user --\n",
		Document: onEntries(func(e entry) {
			if e.Trust == lint.Unreviewed {
				e.report(lint.Finding{Message: "you have not reviewed " + e.subject() + ", which " + e.whatItDoes(), Remedy: reviewRemedy})
			}
		}),
	}
}

const reviewRemedy = `See the whole launch with "mcpvet servers", and record your review with "mcpvet trust FILE SERVER".`

// whatItDoes shows the launch, without its secrets.
func (e entry) whatItDoes() string {
	launch := secret.MaskLaunch(e.doc, e.host.Launch(e.Server))
	switch {
	case launch.URL != "" && (e.isRemote() || launch.Command == ""):
		return "connects to " + launch.URL
	case launch.Command != "":
		return "runs: " + cmdline.Join(launch.Words())
	}
	return "sets up a launch that is defined elsewhere"
}
