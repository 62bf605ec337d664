package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/deskhand/deskhand/internal/command"
	"github.com/deskhand/deskhand/internal/mcp"
	"github.com/deskhand/deskhand/internal/testdesk"
)

// runTours times commands that the peer has no match for, through both faces.
func runTours(out io.Writer, opts options) (err error) {
	fmt.Fprintf(out, "Medians of %d samples.\n\n| Time in ms | Input | MCP | CLI |\n|---|---|--:|--:|\n", opts.samples)
	for _, route := range tours() {
		if slices.Contains(opts.tours, route.key) {
			fmt.Fprintln(os.Stderr, route.name)
			err = errors.Join(err, within(func(t *scope) { route.run(t, out, opts) }))
		}
	}
	return err
}

func (route tour) run(t *scope, out io.Writer, opts options) {
	route.desk.Unattended = true
	s := &stage{t: t, opts: opts, desk: testdesk.NewWith(t, route.desk)}
	s.ours = startMCP(t, s.desk, opts.deskhand)
	if route.open != nil {
		s.app = route.open(s.desk)
		s.app.Activate()
		s.desk.Eventually("the tree of "+route.name, func() bool {
			return strings.Count(s.desk.Deskhand("see", "--window-id", s.app.Arg(), "--no-remote").Text, "\n") > 5
		})
		time.Sleep(2 * time.Second)
	}
	faces := []func(*command.Command, map[string]string) reply{s.overMCP, s.overCLI}
	times := make([][2]series, len(route.stops))
	for round := range len(faces) * (opts.samples + 1) {
		face := round % len(faces)
		fill := strings.NewReplacer("#", strconv.Itoa(10+round), "~", s.desk.Home).Replace
		for i, at := range route.stops {
			cmd := command.All().Lookup(at.command)
			got := s.shows(faces[face](cmd, s.flagsFor(cmd, at, fill)), fill(at.want))
			if round >= len(faces) {
				times[i][face].samples = append(times[i][face].samples, got)
			}
		}
	}
	for i, at := range route.stops {
		if !at.unlisted {
			fmt.Fprintf(out, "| `%s` | %s | %.1f | %.1f |\n", at.label(), route.name, times[i][0].median(milliseconds), times[i][1].median(milliseconds))
		}
	}
}

// label is the command with the flags that change how much work it is.
func (at stop) label() string {
	words := []string{at.command}
	for _, name := range []string{"fresh", "no_elements", "annotate", "max_size"} {
		if value, given := at.flags[name]; given {
			words = append(words, strings.TrimSuffix(flagOf(name, value), "=true"))
		}
	}
	return strings.Join(words, " ")
}

func flagOf(name, value string) string {
	return "--" + strings.ReplaceAll(name, "_", "-") + "=" + value
}

func (s *stage) flagsFor(cmd *command.Command, at stop, fill func(string) string) map[string]string {
	flags := map[string]string{}
	for name, value := range at.flags {
		flags[name] = fill(value)
	}
	takes := func(name string) bool {
		return s.app != nil && slices.ContainsFunc(cmd.Fields(), func(f command.Field) bool { return f.Name == name })
	}
	if takes("window_id") {
		flags["window_id"] = s.app.Arg()
	} else if takes("pid") && cmd.Kind == command.Acts {
		flags["pid"] = strconv.Itoa(s.app.PID)
	}
	return flags
}

func (s *stage) overMCP(cmd *command.Command, flags map[string]string) reply {
	arguments := args{}
	for name, value := range flags {
		arguments[name] = value
	}
	tool, action := mcp.PlaceOf(cmd)
	if action != tool {
		arguments["action"] = action
	}
	return s.ours.call(tool, arguments)
}

func (s *stage) overCLI(cmd *command.Command, flags map[string]string) reply {
	argv := append([]string{s.opts.deskhand}, strings.Fields(cmd.Name)...)
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		argv = append(argv, flagOf(name, flags[name]))
	}
	return s.process(argv...)
}
