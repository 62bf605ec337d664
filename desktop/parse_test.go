package desktop

import (
	"strings"
	"testing"
	"time"
)

func checkRefusal(t *testing.T, text string, err error) {
	t.Helper()
	if failure := AsError(err); failure.Code != InvalidArgument || failure.Hint == "" || strings.ContainsAny(failure.Message, "\n\x1b") {
		t.Fatalf("%q is refused with %+v", text, failure)
	}
}

func TestChords(t *testing.T) {
	for text, want := range map[string]string{
		"Mod+Shift+T": "ctrl+shift+t", "ctrl++": "ctrl++", "+": "+", "alt + page_down": "alt+pagedown", "cmd+Enter": "cmd+return", "ctrl+_": "ctrl+_", "É": "é",
		"": "", "ctrl+": "", "ctrl": "", "a+b": "", "ctrl+mod+a": "", "++": "", "\x1b": "", "f13": "",
	} {
		if chord, err := ParseChord(text, Control); chord.String() != want || (err != nil) != (want == "") {
			t.Errorf("%q is read as %q, %v", text, chord, err)
		}
	}
}

func FuzzParseChord(f *testing.F) {
	for _, seed := range []string{"mod+shift+t", "ctrl++", "+", "", "ctrl+ ", "İ", "ctrl+\xff", "a\n+\x1b", "fn+f_5"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		chord, err := ParseChord(text, Command)
		if err != nil {
			checkRefusal(t, text, err)
		} else if again, err := ParseChord(chord.String(), Control); err != nil || again != chord {
			t.Fatalf("%q is read as %q, and that as %q, %v", text, chord, again, err)
		}
	})
}

func FuzzDuration(f *testing.F) {
	for _, seed := range []string{"250", "250ms", "1.5s", "0", "-1", "NaN", "Infs", "1e400", "86400s", "86400.001s", "0.0000004", "1m", "s", "\x1b\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var span, again Duration
		if err := span.UnmarshalText([]byte(text)); err != nil {
			checkRefusal(t, text, err)
			return
		}
		spelled, _ := span.MarshalText()
		if err := again.UnmarshalText(spelled); err != nil || again != span || span < 0 || span.Std() > 24*time.Hour {
			t.Fatalf("%q is read as %v, and %q as %v, %v", text, span.Std(), spelled, again.Std(), err)
		}
	})
}
