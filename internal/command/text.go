package command

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/deskhand/deskhand/bridge"
	"github.com/deskhand/deskhand/desktop"
)

// Printable escapes what a terminal would obey or hide, other than line breaks
// and tabs. Results quote screen text themselves; this catches the rest.
func Printable(text string) string {
	return escape(text, func(r rune) string { return desktop.Plain(string(r)) })
}

// PrintableJSON does the same for JSON, which lets C1 controls and direction
// marks through. The value that it spells stays the same.
func PrintableJSON(text string) string {
	return escape(text, func(r rune) string {
		var out strings.Builder
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
		return out.String()
	})
}

// escape respells each character that is neither visible, a line break nor a tab.
func escape(text string, spell func(rune) string) string {
	var out strings.Builder
	copied := 0
	for at, r := range text {
		if r >= ' ' && r <= '~' || r == '\n' || r == '\t' || r != utf8.RuneError && strconv.IsGraphic(r) {
			continue
		}
		_, size := utf8.DecodeRuneInString(text[at:])
		out.WriteString(text[copied:at])
		out.WriteString(spell(r))
		copied = at + size
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

func oneLine(text string) string { return strings.ReplaceAll(Printable(text), "\n", `\n`) }

// Remarks is the text that goes beside a result: its messages and its error.
func Remarks(reply *bridge.Reply) string {
	var out strings.Builder
	for _, message := range reply.Messages {
		fmt.Fprintf(&out, "note: %s\n", oneLine(message))
	}
	failure := reply.Error
	if failure == nil {
		return out.String()
	}
	fmt.Fprintf(&out, "error %s: %s\n", oneLine(string(failure.Code)), oneLine(failure.Message))
	for _, candidate := range failure.Candidates {
		fmt.Fprintf(&out, "  %s\n", oneLine(candidate))
	}
	if outcome := reply.Outcome; outcome != nil {
		advice := "look before you try again"
		if outcome.RetrySafe {
			advice = "nothing was sent"
		}
		fmt.Fprintf(&out, "outcome: %s; %s\n", oneLine(string(outcome.State)), advice)
	}
	if failure.Hint != "" {
		fmt.Fprintf(&out, "hint: %s\n", oneLine(failure.Hint))
	}
	return out.String()
}
