"""Times riffle's commands as whole processes beside NumPy and SciPy, checks their output, and prints a Markdown table."""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time

import numpy as np
import scipy.io
import scipy.sparse as sparse

RANKS = 2
RANDOM = np.random.default_rng(1)


def array(shape, dtype):
    def make(path):
        numbers = np.prod(shape) * np.dtype(dtype).itemsize // 8
        np.save(path, RANDOM.random(numbers).view(dtype).reshape(shape))

    return make


def matrix(pattern, block=1):
    def make(path):
        a = sparse.kron(pattern(), np.ones((block, block)), "csr")
        a.data = RANDOM.standard_normal(a.nnz)
        scipy.io.mmwrite(path, a, symmetry="general")

    return make


def scattered(n, per_row):
    rows = np.arange(n).repeat(per_row)
    return lambda: sparse.csr_array((np.ones(rows.size), (rows, RANDOM.integers(n, size=rows.size))), (n, n))


def stencil(side):
    line = sparse.diags([1.0, 1.0, 1.0], [-1, 0, 1], (side, side))
    return lambda: sparse.kronsum(sparse.kronsum(line, line), line)


def transpose(name, make, axes):
    save = f"import numpy as n; n.save(OUT, n.ascontiguousarray(n.load(IN, 'r').transpose({axes})))"
    return f"transpose {name}, axes {axes}", ".npy", make, ["transpose", "IN", "OUT", "--axes", axes], {"NumPy": [save]}


def fft(name, make, call, *flags):
    peers = {
        "NumPy": [f"import numpy as n; n.save(OUT, n.fft.{call}(n.load(IN, 'r')))"],
        "SciPy": [f"import numpy as n, scipy.fft as f; n.save(OUT, f.{call}(n.load(IN, 'r'), workers={RANKS}))"],
    }
    return " ".join(["fft", *flags, name]), ".npy", make, ["fft", "IN", "OUT", *flags], peers


def multiply(name, make, block=1):
    # The blocky form is told the block size, which riffle is not.
    forms = ["tocsr()"] + [f"tobsr(({block}, {block}))"] * (block > 1)
    scripts = [f"import scipy.io as s; a = s.mmread(IN).{form}; s.mmwrite(OUT, a @ a, symmetry='general')" for form in forms]
    return f"multiply {name}", ".mtx", make, ["multiply", "IN", "IN", "OUT"], {"SciPy": scripts}


CUBE = array((512, 512, 512), "f8")
CASES = [
    transpose("16^3 float64", array((16, 16, 16), "f8"), "2,0,1"),
    transpose("512^3 float64", CUBE, "2,1,0"),
    transpose("512^3 float64", CUBE, "1,0,2"),
    fft("512^3 float64", CUBE, "rfftn", "--real"),
    fft("256x512x512 complex128", array((256, 512, 512), "c16"), "fftn"),
    fft("16^3 complex128", array((16, 16, 16), "c16"), "fftn"),
    multiply("1000 rows, 5 random entries each", matrix(scattered(1000, 5))),
    multiply("400,000 rows, 5 random entries each", matrix(scattered(400_000, 5))),
    multiply("7-point stencil on 70^3", matrix(stencil(70))),
    multiply("100 rows, 5 random blocks of 6 each", matrix(scattered(100, 5), 6), 6),
    multiply("7-point stencil on 25^3, blocks of 5", matrix(stencil(25), 5), 5),
    multiply("200 rows, 20 random blocks of 16 each", matrix(scattered(200, 20), 16), 16),
]


def load(path):
    return np.load(path, "r") if path.endswith(".npy") else scipy.io.mmread(path, spmatrix=False).tocsr()


def check(path, want):
    got = load(path)
    pairs = zip(got, want) if path.endswith(".npy") else [(got, want)]
    if got.shape != want.shape or not all(abs(x - y).max() <= 1e-10 * abs(y).max() for x, y in pairs):
        sys.exit(f"{path} differs from the peer's result")


def race(options, source, arguments, peers):
    """Returns each column's median time in ms. Of a peer's variants, only the first round's fastest goes on."""
    out, reference = (source.replace("input", name) for name in ("output", "reference"))
    riffle = [options.riffle] + [{"IN": source, "OUT": out}.get(word, word) for word in arguments]
    columns = {
        peer: [[python, "-W", "ignore", "-c", f"IN, OUT = {source!r}, {out!r}; {script}"] for python in options.python for script in scripts]
        for peer, scripts in peers.items()
    }
    columns["goroutines"] = [riffle + ["--ranks", str(RANKS)]]
    columns["mpirun"] = [["timeout", "600", options.mpirun, "-n", str(RANKS)] + riffle]

    def run(column, command):
        # A virtual machine may give free pages back to its host, and then takes seconds a GiB to touch them again.
        np.ones(6 * os.path.getsize(source) // 8)
        start = time.perf_counter()
        subprocess.run(command, check=True)  # with a timeout it would poll, in steps of 50 ms
        elapsed = time.perf_counter() - start
        if not os.path.exists(reference):
            os.rename(out, reference)
            return 1e3 * elapsed
        if column not in peers and column not in times:
            check(out, load(reference))
        os.remove(out)
        return 1e3 * elapsed

    times = {}
    for _ in range(options.rounds):
        for column, commands in columns.items():
            best, command = min((run(column, command), command) for command in commands)
            columns[column] = [command]
            times.setdefault(column, []).append(best)
    os.remove(reference)
    return {column: statistics.median(values) for column, values in times.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("riffle", help="the built command")
    parser.add_argument("--python", nargs="+", default=[sys.executable], help="interpreters for the peers; the fastest counts")
    parser.add_argument("--mpirun", default=os.environ.get("MPIRUN", "mpirun"))
    parser.add_argument("--cases", default="", help="a regular expression")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--dir", default="/dev/shm", help="where to keep up to 3 GiB of files")
    options = parser.parse_args()
    print("| Case | NumPy | SciPy | goroutines | mpirun |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory(dir=options.dir) as folder:
        made = None
        for name, suffix, make, arguments, peers in CASES:
            if not re.search(options.cases, name):
                continue
            source = os.path.join(folder, "input" + suffix)
            if make is not made:
                make(source)
                made = make
            times = race(options, source, arguments, peers)
            fastest = min(times[peer] for peer in peers)
            cells = [f"{times[peer]:.0f}" if peer in peers else "" for peer in ("NumPy", "SciPy")]
            cells += [f"{times[column]:.0f} ({fastest / times[column]:.2f}x)" for column in ("goroutines", "mpirun")]
            print("|", " | ".join([name] + cells), "|", flush=True)


if __name__ == "__main__":
    main()
