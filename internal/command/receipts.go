package command

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/deskhand/deskhand/bridge"
	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/receipts"
)

type receiptsListArgs struct {
	Since  string `json:"since,omitempty" help:"from this time: a span back from now (10m, 2h), 14:30, 2026-01-31, or both date and time"`
	Until  string `json:"until,omitempty" help:"up to this time, written as for --since"`
	App    string `json:"app,omitempty" help:"only those in an app whose name or bundle ID contains this"`
	All    bool   `json:"all,omitempty" help:"observations too, not only actions"`
	Limit  uint   `json:"limit,omitempty" help:"how many of the newest (default 50)"`
	Follow bool   `json:"follow,omitempty" alias:"f" help:"keep printing new ones; with --json, one object to a line"`
}

// moment reads a time as a person writes it, in the local zone.
func moment(text string, now time.Time) (time.Time, error) {
	if span, err := time.ParseDuration(text); err == nil && span >= 0 {
		return now.Add(-span), nil
	}
	for _, layout := range []string{time.RFC3339, time.DateTime, "2006-01-02 15:04", time.DateOnly} {
		for _, candidate := range []string{text, now.Format(time.DateOnly) + " " + text} {
			if at, err := time.ParseInLocation(layout, candidate, now.Location()); err == nil {
				return at, nil
			}
		}
	}
	return time.Time{}, desktop.Errorf(desktop.InvalidArgument, "%s is not a time", Excerpt(text)).
		WithHint(`write 10m, 2h, 14:30, 2026-01-31 or "2026-01-31 14:30"`)
}

// unwanted is the test for entries that the filters leave out.
func (a receiptsListArgs) unwanted(session string, now time.Time) (func(receipts.Entry) bool, error) {
	var bounds [2]time.Time
	for i, text := range []string{a.Since, a.Until} {
		if text != "" {
			var err error
			if bounds[i], err = moment(text, now); err != nil {
				return nil, err
			}
		}
	}
	app := strings.ToLower(a.App)
	return func(e receipts.Entry) bool {
		return e.Time.Before(bounds[0]) || a.Until != "" && e.Time.After(bounds[1]) ||
			session != "" && e.Session != session ||
			!strings.Contains(strings.ToLower(e.App+"\n"+e.BundleID), app)
	}, nil
}

type receiptList struct {
	Receipts []receipts.Entry `json:"receipts"`
	// Omitted counts the older ones that --limit left out.
	Omitted int `json:"omitted,omitempty"`
}

func receiptLine(e receipts.Entry) string {
	at, layout := e.Time.Local(), time.DateTime
	if at.Format(time.DateOnly) == time.Now().Format(time.DateOnly) {
		layout = time.TimeOnly
	}
	return fmt.Sprintf("%s %s  %s", at.Format(layout), e.Sentence(), desktop.Plain(e.ID))
}

func (l receiptList) Text() string {
	var lines []string
	if l.Omitted > 0 {
		lines = append(lines, fmt.Sprintf("(%d earlier: raise --limit)", l.Omitted))
	}
	for _, entry := range l.Receipts {
		lines = append(lines, receiptLine(entry))
	}
	return cmp.Or(strings.Join(lines, "\n"), "no receipts match")
}

// journalOf refuses --bridge-socket, whose host may keep its journal elsewhere.
func journalOf(call *Call) (*receipts.Journal, error) {
	if call.Caller.Socket != "" {
		return nil, desktop.Errorf(desktop.Unsupported, "receipts are read from this machine's journal, not through a host").
			WithHint("drop --bridge-socket, and run it on the host's machine")
	}
	return call.Journal, nil
}

func receiptsListCommand() *Command {
	return Define(Spec{
		Name:     "receipts list",
		Summary:  "Read what was done and what was refused",
		Details:  "--session keeps only that session's receipts.",
		Example:  "deskhand receipts list --since 10m --app Mousepad\ndeskhand receipts list --follow",
		Default:  true,
		Kind:     Manages,
		Place:    InCaller,
		Deadline: NoDeadline,
	}, func(ctx context.Context, call *Call, args receiptsListArgs) (Result, error) {
		unwanted, err := args.unwanted(call.request.Session, time.Now())
		if err != nil {
			return nil, err
		}
		journal, err := journalOf(call)
		if err != nil {
			return nil, err
		}
		reader := journal.NewReader(args.All)
		entries, err := reader.Next()
		if err != nil {
			return nil, err
		}
		entries = slices.DeleteFunc(entries, unwanted)
		omitted := len(entries) - int(min(cmp.Or(args.Limit, 50), uint(len(entries))))
		list := receiptList{Receipts: append([]receipts.Entry{}, entries[omitted:]...), Omitted: omitted}
		if !args.Follow {
			return list, nil
		}
		return Streamed{}, follow(ctx, call.Caller, reader, list.Receipts, unwanted)
	})
}

// follow prints entries until ctx ends. An action that takes a while shows
// first with its outcome unknown, and again when it has ended.
func follow(ctx context.Context, caller *Caller, reader *receipts.Reader, entries []receipts.Entry, unwanted func(receipts.Entry) bool) error {
	ticker := time.NewTicker(250 * time.Millisecond)
	defer ticker.Stop()
	for {
		for _, entry := range slices.DeleteFunc(entries, unwanted) {
			line := receiptLine(entry)
			if caller.Request.View == bridge.DataView {
				data, err := Marshal(entry)
				if err != nil {
					return err
				}
				line = PrintableJSON(string(data))
			}
			if _, err := io.WriteString(caller.Stdout, line+"\n"); err != nil {
				return desktop.Errorf(desktop.FileIO, "cannot print: %w", err).WithHint("check where standard output goes")
			}
		}
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		var err error
		if entries, err = reader.Next(); err != nil {
			return err
		}
	}
}

type receiptsShowArgs struct {
	ID string `json:"id" arg:"ID" required:"true" help:"the receipt's ID"`
}

type receiptDetail struct{ receipts.Entry }

func (d receiptDetail) Text() string {
	// An entry that was read from JSON can be written as JSON.
	fields, _ := json.MarshalIndent(d.Entry, "", "  ")
	return receiptLine(d.Entry) + "\n" + string(fields)
}

func receiptsShowCommand() *Command {
	return Define(Spec{
		Name:    "receipts show",
		Summary: "Print everything that the journal holds on one receipt",
		Example: "deskhand receipts show 01JGT3V8N2K5Q7R9S1T3V5W7X9",
		Kind:    Manages,
		Place:   InCaller,
	}, func(_ context.Context, call *Call, args receiptsShowArgs) (*receiptDetail, error) {
		journal, err := journalOf(call)
		if err != nil {
			return nil, err
		}
		entries, err := journal.NewReader(true).Next()
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(entries, func(e receipts.Entry) bool { return strings.EqualFold(e.ID, args.ID) })
		if at < 0 {
			return nil, desktop.Errorf(desktop.InvalidArgument, "the journal has no receipt %s", Excerpt(args.ID)).
				WithHint("`deskhand receipts list --all` shows those that it still holds")
		}
		return &receiptDetail{entries[at]}, nil
	})
}
