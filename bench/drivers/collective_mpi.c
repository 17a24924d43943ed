/* MPI's own collectives on shape= doubles a rank: allreduce=1, scan=1,
 * broadcast=1, allgather=1, or else barrier=1. */
#include "bench.h"

static int64_t n, epoch;
static double *values, *all;

static void prepare(void *unused) {
  (void)unused;
  epoch++;
  for (int64_t i = 0; i < n; i++) values[i] = rank * n + i + epoch;
}

static void barrier(void *unused) { (void)unused, MPI_Barrier(MPI_COMM_WORLD); }
static void allreduce(void *out) { MPI_Allreduce(out == values ? MPI_IN_PLACE : values, out, n, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD); }
static void scan(void *out) { MPI_Exscan(out == values ? MPI_IN_PLACE : values, out, n, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD); }
static void broadcast(void *out) { MPI_Bcast(out, n, MPI_DOUBLE, 0, MPI_COMM_WORLD); }
static void allgather(void *out) { MPI_Allgather(values, n, MPI_DOUBLE, out, n, MPI_DOUBLE, MPI_COMM_WORLD); }

/* Times a call whose first length results sum the values of the ranks below terms. */
static void time_call(const char *variant, void (*call)(void *), double *out, int64_t length, int64_t terms) {
  if (!wanted(variant)) return;
  operation op = {prepare, call, out};
  double setup = repeat(op, 1), seconds = measure(op);
  int64_t wrong = 0;
  for (int64_t i = 0; i < length; i++) wrong += out[i] != terms * (terms - 1) / 2 * n + terms * (i + epoch);
  report(variant, seconds, setup, wrong);
}

int main(int argc, char **argv) {
  start_driver(argc, argv);
  n = atoll(required("shape"));
  values = allocate(n * sizeof *values);
  all = allocate(ranks * n * sizeof *all);
  if (optional("allreduce")) {
    time_call("in-place", allreduce, values, n, ranks);
    time_call("apart", allreduce, all, n, ranks);
  } else if (optional("scan")) { /* rank 0's result is undefined */
    time_call("in-place", scan, values, rank ? n : 0, rank);
    time_call("apart", scan, all, rank ? n : 0, rank);
  } else if (optional("broadcast")) {
    time_call("in-place", broadcast, values, n, 1);
  } else if (optional("allgather")) {
    time_call("apart", allgather, all, ranks * n, 1);
  } else {
    time_call("plain", barrier, values, 0, 0);
  }
  return MPI_Finalize();
}
