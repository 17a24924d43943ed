package main

import (
	"fmt"
	"os"
	"time"

	"github.com/riffle-go/riffle"
	"github.com/riffle-go/riffle/internal/doctor"
)

type doctorCommand struct{}

// Help is called by kong.
func (*doctorCommand) Help() string {
	return `Start it as you start your own program. The exit status is 1 if the ranks cannot start or the self-check fails.

Examples:

    riffle doctor
    mpirun -n 4 riffle doctor`
}

// examineProcess prints what can be told before the ranks start, since they may not.
func examineProcess() {
	p := doctor.ExamineProcess()
	if p.First {
		fmt.Print(p.Report())
	}
	if p.LibraryErr == nil {
		return
	}
	if !p.First {
		time.Sleep(time.Second) // the launcher ends all processes with the first to fail
	}
	fmt.Fprintf(os.Stderr, "riffle: on %s: %v\n", p.Host, p.LibraryErr)
	os.Exit(1)
}

func (*doctorCommand) run(c *riffle.Comm) error {
	show := func(r doctor.Report) {
		if c.Rank() == 0 {
			fmt.Print(r)
		}
	}
	job, err := doctor.ExamineJob(c)
	if err != nil {
		return err
	}
	report := job.Report()
	show(doctor.Report{Facts: report.Facts})
	checked, err := doctor.SelfCheck(c)
	if err != nil {
		show(doctor.Report{Advice: report.Advice})
		return fmt.Errorf("the self-check failed: %w", err)
	}
	checked.Advice = append(report.Advice, checked.Advice...)
	if show(checked); len(checked.Advice) == 0 && c.Rank() == 0 {
		fmt.Println("\nNothing to change.")
	}
	return nil
}
