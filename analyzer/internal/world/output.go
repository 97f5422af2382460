package world

import (
	"slices"
	"strings"

	"github.com/mcpvet/mcpvet/analyzer/internal/eval"
	"github.com/mcpvet/mcpvet/analyzer/internal/ir"
)

// Print is a write to standard output.
type Print struct {
	Site *eval.Site
	path eval.Path
}

func (w *World) print(site *eval.Site) {
	if w.conduct == nil {
		w.pending = append(w.pending, Print{site, w.Path()})
	} else if !w.Provisional() {
		w.conduct.Prints = append(w.conduct.Prints, Print{Site: site})
	}
}

// serveStdio keeps the earlier prints that cannot be avoided on the way here. Those that can be
// are most often a usage or a version, after which the program ends.
func (w *World) serveStdio() {
	w.Stdio, w.Served = true, true
	for _, p := range w.pending {
		if p.path.Taken() && !slices.ContainsFunc(w.Prints, func(other Print) bool { return other.Site == p.Site }) {
			w.Prints = append(w.Prints, p)
		}
	}
}

// ForgetPrints starts a run that does not follow from what was printed so far.
func (w *World) ForgetPrints() { w.pending = nil }

// output models what writes to standard output, or wraps a writer that does.
func (w *World) output(path, name string) model {
	base := ir.Base(name)
	isLogger := oneOf(path, "log", "log/slog", "github.com/sirupsen/logrus")
	writes := func(c *eval.Call, writer eval.Value) {
		if writer != nil && hasRole(writer, stdout) {
			w.print(c.Site())
		}
	}
	switch {
	case path == "fmt" && strings.HasPrefix(name, "Print"):
		return func(c *eval.Call) eval.Value {
			writes(c, w.Global("os.Stdout", ir.Invalid))
			return c.Unknown(0)
		}
	case path == "fmt" && strings.HasPrefix(name, "Fprint"), path == "io" && oneOf(name, "WriteString", "Copy"):
		return func(c *eval.Call) eval.Value {
			writes(c, c.Arg(0))
			w.writeFormatted(c)
			return c.Unknown(0)
		}
	case path == "os" && oneOf(name, "File.Write", "File.WriteString"), path == "io" && name == "Writer.Write":
		return func(c *eval.Call) eval.Value { writes(c, c.Arg(0)); return nil }
	case path == "encoding/json" && name == "Encoder.Encode":
		return func(c *eval.Call) eval.Value { writes(c, c.Arg(0)); return nil }
	case path == "encoding/json" && name == "NewEncoder", path == "io" && name == "MultiWriter",
		isLogger && oneOf(base, "New", "NewTextHandler", "NewJSONHandler", "With", "WithGroup") && !strings.HasSuffix(path, "logrus"):
		return w.wrapWriter
	case isLogger && oneOf(name, "SetOutput", "SetDefault"):
		return func(c *eval.Call) eval.Value { w.Store(w.logOutput(path), c.Arg(0)); return done() }
	case isLogger && hasPrefix(base, "Fatal", "Panic"), path == "os" && name == "Exit", strings.Contains(path, "log") && hasPrefix(base, "Fatal") && !strings.Contains(path, "zerolog"):
		return func(c *eval.Call) eval.Value { c.Exit(); return done() }
	case isLogger && hasPrefix(base, "Print", "Info", "Warn", "Error"):
		return func(c *eval.Call) eval.Value {
			if base != name {
				writes(c, c.Arg(0))
			} else {
				writes(c, w.Load(w.logOutput(path)))
			}
			return c.Unknown(0)
		}
	}
	return nil
}

// logOutput returns the variable that holds where a logging package's own functions write.
func (w *World) logOutput(path string) eval.Value {
	return w.Variable(strings.TrimSuffix(path, "/slog") + ".output")
}

func (w *World) wrapWriter(c *eval.Call) eval.Value {
	writer := c.Arg(0)
	if c.Name == "io.MultiWriter" {
		for _, item := range w.Items(writer) {
			if item.Certain() && hasRole(item.Value(), stdout) {
				writer = item.Value()
			}
		}
	}
	return w.Split(writer, func(writer eval.Value) eval.Value {
		wrapped := &eval.Unknown{Typed: eval.Typed{Type: c.Result}, Origin: eval.FromDependency, NonZero: true}
		if hasRole(writer, stdout) {
			wrapped.Role = stdout
		}
		return wrapped
	})
}
