package configrules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpvet/mcpvet/internal/cmdline"
	"github.com/mcpvet/mcpvet/internal/hosts"
	"github.com/mcpvet/mcpvet/lint"
	"github.com/mcpvet/mcpvet/lint/tree"
)

func launcherFlags() *lint.Rule {
	return &lint.Rule{
		Name:     "launcher-flags",
		Severity: lint.Error,
		Summary:  "docker, podman, cmd, a shell or npx with flags that keep the server from working",
		Doc: "A local server talks over its standard input and output. A container has no input without `-i`, is refused or garbled with `-t`, " +
			"and lets go of both with `-d`. `cmd` without `/c` opens a prompt, and `sh -c` runs only the one string after it.\n\n" +
			"The entry's `env` goes to the engine's client, and reaches the container only through `-e`: that is a warning, with an unsafe fix. " +
			"`npx` without `-y` is info, since it asks before installing only in a terminal.",
		Bad:      claudeExample(`"news": {"command": "docker", "args": ["run", "--rm", "example/news:1"]}`),
		Good:     claudeExample(`"news": {"command": "docker", "args": ["run", "-i", "--rm", "example/news:1"]}`),
		Document: onEntries(checkLauncherFlags),
	}
}

func checkLauncherFlags(e entry) {
	argv := hosts.Argv(e.Server)
	if len(argv) == 0 || e.isRemote() || e.Node.Partial || e.Args != nil && !e.Args.Is(tree.Array) || e.Args != nil && e.Args.Partial {
		return
	}
	if run := containerRunOf(argv); run != nil && run.isSound() {
		e.checkContainerStreams(run)
		e.checkContainerEnv(run)
	}
	has := func(test func(string) bool) bool {
		return slices.ContainsFunc(argv[1:], func(word *tree.Node) bool { return test(strings.ToLower(word.Str())) })
	}
	switch name := program(argv[0]); {
	case len(argv) == 1:
		e.checkBareLauncher(argv[0])
	case name == "cmd" && !has(func(word string) bool { return hasAnyPrefix(word, "/c", "/k", "//c", "/r") }):
		f := lint.Finding{Span: argv[0].Span, Message: `without "/c", cmd opens a prompt and does not run its arguments`}
		f.Fixes = safeFix(`Add "/c"`, lint.Insert{Array: argv[1].Parent, Index: indexOf(argv[1]), Values: []any{"/c"}})
		if slices.Contains([]string{"C:/", "-c", `\c`}, argv[1].Text) { // Git Bash turns /c into a drive.
			f.Span, f.Fixes = argv[1].Span, safeFix(`Change to "/c"`, lint.Replace{Node: argv[1], Value: "/c"})
		}
		e.report(f)
	case isPOSIXShell(name):
		e.checkScript(argv)
	case name == "npx" && argv[1].Is(tree.String) && !has(func(word string) bool { return hasAnyPrefix(word, "-y", "--yes", "--no") }):
		if spec := packageOf(argv); spec != nil && !isLocalTool(spec.Text) {
			e.report(lint.Finding{
				Severity: lint.Info, Span: argv[0].Span, Message: `without "-y", npx may stop to ask before it installs the package`,
				Fixes: unsafeFix(`Add "-y"`, lint.Insert{Array: argv[1].Parent, Index: indexOf(argv[1]), Values: []any{"-y"}}),
			})
		}
	}
}

// checkBareLauncher finds a launcher with nothing to launch.
func (e entry) checkBareLauncher(command *tree.Node) {
	mayGetArgs := e.host.Merge.PerField || slices.ContainsFunc(e.Node.Children, func(member *tree.Node) bool {
		return member != e.Args && member != e.Command && member.Is(tree.Array) && e.host.Key(member.Key) == nil
	})
	if name := program(command); isLauncher(name) && !mayGetArgs {
		e.report(lint.Finding{Span: command.Span, Message: name + " is given nothing to run, so no server starts"})
	}
}

func (e entry) checkScript(argv []*tree.Node) {
	at := shellStart(argv)
	if at+1 >= len(argv) || !isScriptFlag(argv[at-1].Str()) || strings.ContainsAny(argv[at].Str(), "$") || isFlag(argv[at].Str()) || argv[at].Text == "--" {
		return
	}
	f := lint.Finding{
		Severity: lint.Warning, Span: argv[at+1].Span,
		Message: fmt.Sprintf("the shell runs only the one string after %q, and drops the arguments from here on", argv[at-1].Text),
	}
	script, intents := argv[at].Text, []lint.Intent{}
	for _, word := range argv[at+1:] {
		if script += " "; isShellOperator(word.Text) {
			script += word.Text
		} else {
			script += cmdline.Join([]string{word.Text})
		}
		intents = append(intents, lint.Remove{Node: word})
	}
	f.Fixes = unsafeFix("Join them into one script", append(intents, lint.Replace{Node: argv[at], Value: script})...)
	e.report(f)
}

func (r *containerRun) insert(before int, words ...string) lint.Intent {
	return lint.Insert{Array: r.argv[r.verb].Parent, Index: indexOf(r.argv[r.verb]) + before - r.verb, Values: items(words)}
}

// without returns the intent that takes a switch out of its word.
func without(option *containerOption) lint.Intent {
	if word := option.word.Text; !strings.HasPrefix(word, "--") && len(word) > 2 && option.value == "" {
		return lint.Replace{Node: option.word, Value: strings.Replace(word, option.name[1:], "", 1)}
	}
	return lint.Remove{Node: option.word}
}

func (e entry) checkContainerStreams(run *containerRun) {
	if detach := run.on("-d", "--detach"); detach != nil {
		e.report(lint.Finding{
			Span: detach.word.Span, Message: fmt.Sprintf("with %q the container runs in the background, and the host loses it at once", detach.name),
			Fixes: unsafeFix("Remove "+quote(detach.name), without(detach)),
		})
	}
	if tty := run.on("-t", "--tty"); tty != nil {
		e.report(lint.Finding{
			Span: tty.word.Span, Message: fmt.Sprintf("%q asks for a terminal, which a host does not have, so the container is refused or its messages are garbled", tty.name),
			Fixes: safeFix("Remove "+quote(tty.name), without(tty)),
		})
	}
	if run.on("-i", "--interactive") == nil {
		f := lint.Finding{Span: run.argv[run.verb].Span, Message: `without "-i" the container has no standard input, so the server ends at once`}
		if !slices.ContainsFunc(run.options, func(o containerOption) bool { return o.name == "-i" || o.name == "--interactive" }) {
			f.Fixes = safeFix(`Add "-i"`, run.insert(run.verb+1, "-i"))
		}
		e.report(f)
	}
}

func (e entry) checkContainerEnv(run *containerRun) {
	if len(e.Env.Members()) == 0 || run.on("--env-file", "--env-host") != nil || run.image == len(run.argv) {
		return
	}
	used := map[string]bool{}
	var prefixes []string
	for _, option := range run.options {
		if name, _, _ := strings.Cut(option.value, "="); option.name == "-e" || option.name == "--env" {
			if used[strings.TrimSpace(name)] = true; strings.HasSuffix(name, "*") {
				prefixes = append(prefixes, strings.TrimSuffix(name, "*"))
			}
		}
	}
	for _, word := range run.argv {
		for _, ref := range hosts.References(word.Text) {
			used[ref.Name] = true
		}
	}
	var lost []*tree.Node
	var flags []string
	for _, variable := range e.Env.Members() {
		if !used[variable.Key] && !hasAnyPrefix(variable.Key, prefixes...) && !isForEngine(variable.Key) {
			lost, flags = append(lost, variable), append(flags, "-e", variable.Key)
		}
	}
	if len(lost) == 0 {
		return
	}
	what := lost[0].Key + " never reaches"
	if len(lost) > 1 {
		what = fmt.Sprintf("%s and %d more never reach", lost[0].Key, len(lost)-1)
	}
	e.report(lint.Finding{
		Severity: lint.Warning, Span: lost[0].Label(), Message: what + ` the container, which gets only the variables that "-e" names before the image`,
		Fixes: unsafeFix(`Pass on with "-e"`, run.insert(run.image, flags...)),
	})
}

// isForEngine knows the variables that the engine's client reads itself.
func isForEngine(name string) bool {
	name = strings.ToUpper(name)
	return hasAnyPrefix(name, "DOCKER_", "PODMAN_", "CONTAINER_", "CONTAINERS_", "CONTAINERD_", "BUILDKIT_", "XDG_", "PROGRAM", "MSYS", "WSL") ||
		slices.Contains([]string{"PATH", "HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "SYSTEMROOT", "TMPDIR", "SSH_AUTH_SOCK", "REGISTRY_AUTH_FILE"}, name)
}
