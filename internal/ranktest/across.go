package ranktest

import "testing"

// EachLauncherOnNodes runs a subtest for each launcher, whose ranks then start on fresh [Nodes].
func EachLauncherOnNodes(t *testing.T, rate Rate, test func(t *testing.T, l Launcher, nodes *Nodes)) {
	t.Helper()
	EachLauncher(t, func(t *testing.T, l Launcher) {
		nodes, err := NewNodes(rate)
		if err != nil {
			unavailable(t, "MPI is not tested between nodes: %v", err)
		}
		t.Cleanup(nodes.Close)
		l.nodes = nodes
		test(t, l, nodes)
	})
}

// AcrossNodes checks that a program succeeds under each launcher on two nodes of two ranks each, with
// settings added to its environment, and that the nodes talked over the link.
func AcrossNodes(t *testing.T, name string, env ...string) {
	t.Helper()
	EachLauncherOnNodes(t, Unlimited, func(t *testing.T, l Launcher, nodes *Nodes) {
		if out, err := l.Program(4, name, env...); err != nil {
			t.Fatalf("%s: %v\n%s", name, err, out)
		}
		if sent, err := nodes.Sent(); err != nil || min(sent[0], sent[1]) == 0 {
			t.Errorf("%s bypassed the link: the nodes sent %v bytes (%v)", name, sent, err)
		}
	})
}
