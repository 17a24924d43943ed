package world

// Scope is a public call that is made of others.
type Scope struct{ rank *rank }

// outer is what a Scope puts into the signatures and errors of the calls within it.
type outer struct {
	open   bool
	verb   Verb
	fields uint32
}

// Within makes this rank's calls, until End, parts of a call on some number of fields: they take its name,
// and ranks compare that number. The outermost Scope counts.
func (c *Comm) Within(verb Verb, fields int) Scope {
	if c.local.outer.open {
		return Scope{}
	}
	c.local.outer = outer{true, verb, uint32(fields)}
	return Scope{c.local}
}

// End ends the scope.
func (s Scope) End() {
	if s.rank != nil {
		s.rank.outer = outer{}
	}
}

// name returns the verb that the program knows a call by.
func (o outer) name(verb Verb) Verb {
	if o.open {
		return o.verb
	}
	return verb
}
