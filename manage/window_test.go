package manage

import (
	"testing"

	"github.com/deskhand/deskhand/desktop"
	"github.com/deskhand/deskhand/internal/modeldesk"
)

func TestAnotherProcessWithAWindowsIDConfirmsNothing(t *testing.T) {
	windows := modeldesk.New().List
	done := new(Manager).begin("window focus", windows[0]).windowIs(func(now desktop.Window) bool { return now.Focused })
	if held, err := done(windows); !held || err != nil {
		t.Fatalf("the window itself: %v, %v", held, err)
	}
	windows[0].App.Start++
	if held, err := done(windows); held || !desktop.HasCode(err, desktop.WindowNotFound) {
		t.Fatalf("its successor: %v, %v", held, err)
	}
}
