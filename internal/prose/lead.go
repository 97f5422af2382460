package prose

// A lead is what a sentence says before a list.
type lead struct {
	// said joins the classes of its words.
	said class
	// explicit leads call the list complete.
	explicit bool
	// empty leads have no word: the list opens its sentence.
	empty bool
}

func (l lead) has(c class) bool { return l.said&c != 0 }

// forbids reports whether the list is a sample, or is about something other than the parameter's value.
func (l lead) forbids() bool {
	return l.has(exemplifying) && !l.explicit || l.has(conditional) && !l.explicit && !l.has(choice)
}

// picks reports whether the lead names something that is chosen, or at least nothing that is made up.
func (l lead) picks() bool { return l.explicit || l.has(choice) || !l.has(freeForm) }

// leadOf reads the sentence before token first.
func (p *parser) leadOf(first int) lead {
	last := first - 1
	for k := p.kind(last); k == colon || k == opener || k == dash || k == newline && p.kind(last-1) != stop; k = p.kind(last) {
		last--
	}
	l := lead{explicit: p.closesList(last), empty: true}
	depth := 0
	for i := last; i >= 0 && last-i < maxLabel && !p.endsSentence(i); i-- {
		switch p.kind(i) {
		case closer:
			depth++
		case opener:
			depth = max(depth-1, 0)
		case word:
			if depth == 0 {
				l.said, l.empty = l.said|p.classInLead(i, last), false
			}
		}
	}
	if l.explicit && p.qualifiesCue(last) {
		l.explicit = false
	}
	return l
}

// classInLead is the class of word i in a lead that ends at last. Far from the list, "to include" and
// "to read from" say nothing about it.
func (p *parser) classInLead(i, last int) class {
	c := classOf(p.at(i))
	if p.says(i, "include", "from", "over") && (p.says(i-1, "to") || p.says(i-2, "to") || last-i > 2) {
		return c &^ (exemplifying | conditional)
	}
	return c
}

// closesList reports whether the words that end at token last call what follows complete.
func (p *parser) closesList(last int) bool {
	if p.kind(last) == closer { // "Allowed values (default first):"
		for i := last - 1; i >= 0 && last-i < maxLabel; i-- {
			if int(p.tokens[i].partner) == last {
				last = i - 1
				break
			}
		}
	}
	if p.says(last, "following", "these", "values", "options") && p.says(last-1, "of", "the", "following", "these") {
		for last > 0 && p.says(last, "following", "these", "values", "options", "the") {
			last--
		}
	}
	if p.says(last, "are", "is", "sind", "son", "sont") {
		last--
	}
	switch {
	case p.says(last, "of"):
		return p.says(last-1, "one", "either")
	case p.says(last, "be"):
		return p.says(last-1, "must", "can", "should", "may", "only")
	case p.says(last, "from", "between"):
		return p.says(last-1, "choose", "select", "pick", "chosen")
	case p.says(last, "either", "accepts"), p.is(last, valuesNoun|closing), p.is(last-1, valuesNoun) && p.is(last, closing):
		return true
	}
	return p.kind(last) == word && (p.is(last-1, closing) || p.kind(last-1) == word && p.is(last-2, closing)) // "Valid sort keys"
}

// qualifiesCue reports whether a cue that ends at token last is taken back: "Common values", "Valid values include",
// or made to depend on something: "When sorting, must be".
func (p *parser) qualifiesCue(last int) bool {
	for i := last; i >= 0 && last-i < 4 && p.kind(i) == word; i-- {
		if p.is(i, exemplifying) && !p.says(i-1, "to") || p.says(i, "some", "other", "special", "additional", "not", "known") {
			return true
		}
	}
	return false
}
