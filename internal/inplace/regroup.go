package inplace

// A regrouping is a pass after which each round's share of a panel is one run. Panels are consecutive parts of the old
// array, and none is larger than the first. That goes to the stage, each other into the room that those before it
// have left, and at last the first goes behind them. Padding is squeezed out on the way.
type regrouping struct {
	total, step int // the bytes of the array, and of a panel
	gather      func(panel int, to, buffer []byte)
}

// place returns where a panel ends up.
func (g *regrouping) place(panel int) int {
	if panel == 0 {
		return g.total - g.step
	}
	return (panel - 1) * g.step
}

func (g *regrouping) run(buffer, stage []byte) {
	g.gather(0, stage, buffer)
	for panel := 1; panel*g.step < g.total; panel++ {
		g.gather(panel, buffer[g.place(panel):], buffer)
	}
	copyCached(buffer[g.place(0):], stage[:g.step])
}
