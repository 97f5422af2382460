package configrules

import (
	"slices"
	"strings"

	"github.com/mcpvet/mcpvet/lint/tree"
)

// containerRun is a command line of docker or podman that starts a process in a container.
type containerRun struct {
	argv []*tree.Node
	// verb and image are indexes in argv. The image's is len(argv) when there is none.
	verb, image int
	options     []containerOption
}

type containerOption struct {
	// name is a long option with its dashes, or one letter of a cluster with one.
	name, value string
	// word holds the name, and valueWord the value.
	word, valueWord *tree.Node
}

// containerRunOf returns nil unless argv is "docker run" or "docker exec", perhaps behind a wrapper.
func containerRunOf(argv []*tree.Node) *containerRun {
	at := slices.IndexFunc(argv, func(word *tree.Node) bool { return isContainerEngine(program(word)) })
	if at < 0 || at > 0 && !slices.Contains([]string{"cmd", "wsl", "sudo", "env"}, program(argv[0])) {
		return nil
	}
	for at++; at < len(argv) && (isFlag(argv[at].Str()) || argv[at].Str() == "container"); at++ {
		if slices.Contains([]string{"--context", "-c", "-H", "--host", "--config", "--log-level", "--connection", "--url"}, argv[at].Text) {
			at++
		}
	}
	if at >= len(argv) || argv[at].Str() != "run" && argv[at].Str() != "exec" {
		return nil
	}
	run := &containerRun{argv: argv, verb: at}
	for at++; at < len(argv) && isFlag(argv[at].Str()); at++ {
		if run.readOption(argv[at]) && at+1 < len(argv) {
			at++
			last := &run.options[len(run.options)-1]
			last.value, last.valueWord = argv[at].Text, argv[at]
		}
	}
	run.image = min(at, len(argv))
	return run
}

// readOption adds the options of one word, and reports whether the next word is the value of the last.
func (r *containerRun) readOption(word *tree.Node) bool {
	add := func(name, value string) { r.options = append(r.options, containerOption{name, value, word, word}) }
	if strings.HasPrefix(word.Text, "--") {
		name, value, hasValue := strings.Cut(word.Text, "=")
		add(name, value)
		return !hasValue && !isContainerSwitch(name)
	}
	for i := 1; i < len(word.Text); i++ {
		name, rest := "-"+word.Text[i:i+1], word.Text[i+1:]
		if !strings.Contains("itdPq", name[1:]) || strings.HasPrefix(rest, "=") {
			add(name, strings.TrimPrefix(rest, "="))
			return rest == ""
		}
		add(name, "")
	}
	return false
}

// isContainerSwitch knows the long options that take no value.
func isContainerSwitch(name string) bool {
	return slices.Contains([]string{
		"--interactive", "--tty", "--detach", "--rm", "--init", "--privileged", "--read-only", "--publish-all", "--quiet", "--no-healthcheck",
		"--oom-kill-disable", "--sig-proxy", "--disable-content-trust", "--use-api-socket", "--env-host", "--replace", "--rmi", "--no-hosts",
		"--http-proxy", "--read-only-tmpfs", "--tls-verify", "--unsetenv-all", "--rootfs", "--latest",
	}, name)
}

// on returns the first of the named switches that is set, or nil.
func (r *containerRun) on(names ...string) *containerOption {
	for i, option := range r.options {
		if slices.Contains(names, option.name) && option.value != "false" {
			return &r.options[i]
		}
	}
	return nil
}

// isSound is false when a word is one that another rule must mend first, so that the options cannot be told.
func (r *containerRun) isSound() bool {
	return !slices.ContainsFunc(r.argv[r.verb:min(r.image+1, len(r.argv))], func(word *tree.Node) bool {
		name, _, _ := strings.Cut(word.Text, "=")
		return !word.Known() || isFlag(name) && strings.Contains(name, " ") || isLongDashFlag(name)
	})
}
