package trace_test

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/riffle-go/riffle"
	. "github.com/riffle-go/riffle/internal/ranktest"
	"github.com/riffle-go/riffle/route"
)

const (
	traceVar = "RIFFLE_TRACE"
	ranks    = 3
	items    = 20000
)

var names = []string{"plain", `a "b", \c`, "two\nlines", "bad \xff byte", "=1+1", "@x", "-2", "'", "007", "True", "sept2", "marker 2", "<é>\x01"}

func TestMain(m *testing.M) {
	Programs{"work": work, "fail": fail, "linger": linger}.Serve()
	m.Run()
}

// ring sends rank r's r+1 times n items to the next rank.
func ring(c *riffle.Comm, name string, n int) *route.Plan {
	return Must(route.New(c, slices.Repeat([]int{(c.Rank() + 1) % c.Size()}, n*(c.Rank()+1)), riffle.Named(name)))
}

func start(r *route.Plan) riffle.Request {
	return Must(route.StartForward(r, make([]int64, r.Len()), make([]int64, r.Items()), 1))
}

// work has a call for each name in flight, and ends them in the order that they began, so that they do not nest.
func work(c *riffle.Comm) error {
	var requests []riffle.Request
	for _, name := range names {
		requests = append(requests, start(ring(c, name, items)))
	}
	for _, request := range requests {
		Check(request.Wait())
	}
	return nil
}

func fail(c *riffle.Comm) error {
	Check(cmp.Or(work(c), c.Barrier()))
	if c.Rank() == 1 {
		return errors.New("given up")
	}
	return c.Barrier()
}

func linger(c *riffle.Comm) error {
	Check(work(c))
	time.Sleep(time.Minute)
	return nil
}

// call is what both formats say about a call of route.Forward.
type call struct {
	rank                 int
	name, sent, received string
}

type event struct {
	Ph, Name, Cat string
	Ts, Dur       float64
	Pid, Tid      int
	Args          map[string]any
}

func readJSON(t *testing.T, text []byte) (calls []call) {
	t.Helper()
	var events []event
	if err := json.Unmarshal(text, &events); err != nil {
		t.Fatal(err)
	}
	rankOf, placeOf, open, phases := map[int]int{}, map[int]int{}, map[int][]event{}, 0
	slices.SortStableFunc(events, func(a, b event) int { return cmp.Compare(a.Ts, b.Ts) })
	for _, e := range events {
		if e.Name == "process_name" {
			rankOf[e.Pid] = int(e.Args["name"].(string)[len("rank ")] - '0')
		}
		if e.Name == "process_sort_index" {
			placeOf[e.Pid] = int(e.Args["sort_index"].(float64))
		}
		if e.Ph != "X" {
			continue
		}
		outer := slices.DeleteFunc(open[e.Tid], func(o event) bool { return o.Ts+o.Dur <= e.Ts+0.0005 })
		if depth := map[string]int{"call": 0, "phase": 1}[e.Cat]; len(outer) != depth || e.Ts < 0 || e.Dur <= 0 ||
			depth > 0 && (outer[0].Pid != e.Pid || e.Ts+e.Dur > outer[0].Ts+outer[0].Dur) {
			t.Fatalf("%+v does not nest in %+v", e, outer)
		}
		open[e.Tid], phases = append(outer, e), phases+len(outer)
		if e.Args["call"] == "route.Forward" {
			calls = append(calls, call{rankOf[e.Pid], e.Name, fmt.Sprint(e.Args["sent_bytes"]), fmt.Sprint(e.Args["received_bytes"])})
		}
	}
	for pid, rank := range rankOf {
		if placeOf[pid] != rank {
			t.Errorf("rank %d is shown in place %d", rank, placeOf[pid])
		}
	}
	if phases == 0 || !slices.ContainsFunc(events, func(e event) bool { return e.Ph == "C" && e.Args["bytes"].(float64) > 1e6 }) {
		t.Error("there are no phases, or no readings of memory")
	}
	return calls
}

func readCSV(t *testing.T, text []byte) (calls []call) {
	t.Helper()
	rows := Must(csv.NewReader(bytes.NewReader(text)).ReadAll())
	for _, row := range rows[1:] {
		cell := func(column string) string { return row[slices.Index(rows[0], column)] }
		if cell("call") != "route.Forward" {
			continue
		}
		c := call{int(cell("rank")[0] - '0'), strings.TrimPrefix(cell("plan"), "'"), cell("sent_bytes"), cell("received_bytes")}
		traffic := []string{fmt.Sprintf("%d=%s/0", (c.rank+1)%ranks, c.sent), fmt.Sprintf("%d=0/%s", (c.rank+ranks-1)%ranks, c.received)}
		slices.Sort(traffic)
		if misread := strings.ContainsAny(c.name[:1], "=+-@0'<") || c.name == "True" || c.name == "sept2"; misread != (cell("plan") != c.name) ||
			cell("peers") != "2" || cell("traffic") != strings.Join(traffic, " ") || len(cell("resident_bytes")) < 7 {
			t.Errorf("a row is %q", row)
		}
		calls = append(calls, c)
	}
	return calls
}

// hasWork checks that a trace has each rank's calls in work, once.
func hasWork(t *testing.T, format string, text []byte) {
	t.Helper()
	var want []call
	for rank := range ranks {
		for _, name := range names {
			want = append(want, call{rank, strings.ReplaceAll(name, "\xff", "\uFFFD"), fmt.Sprint(8 * items * (rank + 1)), fmt.Sprint(8 * items * ((rank+ranks-1)%ranks + 1))})
		}
	}
	got := map[string]func(*testing.T, []byte) []call{".json": readJSON, ".csv": readCSV}[format](t, text)
	for _, calls := range [][]call{got, want} {
		slices.SortFunc(calls, func(a, b call) int { return cmp.Or(a.rank-b.rank, strings.Compare(a.name, b.name)) })
	}
	if err := Equal("the calls", got, want); err != nil {
		t.Error(err)
	}
}

// leaves checks that some runs leave exactly the named traces, the first of which they are asked for.
func leaves(t *testing.T, run func(), files ...string) {
	t.Helper()
	dir := t.TempDir()
	t.Setenv(traceVar, filepath.Join(dir, files[0]))
	run()
	if found := Must(os.ReadDir(dir)); len(found) != len(files) {
		t.Fatalf("the directory has %v, want %v", found, files)
	}
	for _, name := range files {
		hasWork(t, filepath.Ext(name), Must(os.ReadFile(filepath.Join(dir, name))))
	}
}

func TestGoroutines(t *testing.T) {
	for _, name := range []string{"t.json", "t.csv"} {
		leaves(t, func() { Check(riffle.Run(t.Context(), ranks, work)) }, name)
		leaves(t, func() {
			if err := riffle.Run(t.Context(), ranks, fail); err == nil || !strings.Contains(err.Error(), "given up") {
				t.Errorf("the error is %v", err)
			}
		}, name)
	}
}

func TestUnderMPI(t *testing.T) {
	EachLauncher(t, func(t *testing.T, l Launcher) {
		for program, name := range map[string]string{"work": "t.json", "fail": "t.csv"} {
			leaves(t, func() {
				if out, err := l.Program(ranks, program); (err != nil) != (program == "fail") || err != nil && strings.Count(out, "given up") != 1 {
					t.Errorf("%s: %v\n%s", program, err, out)
				}
			}, name)
		}
		if out, err := l.Program(2, "linger", traceVar+"=/nowhere/t.json"); err == nil || strings.Count(out, "cannot write /nowhere/t.json") != 1 {
			t.Errorf("%v\n%s", err, out)
		}
	})
}

func TestEachWorldHasItsOwnFile(t *testing.T) {
	leaves(t, func() {
		var worlds sync.WaitGroup
		for range 3 {
			worlds.Go(func() { Check(riffle.Run(t.Context(), ranks, work)) })
		}
		worlds.Wait()
	}, "t.json", "t.2.json", "t.3.json")
}

func TestUnwritablePathFailsFirst(t *testing.T) {
	for _, path := range []string{t.TempDir(), filepath.Join(t.TempDir(), "missing", "t.csv")} {
		t.Setenv(traceVar, path)
		err := riffle.Run(t.Context(), ranks, func(*riffle.Comm) error { panic("the ranks ran") })
		if err == nil || !strings.Contains(err.Error(), "cannot write "+path) {
			t.Errorf("the error is %v", err)
		}
	}
}

func TestCallInFlightAtAPanicIsRecorded(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.csv")
	t.Setenv(traceVar, path)
	err := riffle.Run(t.Context(), 1, func(c *riffle.Comm) error {
		start(ring(c, "last", 1))
		panic("now")
	})
	if text := Must(os.ReadFile(path)); err == nil || !bytes.Contains(text, []byte("0,last,route.Forward,")) {
		t.Errorf("the error is %v, and the trace\n%s", err, text)
	}
}

func TestKilledProcessLeavesAPartThatIsATrace(t *testing.T) {
	dir := t.TempDir()
	cmd := exec.Command(Must(os.Executable()))
	cmd.Env = append(cmd.Environ(), "RIFFLE_TEST_PROGRAM=linger", fmt.Sprint("RIFFLE_RANKS=", ranks), traceVar+"="+filepath.Join(dir, "t.json"))
	Check(cmd.Start())
	var text []byte
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if parts := Must(filepath.Glob(filepath.Join(dir, "t.json.*.0.part"))); len(parts) == 1 {
			if text = Must(os.ReadFile(parts[0])); bytes.Count(text, []byte("route.Forward")) == ranks*len(names) && bytes.HasSuffix(text, []byte(",\n")) {
				break
			}
		}
	}
	Check(cmd.Process.Kill())
	_ = cmd.Wait()
	hasWork(t, ".json", append(bytes.TrimSuffix(text, []byte(",\n")), ']'))
}

func TestMemoryIsBounded(t *testing.T) {
	const calls = 10000
	path := filepath.Join(t.TempDir(), "t.json")
	t.Setenv(traceVar, path)
	Check(riffle.Run(t.Context(), 1, func(c *riffle.Comm) error {
		r := ring(c, "often", 1)
		heapAfter := func(calls int) int64 {
			for range calls {
				Check(start(r).Wait())
			}
			var m runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&m)
			return int64(m.HeapAlloc)
		}
		if early, late := heapAfter(1000), heapAfter(calls-1000); late-early > 200<<10 {
			return fmt.Errorf("the heap grows from %d to %d bytes", early, late)
		}
		return nil
	}))
	if n := bytes.Count(Must(os.ReadFile(path)), []byte("route.Forward")); n != calls {
		t.Errorf("the trace has %d calls, want %d", n, calls)
	}
}
