// Bench times Deskhand and cua-driver side by side on real windows, and prints
// medians and ratios as Markdown. Run it with `make bench`, on a quiet machine.
//
// One app runs at a time. The two sides take turns, the first sample of each is
// dropped, and every sample is checked, outside the timing, to have worked.
// Deskhand is timed from an MCP client and the peer inside its own process.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/deskhand/deskhand/internal/testdesk"
)

type options struct {
	windows, rows, tours  []string
	touring               bool
	samples               int
	deskhand, empty, peer string
}

func main() {
	opts, err := parse(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
	if opts.touring {
		err = runTours(os.Stdout, opts)
	} else {
		var lines []line
		lines, err = run(opts)
		report(os.Stdout, lines, opts.samples)
	}
	if err := errors.Join(err, testdesk.Close()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func parse(args []string) (options, error) {
	var opts options
	var windowKeys, rowKeys, tourKeys []string
	for _, w := range windows() {
		windowKeys = append(windowKeys, w.key)
	}
	for _, r := range rows() {
		rowKeys = append(rowKeys, r.key)
	}
	for _, t := range tours() {
		tourKeys = append(tourKeys, t.key)
	}
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	choose := func(name string, chosen *[]string, all []string) {
		*chosen = all
		flags.Func(name, "some of "+strings.Join(all, ",")+" (default all)", func(list string) error {
			*chosen = strings.Split(list, ",")
			for _, key := range *chosen {
				if !slices.Contains(all, key) {
					return fmt.Errorf("there is no %q", key)
				}
			}
			return nil
		})
	}
	choose("windows", &opts.windows, windowKeys)
	choose("rows", &opts.rows, rowKeys)
	choose("tours", &opts.tours, tourKeys)
	flags.BoolVar(&opts.touring, "commands", false, "time every command through MCP and the CLI, without the peer")
	flags.IntVar(&opts.samples, "samples", 15, "samples of each side in each row")
	flags.StringVar(&opts.deskhand, "deskhand", "bin/deskhand", "the binary to time")
	flags.StringVar(&opts.empty, "empty", ".tools/empty", "an empty Go program")
	flags.StringVar(&opts.peer, "peer", "", "the folder in which npm installed cua-driver")
	if err := flags.Parse(args); err != nil {
		return opts, err
	}
	if opts.samples < 1 || opts.peer == "" || flags.NArg() > 0 {
		return opts, errors.New("give -peer and at least one sample, as in `make bench BENCHFLAGS='-samples 5'`")
	}
	var err error
	for _, path := range []*string{&opts.deskhand, &opts.empty, &opts.peer} {
		var pathErr error
		*path, pathErr = filepath.Abs(*path)
		err = cmp.Or(err, pathErr)
	}
	return opts, err
}

// run goes on after a failure, and returns those that were not the peer's.
func run(opts options) (lines []line, err error) {
	for _, w := range windows() {
		chosen := slices.DeleteFunc(rows(), func(r row) bool { return !slices.Contains(opts.rows, r.key) || !r.on(w) })
		if !slices.Contains(opts.windows, w.key) || len(chosen) == 0 {
			continue
		}
		err = errors.Join(err, within(func(t *scope) {
			s := newStage(t, w, opts)
			for _, r := range chosen {
				fmt.Fprintf(os.Stderr, "%s: %s\n", w.name, r.name)
				lines = append(lines, s.measure(r, opts.samples))
			}
		}))
	}
	if slices.ContainsFunc(lines, func(l line) bool { return l.ours.err != nil }) {
		err = errors.Join(err, errors.New("some of Deskhand's samples did not work"))
	}
	return lines, err
}
