package survey

import (
	"slices"
	"strings"

	"github.com/mcpvet/mcpvet/analyzer/internal/eval"
	"github.com/mcpvet/mcpvet/analyzer/internal/ir"
	"github.com/mcpvet/mcpvet/analyzer/internal/sdk"
	"github.com/mcpvet/mcpvet/analyzer/internal/world"
)

// The steps that one entry into a program may take: a fixed number, and more for each function.
const (
	baseSteps    = 4_000_000
	stepsPerFunc = 2_000
)

// run is one evaluation of a program, from one main function or from a library's exported ones.
type run struct {
	*world.World
	graph *graph
	// label names the main package, and is "" for a library.
	label string
	// cut is set when an entry ran out of steps.
	cut      bool
	conducts map[*world.Tool]*world.Conduct
}

func (s *survey) newRun(g *graph, label string) *run {
	r := &run{World: world.New(g.program, s.Versions, s.sources, g.relevant), graph: g, label: label}
	for _, pkg := range g.program.Packages {
		for _, index := range pkg.Inits {
			r.enter(pkg.Funcs[index], 0)
		}
	}
	return r
}

func (r *run) start(do func()) {
	r.cut = !r.Start(baseSteps+stepsPerFunc*r.graph.size, do) || r.cut
}

// enter calls a function with unknown arguments of an origin.
func (r *run) enter(def *ir.Func, origin eval.Origin) (result eval.Value) {
	fn := r.FuncOf(def)
	r.start(func() { result = r.Invoke(fn, r.Arguments(fn, parameterOf(def, origin))...) })
	return result
}

func parameterOf(def *ir.Func, origin eval.Origin) *eval.Unknown {
	return &eval.Unknown{Origin: origin, Why: "is a parameter of " + def.Name, At: def.Span(def.At)}
}

// resume calls the functions that were handed to other modules, such as a command's Run, and that lead to a server.
// With all, it also calls those that nothing was seen to take.
func (r *run) resume(all bool) {
	for i := 0; i < len(r.Pending); i++ {
		p := r.Pending[i]
		if p.Called() || !p.Escaped && !all || !r.graph.serving[p.Func.Def] {
			continue
		}
		r.ForgetPrints()
		r.start(func() {
			r.RunHooks()
			r.Resume(p, r.Arguments(p.Func, parameterOf(p.Func.Def, eval.FromDependency)))
		})
	}
}

// runMain evaluates a main package.
func (s *survey) runMain(main *ir.Package, g *graph) *run {
	r := s.newRun(g, main.Path)
	if fn := g.program.Func(main.Path + ".main"); fn != nil {
		r.enter(fn, 0)
	}
	r.resume(false)
	r.enterEach(g.reflectedEntries(), eval.FromDependency)
	if len(r.Tools) == 0 && len(r.Unresolved) == 0 {
		r.resume(true)
	}
	if !r.exact() {
		live := g.live(false, []*ir.Package{main})
		r.enterEach(g.functions(func(fn *ir.Func) bool { return live[fn] && g.registering[fn] }), eval.FromDependency)
		r.salvage(live)
	}
	return r
}

// runLibrary evaluates what importers of the packages may call.
func (s *survey) runLibrary(packages []*ir.Package, g *graph) *run {
	r := s.newRun(g, "")
	r.Expose()
	r.enterEach(g.functions(func(fn *ir.Func) bool {
		return fn.Exported && g.serving[fn] && slices.Contains(packages, fn.Package())
	}), eval.FromImporter)
	if !s.Unit {
		r.salvage(g.live(true, packages))
	}
	return r
}

// enterEach calls those of the functions that have not run, the outermost first.
func (r *run) enterEach(functions []*ir.Func, origin eval.Origin) {
	for _, fn := range r.graph.outermostFirst(functions) {
		if !r.Ran(fn) && !fn.Literal {
			r.ForgetPrints()
			r.enter(fn, origin)
			r.resume(false)
		}
	}
}

// exact reports whether every way to a registration was followed.
func (r *run) exact() bool {
	return r.Served && !r.cut && !slices.ContainsFunc(r.Unresolved, func(u world.Unresolved) bool { return u.Path.Unusual() == 0 }) &&
		len(r.Tools) > 0 && !r.LostServer
}

// observe simulates a call of each tool, and of those that such calls register.
func (r *run) observe(wanted func(*world.Tool) bool) {
	r.conducts = map[*world.Tool]*world.Conduct{}
	for i := 0; i < len(r.Tools); i++ {
		if tool := r.Tools[i]; tool.Handler != nil && wanted(tool) {
			r.conducts[tool] = r.Observe(tool)
		}
	}
}

// graph tells which functions of a program have to do with tools.
type graph struct {
	program *ir.Program
	size    int
	// Each holds the functions from which mentions lead to something of the SDK.
	declaring, registering, serving, relevant map[*ir.Func]bool
}

func newGraph(program *ir.Program) *graph {
	g := &graph{
		program:     program,
		declaring:   program.Reaching(sdk.Declares),
		registering: program.Reaching(sdk.Registers),
		serving:     program.Reaching(func(id string) bool { return sdk.Registers(id) || sdk.ServesStdio(id) }),
		relevant: program.Reaching(func(id string) bool {
			return sdk.Declares(id) || sdk.Registers(id) || strings.Contains(id, "/jsonschema.")
		}),
	}
	for _, pkg := range program.Packages {
		g.size += len(pkg.Funcs)
	}
	return g
}

func (g *graph) functions(wanted func(*ir.Func) bool) (functions []*ir.Func) {
	for _, pkg := range g.program.Packages {
		for _, fn := range pkg.Funcs {
			if wanted(fn) {
				functions = append(functions, fn)
			}
		}
	}
	return functions
}

// outermostFirst orders functions so that, cycles aside, each comes before those that it mentions.
func (g *graph) outermostFirst(functions []*ir.Func) (ordered []*ir.Func) {
	wanted, seen := map[*ir.Func]bool{}, map[*ir.Func]bool{}
	for _, fn := range functions {
		wanted[fn] = true
	}
	var visit func(*ir.Func)
	visit = func(fn *ir.Func) {
		if seen[fn] {
			return
		}
		seen[fn] = true
		for _, caller := range g.program.Callers(fn) {
			visit(caller)
		}
		if wanted[fn] {
			ordered = append(ordered, fn)
		}
	}
	for _, fn := range functions {
		visit(fn)
	}
	return ordered
}

// reflectedEntries are the exported methods that set up a server and that nothing calls but, it seems, a framework.
func (g *graph) reflectedEntries() []*ir.Func {
	making := g.program.Reaching(sdk.MakesServer)
	return g.functions(func(fn *ir.Func) bool {
		byFramework := len(g.program.Callers(fn)) == 0 || slices.Contains([]string{"Run", "Execute", "ServeHTTP"}, ir.Base(fn.ID))
		return fn.Method && fn.Exported && making[fn] && g.registering[fn] && byFramework
	})
}

// live returns the functions that the packages' main functions, and with exported their importers, may come to.
func (g *graph) live(exported bool, packages []*ir.Package) map[*ir.Func]bool {
	methods := map[string][]*ir.Func{}
	queue := append(g.reflectedEntries(), g.functions(func(fn *ir.Func) bool {
		if fn.Method {
			methods["."+ir.Base(fn.ID)] = append(methods["."+ir.Base(fn.ID)], fn)
		}
		pkg := fn.Package()
		return strings.HasPrefix(fn.ID, pkg.Path+".init#") ||
			(pkg.Main && fn.ID == pkg.Path+".main" || !pkg.Main && exported && fn.Exported) && slices.Contains(packages, pkg)
	})...)
	live := map[*ir.Func]bool{}
	for len(queue) > 0 {
		fn := queue[0]
		if queue = queue[1:]; fn == nil || live[fn] {
			continue
		}
		live[fn] = true
		for _, ref := range fn.Refs {
			queue = append(append(queue, g.program.Func(ref)), methods[ref]...)
			delete(methods, ref)
		}
	}
	return live
}
