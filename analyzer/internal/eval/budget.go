package eval

import (
	"cmp"
	"hash/maphash"
	"slices"
)

// The bounds on calls.
const (
	maxDepth = 200
	// maxRecursion is how often one function may be running at once, with different arguments.
	maxRecursion = 8
	// A call that costs more steps than these is not repeated with arguments that look the same.
	// At start-up the bar is high, since two results must not become one object.
	startupMemoCost, callMemoCost = 5000, 100
	// One that costs more than this has set up a whole server, and is not repeated at all.
	onceCost = 1_000_000
)

// spent reports whether the code at hand has used up its steps.
func (m *Machine) spent() bool { return m.steps > m.limit || m.steps-m.refunded > m.deadline }

// grace is how far past the limit the running functions may go to wind down.
const grace = 500_000

// tick counts a step, and ends an evaluation that does not wind down.
func (m *Machine) tick() {
	if m.steps++; m.steps > m.limit+grace && m.started {
		panic(outOfSteps)
	}
}

// refundFrom takes back the steps since a count. Middleware so never pays for the functions that it is given.
func (m *Machine) refundFrom(count int) { m.refunded = m.steps - count }

// Extend grants more steps to an entry that is bearing fruit, up to some times its first grant.
func (m *Machine) Extend(steps int) { m.limit = min(m.limit+steps, m.utmost) }

// Progress tells the machine that the code at hand matters, which renews its allowance.
func (m *Machine) Progress() {
	m.progress++
	m.deadline = max(m.deadline, m.steps-m.refunded+m.allowance)
}

// enter calls a function of the module, within the bounds.
func (m *Machine) enter(fn *Func, c *Call) Value {
	switch {
	case m.spent() || m.tooCostly[fn.Def] || c.depth() > maxDepth:
		m.Lose(c.At, outOfSteps)
		return c.Unknown(0, c.Args...)
	case m.once[fn.Def] != nil:
		return m.once[fn.Def]
	case m.recurs(fn, c.Args):
		return c.Unknown(0, c.Args...)
	case m.costly[fn.Def]:
		return m.memoized(fn, c)
	}
	start, progress := m.steps, m.progress
	result := m.within(fn, c)
	if cost := m.steps - start; m.progress == progress {
		m.costly[fn.Def] = cost > startupMemoCost || m.calling && cost > callMemoCost
	} else if cost > onceCost {
		m.once[fn.Def] = result
	}
	return result
}

// within runs a function on its own allowance of steps, if it has one. One that overruns is not
// called again, and its callers do not pay for it.
func (m *Machine) within(fn *Func, c *Call) Value {
	site, deadline, allowance, progress := m.site, m.deadline, m.allowance, m.progress
	m.site = c.Site()
	m.site.Callee = fn.Def
	m.trail += maphash.Comparable(m.seed, fn.Def)
	start := m.steps - m.refunded
	m.allowance = cmp.Or(m.World.Allowance(fn.Def), m.utmost)
	m.deadline = start + m.allowance
	result := m.run(fn, c.Args)
	cut := m.spent()
	if cut && m.steps <= m.limit {
		m.tooCostly[fn.Def] = true
		m.refundFrom(start)
	}
	m.site, m.deadline, m.allowance = site, deadline, allowance
	if m.progress != progress {
		m.Progress()
	}
	if cut {
		m.Lose(c.At, outOfSteps)
		m.halt = running
		return m.unknownOf(c.Result, m.Blur(nil, "takes too many steps to compute", c.At, c.Args...))
	}
	return result
}

const outOfSteps = "evaluation ran out of steps"

// recurs reports whether a call would only repeat one that is still running.
func (m *Machine) recurs(fn *Func, args []Value) bool {
	count := 0
	for f := m.frame; f != nil; f = f.caller {
		if f.fn != fn.Def || !slices.Equal(f.value.captured, fn.captured) {
			continue
		}
		if count++; count >= maxRecursion || slices.EqualFunc(f.args, args, indistinct) {
			return true
		}
	}
	return false
}

func indistinct(a, b Value) bool {
	vague := func(v Value) bool {
		switch v.(type) {
		case *Unknown, *Choice:
			return true
		}
		return false
	}
	return same(a, b) || vague(a) && vague(b)
}
