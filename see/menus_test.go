package see

import (
	"slices"
	"strings"
	"testing"

	"github.com/deskhand/deskhand/desktop"
)

func FuzzParseMenuPath(f *testing.F) {
	for _, seed := range []string{"File > Save As…", "File>Save", "Format > a>b", "", ">", " > > ", "a >  > b", "\x1b > \xff", strings.Repeat("a>", deepestMenu) + "a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		path, err := ParseMenuPath(text)
		if err != nil {
			if failure := desktop.AsError(err); failure.Code != desktop.InvalidArgument || failure.Hint == "" || strings.ContainsAny(failure.Message, "\n\x1b") {
				t.Fatalf("%q is refused with %+v", text, failure)
			}
			return
		}
		bare := func(s string) string { return strings.Join(strings.Fields(s), "") }
		if len(path) > deepestMenu || slices.Contains(path, "") || bare(strings.Join(path, " > ")) != bare(strings.ReplaceAll(text, ">", " > ")) {
			t.Fatalf("%q is read as %q", text, path)
		}
	})
}
